"""What a ruleset brings. Nothing outside `rules/` asks which one is in play."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tracker.engine.events import Event
from tracker.engine.phases import PhaseMachine
from tracker.engine.questions import Step
from tracker.engine.state import Combatant, Fight, Profile
from tracker.engine.values import Modifier, Pair, Phase, RuleCommand
from tracker.files.fields import Gear, StrictModel
from tracker.rulesets.common.attacks import Attacks

Subjects = Literal["nobody", "one", "two", "some", "some or none"]


class RuleCommandSpec(NamedTuple):
    """A command that the rules carry out. Its rule refuses before it asks for any dice."""

    name: str
    usage: str
    summary: str
    rule: Callable[[Fight, RuleCommand], Step]
    subjects: Subjects = "some"
    needs: int = 0  # How many words must follow the names.
    words: tuple[str, ...] = ()  # The words that may follow them.
    numbers: int = 0  # How many numbers may.
    signed: bool = False  # They need a sign, so that `attack Goblin 3` never means +3.


class RangeBand(NamedTuple):
    name: str
    up_to: float
    typical: int  # Where `place` puts someone.
    difficulty: int


class Move(NamedTuple):
    end: int
    caught_by: int | None


class Ground(NamedTuple):
    """What the range selector needs of a ruleset that has distances."""

    bands: tuple[RangeBand, ...]
    band_at: Callable[[int], RangeBand]
    hindrances: Mapping[str, int]
    difficulty: Callable[[Fight, RuleCommand], tuple[Modifier, ...]]
    allowance: Callable[[Fight, Combatant], int]
    heading: Callable[[Fight, Combatant], int]
    stride: Callable[[Fight, Combatant, int], Move]
    reading: Callable[[Fight], str]  # How a shot is rolled, in a word or two.


@dataclass(frozen=True)
class Ruleset:
    name: str
    summary: str
    life_unit: str
    identifying_column: str  # The roster column that only this ruleset has.
    sheet: type[StrictModel]
    gear: Mapping[str, type[Gear]]
    options: type[StrictModel]

    machine: PhaseMachine
    phases: tuple[Phase, ...]  # Those of one round, for the phase bar.
    steps: Mapping[Phase, Callable[[Fight], Step | None]]
    upkeep: Sequence[Callable[[Fight], list[Event] | None]]  # Run after anyone has changed.
    attacks: Attacks
    verbs: Sequence[RuleCommandSpec]

    seating: Callable[[Profile], tuple[int, ...]]  # Sorts the turn order.
    up_next: Callable[[Fight], tuple[int, ...]]
    facing: Callable[[Fight], list[Pair]]
    facts: Callable[[Fight, Combatant], list[str]]  # For its card, the weightiest first.
    phase_help: Mapping[Phase, str]
    ground: Ground | None = None
    roll_up: Callable[[Callable[[str], int]], dict[str, Any]] | None = None
