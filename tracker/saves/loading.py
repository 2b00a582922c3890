"""Reads a save, without ever changing it."""

import codecs
import gc
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from tracker.errors import Refusal, reason
from tracker.files.reading import MEGABYTE, file_size, read_bytes
from tracker.saves import records
from tracker.saves.history import History
from tracker.saves.validation import first_invalid_record

_LINES_AT_ONCE = 100  # The parser's working copy of so many stays in the processor's cache.


class LoadedSave(NamedTuple):
    history: History
    data: bytes  # The whole lines that were read, in today's format.
    file_size: int = 0
    file_checksum: int = 0
    torn_line: bytes = b""  # A last line that was cut short.

    @property
    def notices(self) -> list[str]:
        if not self.torn_line:
            return []
        return ["The save's last line was cut short. Everything before it is here."]


class DamagedSave(Refusal):
    def __init__(self, path: Path, cause: str, recover: Callable[[], LoadedSave] | None) -> None:
        """`recover` gives all that can be read, if anything can."""
        message = f"{path}: {cause} The file is left as it is."
        if recover:
            command = f'tracker play "{path}" --save COPY.jsonl'
            message += f" To play on from a copy of what can be read: {command}"
        super().__init__(message)
        self.cause, self.recover = cause, recover


class _BadLine(Exception):
    def __init__(self, index: int, cause: object) -> None:
        self.index, self.cause = index, cause


def load_save(path: Path) -> LoadedSave:
    limit = records.MAX_SAVE_MEGABYTES
    if file_size(path) > limit * MEGABYTE:
        cause = f"The file is larger than the limit of {limit} MB."
        raise DamagedSave(path, cause, partial(_load_start_of, path))
    with _garbage_collection_paused():
        return _load(path, read_bytes(path, limit))


def _load_start_of(path: Path) -> LoadedSave:
    """Of a save that is too large: its first lines, leaving room to play on."""
    size = records.MAX_SAVE_MEGABYTES * MEGABYTE * 3 // 4
    try:
        with path.open("rb") as file:
            data = file.read(size)
    except OSError as error:
        raise Refusal(f"{path}: {reason(error)}.") from None
    with _garbage_collection_paused():
        try:
            return _load(path, data[: data.rfind(b"\n") + 1] or data[:1])
        except DamagedSave as damage:
            if not damage.recover:
                raise
            return damage.recover()


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Collecting among so many new objects would double the time."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def _load(path: Path, data: bytes) -> LoadedSave:
    all_lines = data.removeprefix(codecs.BOM_UTF8).splitlines()
    line_numbers = [number for number, line in enumerate(all_lines, 1) if line.strip()]
    lines = [all_lines[number - 1].strip() for number in line_numbers]
    version = _read_version(path, lines)
    torn_line = lines.pop() if len(lines) > 2 and _is_torn(lines[-1]) else b""
    cause = ""
    if version > records.VERSION:
        cause = f"A newer tracker wrote it, in format {version}; this one reads {records.VERSION}."
    while True:
        try:
            history, upgraded = _replay(lines, version)
            break
        except _BadLine as bad:
            if version <= records.VERSION:
                number = line_numbers[min(bad.index, len(line_numbers) - 1)]
                cause = f"Line {number} is damaged: {bad.cause}."
            if bad.index < 2:
                raise DamagedSave(path, cause, None) from None
            del lines[bad.index :]  # Try again with the lines before it.
    del all_lines, lines  # Frees an older format's lines before the next copy is made.
    readable = b"\n".join([*upgraded, b""])
    if cause:
        raise DamagedSave(path, cause, partial(LoadedSave, history, readable))
    return LoadedSave(history, readable, len(data), zlib.crc32(data), torn_line)


def _is_torn(line: bytes) -> bool:
    """A line that holds a whole checksum was finished, and has been damaged since."""
    return not records.has_valid_checksum(line) and records.CHECKSUM_START not in line[:-10]


def _read_version(path: Path, lines: list[bytes]) -> int:
    if not lines:
        raise Refusal(f"{path}: The file is empty.")
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        header = json.loads(lines[0][:MEGABYTE])
        if header["format"] == records.FORMAT and type(header["version"]) is int:
            return header["version"]
    raise Refusal(f"{path}: Line 1 is not the header of a tracker save, or is damaged.")


def _replay(lines: list[bytes], version: int) -> tuple[History, list[bytes]]:
    """The history, and the lines in today's format."""
    for index, line in enumerate(lines):
        # A newer format may check its header in another way.
        if not records.has_valid_checksum(line) and (index or version <= records.VERSION):
            raise _BadLine(index, "its checksum does not match")
    if version != records.VERSION:
        lines = [_upgrade(index, line, version) for index, line in enumerate(lines)]
    try:
        header = json.loads(lines[0])
        ruleset = records.ruleset_of(str(header["rules"]), str(header.get("game", "")))
        history = History(records.parse_header(lines[0], ruleset))
    except (ValueError, KeyError, TypeError, RecursionError, Refusal):
        raise _BadLine(0, "the header is not one that this tracker knows") from None
    if len(lines) < 2:
        raise _BadLine(1, "the fight's opening is missing")
    for start in range(1, len(lines), _LINES_AT_ONCE):
        _add_records(history, lines[start : start + _LINES_AT_ONCE], start)
    if number := first_invalid_record(history):
        raise _BadLine(number, "it does not fit the steps before it")
    return history, lines


def _upgrade(index: int, line: bytes, version: int) -> bytes:
    from tracker.saves.upgrades import upgrade_line

    try:
        return upgrade_line(line, version)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _BadLine(index, f"it is not a line of format {version}") from None


def _add_records(history: History, lines: list[bytes], first_index: int) -> None:
    try:
        parsed = records.parse_records(lines, history.ruleset)
    except ValidationError as invalid:
        location = invalid.errors()[0]["loc"]
        offset = location[0] if location and isinstance(location[0], int) else 0
        raise _BadLine(first_index + offset, "it is not a record") from None
    try:
        for record in parsed:
            history.add_record(record)
    except ValueError as error:
        raise _BadLine(history.record_count + 1, error) from None
