"""Which of a game's named outcomes a roll comes to, and whether that is a success."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import NamedTuple

from tracker.rulesets.from_file.game.comparisons import is_true
from tracker.rulesets.from_file.game.definition import (
    AttackRule,
    Comparison,
    GradeRule,
    OutcomeRule,
    SaveRule,
    is_as_good_as,
    is_roll_under,
)

ValueOf = Callable[[str, Mapping[str, int]], int]
"""Works out a formula, given the words that tell of the roll."""


class Measure(NamedTuple):
    """How a roll has gone, before any outcome is looked up."""

    roll: int
    natural: int | None
    margin: int
    grades: tuple[int, int] | None = None  # The roller's and the defender's. The lowest is 0.

    @property
    def words(self) -> dict[str, int]:
        natural = self.roll if self.natural is None else self.natural
        words = {"roll": self.roll, "natural": natural, "margin": self.margin}
        return words | dict(zip(("grade", "target.grade"), self.grades or (), strict=False))


class Band(NamedTuple):
    rule: OutcomeRule | None  # None if no outcome fits the roll.
    succeeds: bool


def margin_of(hits: Comparison, total: int, against: int) -> int:
    return against - total if is_roll_under(hits) else total - against


def grade_of(grades: Sequence[GradeRule], roll: int, stat: int, value_of: ValueOf) -> int:
    """Returns the first grade that fits, counted from the last, which is 0."""
    for index, grade in enumerate(grades):
        if is_true(grade.if_, lambda text: value_of(text, {"roll": roll, "stat": stat})):
            return len(grades) - 1 - index
    return 0


def band_of(rule: AttackRule | SaveRule, measure: Measure, value_of: ValueOf) -> Band:
    """Returns the first outcome that fits, or its neighbour if the dice call for a step."""
    least, outcomes, words = int(rule.hits in ("above", "below")), rule.outcomes, measure.words

    def value(text: str) -> int:
        return value_of(text, words)

    def fits(each: OutcomeRule) -> bool:
        is_reached = each.margin is None or measure.margin >= value(each.margin)
        return is_reached and is_true(each.if_, value)

    succeeds = measure.margin >= least and not (measure.grades and not measure.grades[0])
    index = next((at for at, each in enumerate(outcomes) if fits(each)), None)
    if index is None:
        return Band(None, succeeds)
    if (moved := min(max(0, index + _step(rule, measure.natural)), len(outcomes) - 1)) != index:
        index, margin = moved, outcomes[moved].margin
        succeeds = value(margin) >= least if margin else moved < len(outcomes) - 1
    found = outcomes[index]
    if found.succeeds is not None:
        return Band(found, found.succeeds)
    return Band(found, succeeds or (isinstance(rule, AttackRule) and found.has_damage))


def hitting_outcomes(rule: AttackRule, value: Callable[[str], int]) -> dict[str, int]:
    """Returns the outcomes in which an attack can hit, each with the margin of its plainest hit."""
    least, margins = int(rule.hits in ("above", "below")), {}
    most = inf  # Any greater margin has an earlier outcome.
    for each in rule.outcomes:
        own = value(each.margin) if each.margin else -inf
        if each.succeeds or (each.succeeds is None and (each.has_damage or most >= least)):
            margins[each.name] = int(max(own, min(least, most)))
        if each.margin and not each.if_:
            most = min(most, own - 1)
    return margins


def _step(rule: AttackRule | SaveRule, natural: int | None) -> int:
    if natural is None:
        return 0
    if rule.step_up is not None and is_as_good_as(rule.hits, natural, rule.step_up):
        return -1
    return int(rule.step_down is not None and is_as_good_as(rule.hits, rule.step_down, natural))
