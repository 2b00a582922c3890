"""The event that changes a map."""

from typing import Literal

from tracker.engine.combatant import Place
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
        fight.battlefield = fight.map.with_tile(self.places, self.sign)
        fight.needs_upkeep = True
