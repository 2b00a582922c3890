"""What a sheet and its conditions come to."""

from tracker.engine.rolls import NO_MODIFIERS, Modifiers
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.common.gear import armour_modifiers
from tracker.rulesets.pool.sheet import PoolCombatant
from tracker.text import signed


def agility_dice(who: PoolCombatant) -> str:
    return f"{who.sheet.agl}d3"


def strength_dice(who: PoolCombatant) -> str:
    return f"{who.sheet.str}d6"


def test_modifiers(who: PoolCombatant) -> Modifiers:
    return Modifiers.of(*condition_modifiers(who, "test")) if who.conditions else NO_MODIFIERS


def damage_modifiers(who: PoolCombatant) -> Modifiers:
    weapon = who.sheet.weapon
    wielded = [(weapon.name, weapon.damage)] if weapon else []
    return Modifiers.of(*wielded, *condition_modifiers(who, "damage"))


def defense_modifiers(who: PoolCombatant) -> Modifiers:
    return Modifiers.of(
        ("defense", -who.sheet.defense),
        *armour_modifiers(who.sheet.armour),
        *condition_modifiers(who, "protection", -1),
    )


def card_facts(who: PoolCombatant) -> list[str]:
    sheet, bonus = who.sheet, damage_modifiers(who).total
    facts = [
        f"AGL {agility_dice(who)}",
        f"STR {strength_dice(who)}{signed(bonus) if bonus else ''}",
        f"defense {-defense_modifiers(who).total}",
        *[item.name for item in (sheet.weapon, sheet.armour) if item],
    ]
    return [*facts, f"spare {sheet.spare.name}"] if sheet.spare else facts
