"""Exact odds: the rules' own test and damage, run once for every total that the dice can show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial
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


class _Path(NamedTuple):
    """One way for the dice to fall, whose chance is `ways` in `out_of`."""

    answers: tuple[Answer, ...]
    ways: int = 1
    out_of: int = 1


def _replay(answers: Iterator[Answer], question: Question) -> Answer | None:
    return next(answers, None)


def outcome_chances(
    rule: Callable[[], Asking[ResultT]],
    outcome_of: Callable[[ResultT], OutcomeT],
    answered: Sequence[Answer] = (),
    max_paths: int | None = None,
) -> dict[OutcomeT, Fraction]:
    """The chance of each outcome, given the answers so far. Open choices take their suggestion."""
    ways: Counter[tuple[OutcomeT, int]] = Counter()  # By denominator, since fractions add slowly.
    paths, opened = [_Path(tuple(answered))], 0
    while paths:
        path = paths.pop()
        result = run_rule(rule(), partial(_replay, iter(path.answers)))
        if isinstance(result, Choice):
            paths.append(path._replace(answers=(*path.answers, result.suggestion)))
        elif isinstance(result, RollRequest):
            totals = count_totals(result.dice)
            opened += len(totals)
            if max_paths and opened > max_paths:
                raise TooSlow
            if opened > _MAX_PATHS:
                raise TooManyOutcomes
            out_of = path.out_of * sum(totals.values())
            paths += [
                _Path((*path.answers, DiceResult(total)), path.ways * count, out_of)
                for total, count in totals.items()
            ]
        else:
            ways[outcome_of(result), path.out_of] += path.ways
    chances: dict[OutcomeT, Fraction] = defaultdict(Fraction)
    for (outcome, out_of), count in ways.items():
        chances[outcome] += Fraction(count, out_of)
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
