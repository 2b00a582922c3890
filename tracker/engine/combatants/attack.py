"""Who attacks, hits or is paired with whom."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracker.engine.rolls import Modifier, RollResult

Pair = tuple[int, int]  # Two ids, the lower first.


def pair_of(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)


class Attack(NamedTuple):
    attacker: int
    defender: int
    # A shot or a strike is part of the attacker's turn. In a melee, either of the two may hit.
    style: Literal["melee", "shot", "strike"]
    difficulty: tuple[Modifier, ...] = ()
    thrown: Modifier | None = None  # The weapon and its damage, if the shot is a throw of it.
    weapon: str = ""  # Which of the attacker's, in a game where it may list several.
    circumstances: tuple[Modifier, ...] = ()  # Such as cover. The game says what each does.
    traits: tuple[str, ...] = ()  # The attacker's that depend on facts, and count for this attack.
    lapsed: tuple[str, ...] = ()  # Its conditions that do not count for this one.
    level: int = 0  # At which it is cast, if the weapon is a spell.

    @property
    def both(self) -> tuple[int, int]:
        return self.attacker, self.defender


class Outcome(NamedTuple):
    """How well a roll has gone, in a game that asks for more than success or failure."""

    name: str = ""
    margin: int | None = None  # Only if the game has a use for it.
    grades: str = ""  # Of both sides, in words, where those are compared.


class Blow(NamedTuple):
    """A hit whose damage is still to be rolled."""

    striker: int
    target: int
    is_critical: bool = False
    outcome: Outcome | None = None


@dataclass(slots=True)
class LastHit:
    """The test of the latest strike that has hit, for reactions and riders."""

    attack: Attack
    rolls: tuple[RollResult, ...]
    needed: int | None
    is_critical: bool
    moved: float  # By the attacker, in its turn.
