"""What a sheet and its conditions come to."""

from typing import NamedTuple

from tracker.dice.rolling import typical_total
from tracker.engine.rolls import NO_MODIFIERS, Modifier, Modifiers
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.common.gear import armour_modifiers, worn
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight
from tracker.text import format_number, signed

MIN_DAMAGE = 1
_LARGE_POOL = 10


class PoolRoll(NamedTuple):
    dice: str
    modifiers: Modifiers

    def __str__(self) -> str:
        return f"{self.dice}{signed(self.modifiers.total) if self.modifiers.total else ''}"


def _pool(fight: PoolFight, name: str, score: int, sides: int, *others: Modifier) -> PoolRoll:
    if score >= _LARGE_POOL and fight.options.large_pools == "d20":
        return PoolRoll("1d20", Modifiers.of((name, score), *others))
    return PoolRoll(f"{score}d{sides}", Modifiers.of(*others) if others else NO_MODIFIERS)


def agility_test(fight: PoolFight, who: PoolCombatant) -> PoolRoll:
    conditions = condition_modifiers(who, "test") if who.conditions else ()
    return _pool(fight, "AGL", who.sheet.agl, 3, *conditions)


def strength_test(fight: PoolFight, who: PoolCombatant) -> PoolRoll:
    return _pool(fight, "STR", who.sheet.str, 6, *condition_modifiers(who, "test"))


def damage_dealt(fight: PoolFight, who: PoolCombatant) -> PoolRoll:
    weapon = who.sheet.weapon
    wielded = [(weapon.name, weapon.damage)] if weapon else []
    return _pool(fight, "STR", who.sheet.str, 6, *wielded, *condition_modifiers(who, "damage"))


def typical_blow(fight: PoolFight, who: PoolCombatant, target: PoolCombatant) -> float:
    """A rough guess at what one attack takes off, misses included. It only ranks suggestions."""

    def typical(roll: PoolRoll) -> float:
        return typical_total(roll.dice) + roll.modifiers.total

    lead = typical(agility_test(fight, who)) - typical(agility_test(fight, target))
    chance = min(0.95, max(0.05, 0.4 + lead / 6))
    damage = typical(damage_dealt(fight, who)) + defense_modifiers(target).total
    return chance * min(target.life, max(MIN_DAMAGE, damage))


def defense_modifiers(who: PoolCombatant) -> Modifiers:
    return Modifiers.of(
        ("defense", -who.sheet.defense),
        *armour_modifiers(who.sheet.armour),
        *condition_modifiers(who, "protection", -1),
    )


def card_facts(fight: PoolFight, who: PoolCombatant) -> list[str]:
    sheet = who.sheet
    facts = [
        f"{sheet.weapon.name if sheet.weapon else 'unarmed'} {damage_dealt(fight, who)}",
        f"defense {format_number(-defense_modifiers(who).total)}",
        f"AGL {agility_test(fight, who)}",
        f"STR {sheet.str}",
        *worn(sheet.armour),
    ]
    return [*facts, f"spare {sheet.spare.name}"] if sheet.spare else facts
