"""Exact odds: the rules' own test and damage, run once for every total that the dice can show."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from math import lcm, prod
from typing import NamedTuple, TypeVar

from tracker.dice.distribution import TooManyOutcomes, combine_counts, count_totals
from tracker.dice.results import DiceResult
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeChanged
from tracker.engine.rules.questions import (
    Answer,
    Asking,
    Choice,
    Question,
    ResultT,
    RollRequest,
    run_rule,
)
from tracker.engine.ruleset import DamageParts, Ruleset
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
        if parts := ruleset.attacks.damage_parts(fight, attack, blow):
            if_hit = odds_of_parts(parts, (), max_paths)
        else:
            rule = partial(ruleset.attacks.damage, fight, attack, blow)
            if_hit = damage_odds(rule, blow.target, (), max_paths)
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


def odds_of_parts(parts: DamageParts, answered: Sequence[Answer], max_paths: int | None) -> Odds:
    """Adds up the distribution of each type of damage after the target's defences."""
    answers, by_type = iter(answered), dict[str, dict[int, Fraction]]()
    for rule, kind in parts.rolls:
        rolled = chances_after(rule, int, answers, max_paths)
        by_type[kind] = _added(by_type[kind], rolled) if kind in by_type else rolled
    damage = {0: Fraction(1)}
    for kind, rolled in by_type.items():
        taken: dict[int, Fraction] = defaultdict(Fraction)
        for amount, chance in rolled.items():
            taken[parts.after_defences(amount, kind)] += chance
        damage = _added(damage, taken)
    defeat = sum((each for at, each in damage.items() if at >= parts.life_to_lose), Fraction())
    return Odds(Fraction(1), Fraction(0), defeat, damage)


def chances_after(
    rule: Callable[[], Asking[ResultT]],
    outcome_of: Callable[[ResultT], OutcomeT],
    answers: Iterator[Answer],
    max_paths: int | None = None,
) -> dict[OutcomeT, Fraction]:
    """Like `outcome_chances`, but takes from `answers` only those that belong to this rule."""
    own: list[Answer] = []

    def take(_: object) -> Answer | None:
        if (answer := next(answers, None)) is not None:
            own.append(answer)
        return answer

    run_rule(rule(), take)
    return outcome_chances(rule, outcome_of, own, max_paths)


def _added(one: dict[int, Fraction], other: dict[int, Fraction]) -> dict[int, Fraction]:
    """Returns the distribution of the sum of two independent amounts."""
    # Whole numbers multiply far faster than fractions.
    scales = [lcm(*[chance.denominator for chance in each.values()]) for each in (one, other)]
    left, right = (
        {amount: int(chance * scale) for amount, chance in each.items()}
        for each, scale in zip((one, other), scales, strict=True)
    )
    counts = combine_counts(left, "+", right)
    return {amount: Fraction(ways, prod(scales)) for amount, ways in counts.items()}


def _harm_to(target: int, events: list[Event]) -> tuple[int, bool]:
    harms = [
        event
        for event in events
        if isinstance(event, LifeChanged) and event.who == target and event.change == "harm"
    ]
    return sum(harm.amount for harm in harms), any(harm.after == 0 for harm in harms)
