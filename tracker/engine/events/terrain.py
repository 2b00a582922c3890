"""The event that changes a map."""

from typing import Literal

from tracker.engine.battlefield.terrain import OPEN_DOOR, SECRET_DOOR
from tracker.engine.combatants.combatant import Place
from tracker.engine.events.base import event
from tracker.engine.state import Fight


@event
class SquaresChanged:
    places: tuple[Place, ...]
    sign: str  # The new tile, as a map's text writes it.
    by: int | None = None  # Who opened the door on its way.
    kind: Literal["squares"] = "squares"

    def apply(self, fight: Fight) -> None:
        if not (fight.map and self.places):
            raise ValueError("there is no such square")
        tiles = fight.map.terrain.tiles
        fight.battlefield = fight.map.with_tile(self.places, self.sign)
        if self.sign == OPEN_DOOR:
            fight.unseen_doors |= {place for place in self.places if tiles[place] == SECRET_DOOR}
        else:
            fight.unseen_doors -= set(self.places)
        fight.notice_doors(fight.order)
        fight.needs_upkeep = True
