"""The exact odds of an ability. Its casting roll, its amount and each save are independent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from tracker.dice.distribution import count_totals
from tracker.dice.results import DiceResult
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.rules.questions import Answer
from tracker.engine.ruleset import AbilityRules
from tracker.engine.state import Fight
from tracker.odds.exact import Odds, TooSlow, chances_after

_PATHS_OF_A_SAVE = 250  # About so many, for an opposed roll.
_Chances = dict[int, Fraction]


class TargetOdds(NamedTuple):
    who: Combatant
    saves: Fraction  # Given that the ability works.
    harm: Odds  # Its `hit` is the chance that the ability works and the target does not save.


class AbilityOdds(NamedTuple):
    works: Fraction
    mean_healing: Fraction  # As rolled, whatever life is missing. A failure is 0.
    targets: list[TargetOdds]


def ability_odds(
    fight: Fight,
    rules: AbilityRules,
    user: Combatant,
    ability: Ability,
    targets: Sequence[Combatant],
    answered: Sequence[Answer] = (),
    max_paths: int | None = None,
) -> AbilityOdds:
    """`answered` holds the dice that have fallen, in the order in which they are asked for."""
    if max_paths and ability.save and len(targets) * _PATHS_OF_A_SAVE > max_paths:
        raise TooSlow
    answers = iter(answered)
    cast = partial(rules.cast, fight, user, ability)
    works = chances_after(cast, lambda casting: casting.works, answers).get(True, Fraction())
    damage = _amounts(rules, user, ability.damage, answers)
    healing = _amounts(rules, user, ability.heal, answers)
    if max_paths and len(damage) * len(targets) > max_paths:
        raise TooSlow

    by_target = []
    for target in sorted(targets, key=lambda who: who.rank):
        save = partial(rules.save, fight, target, ability)
        saves = chances_after(save, lambda roll: roll.succeeds, answers).get(True, Fraction())
        taken: _Chances = defaultdict(Fraction, {0: 1 - works})
        for rolled, chance in damage.items():
            for has_saved, share in ((True, saves), (False, 1 - saves)):
                amount, _ = rules.harm(fight, target, ability, rolled, has_saved)
                taken[amount if ability.damage is not None else 0] += works * chance * share
        defeat = sum(
            (each for amount, each in taken.items() if amount >= rules.life_to_lose(target) > 0),
            Fraction(),
        )
        possible = {amount: taken[amount] for amount in sorted(taken) if taken[amount]}
        harm = Odds(works * (1 - saves), Fraction(), defeat, possible)
        by_target.append(TargetOdds(target, saves, harm))
    mean_healing = sum((amount * chance for amount, chance in healing.items()), Fraction())
    return AbilityOdds(works, works * mean_healing, by_target)


def _amounts(
    rules: AbilityRules, user: Combatant, amount: int | str | None, answers: Iterator[Answer]
) -> _Chances:
    if not isinstance(amount, str):
        return {amount or 0: Fraction(1)}
    request = rules.amount_request(user, "amount", amount)
    shown = next(answers, None)
    counts = {shown.total: 1} if isinstance(shown, DiceResult) else count_totals(request.dice)
    chances: _Chances = defaultdict(Fraction)
    all_ways = sum(counts.values())
    for total, ways in counts.items():
        chances[max(0, request.result(DiceResult(total)).total)] += Fraction(ways, all_ways)
    return chances
