"""A condition, such as `prone`, and the point of a round at which it runs out."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated, Literal, NamedTuple

from tracker.files.fields import int_between

MAX_EFFECT = 99
FLYING_CONDITION = "flying"  # It means the same in every game.
Effects = dict[str, Annotated[int, int_between(-MAX_EFFECT, MAX_EFFECT)]]


class Stage(IntEnum):
    """The parts of a round, in order. Each phase belongs to one."""

    TURNS = 0
    MELEE = 1
    AFTERWARDS = 2


class RoundPoint(NamedTuple):
    """A moment in a round. It names who acts by id, not by index, since the order can change."""

    stage: Stage = Stage.TURNS
    who: tuple[int, ...] = ()
    in_damage: bool = False
    # If the GM has named the start or the end of that turn; with nobody, the end of the round.
    edge: Literal["", "start", "end"] = ""


class Condition(NamedTuple):
    name: str
    rounds: int | None = None
    counted_in: int = 0  # The round in which it was set or last counted down.
    point: RoundPoint = RoundPoint()
    effects: tuple[tuple[str, int], ...] = ()  # Amounts, by the ruleset's names for effects.
    helpless: bool = False

    def with_effects(self, effects: Mapping[str, int], helpless: bool) -> "Condition":
        """Returns this condition with no end set, and with these effects on top of its own."""
        amounts = {**dict(self.effects), **effects}
        kept = tuple((effect, amount) for effect, amount in amounts.items() if amount)
        return Condition(self.name, effects=kept, helpless=self.helpless or helpless)
