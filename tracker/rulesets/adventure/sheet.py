"""The `adventure` sheet and its gear."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field

from tracker.engine.combatant import Combatant
from tracker.engine.sheet import Gear, Sheet
from tracker.files.fields import Amount, Bonus, Length, Name, int_between
from tracker.rulesets.common.gear import Armour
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
        """Whether its name is that of a part of the body, such as `iron jaws`."""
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
        """With what was thrown picked up: the first in hand, and whatever is next as the spare."""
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
