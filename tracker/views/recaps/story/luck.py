"""How lucky the roll of an attack was."""

from collections.abc import Iterator
from typing import NamedTuple

from tracker.dice.distribution import TooManyOutcomes, count_totals
from tracker.engine.events.combat import Tested
from tracker.engine.rolls import RollResult
from tracker.errors import Refusal


class Luck(NamedTuple):
    roll: RollResult
    as_good: float  # The chance of a roll that is at least as good.
    as_bad: float


def luck_in(test: Tested) -> Iterator[Luck]:
    """Yields the luck of each of the test's own rolls whose chances can be counted."""
    added = {name for roll in test.rolls for name, _ in roll.modifiers}  # Such as a blessing.
    for roll in test.rolls:
        if roll.purpose in added or not roll.dice:
            continue
        try:
            counts = count_totals(roll.dice)
        except (TooManyOutcomes, Refusal):
            continue
        if (shown := roll.shown.total) in counts:
            ways = sum(counts.values())
            high = sum(each for total, each in counts.items() if total >= shown) / ways
            low = sum(each for total, each in counts.items() if total <= shown) / ways
            yield Luck(roll, low, high) if test.needs_at_most else Luck(roll, high, low)
