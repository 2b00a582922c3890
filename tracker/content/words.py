"""Splits typed text into words, minding quotes."""

import re

WORD = re.compile(r"""(?:"[^"]*"|“[^”]*”|(?<![^\s,])'[^']*'(?![^\s,])|\S)+""")


def split_words(text: str) -> list[str]:
    return WORD.findall(text)
