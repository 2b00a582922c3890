"""The `pool` sheet, its gear and its house rules."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import Gear, Sheet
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
    str: PoolSize = Field(title="Strength", description="How many d6 of damage: 2 to 4 for most")
    agl: PoolSize = Field(
        title="Agility", description="How many d3 to hit and dodge: 2 to 4 for most"
    )
    defense: Amount = 1
    weapon: PoolWeapon | None = None
    spare: PoolWeapon | None = Field(None, title="Spare weapon")
    armour: Armour | None = None


class PoolOptions(TacticalOptions):
    choices = {
        **TacticalOptions.choices,
        "tie": {"miss": "the attack misses", "hit": "the attack hits"},
        "large_pools": {"dice": "roll all the dice", "d20": "roll 1d20 and add the score"},
    }

    tie: Annotated[Literal["miss", "hit"], BeforeValidator(one_of("miss", "hit"))] = Field(
        "miss", title="On a tie"
    )
    large_pools: Annotated[Literal["dice", "d20"], BeforeValidator(one_of("dice", "d20"))] = Field(
        "dice", title="From 10 dice on"
    )
    quarter: Flag = Field(True, title="Mercy is given", description="To an NPC who is cornered")


PoolFight = Fight[PoolSheet, PoolOptions]
PoolCombatant = Combatant[PoolSheet]
