"""Reads a signed score, such as STR `+3`, as the modifier that the score gives."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from tracker.content.modifiers.numbers import USUAL_BONUS, Number, highest_plain_bonus, read_number
from tracker.dice.evaluation import plan_roll
from tracker.dice.formulas import parse_formula
from tracker.engine.ruleset import Ruleset
from tracker.text import fold, join_words, signed

_AVERAGE_SCORE = 10
_HIGHEST_MODIFIER = 10
_MODIFIER_FORMULA = re.compile(r"\((?:target\.)?(\w+)-([1-9][0-9])\)/([1-9])(?![0-9])")
_HALVED_FORMULA = re.compile(r"\b(\w+)/2-5(?![0-9d*/])")


class Scale(NamedTuple):
    """A score's modifier is `(score - base) / step`."""

    base: int = _AVERAGE_SCORE
    step: int = 2

    def score(self, modifier: int) -> int:
        return self.base + self.step * modifier


@cache
def score_scales(ruleset: Ruleset) -> dict[str, Scale]:
    """Returns the stats from which the game works out a modifier, each with its scale.

    A game from a file shows them in its formulas. Another rolls them up, to 10 or more.
    """
    scales = {
        stat: Scale()
        for stat, dice in ruleset.new_character_dice().items()
        if plan_roll(parse_formula(dice), ()).typical >= _AVERAGE_SCORE
    }
    formulas = fold(ruleset.definition).replace(" ", "").replace("−", "-")
    scales |= {stat: Scale() for stat in _HALVED_FORMULA.findall(formulas)}
    for stat, base, step in _MODIFIER_FORMULA.findall(formulas):
        scales[stat] = Scale(int(base), int(step))
    return {stat: scales[stat] for stat in ruleset.sheet.written_fields() if stat in scales}


class ScoreColumns:
    """Decides from all the rows of a table which of its scores are written as modifiers."""

    def __init__(
        self,
        ruleset: Ruleset,
        rows: Collection[Mapping[str, Any]],
        headed_as_modifiers: Collection[str],
    ) -> None:
        self._scales, self._headed = score_scales(ruleset), headed_as_modifiers
        numbers = [each for row in rows for each in _numbers_in(row, self._scales).values()]
        self._has_signs = any(each.sign for each in numbers)
        self._highest = highest_plain_bonus(numbers)
        self.notices = [*self._notice_of_reading(rows, numbers), *_other_pluses(ruleset, rows)]

    def as_scores(self, row: Mapping[str, Any]) -> dict[str, int]:
        """Returns a score for each of the row's modifiers. `+3 (17)` gives its own."""
        scores = {}
        for stat, modifier in self._modifiers_in(row).items():
            given = modifier.in_brackets
            scores[stat] = (
                given.value
                if given and not given.sign
                else self._scales[stat].score(modifier.value)
            )
        return scores

    def _modifiers_in(self, row: Mapping[str, Any]) -> dict[str, Number]:
        """Returns the row's modifiers. In a table with signs, a row of low plain numbers counts."""
        numbers = _numbers_in(row, self._scales)
        are_all = self._has_signs and all(
            each.could_be_bonus(self._highest) for each in numbers.values()
        )
        return {
            stat: number
            for stat, number in numbers.items()
            if are_all
            or number.sign
            or (stat in self._headed and number.could_be_bonus(_HIGHEST_MODIFIER))
        }

    def _notice_of_reading(
        self, rows: Collection[Mapping[str, Any]], numbers: list[Number]
    ) -> list[str]:
        found = [(row, *each) for row in rows for each in self._modifiers_in(row).items()]
        if found:
            row, stat, first = found[0]
            notice = (
                f"A signed score is read as a modifier: {stat.upper()} {signed(first.value)} "
                f"is a score of {self.as_scores(row)[stat]}."
            )
            plain = dict.fromkeys(str(number.value) for *_, number in found if not number.sign)
            also = f" A plain {join_words(plain, 'or')} is a modifier too." if plain else ""
            return [notice + also]
        if len(numbers) > 1 and all(each.could_be_bonus(USUAL_BONUS) for each in numbers):
            stat = next(stat for row in rows for stat in _numbers_in(row, self._scales)).upper()
            return [
                f"Every score is {USUAL_BONUS} or less, and is read as a score. If they are "
                f'modifiers, head their columns like "{stat} mod".'
            ]
        return []


def _numbers_in(row: Mapping[str, Any], stats: Iterable[str]) -> dict[str, Number]:
    return {stat: number for stat in stats if (number := read_number(row.get(stat)))}


def _other_pluses(ruleset: Ruleset, rows: Collection[Mapping[str, Any]]) -> list[str]:
    """Warns of a plus before a stat that is usually high but has no modifier, such as AC."""
    high = [
        stat
        for stat, info in ruleset.sheet.written_fields().items()
        if isinstance(info.default, int) and info.default >= _AVERAGE_SCORE
        if stat not in score_scales(ruleset)
    ]
    pluses = {
        stat: number.value
        for row in rows
        for stat, number in _numbers_in(row, high).items()
        if number.sign == "+"
    }
    return [
        f"{stat.upper()} +{value} is read as {value}, since these rules have no modifier for it."
        for stat, value in pluses.items()
    ]
