"""The battlefield of a game in which everyone is in reach of everyone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tracker.engine.battlefield.open_ground import OpenGround
from tracker.engine.battlefield.protocol import Move, Mover
from tracker.engine.combatant import Combatant, Place, Profile
from tracker.engine.sheet import SheetT

_EVERYWHERE: Place = 0


@dataclass(frozen=True)
class NoDistances(OpenGround):
    """Starting places are kept only because `show --json` reports them."""

    has_distances = False

    def place_of(self, who: Profile) -> Place:
        return _EVERYWHERE

    def distance(self, one: Profile, other: Profile) -> int:
        return 0

    def nearest(self, who: Profile, among: Sequence[Combatant[SheetT]]) -> Combatant[SheetT] | None:
        return among[0] if among else None

    def in_reach(self, one: Profile, other: Profile) -> bool:
        return True

    def places_in_reach(self, place: Place) -> Sequence[tuple[Place, int]]:
        return [(_EVERYWHERE, 0)]

    def plan_move(self, mover: Mover, goal: int | str) -> Move:
        return Move(mover.who.position, mover.who.position, 0)

    def place_at_distance(
        self,
        who: Profile,
        length: int,
        enemies: Sequence[Combatant],
        facing: Sequence[Combatant],
        taken: Collection[Place],
    ) -> Place:
        return who.position

    def describe(self, place: Place) -> str:
        return ""
