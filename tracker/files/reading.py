"""Reads files as editors and spreadsheets save them."""

import os
import re
import stat
from math import inf
from pathlib import Path

from tracker.errors import Refusal, reason
from tracker.text import quoted

MEGABYTE = 1024 * 1024
MAX_TEXT_MEGABYTES = 1
MAX_CELLS = 2_000_000  # Or values of JSON. Each takes room when read, even an empty one.

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_SAVE_AS_UTF_8 = 'Save it as UTF-8, which a spreadsheet calls "CSV UTF-8".'
_ACCENTED_WORD = (  # Seldom needed, and slow to compile.
    # Punctuation does not count, except an opening quote that ends a word.
    r"[A-Za-z]{0,40}(?:(?![“”‘’–—…\xa0])[^\x00-\x7f]|(?<=[a-z])[“‘])[A-Za-z\x80-\uffff]*"
)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKDOWN_FENCE = re.compile(r"\A(\s*)```\w*(\n.*\n)```\s*\Z", re.DOTALL)


def check_is_file(path: Path) -> None:
    _stat_of_file(path)


def _stat_of_file(path: Path) -> os.stat_result:
    try:
        details = path.stat()
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None
    if not stat.S_ISREG(details.st_mode):
        raise Refusal(f"{path}: This is not a file.")
    return details


def file_size(path: Path) -> int:
    return _stat_of_file(path).st_size


def read_bytes(path: Path, max_megabytes: int = MAX_TEXT_MEGABYTES) -> bytes:
    if file_size(path) > max_megabytes * MEGABYTE:
        raise Refusal(f"{path}: The file is larger than the limit of {max_megabytes} MB.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None


def read_text(
    path: Path, warnings: list[str] | None = None, max_megabytes: int = MAX_TEXT_MEGABYTES
) -> str:
    """The file's text, with `\\n` for every kind of line end."""
    from charset_normalizer import from_bytes

    data = read_bytes(path, max_megabytes)
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise Refusal(f"{path}: This is a workbook or an archive. Save it as .xlsx, .ods or CSV.")
    # Only the first bytes are judged: further on, fantasy names would look like noise.
    matches = from_bytes(data, steps=1, chunk_size=16, threshold=inf, cp_isolation=_ENCODINGS)
    # The library ranks by likelihood, by which nearly any even number of bytes may be UTF-16. But
    # a reading that loses the line ends is wrong, and text that is valid UTF-8 is UTF-8.
    best = min(
        (match for match in matches if b"\n" not in data or "\n" in str(match)),
        key=lambda match: (
            "\0" in str(match),
            match.encoding != "utf_8",
            not match.bom and match.encoding != "cp1252",
        ),
        default=None,
    )
    if best is None:
        raise Refusal(
            f"{path}: This is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE_AS_UTF_8}"
        )
    text = str(best)
    if (
        best.encoding == "cp1252"
        and warnings is not None
        and (word := re.search(_ACCENTED_WORD, text))
    ):
        warnings.append(
            f"{path}: It is read as Windows-1252, which gives {quoted(word[0])}. "
            f"If that is wrong: {_SAVE_AS_UTF_8}"
        )
    return _MARKDOWN_FENCE.sub(r"\1\2", _with_plain_line_ends(text)).rstrip("\x1a")


def _with_plain_line_ends(text: str) -> str:
    """Some programs write `\\r\\r\\n` for one line end."""
    if "\r" not in text:
        return text
    return re.sub(r"\r+\n?", lambda end: "\n" if end[0][-1] == "\n" else "\n" * len(end[0]), text)
