"""What rules and views may ask about space."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tracker.engine.combatant import Combatant, Place, Profile
from tracker.engine.sheet import SheetT


class Move(NamedTuple):
    start: Place
    end: Place
    metres: int
    stopped_by: int | None = None  # The enemy in whose reach it ends.


class Battlefield(Protocol):
    """Immutable, so that copies of a fight can share one."""

    @property
    def has_distances(self) -> bool: ...

    def starting_place(self, at: int | None, with_party: bool) -> Place:
        """Where an entry starts, given its `at` field."""

    def place_of(self, who: Profile) -> Place: ...

    def distance(self, one: Profile, other: Profile) -> int:
        """In metres."""

    def nearest(self, who: Profile, among: Sequence[Combatant[SheetT]]) -> Combatant[SheetT] | None:
        """The nearest of them. A tie goes to the first."""

    def in_reach(self, one: Profile, other: Profile) -> bool: ...

    def places_in_reach(self, place: Place) -> Sequence[tuple[Place, int]]:
        """The places in reach and their distances, for searching a crowd place by place."""

    def can_see(self, one: Profile, other: Profile) -> bool: ...

    def plan_move(
        self, who: Profile, metres: int, enemies: Sequence[Combatant], can_pass: bool
    ) -> Move:
        """A move toward the nearest enemy, or away from it if `metres` is negative."""

    def place_at_distance(
        self, who: Profile, metres: int, enemies: Sequence[Combatant], facing: Sequence[Combatant]
    ) -> Place:
        """A place `metres` from the nearest of `enemies`, going away from those in `facing`."""

    def describe(self, place: Place) -> str: ...

    def as_json(self, who: Profile) -> dict[str, object]:
        """Its place, as the fields of `show --json`."""
