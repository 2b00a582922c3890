"""Modifiers, and a finished roll with its arithmetic."""

from functools import lru_cache
from typing import NamedTuple

from tracker.dice.results import DiceResult

Modifier = tuple[str, int]  # Its name in the log, and its amount.


class Modifiers(NamedTuple):
    named: tuple[Modifier, ...] = ()
    total: int = 0

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(*candidates: Modifier) -> "Modifiers":
        """Adds up the modifiers, leaving out those that are 0."""
        named = tuple([(name, amount) for name, amount in candidates if amount])
        return Modifiers(named, sum([amount for _, amount in named]))

    def plus(self, other: "Modifiers") -> "Modifiers":
        if not other.named:
            return self
        return Modifiers(self.named + other.named, self.total + other.total)


NO_MODIFIERS = Modifiers()


class RollResult(NamedTuple):
    who: int | None  # None if the GM rolled for nobody in particular.
    purpose: str
    dice: str
    shown: DiceResult
    modifiers: tuple[Modifier, ...]
    total: int
    label: str = ""  # What the log calls it, where `who` is None.
    defence: int = 0  # The target's part of the modifiers, which a player does not call out.

    @property
    def own_bonus(self) -> int:
        return self.total - self.shown.total - self.defence
