"""Exact odds: the rules' own test and damage, run once for every total that the dice can show."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from tracker.dice.distribution import TooManyOutcomes, count_totals
from tracker.dice.results import DiceResult
from tracker.engine.attack import Attack, Blow
from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeChanged
from tracker.engine.questions import (
    Answer,
    Asking,
    Choice,
    Question,
    ResultT,
    RollRequest,
    run_rule,
)
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight

OutcomeT = TypeVar("OutcomeT", bound=Hashable)

_MAX_PATHS = 300_000  # A few seconds of work.


class Odds(NamedTuple):
    hit: Fraction
    be_hit: Fraction
    defeat: Fraction
    damage: dict[int, Fraction]  # The chance of each amount. A miss is 0.

    @property
    def mean_damage(self) -> Fraction:
        return sum((amount * chance for amount, chance in self.damage.items()), Fraction())


class TooSlow(Exception):
    """There are more ways for the dice to fall than the caller has time for."""


# One way for the dice to fall: the answers, and its chance as so many ways out of so many.
_Path = tuple[tuple[Answer, ...], int, int]


@lru_cache(maxsize=64)
def _results_of(dice: str) -> list[tuple[DiceResult, int]]:
    return [(DiceResult(total), count) for total, count in count_totals(dice).items()]


def _replay(rule: Asking[ResultT], answers: Sequence[Answer]) -> ResultT | Question:
    """The rule's result, or the question that follows the answers."""
    remaining = iter(answers)
    return run_rule(rule, lambda _: next(remaining, None))


def outcome_chances(
    rule: Callable[[], Asking[ResultT]],
    outcome_of: Callable[[ResultT], OutcomeT],
    answered: Sequence[Answer] = (),
    max_paths: int | None = None,
) -> dict[OutcomeT, Fraction]:
    """The chance of each outcome, given the answers so far. Open choices take their suggestion."""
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


def attack_odds(
    fight: Fight,
    ruleset: Ruleset,
    attack: Attack,
    answered: Sequence[Answer] = (),
    max_paths: int | None = None,
) -> Odds:
    test = partial(ruleset.attacks.test, fight, attack)
    hit = be_hit = defeat = Fraction()
    chances: dict[Blow, Fraction] = defaultdict(Fraction)  # A critical blow is another one.
    for blows, chance in outcome_chances(
        test, lambda tested: tested.blows, answered, max_paths
    ).items():
        for blow in blows:
            if blow.striker == attack.attacker:
                chances[blow] += chance
            else:
                be_hit += chance
    damage: dict[int, Fraction] = defaultdict(Fraction)
    for blow, chance in chances.items():
        if_hit = damage_odds(
            partial(ruleset.attacks.damage, fight, attack, blow), blow.target, (), max_paths
        )
        hit, defeat = hit + chance, defeat + chance * if_hit.defeat
        for amount, share in if_hit.damage.items():
            damage[amount] += chance * share
    damage[0] += 1 - hit
    return Odds(
        hit, be_hit, defeat, {amount: damage[amount] for amount in sorted(damage) if damage[amount]}
    )


def damage_odds(
    rule: Callable[[], Asking[list[Event]]],
    target: int,
    answered: Sequence[Answer] = (),
    max_paths: int | None = None,
) -> Odds:
    """What a rule that is sure to be run does to the target."""
    results = outcome_chances(rule, partial(_harm_to, target), answered, max_paths)
    defeat = Fraction()
    damage: dict[int, Fraction] = defaultdict(Fraction)
    for (amount, goes_down), chance in results.items():
        damage[amount] += chance
        if goes_down:
            defeat += chance
    return Odds(Fraction(1), Fraction(0), defeat, damage)


def _harm_to(target: int, events: list[Event]) -> tuple[int, bool]:
    harms = [
        event
        for event in events
        if isinstance(event, LifeChanged) and event.who == target and event.change == "harm"
    ]
    return sum(harm.amount for harm in harms), any(harm.after == 0 for harm in harms)
