"""The `pool` sheet, its gear and its house rules."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from tracker.files.fields import (
    Amount,
    Armour,
    Bonus,
    Flag,
    Gear,
    Name,
    StrictModel,
    int_between,
    one_of,
)

MAX_DICE = 50
PoolSize = Annotated[int, int_between(1, MAX_DICE)]


class Weapon(Gear):
    section = "weapon"
    main = "damage"
    name: Name = "weapon"
    damage: Bonus = 0


class Sheet(StrictModel):
    str: PoolSize
    agl: PoolSize
    defense: Amount = 1
    weapon: Weapon | None = None
    spare: Weapon | None = None
    armour: Armour | None = None


class Options(StrictModel):
    tie: Annotated[str, BeforeValidator(one_of("miss", "hit"))] = Field(
        "miss", description="What an attack does on equal totals: miss or hit"
    )
    quarter: Flag = Field(True, description="Whether a cornered NPC can hope for mercy")
