"""Reads TOML, as editors and chat programs leave it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from tracker.errors import Refusal
from tracker.files.reading import read_text
from tracker.text import printable

_MAX_DOTS = 100  # The parser takes quadratic time and memory over a key with very many.
_DOTTED_KEY = re.compile(r"""(?<![\w"'-])(?:[\w"'-]++[ \t]*+\.[ \t]*+)++""")
_CURLY_QUOTES = re.compile(r'(=\s*)[“„]([^"“”\n]*)[”“]')
_CAPITALIZED_BOOLEAN = re.compile(r"(=[ \t]*)(true|false)\b(?=[ \t]*(?:[,}#]|$))", re.I | re.M)


def read_toml(path: Path, warnings: list[str] | None = None) -> dict[str, Any]:
    return parse_toml(read_text(path, warnings), path)


def parse_toml(text: str, source: object) -> dict[str, Any]:
    """`source` names the text in an error."""
    if any(key[0].count(".") > _MAX_DOTS for key in _DOTTED_KEY.finditer(text)):
        raise Refusal(f"{source}: A key has more than {_MAX_DOTS} dots.")
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(repair_toml(text))
    except RecursionError:
        raise Refusal(f"{source}: Its brackets are nested too deeply.") from None
    except ValueError as error:
        raise Refusal(f"{source}: This is not valid TOML: {error}.") from None


def repair_toml(text: str) -> str:
    """Undoes what word processors and chat programs do to TOML, keeping the line numbers."""
    text = "\n".join(map(printable, text.split("\n")))
    text = _CURLY_QUOTES.sub(r'\1"\2"', text)
    return _CAPITALIZED_BOOLEAN.sub(lambda match: match[1] + match[2].lower(), text)
