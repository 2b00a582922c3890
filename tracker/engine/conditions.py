"""A condition, such as `prone`, and the point of a round at which it runs out."""

from enum import IntEnum
from typing import NamedTuple


class Stage(IntEnum):
    """The parts of a round, in order. Each phase belongs to one."""

    TURNS = 0
    MELEE = 1
    AFTERWARDS = 2


class RoundPoint(NamedTuple):
    """It holds the ids of who acts there, not an index, since the turn order can change."""

    stage: Stage = Stage.TURNS
    who: tuple[int, ...] = ()
    in_damage: bool = False


class Condition(NamedTuple):
    name: str
    rounds: int | None = None
    counted_in: int = 0  # The round in which it was set or last counted down.
    point: RoundPoint = RoundPoint()
    effects: tuple[tuple[str, int], ...] = ()  # Amounts, by the ruleset's names for effects.
    helpless: bool = False
