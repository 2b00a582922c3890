"""Exact odds: the rules' own test and damage, run once for every total that the dice can show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from tracker.dice.distribution import count_totals
from tracker.dice.results import DiceResult
from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeChanged
from tracker.engine.questions import Asking, Choice, Question, Result, RollRequest
from tracker.engine.ruleset import Ruleset
from tracker.engine.running import run
from tracker.engine.state import Fight
from tracker.engine.values import Attack, Blow

Kind = TypeVar("Kind", bound=Hashable)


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


def _replayed(throws: Iterator[DiceResult], question: Question) -> DiceResult | str | None:
    return question.suggestion if isinstance(question, Choice) else next(throws, None)


def outcome_chances(
    rule: Callable[[], Asking[Result]],
    kind_of: Callable[[Result], Kind],
    known: Sequence[DiceResult] = (),
    most_paths: int | None = None,
) -> dict[Kind, Fraction]:
    """The chance of each kind of result, given the dice that have fallen already."""
    counts: Counter[tuple[Kind, int]] = Counter()
    paths: list[tuple[tuple[DiceResult, ...], int, int]] = [(tuple(known), 1, 1)]
    opened = 0
    while paths:
        throws, weight, out_of = paths.pop()
        result = run(rule(), partial(_replayed, iter(throws)))
        assert not isinstance(result, Choice)
        if isinstance(result, RollRequest):
            totals, all_ways = count_totals(result.dice), result.dice.sides**result.dice.number
            opened += len(totals)
            if most_paths and opened > most_paths:
                raise TooSlow
            paths += [
                ((*throws, DiceResult(total)), weight * count, out_of * all_ways)
                for total, count in totals.items()
            ]
        else:
            counts[kind_of(result), out_of] += weight
    found: dict[Kind, Fraction] = defaultdict(Fraction)
    for (kind, out_of), weight in counts.items():
        found[kind] += Fraction(weight, out_of)
    return found


def attack_odds(
    fight: Fight,
    ruleset: Ruleset,
    attack: Attack,
    known: Sequence[DiceResult] = (),
    most_paths: int | None = None,
) -> Odds:
    blow = (attack.attacker, attack.defender)
    results = outcome_chances(
        lambda: ruleset.attacks.test(fight, attack), lambda t: t.blows, known, most_paths
    )
    hit = sum((chance for blows, chance in results.items() if blow in blows), Fraction())
    be_hit = sum((chance for blows, chance in results.items() if blow[::-1] in blows), Fraction())
    landed = blow_odds(fight, ruleset, attack, blow, most_paths)
    damage = {amount: hit * chance for amount, chance in landed.damage.items()}
    damage[0] = damage.get(0, Fraction()) + 1 - hit
    damage = {amount: damage[amount] for amount in sorted(damage) if damage[amount]}
    return Odds(hit, be_hit, hit * landed.defeat, damage)


def blow_odds(
    fight: Fight, ruleset: Ruleset, attack: Attack, blow: Blow, most_paths: int | None = None
) -> Odds:
    """Of a blow that has landed."""
    results = outcome_chances(
        lambda: ruleset.attacks.strike(fight, attack, blow), _harm, (), most_paths
    )
    defeat = sum((chance for (_, drops), chance in results.items() if drops), Fraction())
    damage = {amount: chance for (amount, _), chance in results.items()}
    return Odds(Fraction(1), Fraction(0), defeat, damage)


def _harm(events: list[Event]) -> tuple[int, bool]:
    change = next(event for event in events if isinstance(event, LifeChanged))
    return change.amount, change.after == 0
