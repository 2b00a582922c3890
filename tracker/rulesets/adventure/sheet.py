"""The `adventure` sheet, its gear and its house rules."""

import re
from functools import cache
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field

from tracker.dice.notation import parse
from tracker.dice.rolling import roll
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import Gear, Sheet
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.files.fields import Amount, Bonus, Flag, Length, Name, int_between, one_of, read_int
from tracker.rulesets.common.gear import Armour
from tracker.rulesets.common.options import CoverOptions, TacticalOptions
from tracker.text import fold

MAX_SCORE = 99
_BODY_PARTS = """antler beak bite claw coil fang fist gore hoof hoove horn jaw kick mandible maw paw
    pincer punch slam sting stinger tail talon teeth tentacle touch tusk wing"""
Score = Annotated[int, int_between(0, MAX_SCORE)]

Attribute = Literal["str", "dex", "knw"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)


class Weapon(Gear):
    section = "weapon"
    main_field = "damage"
    name: Name = "weapon"
    reach: Bonus = 0
    damage: Bonus = 0

    @property
    def is_natural(self) -> bool:
        """Says whether the weapon is named after a part of the body, such as `iron jaws`."""
        return fold(self.name).rpartition(" ")[2].removesuffix("s") in _BODY_PARTS.split()


class RangedWeapon(Gear):
    section = "ranged"
    main_field = "damage"
    is_innate = False
    name: Name = "missile"
    damage: Bonus = 0
    ammo: Amount | None = None


class AdventureSheet(Sheet):
    only_in_fight = ("thrown",)

    level: Score = 1
    str: Score = Field(title="Strength", description="8 to 18 for most people")
    dex: Score = Field(title="Dexterity", description="8 to 18 for most people")
    knw: Score = Field(10, title="Knowledge")
    move: Length | None = Field(None, description="Metres a turn; empty for DEX/3")
    weapon: Weapon | None = None
    spare: Weapon | None = Field(None, title="Spare weapon")
    ranged: RangedWeapon | None = Field(None, title="Bow or missile")
    armour: Armour | None = None
    thrown: tuple[Weapon, ...] = ()  # They lie on the ground.

    def after_fight(self) -> Self:
        """Picks up the thrown weapons: the first goes in hand, and the next weapon is the spare."""
        if not self.thrown:
            return self
        first, *others = [*self.thrown, *filter(None, (self.weapon, self.spare))]
        return self.changed(weapon=first, spare=others[0] if others else None, thrown=())

    def score(self, attribute: Attribute) -> int:
        return {"str": self.str, "dex": self.dex, "knw": self.knw}[attribute]

    @property
    def can_shoot(self) -> bool:
        return self.ranged is not None and self.ranged.ammo != 0


AdventureCombatant = Combatant[AdventureSheet]


_STEP = re.compile(r"([0-9]+) ?[:=] ?([-+]?[0-9]+)")


@cache
def attribute_bonus(rule: str, score: int) -> int:
    """Returns a score's bonus by `rule`: a formula in `score`, or steps such as `13: 1, 14: 2`.

    Each step holds from its score up.
    """
    if steps := sorted((int(start), int(bonus)) for start, bonus in _STEP.findall(rule)):
        reached = [bonus for start, bonus in steps if start <= score]
        return reached[-1] if reached else min(0, steps[0][1])
    formula = parse(rule.replace("//", "/").replace("score", str(score)))
    return roll(formula, lambda sides: sides).total


def _read_bonus(value: object) -> str:
    if isinstance(value, dict):
        value = ", ".join(f"{start}: {bonus}" for start, bonus in value.items())
    rule = fold(str(value)).replace("−", "-")
    is_table = bool(_STEP.search(rule)) and not _STEP.sub("", rule).strip(" ,")
    is_formula = re.fullmatch(r"(?:\bscore\b|[-+*/() 0-9])+", rule)
    if len(rule) > 1_000 or not (is_table or is_formula):
        raise ValueError('must be a formula like "(score - 10) // 2" or steps like "13: 1, 14: 2"')
    try:
        for score in range(MAX_SCORE + 1):
            read_int(attribute_bonus(rule, score), -999, 999)
    except Refusal as refusal:
        raise ValueError(f"is no formula: {refusal}") from None
    return rule


class AdventureOptions(CoverOptions, TacticalOptions):
    choices = {
        **TacticalOptions.choices,
        **CoverOptions.choices,
        "dex_roll": {
            "opposed": "opposed: beat the GM's 2d6 + difficulty (hard)",
            "target": "target: just reach the difficulty (easy)",
        },
        "outnumbered": {
            "wound": "wound every opponent that they beat",
            "parry": "wound only the first, and parry the rest",
        },
    }

    bonus: Annotated[str, BeforeValidator(_read_bonus)] = Field(
        "(score - 10) // 2",
        title="Attribute bonus",
        description="A formula, or steps: 13: 1, 14: 2",
    )
    min_damage: Amount = Field(0, title="Least damage", description="What a hit does at least")
    outnumbered: Annotated[Literal["wound", "parry"], BeforeValidator(one_of("wound", "parry"))] = (
        Field("wound", title="The outnumbered")
    )
    dex_roll: Annotated[
        Literal["opposed", "target"], BeforeValidator(one_of("opposed", "target"))
    ] = Field("opposed", title="A shot's DEX roll", description="The book can be read either way")
    quarter: Flag = Field(True, title="Mercy is given", description="To an NPC who is cornered")


AdventureFight = Fight[AdventureSheet, AdventureOptions]
