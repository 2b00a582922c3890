"""Exact chances: a rule is run once for every total that its dice can show."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from tracker.dice.distribution import TooManyOutcomes, count_totals
from tracker.dice.results import DiceResult
from tracker.engine.rules.questions import (
    Answer,
    Asking,
    Choice,
    Question,
    ResultT,
    RollRequest,
    run_rule,
)

OutcomeT = TypeVar("OutcomeT", bound=Hashable)

_MAX_PATHS = 300_000  # A few seconds of work.


class TooSlow(Exception):
    """There are more ways for the dice to fall than the caller has time for."""


# One way for the dice to fall: the answers, and its chance as so many ways out of so many.
_Path = tuple[tuple[Answer, ...], int, int]


@lru_cache(maxsize=64)
def _results_of(dice: str) -> list[tuple[DiceResult, int]]:
    return [(DiceResult(total), count) for total, count in count_totals(dice).items()]


def _replay(rule: Asking[ResultT], answers: Sequence[Answer]) -> ResultT | Question:
    """Returns the rule's result for these answers, or the question that follows them."""
    remaining = iter(answers)
    return run_rule(rule, lambda _: next(remaining, None))


def outcome_chances(
    rule: Callable[[], Asking[ResultT]],
    outcome_of: Callable[[ResultT], OutcomeT],
    answered: Sequence[Answer] = (),
    max_paths: int | None = None,
) -> dict[OutcomeT, Fraction]:
    """Returns each outcome's chance after the answers so far. Choices take their suggestion."""
    # By denominator, since fractions add slowly.
    counted: dict[tuple[OutcomeT, int], int] = defaultdict(int)
    paths: list[_Path] = [(tuple(answered), 1, 1)]
    opened = 0
    while paths:
        answers, ways, out_of = paths.pop()
        result = _replay(rule(), answers)
        if isinstance(result, RollRequest):
            results = _results_of(result.dice)
            opened += len(results)
            if max_paths and opened > max_paths:
                raise TooSlow
            if opened > _MAX_PATHS:
                raise TooManyOutcomes
            out_of *= sum(count_totals(result.dice).values())
            paths += [((*answers, shown), ways * count, out_of) for shown, count in results]
        elif isinstance(result, Choice):
            paths.append(((*answers, result.suggestion), ways, out_of))
        else:
            counted[outcome_of(result), out_of] += ways
    chances: dict[OutcomeT, Fraction] = defaultdict(Fraction)
    for (outcome, out_of), ways in counted.items():
        chances[outcome] += Fraction(ways, out_of)
    return chances


def chances_after(
    rule: Callable[[], Asking[ResultT]],
    outcome_of: Callable[[ResultT], OutcomeT],
    answers: Iterator[Answer],
    max_paths: int | None = None,
) -> dict[OutcomeT, Fraction]:
    """Returns the chance of each outcome, using up only the `answers` that this rule asks for."""
    own: list[Answer] = []

    def take(_: object) -> Answer | None:
        if (answer := next(answers, None)) is not None:
            own.append(answer)
        return answer

    run_rule(rule(), take)
    return outcome_chances(rule, outcome_of, own, max_paths)
