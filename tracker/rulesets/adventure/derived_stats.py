"""The bonuses that a sheet and its conditions come to."""

from dataclasses import dataclass

from tracker.dice.distribution import mean_total
from tracker.engine.rolls import Modifier, Modifiers
from tracker.engine.ruleset import SheetRow
from tracker.rulesets.adventure.sheet import (
    AdventureCombatant,
    AdventureFight,
    Attribute,
    RangedWeapon,
    Weapon,
    attribute_bonus,
)
from tracker.rulesets.common.conditions import condition_modifiers, has_condition
from tracker.rulesets.common.gear import armour_modifiers, worn
from tracker.text import format_number, signed

DRAINED = "drained"  # A condition: no more casting for 8 hours.
DAMAGE_DICE = "2d6"
REACH = 2  # Metres. The book locks enemies who are less than 3 m apart.


@dataclass(slots=True)
class DerivedStats:
    melee_test: Modifiers
    melee_damage: Modifiers
    shot_test: Modifiers
    shot_damage: Modifiers
    protection: Modifiers
    move: int
    worth_at_the_front: float = 0  # It is worked out when first asked for, with these abilities.
    ranked_with: object = None


def derived_stats(fight: AdventureFight, who: AdventureCombatant) -> DerivedStats:
    if type(stats := who.cache) is not DerivedStats:
        stats = who.cache = _derive(fight, who)
    return stats


def attribute_modifiers(
    fight: AdventureFight, who: AdventureCombatant, attribute: Attribute, *others: Modifier
) -> Modifiers:
    return Modifiers.of(
        (attribute.upper(), attribute_bonus(fight.options.bonus, who.sheet.score(attribute))),
        ("level", who.sheet.level),
        *others,
        *condition_modifiers(who, "test"),
    )


def damage_modifiers(
    fight: AdventureFight, who: AdventureCombatant, weapon: Modifier | None
) -> Modifiers:
    strength = ("STR", attribute_bonus(fight.options.bonus, who.sheet.str))
    wielded = [weapon] if weapon else []
    return Modifiers.of(strength, *wielded, *condition_modifiers(who, "damage"))


def mean_melee_damage(
    fight: AdventureFight, who: AdventureCombatant, target: AdventureCombatant
) -> float:
    return _mean_damage(fight, derived_stats(fight, who).melee_damage, target)


def mean_shot_damage(
    fight: AdventureFight, who: AdventureCombatant, target: AdventureCombatant
) -> float:
    return _mean_damage(fight, derived_stats(fight, who).shot_damage, target)


def _mean_damage(fight: AdventureFight, dealt: Modifiers, target: AdventureCombatant) -> float:
    bonus = dealt.total + derived_stats(fight, target).protection.total
    return mean_total(DAMAGE_DICE, bonus, fight.options.min_damage)


def _derive(fight: AdventureFight, who: AdventureCombatant) -> DerivedStats:
    sheet = who.sheet

    def damage_with(weapon: "Weapon | RangedWeapon | None") -> Modifiers:
        return damage_modifiers(fight, who, (weapon.name, weapon.damage) if weapon else None)

    reach = ("reach", sheet.weapon.reach if sheet.weapon else 0)
    return DerivedStats(
        melee_test=attribute_modifiers(fight, who, "dex", reach),
        melee_damage=damage_with(sheet.weapon),
        shot_test=attribute_modifiers(fight, who, "dex"),
        shot_damage=damage_with(sheet.ranged),
        protection=Modifiers.of(
            *armour_modifiers(sheet.armour), *condition_modifiers(who, "protection", -1)
        ),
        move=sheet.dex // 3 if sheet.move is None else sheet.move,
    )


def card_facts(fight: AdventureFight, who: AdventureCombatant) -> list[str]:
    sheet, stats = who.sheet, derived_stats(fight, who)
    weapons = [_weapon_text(sheet.weapon.name if sheet.weapon else "unarmed", stats.melee_damage)]
    if ranged := sheet.ranged:
        text = _weapon_text(ranged.name, stats.shot_damage)
        if ranged.ammo is not None:
            text = f"{text}, {ranged.ammo} left" if ranged.ammo else f"{ranged.name}, none left"
        weapons.insert(0 if sheet.can_shoot and not who.opponents else 1, text)
    # A shooter's weapon in hand can be thrown, so it is named at once.
    first = 2 if sheet.weapon and sheet.can_shoot and not who.opponents else 1
    facts = [
        *weapons[:first],
        f"armour {format_number(-stats.protection.total)}"
        if stats.protection.total
        else "no armour",
        f"test {signed(stats.melee_test.total)}",
        *[f"{weapon.name} thrown" for weapon in sheet.thrown],
        *weapons[first:],
        f"move {stats.move} m",
        f"level {sheet.level}",
    ]
    if sheet.spare:
        facts.append(f"spare {sheet.spare.name}")
    facts += [f"STR {sheet.str}", f"DEX {sheet.dex}", f"KNW {sheet.knw}"]
    return facts + worn(sheet.armour)


def sheet_rows(fight: AdventureFight, who: AdventureCombatant) -> list[SheetRow]:
    sheet, stats = who.sheet, derived_stats(fight, who)
    scores = [f"STR {sheet.str}", f"DEX {sheet.dex}", f"KNW {sheet.knw}", f"level {sheet.level}"]
    armour = f"armour {format_number(-stats.protection.total)}"
    in_hand = _weapon_text(sheet.weapon.name if sheet.weapon else "unarmed", stats.melee_damage)
    attacks = [[in_hand, f"test {signed(stats.melee_test.total)}"]]
    if ranged := sheet.ranged:
        left = [] if ranged.ammo is None else [f"{ranged.ammo or 'none'} left"]
        attacks.append([_weapon_text(ranged.name, stats.shot_damage), *left])
    attacks += [[f"spare {sheet.spare.name}"]] if sheet.spare else []
    attacks += [[f"{weapon.name} thrown"] for weapon in sheet.thrown]
    return [
        SheetRow("Scores", [*scores, f"move {stats.move} m"]),
        SheetRow(
            "Defences", [armour if stats.protection.total else "no armour", *worn(sheet.armour)]
        ),
        *[SheetRow("Attacks", each) for each in attacks],
    ]


def _weapon_text(name: str, modifiers: Modifiers) -> str:
    return f"{name} {DAMAGE_DICE}{signed(modifiers.total) if modifiers.total else ''}"


def why_no_casting(caster: AdventureCombatant) -> str | None:
    if not (caster.conditions and has_condition(caster, DRAINED)):
        return None
    return f"{caster.name} cannot cast for 8 hours. To overrule: clear #{caster.id} {DRAINED}"
