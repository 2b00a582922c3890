"""A zone: the area of an ability that stays on the field for some rounds."""

from typing import NamedTuple

from tracker.engine.battlefield.areas import Area
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Place
from tracker.engine.combatants.conditions import Condition


class Zone(NamedTuple):
    number: int
    ability: Ability
    user: int | None
    timer: Condition  # It runs out as a condition does.
    area: Area | None  # None in a fight with no distances.
    anchor: Place | None = None  # If it moves with its user: where that stood when it began.
    members: tuple[int, ...] = ()  # With no distances: those who are in it.
