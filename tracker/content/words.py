"""Splits typed text into words, minding quotes."""

import re

WORD = re.compile(r"""(?:"[^"]*"|“[^”]*”|(?<![^\s,])'[^']*'(?![^\s,])|\S)+""")
_QUOTED = re.compile(r""""(.*)"|“(.*)”|'(.*)'""")


def split_words(text: str) -> list[str]:
    return WORD.findall(text)


def unquote(text: str) -> str:
    match = _QUOTED.fullmatch(text)
    return match[match.lastindex or 0] if match else text
