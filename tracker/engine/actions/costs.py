"""Paying for an ability out of its user's resources, and what a higher slot adds."""

import re

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.resources import Cost, Resource, payable_pools, pools_for
from tracker.engine.events.combatant import ResourcesSet
from tracker.text import split_number

_TYPED = re.compile(r"(.*?[0-9)])((?: [^\W\d].*)?)")


def is_repeat(user: Profile, ability: Ability, level: int = 0) -> bool:
    """Says whether an earlier use has paid for this one. Naming a slot makes it a new one."""
    if level or not ability.repeats:
        return False
    return any(each.name == ability.name for each in user.conditions)


def level_mark(ability: Ability) -> str:
    """Returns the start of the mark that holds the level at which the ability is repeated."""
    return f"repeats {ability.name} at "


def repeated_level(user: Combatant, ability: Ability) -> int:
    start = level_mark(ability)
    return next((int(at.removeprefix(start)) for at in user.marks if at.startswith(start)), 0)


def pool_to_pay(user: Profile, ability: Ability, level: int = 0) -> Resource | None:
    """Returns the pool of that level, or else the lowest, from which the ability can be paid."""
    if not ((cost := ability.cost) and cost.pool):
        return None
    pools = payable_pools(user.resources, cost)
    return next((each for each in pools if not level or Cost(1, each.name).level == level), None)


def why_unpaid(user: Combatant, ability: Ability, level: int = 0) -> str | None:
    """Says why it cannot be paid for. One who has no such pools at all keeps no count of them."""
    if is_repeat(user, ability, level):
        return None
    cost = ability.cost
    if level and not (cost and 0 < cost.level <= level):
        return f"{ability.name} cannot be cast at level {level}."
    if not (cost and pools_for(user.resources, cost)) or pool_to_pay(user, ability, level):
        return None
    pool = f"{split_number(cost.pool)[0]} {level}" if level else cost.pool
    lacking = f"no {pool}" if cost.amount == 1 else f"less than {cost.amount} {pool}"
    overrule = f"set #{user.id} resources {pool} = {cost.amount}"
    return f"{user.name} has {lacking} left. To overrule: {overrule}"


def resource_spent(who: Combatant, pool: Resource, amount: int) -> ResourcesSet:
    after = pool.changed(spent=pool.spent + amount)
    what = pool.name if amount == 1 else f"{amount} {pool.name}"
    resources = tuple([after if each is pool else each for each in who.resources])
    return ResourcesSet(who.id, resources, f"spends {what}, and has {after.left} left")


def cast_at(ability: Ability, level: int) -> Ability:
    """Returns the spell with what each level above its own adds."""
    if (own := ability.level) is None or level <= own:
        return ability
    above, raised = (
        level - own,
        ability.changed(costs=f"{split_number(ability.costs or '')[0]} {level}"),
    )
    raised = raised if ability.spell is None else raised.changed(spell=level)
    match ability.higher:
        case None:
            return raised
        case "target":
            return raised.changed(targets=(ability.targets or 1) + above)
        case "attack":
            return raised.changed(times=ability.times + above)
    more = re.sub(r"(?<![d0-9])[0-9]+", lambda number: str(int(number[0]) * above), ability.higher)
    return with_more(raised, more)


def with_more(ability: Ability, more: str) -> Ability:
    """Adds dice or a number to the ability's damage, or else to its healing."""
    field = "up_to_life" if ability.up_to_life else "heal" if ability.damage is None else "damage"
    if (amount := getattr(ability, field)) is None:
        return ability
    if isinstance(amount, int) and more.lstrip("-").isdigit():
        return ability.changed(**{field: max(0, amount + int(more))})
    found = _TYPED.fullmatch(str(amount))
    dice, label = found.groups() if found else (amount, "")
    one, other = (re.fullmatch(r"([0-9]+)(d[0-9]+)([-+][0-9]+)?", each) for each in (dice, more))
    if one and other and one[2] == other[2]:  # One kind of die is one roll at the table.
        bonus = int(one[3] or 0) + int(other[3] or 0)
        total = f"{int(one[1]) + int(other[1])}{one[2]}{f'{bonus:+}' if bonus else ''}"
    else:
        total = f"{dice}{'' if more.startswith('-') else '+'}{more}"
    return ability.changed(**{field: total + label})
