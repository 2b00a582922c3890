"""Reads TOML, and finds the line that a key is on."""

import re
import tomllib
from pathlib import Path
from typing import Any

from tracker.errors import Refusal
from tracker.files.reading import read_text
from tracker.text import keyword, printable

_MAX_DOTS = 100  # The parser takes quadratic time and memory over a key with very many.
_DOTTED_KEY = re.compile(r"""(?<![\w"'-])(?:[\w"'-]++[ \t]*+\.[ \t]*+)++""")
_CURLY_QUOTES = re.compile(r'(=\s*)[“„]([^"“”\n]*)[”“]')
_CAPITALIZED_BOOLEAN = re.compile(r"(=[ \t]*)(true|false)\b(?=[ \t]*(?:[,}#]|$))", re.I | re.M)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)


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


class TomlLines:
    """Finds the line of a key, which the TOML parser does not keep."""

    _HEADER = re.compile(r"\s*\[\[?([^\[\]=]*)\]")
    _KEY = re.compile(r"""\s*["']?([^="'.#]{1,80})["']?\s*[=.]""")

    def __init__(self, text: str) -> None:
        self._lines: dict[tuple[str, int, str], int] = {}
        seen: dict[str, int] = {}
        table = ""
        for number, line in enumerate(text.split("\n"), start=1):
            key = self._KEY.match(line[:200])
            if (header := self._HEADER.match(line[:200])) and "." not in header[1]:
                table = keyword(header[1])
                seen[table] = seen.get(table, -1) + 1
                self._lines[table, seen[table], ""] = number
                self._lines.setdefault(("", 0, table), number)
            elif key:
                self._lines[table, seen.get(table, 0), keyword(key[1])] = number

    def of(self, key: str, table: str = "", index: int = 0) -> int | None:
        table = keyword(table)
        places = ((table, index, keyword(key)), (table, index, ""), ("", 0, table))
        return next((self._lines[place] for place in places if place in self._lines), None)
