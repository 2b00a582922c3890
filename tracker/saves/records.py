"""The lines of a save. See docs/formats.md."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from tracker.engine.events import Event
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Options
from tracker.engine.values import DiceMode

FORMAT = "tracker-save"
VERSION = 1

UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
"""By version: turns any line of that version into a line of the next."""

_CHECKSUM = b',"crc":"%08x"}'
_CHECKSUM_LENGTH = len(_CHECKSUM % 0)


@dataclass(slots=True)
class Header:
    format: str
    version: int
    name: str
    rules: str
    options: Options
    distance: int
    seed: int
    dice_mode: DiceMode
    created: str


@dataclass(slots=True)
class Record:
    n: int  # Its line, the header being 0.
    do: Literal["open", "step", "undo", "redo", "rename", "mend"]
    said: str = ""  # The input; the new name; or the torn line that was cut off.
    rolled: int = 0  # How many dice the app has rolled so far. Undo never takes it back.
    events: list[Annotated[Event, Field(discriminator="kind")]] = field(default_factory=list)


def encode_line(line: Header | Record | dict[str, Any]) -> bytes:
    body = to_json(line)[:-1]
    return body + _CHECKSUM % zlib.crc32(body) + b"\n"


def has_valid_checksum(line: bytes) -> bool:
    return line[-_CHECKSUM_LENGTH:] == _CHECKSUM % zlib.crc32(line[:-_CHECKSUM_LENGTH])


def upgraded(line: bytes, version: int) -> bytes:
    fields = json.loads(line)
    del fields["crc"]
    for step in range(version, VERSION):
        fields = UPGRADES[step](fields)
    return encode_line(fields | {"version": VERSION} if "format" in fields else fields)[:-1]


@cache
def _reader(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def parse_header(line: bytes, ruleset: Ruleset) -> Header:
    header: Header = _reader(Header).validate_json(line, context={"options": ruleset.options})
    return header


def parse_records(lines: list[bytes], ruleset: Ruleset) -> list[Record]:
    models = {"sheet": ruleset.sheet, "options": ruleset.options}
    array = b"[" + b",".join(lines) + b"]"
    records: list[Record] = _reader(list[Record]).validate_json(array, context=models)
    return records
