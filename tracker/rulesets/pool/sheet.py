"""The `pool` sheet, its gear and its house rules."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tracker.engine.combatant import Combatant
from tracker.engine.sheet import Gear, Sheet
from tracker.engine.state import Fight
from tracker.files.fields import Amount, Bonus, Flag, Name, int_between, one_of
from tracker.rulesets.common.gear import Armour
from tracker.rulesets.common.options import TacticalOptions

MAX_POOL = 50
PoolSize = Annotated[int, int_between(1, MAX_POOL)]


class PoolWeapon(Gear):
    section = "weapon"
    main_field = "damage"
    name: Name = "weapon"
    damage: Bonus = 0


class PoolSheet(Sheet):
    str: PoolSize
    agl: PoolSize
    defense: Amount = 1
    weapon: PoolWeapon | None = None
    spare: PoolWeapon | None = None
    armour: Armour | None = None


class PoolOptions(TacticalOptions):
    tie: Annotated[Literal["miss", "hit"], BeforeValidator(one_of("miss", "hit"))] = Field(
        "miss", description="What an attack does on equal totals: miss or hit"
    )
    large_pools: Annotated[Literal["dice", "d20"], BeforeValidator(one_of("dice", "d20"))] = Field(
        "dice", description="d20: a STR or AGL of 10 or more rolls 1d20 and adds the score"
    )
    quarter: Flag = Field(True, description="Whether a cornered NPC can hope for mercy")


PoolFight = Fight[PoolSheet, PoolOptions]
PoolCombatant = Combatant[PoolSheet]
