"""Which rolls are good, in a game that rolls over or under."""

from tracker.engine.rolls import Modifier
from tracker.rulesets.from_file.definition import Comparison


def is_roll_under(hits: Comparison) -> bool:
    return hits in ("at most", "below")


def worst_success(hits: Comparison, against: int) -> int:
    """The worst total that still succeeds."""
    return against + {"above": 1, "below": -1}.get(hits, 0)


def is_as_good_as(hits: Comparison, total: int, mark: int) -> bool:
    return total <= mark if is_roll_under(hits) else total >= mark


def in_favour(hits: Comparison, modifiers: list[Modifier]) -> list[Modifier]:
    """Where low rolls are good, what helps is taken off the roll."""
    return [(name, -amount) for name, amount in modifiers] if is_roll_under(hits) else modifiers
