"""The `adventure` sheet and its gear."""

from collections.abc import Callable
from typing import Annotated, Any

from tracker.files.fields import Amount, Armour, Bonus, Gear, Name, StrictModel, int_between

MAX_SCORE = 99
Score = Annotated[int, int_between(0, MAX_SCORE)]
ATTRIBUTES = ("str", "dex", "knw")


class Weapon(Gear):
    section = "weapon"
    main = "damage"
    name: Name = "weapon"
    reach: Bonus = 0
    damage: Bonus = 0


class Ranged(Gear):
    section = "ranged"
    main = "damage"
    name: Name = "missile"
    damage: Bonus = 0
    ammo: Amount | None = None


class Sheet(StrictModel):
    level: Score = 1
    str: Score
    dex: Score
    knw: Score = 10
    move: Amount | None = None
    weapon: Weapon | None = None
    spare: Weapon | None = None
    ranged: Ranged | None = None
    armour: Armour | None = None


def roll_up(roll: Callable[[str], int]) -> dict[str, Any]:
    """A new character. The book gives no rule for LP, so they are rolled like the attributes."""
    return {field: roll("2d6+6") for field in (*ATTRIBUTES, "lp")}
