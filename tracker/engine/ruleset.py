"""What a ruleset brings. Nothing outside `rules/` asks which one is in play."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tracker.engine.events import Event
from tracker.engine.phases import Machine
from tracker.engine.questions import Step
from tracker.engine.state import Combatant, Fight, Profile
from tracker.engine.values import Command, Modifier, Pair, Phase
from tracker.files.fields import Gear, Strict
from tracker.rulesets.common.attacks import Attacks

Subjects = Literal["nobody", "one", "two", "some", "some or none"]


class Verb(NamedTuple):
    """A command that the rules carry out. Its rule refuses before it asks for any dice."""

    name: str
    usage: str
    summary: str
    rule: Callable[[Fight, Command], Step]
    subjects: Subjects = "some"
    needs: int = 0  # How many words must follow the names.
    words: tuple[str, ...] = ()  # The words that may follow them.
    numbers: int = 0  # How many numbers may.
    signed: bool = False  # They need a sign, so that `attack Goblin 3` never means +3.


class Band(NamedTuple):
    name: str
    up_to: float
    typical: int  # Where `place` puts someone.
    difficulty: int


class Stride(NamedTuple):
    end: int
    caught_by: int | None


class Ground(NamedTuple):
    """What the range selector needs of a ruleset that has distances."""

    bands: tuple[Band, ...]
    band_at: Callable[[int], Band]
    hindrances: Mapping[str, int]
    difficulty: Callable[[Fight, Command], tuple[Modifier, ...]]
    allowance: Callable[[Fight, Combatant], int]
    heading: Callable[[Fight, Combatant], int]
    stride: Callable[[Fight, Combatant, int], Stride]
    reading: Callable[[Fight], str]  # How a shot is rolled, in a word or two.


@dataclass(frozen=True)
class Ruleset:
    name: str
    summary: str
    life_unit: str
    telltale: str  # The roster column that only this ruleset has.
    sheet: type[Strict]
    gear: Mapping[str, type[Gear]]
    options: type[Strict]

    machine: Machine
    phases: tuple[Phase, ...]  # Those of one round, for the phase bar.
    steps: Mapping[Phase, Callable[[Fight], Step | None]]
    upkeep: Sequence[Callable[[Fight], list[Event] | None]]  # Run after anyone has changed.
    attacks: Attacks
    verbs: Sequence[Verb]

    seating: Callable[[Profile], tuple[int, ...]]  # Sorts the turn order.
    up_next: Callable[[Fight], tuple[int, ...]]
    facing: Callable[[Fight], list[Pair]]
    facts: Callable[[Fight, Combatant], list[str]]  # For its card, the weightiest first.
    phase_help: Mapping[Phase, str]
    ground: Ground | None = None
    roll_up: Callable[[Callable[[str], int]], dict[str, Any]] | None = None
