"""Damage whose dice are dealt out among several targets."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice

from tracker.engine.combatants.abilities import Ability
from tracker.errors import Refusal
from tracker.text import pluralize

_PLAIN_DICE = re.compile(r"([0-9]+)(d[0-9]+)([-+][0-9]+)?")


def darts_of(ability: Ability) -> tuple[int, str, int] | None:
    """Returns the count, the die and the bonus of its damage, if that is one kind of die."""
    (amount, _), *others = ability.damage_parts
    found = None if others else _PLAIN_DICE.fullmatch(amount.replace(" ", ""))
    return (int(found[1]), found[2], int(found[3] or 0)) if found else None


def shares_of(ability: Ability, named: Sequence[int]) -> dict[int, Ability]:
    """Deals the dice out to those named, in turn. The first gets what is left of the bonus."""
    if not (darts := darts_of(ability)):
        raise Refusal(f"The damage of {ability.name}, {ability.damage}, cannot be split.")
    count, die, bonus = darts
    if len(named) > count:
        raise Refusal(f"{ability.name} has at most {pluralize(count, 'target')}.")
    shares, (each, over) = {}, divmod(bonus, count)
    for who, dice in Counter(islice(cycle(named), count)).items():
        more = dice * each + (over if who == named[0] else 0)
        damage = f"{dice}{die}{f'{more:+}' if more else ''}"
        shares[who] = ability.changed(damage=damage, type=ability.damage_type or None)
    return shares
