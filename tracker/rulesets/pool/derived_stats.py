"""What a sheet and its conditions come to."""

from typing import NamedTuple

from tracker.dice.rolling import typical_total
from tracker.engine.rolls import Modifier, Modifiers
from tracker.engine.ruleset import SheetRow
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
    return PoolRoll(f"{score}d{sides}", Modifiers.of(*others))


class DerivedStats(NamedTuple):
    agility_test: PoolRoll
    damage: PoolRoll
    defense: Modifiers
    typical_test: float
    typical_damage: float


def derived_stats(fight: PoolFight, who: PoolCombatant) -> DerivedStats:
    if not isinstance(who.cache, DerivedStats):
        who.cache = _derive(fight, who)
    return who.cache


def _derive(fight: PoolFight, who: PoolCombatant) -> DerivedStats:
    sheet = who.sheet
    wielded = [(sheet.weapon.name, sheet.weapon.damage)] if sheet.weapon else []
    test = _pool(fight, "AGL", sheet.agl, 3, *condition_modifiers(who, "test"))
    damage = _pool(fight, "STR", sheet.str, 6, *wielded, *condition_modifiers(who, "damage"))
    return DerivedStats(
        agility_test=test,
        damage=damage,
        typical_test=typical_total(test.dice) + test.modifiers.total,
        typical_damage=typical_total(damage.dice) + damage.modifiers.total,
        defense=Modifiers.of(
            ("defense", -sheet.defense),
            *armour_modifiers(sheet.armour),
            *condition_modifiers(who, "protection", -1),
        ),
    )


def strength_test(fight: PoolFight, who: PoolCombatant) -> PoolRoll:
    return _pool(fight, "STR", who.sheet.str, 6, *condition_modifiers(who, "test"))


def typical_blow(fight: PoolFight, who: PoolCombatant, target: PoolCombatant) -> float:
    """Guesses what one attack takes off, misses included. The guess only ranks suggestions."""
    mine, theirs = derived_stats(fight, who), derived_stats(fight, target)
    chance = min(0.95, max(0.05, 0.4 + (mine.typical_test - theirs.typical_test) / 6))
    damage = mine.typical_damage + theirs.defense.total
    return chance * min(target.life, max(MIN_DAMAGE, damage))


def card_facts(fight: PoolFight, who: PoolCombatant) -> list[str]:
    sheet = who.sheet
    facts = [
        f"{sheet.weapon.name if sheet.weapon else 'unarmed'} {derived_stats(fight, who).damage}",
        f"defense {format_number(-derived_stats(fight, who).defense.total)}",
        f"AGL {derived_stats(fight, who).agility_test}",
        f"STR {sheet.str}",
        *worn(sheet.armour),
    ]
    return [*facts, f"spare {sheet.spare.name}"] if sheet.spare else facts


def sheet_rows(fight: PoolFight, who: PoolCombatant) -> list[SheetRow]:
    sheet = who.sheet
    weapon, defense, agility, strength, *_ = card_facts(fight, who)
    return [
        SheetRow("Scores", [strength, agility]),
        SheetRow("Defences", [defense, *worn(sheet.armour)]),
        SheetRow("Attacks", [weapon]),
        SheetRow("Attacks", [f"spare {sheet.spare.name}"] if sheet.spare else []),
    ]
