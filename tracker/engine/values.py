"""The small immutable values that state, events and questions are made of."""

from enum import StrEnum
from typing import Literal, NamedTuple

from tracker.dice.results import Dice, DiceResult

PARTY = "party"
FOES = "foes"
MAX_COMBATANTS = 500
MAX_UNATTENDED_ROUNDS = 200  # A fight played on the suggestions is given up after so many.

Status = Literal["active", "unconscious", "dead", "fled", "surrendered"]
Nature = Literal["sentient", "carnivore", "herbivore"]
DiceMode = Literal["app", "players", "table"]
Mark = Literal[
    "free",  # Its locks are lifted until its turn ends.
    "fleeing",  # It tries to escape on each of its turns.
    "shaken",  # It has been offered the flight check for its wounds.
    "wavering",  # It is owed the flight check for its side's losses.
    "recovered",  # It has had its recovery in the aftermath.
    "judged",  # The winners have dealt with it.
]
Pair = tuple[int, int]  # Two ids, the lower first.


class Phase(StrEnum):
    SETUP = "setup"
    MOVE = "move"
    LOCK_IN = "lock-in"
    TEST = "test"
    DAMAGE = "damage"
    FLIGHT = "flight"
    AFTERMATH = "aftermath"
    OVER = "over"


Modifier = tuple[str, int]  # Its name in the log, and its amount.


class Modifiers(NamedTuple):
    named: tuple[Modifier, ...] = ()
    total: int = 0

    @staticmethod
    def of(*candidates: Modifier) -> "Modifiers":
        named = tuple([modifier for modifier in candidates if modifier[1]])
        return Modifiers(named, sum([amount for _, amount in named]))

    def plus(self, other: "Modifiers") -> "Modifiers":
        # As `Modifiers(…)`, at half the cost: the forecast does this for every blow.
        return tuple.__new__(Modifiers, (self[0] + other[0], self[1] + other[1]))


NO_MODIFIERS = Modifiers()

RollResult = tuple[int | None, Dice, DiceResult, tuple[Modifier, ...], int]
"""One roll's arithmetic: who rolled (None for the GM), dice, throw, modifiers and total."""


class Attack(NamedTuple):
    attacker: int
    defender: int
    style: Literal["melee", "shot", "strike"]  # In a melee the defender may hit back.
    difficulty: tuple[Modifier, ...] = ()


Blow = tuple[int, int]  # Who hit whom.


class RoundPoint(NamedTuple):
    """A place within a round, named by who acts there so that it outlives changes of order."""

    stage: int  # 0 the turns, 1 the melee, 2 what follows.
    who: tuple[int, ...] = ()
    in_damage: bool = False


class Condition(NamedTuple):
    name: str
    rounds: int | None = None
    counted_in: int = 0  # The round in which it was set or last counted down.
    point: RoundPoint = RoundPoint(0)
    test: int = 0
    damage: int = 0
    protection: int = 0
    shot: int = 0
    helpless: bool = False


class RuleCommand(NamedTuple):
    """An order to the rules, with its names already resolved."""

    verb: str
    who: tuple[int, ...] = ()
    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


class QuestionKey(NamedTuple):
    """What a question is about. An answer only ever lands on a question of the same topic."""

    depth: int  # How many errands are open.
    round: int
    who: tuple[int, ...]
    purpose: str
    dice: Dice | None


class Autopilot(NamedTuple):
    goal: Literal["round", "auto"]
    until_round: int
    group: tuple[int, ...] = ()  # If given, it holds only for their turns.


def pair_of(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)
