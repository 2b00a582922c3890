"""The battlefield of a game in which everyone is in reach of everyone."""

from collections.abc import Sequence
from dataclasses import dataclass

from tracker.engine.battlefield.protocol import Move
from tracker.engine.combatant import Combatant, Place, Profile
from tracker.engine.sheet import SheetT

_EVERYWHERE: Place = 0


@dataclass(frozen=True)
class NoDistances:
    """Starting places are kept only because `show --json` reports them."""

    foes_start: int
    has_distances = False

    def starting_place(self, at: int | None, with_party: bool) -> Place:
        if at is not None:
            return at
        return 0 if with_party else self.foes_start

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

    def can_see(self, one: Profile, other: Profile) -> bool:
        return True

    def plan_move(
        self, who: Profile, metres: int, enemies: Sequence[Combatant], can_pass: bool
    ) -> Move:
        return Move(who.position, who.position, 0)

    def place_at_distance(
        self, who: Profile, metres: int, enemies: Sequence[Combatant], facing: Sequence[Combatant]
    ) -> Place:
        return who.position

    def describe(self, place: Place) -> str:
        return ""

    def as_json(self, who: Profile) -> dict[str, object]:
        return {"position": who.position}
