"""What rules and views may ask about space. Lengths are in the game's unit."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from tracker.engine.battlefield.units import Unit
from tracker.engine.combatants.combatant import Combatant, Place, Profile
from tracker.engine.combatants.sheet import SheetT


class Start(NamedTuple):
    """A group from one entry, waiting to be placed."""

    at: int | str | None  # A length, or a square's name.
    side: str
    with_party: bool
    how_many: int
    comes_later: bool = False  # Then it yields its square to those who are there already.


class Mover(NamedTuple):
    who: Combatant
    enemies: Sequence[Combatant]  # Those whom it goes for, and beside whom it must stop.
    everyone: Sequence[Combatant]
    can_pass: bool = False  # It need not stop for them.
    move_left: float = 0
    has_moved: bool = False  # In this turn.


class Move(NamedTuple):
    start: Place
    end: Place
    length: float
    stopped_by: int | None = None  # The enemy in whose reach it ends.
    via: tuple[Place, ...] = ()  # On a map, the squares between the start and the end.
    doors: tuple[Place, ...] = ()  # Those that it opens.


class Battlefield(Protocol):
    """Immutable, so that copies of a fight can share one."""

    @property
    def has_distances(self) -> bool: ...

    @property
    def unit(self) -> Unit: ...

    def read_place(self, at: int | str) -> Place:
        """For a length or a square's name. It refuses where nobody can stand."""

    def starting_places(
        self, starts: Sequence[Start], present: Sequence[Combatant]
    ) -> list[list[Place]]: ...

    def free_places(self, wanted: Place, count: int, taken: Collection[Place]) -> list[Place]:
        """The `count` free places nearest to `wanted`."""

    def place_of(self, who: Profile) -> Place: ...

    def distance(self, one: Profile, other: Profile) -> float:
        """In a straight line."""

    def nearest(self, who: Profile, among: Sequence[Combatant[SheetT]]) -> Combatant[SheetT] | None:
        """The nearest of them. A tie goes to the first."""

    def in_reach(self, one: Profile, other: Profile) -> bool: ...

    def places_in_reach(self, place: Place) -> Sequence[tuple[Place, int]]:
        """Pairs of a place and its rank, lower being nearer. For searching a crowd."""

    def can_see(self, one: Profile, other: Profile) -> bool: ...

    def has_cover(self, one: Profile, other: Profile, own_is_free: bool = False) -> bool: ...

    def has_way_out(self, who: Combatant, everyone: Sequence[Combatant]) -> bool: ...

    def plan_move(self, mover: Mover, goal: int | str) -> Move:
        """To a square, or so far toward the nearest enemy; if negative, away from it."""

    def place_at_distance(
        self,
        who: Profile,
        length: int,
        enemies: Sequence[Combatant],
        facing: Sequence[Combatant],
        taken: Collection[Place],
    ) -> Place:
        """A place `length` from the nearest of `enemies`, going away from those in `facing`."""

    def describe(self, place: Place) -> str: ...

    def as_json(self, who: Profile) -> dict[str, object]:
        """Its place, as the fields of `show --json`."""
