"""The bonuses that a sheet and its conditions come to."""

from typing import NamedTuple

from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Modifier, Modifiers
from tracker.rulesets.adventure.options import attribute_bonus
from tracker.rulesets.adventure.sheet import Ranged, Sheet, Weapon
from tracker.rulesets.common.conditions import effects
from tracker.text import signed


class DerivedStats(NamedTuple):
    melee_test: Modifiers
    melee_damage: Modifiers
    shot_test: Modifiers
    shot_damage: Modifiers
    protection: Modifiers
    move: int


def derived_stats(fight: Fight, who: Combatant) -> DerivedStats:
    known: DerivedStats | None = who.derived
    if known is None:
        known = who.derived = _work_out(fight, who)
    return known


def attribute_roll(fight: Fight, who: Combatant, attribute: str, *more: Modifier) -> Modifiers:
    bonus = attribute_bonus(fight.options.bonus, getattr(who.sheet, attribute))
    return Modifiers.of(
        (attribute.upper(), bonus), ("level", who.sheet.level), *more, *effects(who, "test")
    )


def can_shoot(who: Combatant) -> bool:
    return who.sheet.ranged is not None and who.sheet.ranged.ammo != 0


def _work_out(fight: Fight, who: Combatant) -> DerivedStats:
    sheet: Sheet = who.sheet

    def damage_with(weapon: Weapon | Ranged | None) -> Modifiers:
        strength = ("STR", attribute_bonus(fight.options.bonus, sheet.str))
        wielded = [(weapon.name, weapon.damage)] if weapon else []
        return Modifiers.of(strength, *wielded, *effects(who, "damage"))

    worn = [(sheet.armour.name, -sheet.armour.protection)] if sheet.armour else []
    return DerivedStats(
        attribute_roll(fight, who, "dex", ("reach", sheet.weapon.reach if sheet.weapon else 0)),
        damage_with(sheet.weapon),
        attribute_roll(fight, who, "dex"),
        damage_with(sheet.ranged),
        Modifiers.of(*worn, *effects(who, "protection", -1)),
        sheet.dex // 3 if sheet.move is None else sheet.move,
    )


def facts(fight: Fight, who: Combatant) -> list[str]:
    sheet: Sheet = who.sheet
    known = derived_stats(fight, who)
    shown = [
        f"test {signed(known.melee_test.total)}",
        f"{sheet.weapon.name if sheet.weapon else 'unarmed'} {signed(known.melee_damage.total)}",
    ]
    if sheet.ranged:
        ammo = "" if sheet.ranged.ammo is None else f" ×{sheet.ranged.ammo}"
        shown.append(f"{sheet.ranged.name} {signed(known.shot_damage.total)}{ammo}")
    if sheet.armour:
        shown.append(f"{sheet.armour.name} {sheet.armour.protection}")
    shown += [f"move {known.move}", f"level {sheet.level}"]
    shown += [f"spare {sheet.spare.name}"] if sheet.spare else []
    return [*shown, f"STR {sheet.str}", f"DEX {sheet.dex}", f"KNW {sheet.knw}"]
