"""Reads a save, without ever changing it."""

import codecs
import gc
import json
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from tracker.errors import Refusal
from tracker.files.reading import read_bytes
from tracker.rulesets.registry import ruleset_named
from tracker.saves import records
from tracker.saves.history import History
from tracker.saves.validation import first_invalid_record

MAX_SAVE_MEGABYTES = 200
_LINES_AT_ONCE = 100  # The parser's working copy of so many stays in the processor's cache.


class Loaded(NamedTuple):
    history: History
    data: bytes  # The whole lines that were read.
    size: int = 0  # Of the file.
    torn: bytes = b""  # A last line that was cut short.
    outdated: bool = False  # The file does not start with `data`: an older format, say.

    @property
    def notices(self) -> list[str]:
        torn = "The save's last line was cut short. Everything before it is here."
        return [torn] if self.torn else []


class DamagedSave(Refusal):
    def __init__(self, path: Path, cause: str, readable: Loaded | None) -> None:
        offer = (
            f' To play on from a copy of what can be read: tracker play "{path}" --save COPY.jsonl'
        )
        super().__init__(f"{path}: {cause} The file is left as it is.{offer * bool(readable)}")
        self.cause, self.readable = cause, readable


class _BadLine(Exception):
    def __init__(self, index: int, cause: object) -> None:
        self.index, self.cause = index, cause


def load(path: Path) -> Loaded:
    data = read_bytes(path, MAX_SAVE_MEGABYTES)
    # Collecting garbage among so many new objects would double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _load(path, data)
    finally:
        if collecting:
            gc.enable()


def _load(path: Path, data: bytes) -> Loaded:
    split = data.removeprefix(codecs.BOM_UTF8).splitlines()
    numbered = [(number, line.strip()) for number, line in enumerate(split, 1) if line.strip()]
    lines = [line for _, line in numbered]
    version = _version(path, lines)
    torn = b""
    if len(lines) > 2 and not records.has_valid_checksum(lines[-1]) and not _looks_whole(lines[-1]):
        torn = lines.pop()
    cause = ""
    if version > records.VERSION:
        cause = f"A newer tracker wrote it, in format {version}; this one reads {records.VERSION}."
    while True:
        try:
            history, read = _replay(lines, version)
        except _BadLine as bad_line:
            if version <= records.VERSION:
                line = numbered[min(bad_line.index, len(numbered) - 1)][0]
                cause = f"Line {line} is damaged: {bad_line.cause}."
            if bad_line.index < 2:
                raise DamagedSave(path, cause, None) from None
            del lines[bad_line.index :]
            continue
        whole = b"\n".join([*read, b""])
        if not cause:
            return Loaded(history, whole, len(data), torn, outdated=whole != data[: len(whole)])
        raise DamagedSave(path, cause, Loaded(history, whole))


def _looks_whole(line: bytes) -> bool:
    """A line that ends in a seal, or holds one, was finished and has been damaged since."""
    return b',"crc":"' in line[:-10]


def _version(path: Path, lines: list[bytes]) -> int:
    if not lines:
        raise Refusal(f"{path}: The file is empty.")
    try:
        header = json.loads(lines[0][:100_000])
        if header["format"] == records.FORMAT and type(header["version"]) is int:
            return header["version"]
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise Refusal(f"{path}: Line 1 is not the header of a tracker save, or is damaged.")


def _replay(lines: list[bytes], version: int) -> tuple[History, list[bytes]]:
    for index, line in enumerate(lines):
        # A newer format may seal its header in another way.
        if not records.has_valid_checksum(line) and (index or version <= records.VERSION):
            raise _BadLine(index, "its checksum does not match")
    try:
        if version < records.VERSION:
            lines = [records.upgraded(line, version) for line in lines]
        elif version > records.VERSION:
            lines = [records.upgraded(lines[0], version), *lines[1:]]
        ruleset = ruleset_named(str(json.loads(lines[0])["rules"]))
        history = History(records.parse_header(lines[0], ruleset))
    except (ValueError, KeyError, TypeError, Refusal):
        raise _BadLine(0, "the header is not one that this tracker knows") from None
    if len(lines) < 2:
        raise _BadLine(1, "the fight's opening is missing")
    parsed: list[records.Record] = []
    try:
        for start in range(1, len(lines), _LINES_AT_ONCE):
            parsed += records.parse_records(lines[start : start + _LINES_AT_ONCE], ruleset)
    except ValidationError as invalid:
        place = invalid.errors()[0]["loc"]
        raise _BadLine(start + int(place[0] if place else 0), "it is not a record") from None
    try:
        for record in parsed:
            history.add_record(record)
    except ValueError as error:
        raise _BadLine(history.records + 1, error) from None
    if number := first_invalid_record(history):
        raise _BadLine(number, "it does not fit the steps before it")
    return history, lines
