"""The lines of a save. See docs/formats.md."""

import zlib
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from tracker.dice.modes import DiceMode
from tracker.engine.combatants.sheet import SavedOptions
from tracker.engine.events import Event
from tracker.engine.ruleset import Ruleset
from tracker.rulesets.registry import ruleset_defined_by, ruleset_named

FORMAT = "tracker-save"
VERSION = 3
MAX_SAVE_MEGABYTES = 200

CHECKSUM_START = b',"crc":"'
_CHECKSUM = CHECKSUM_START + b'%08x"}'
_CHECKSUM_LENGTH = len(_CHECKSUM % 0)

RecordKind = Literal["open", "step", "amend", "undo", "redo", "rename", "mend", "party"]

Members = dict[int, dict[str, Any]]
"""By combatant's id, the entry of each member of a saved party, as its file would write it."""


@dataclass(slots=True)
class Header:
    format: str
    version: int
    name: str
    rules: str
    options: SavedOptions
    distance: int
    seed: int
    dice_mode: DiceMode
    created: str
    map: tuple[str, ...] = ()  # Its rows, as the fight began.
    game: str = ""  # The definition of a game from a file, as JSON.
    party: str = ""  # The saved party that it began with.
    members: Members = field(default_factory=dict)  # As that party held them.


@dataclass(slots=True)
class Record:
    n: int  # Its line, the header being 0.
    do: RecordKind
    said: str = ""  # The input; the new name; or the torn line that was cut off.
    rolled: int = 0  # How many dice the app has rolled so far. Undo never takes it back.
    events: list[Annotated[Event, Field(discriminator="kind")]] = field(default_factory=list)


@dataclass(slots=True)
class Amendment(Record):
    """Puts steps that were played again in place of the last ones. One undo takes it back."""

    replaces: int = 0
    steps: list[Record] = field(default_factory=list)


@dataclass(slots=True)
class PartyWritten(Record):
    """Says that the fight was written to the saved party `said`. No undo takes that back."""

    members: Members = field(default_factory=dict)  # As the fight had them then.


_RECORDS_WITH_MORE: dict[RecordKind, type[Record]] = {"amend": Amendment, "party": PartyWritten}


def ruleset_of(rules: str, game: str) -> Ruleset:
    return ruleset_defined_by(game) if game else ruleset_named(rules)


def encode_line(line: Header | Record | dict[str, object]) -> bytes:
    body = to_json(line).removesuffix(b"}")
    return body + _CHECKSUM % zlib.crc32(body) + b"\n"


def has_valid_checksum(line: bytes) -> bool:
    return line[-_CHECKSUM_LENGTH:] == _CHECKSUM % zlib.crc32(line[:-_CHECKSUM_LENGTH])


def parse_header(line: bytes, ruleset: Ruleset) -> Header:
    return _header_adapter().validate_json(line, context={"options": ruleset.options})


def parse_records(lines: list[bytes], ruleset: Ruleset) -> list[Record]:
    models = {"sheet": ruleset.sheet, "options": ruleset.options}
    parsed = _records_adapter().validate_json(b"[" + b",".join(lines) + b"]", context=models)
    for index, record in enumerate(parsed):
        if record.do in _RECORDS_WITH_MORE:
            parsed[index] = _record_adapter(record.do).validate_json(lines[index], context=models)
    return parsed


# These are slow to build, and a new fight needs none.
@cache
def _header_adapter() -> TypeAdapter[Header]:
    return TypeAdapter(Header)


@cache
def _records_adapter() -> TypeAdapter[list[Record]]:
    return TypeAdapter(list[Record])


@cache
def _record_adapter(kind: RecordKind) -> TypeAdapter[Record]:
    return TypeAdapter(_RECORDS_WITH_MORE[kind])
