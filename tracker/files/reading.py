"""Reads files as editors and spreadsheets save them."""

import re
import stat
from math import inf
from pathlib import Path

from tracker.errors import Refusal, reason

MEGABYTE = 1024 * 1024
MAX_TEXT_MEGABYTES = 1

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKDOWN_FENCE = re.compile(r"\A(\s*)```\w*(\n.*\n)```\s*\Z", re.DOTALL)


def check_is_readable(path: Path, max_megabytes: int) -> None:
    try:
        details = path.stat()
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None
    if not stat.S_ISREG(details.st_mode):
        raise Refusal(f"{path}: This is not a file.")
    if details.st_size > max_megabytes * MEGABYTE:
        raise Refusal(f"{path}: The file is larger than the limit of {max_megabytes} MB.")


def read_bytes(path: Path, max_megabytes: int = MAX_TEXT_MEGABYTES) -> bytes:
    check_is_readable(path, max_megabytes)
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None


def read_text(path: Path) -> str:
    """The file's text, with `\\n` for every kind of line end."""
    from charset_normalizer import from_bytes

    data = read_bytes(path)
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise Refusal(f"{path}: This is a workbook or an archive. Save it as CSV first.")
    # Only the first bytes are judged: further on, fantasy names would look like noise.
    matches = from_bytes(data, steps=1, chunk_size=16, threshold=inf, cp_isolation=_ENCODINGS)
    if not matches:
        raise Refusal(f"{path}: This is not text in UTF-8, UTF-16 or Windows-1252.")
    # The library ranks by likelihood, but text that is valid UTF-8 is UTF-8.
    best = min(matches, key=lambda match: match.encoding != "utf_8" or "\0" in str(match))
    return _MARKDOWN_FENCE.sub(r"\1\2", _with_plain_line_ends(str(best))).rstrip("\x1a")


def _with_plain_line_ends(text: str) -> str:
    """Some programs write `\\r\\r\\n` for one line end."""
    return re.sub(r"\r+\n?", lambda end: "\n" if end[0][-1] == "\n" else "\n" * len(end[0]), text)
