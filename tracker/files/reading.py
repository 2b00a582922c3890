"""Reads files as editors and spreadsheets save them."""

import codecs
import re
import stat
import tomllib
from pathlib import Path
from typing import Any

from tracker.errors import Refusal, reason
from tracker.text import printable

MEGABYTE = 1024 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_FENCED = re.compile(r"\A(\s*)```\w*(\n.*\n)```\s*\Z", re.DOTALL)
_DOTTED = re.compile(r"""(?<![\w"'-])(?:[\w"'-]++[ \t]*+\.[ \t]*+)++""")
_CURLY_QUOTES = re.compile(r'(=\s*)[“„]([^"“”\n]*)[”“]')
_CAPITAL_FLAG = re.compile(r"(=[ \t]*)(true|false)\b(?=[ \t]*(?:[,}#]|$))", re.I | re.M)


def check_is_readable(path: Path, megabytes: int) -> None:
    try:
        details = path.stat()
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None
    if not stat.S_ISREG(details.st_mode):
        raise Refusal(f"{path}: This is not a file.")
    if details.st_size > megabytes * MEGABYTE:
        raise Refusal(f"{path}: The file is larger than the limit of {megabytes} MB.")


def read_bytes(path: Path, megabytes: int) -> bytes:
    check_is_readable(path, megabytes)
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None


def read_text(path: Path) -> str:
    data = read_bytes(path, 1)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refusal(f"{path}: This is a workbook or an archive. Save it as CSV first.")
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise Refusal(f"{path}: This is not text in UTF-8, UTF-16 or Windows-1252.") from None
    text = re.sub(
        r"\r+\n?", lambda ends: "\n" if ends[0][-1] == "\n" else "\n" * len(ends[0]), text
    )
    return _FENCED.sub(r"\1\2", text).rstrip("\x1a")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    for start, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if data[start::2].count(0) * 4 > len(data):
            return data.decode(encoding)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")


def parse_toml(text: str, source: object) -> dict[str, Any]:
    # The parser takes quadratic time and memory over a key with very many dots.
    if any(run[0].count(".") > 100 for run in _DOTTED.finditer(text)):
        raise Refusal(f"{source}: A key has more than 100 dots.")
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
    return _CAPITAL_FLAG.sub(lambda flag: flag[1] + flag[2].lower(), text)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)
