"""What rules and views may ask about space. Lengths are in the game's unit."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from tracker.engine.battlefield.areas import Area, Shape
from tracker.engine.battlefield.bodies import ON_FOOT, Body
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
    body: Body = ON_FOOT


class Mover(NamedTuple):
    who: Combatant
    enemies: Sequence[Combatant]
    everyone: Sequence[Combatant]
    can_pass: bool = False  # It need not stop for them.
    move_left: float = 0
    has_moved: bool = False  # In this turn.

    @property
    def goals(self) -> Sequence[Combatant]:
        """The enemies toward whom it goes. On foot, it goes for a flier only if all fly."""
        on_foot = [each for each in self.enemies if not each.flying]
        return on_foot if on_foot and not self.who.flying else self.enemies

    @property
    def blockers(self) -> Sequence[Combatant]:
        """The enemies beside whom it must stop."""
        if self.can_pass or self.who.flying:
            return ()
        return [each for each in self.enemies if not each.flying]


class Move(NamedTuple):
    start: Place
    end: Place
    length: float
    stopped_by: int | None = None  # The enemy in whose reach it ends.
    via: tuple[Place, ...] = ()  # On a map, the squares between the start and the end.
    doors: tuple[Place, ...] = ()  # Those that it opens.


class Battlefield(Protocol):
    """The ground of a fight. It is immutable, so that copies of the fight can share it."""

    def __hash__(self) -> int: ...

    @property
    def has_distances(self) -> bool: ...

    @property
    def unit(self) -> Unit: ...

    @property
    def paths(self) -> "Paths | None":
        """Returns this battlefield if it has squares, and so a choice of ways, or else None."""

    def read_place(self, at: int | str, body: Body = ON_FOOT) -> Place:
        """Returns the place for a length or a square's name. Refuses one where nobody can stand."""

    def starting_places(
        self, starts: Sequence[Start], present: Sequence[Combatant]
    ) -> list[list[Place]]: ...

    def free_places(
        self, wanted: Place, count: int, taken: Collection[Place], body: Body = ON_FOOT
    ) -> list[Place]:
        """Returns the `count` free places nearest to `wanted`."""

    def place_of(self, who: Profile) -> Place: ...

    def squares_of(self, who: Profile) -> tuple[Place, ...]:
        """Returns every place that the combatant takes up."""

    def read_aim(self, at: int | str) -> Place:
        """Reads a place at which to aim. Nobody need be able to stand there."""

    def square_facing(self, who: Profile, place: Place) -> Place:
        """Returns the place that it takes up which is nearest to the one given."""

    def facing_squares(
        self, one: tuple[Place, ...], other: tuple[Place, ...]
    ) -> tuple[Place, Place]:
        """Returns a place of each of two bodies: the nearest two that see each other, if any do."""

    def directed(self, shape: Shape, start: Place, aim: Place) -> Area:
        """Returns a cone or a line that points from the start toward the aim."""

    def covers(self, area: Area, place: Place) -> bool: ...

    def those_inside(
        self, area: Area, among: Sequence[Combatant[SheetT]]
    ) -> list[Combatant[SheetT]]:
        """Returns those of whom the area covers any square."""

    def aims_near(self, shape: Shape, places: Sequence[Place]) -> list[Place]:
        """Returns the aims worth trying in order to catch those places."""

    def line_between(self, one: Place, other: Place) -> Sequence[Place]:
        """Returns the places on the straight line between two, with both ends."""

    def stages_of(self, move: Move) -> Sequence[Place]:
        """Returns every place that the move enters, in order."""

    def stop_at(self, who: Combatant, move: Move, place: Place) -> Move:
        """Returns the move as far as one of its stages."""

    def distance(self, one: Profile, other: Profile) -> float:
        """Returns the distance between the two in a straight line."""

    def nearest(self, who: Profile, among: Sequence[Combatant[SheetT]]) -> Combatant[SheetT] | None:
        """Returns the combatant in `among` who is nearest to `who`. A tie goes to the first."""

    def in_reach(self, one: Profile, other: Profile) -> bool: ...

    def places_in_reach(self, place: Place) -> Sequence[tuple[Place, int]]:
        """Returns each place in reach with a rank, lower being nearer, for searching a crowd."""

    def can_see(self, one: Profile, other: Profile) -> bool: ...

    def has_cover(self, one: Profile, other: Profile, own_is_free: bool = False) -> bool: ...

    def has_way_out(self, who: Combatant, everyone: Sequence[Combatant]) -> bool: ...

    def plan_move(self, mover: Mover, goal: int | str) -> Move:
        """Plans a move to a square, or by a length toward the nearest enemy (away if negative)."""

    def place_at_distance(
        self,
        who: Combatant,
        length: int,
        enemies: Sequence[Combatant],
        facing: Sequence[Combatant],
        taken: Collection[Place],
    ) -> Place:
        """Returns a place `length` from the nearest enemy, on the side away from `facing`."""

    def describe(self, place: Place) -> str: ...

    def as_json(self, who: Profile) -> dict[str, object]:
        """Returns the combatant's place as fields for `show --json`."""


class Paths(Battlefield, Protocol):
    """What suggestions may ask of a battlefield with squares."""

    def advance(self, mover: Mover, length: float) -> Move:
        """Returns a move of up to `length` along the way to the nearest enemy."""

    def advance_to_a_view(self, mover: Mover) -> Move | None:
        """Returns a move toward a square with an enemy in sight, if the mover can walk to one."""

    def shelter(self, mover: Mover, shooters: Sequence[Combatant], own_range: float) -> Move | None:
        """Returns a move out of the shooters' sight or into cover, for one who can reach nobody.

        The move is empty where there is no such place. It is None if it has a way to an enemy,
        or if where the ground stops it, it is unseen or has an enemy within `own_range`.
        """

    def can_get_at_an_enemy(self, mover: Mover) -> bool: ...

    def place_to_back_off_to(self, mover: Mover, length: float) -> Place: ...

    def place_to_shoot_from(
        self, mover: Mover, backs_off: bool, own_is_free: bool
    ) -> Place | None: ...

    def stands(self, mover: Mover, may_meet: bool) -> tuple[Place, ...]:
        """Returns the squares on which the move can end, the nearest first, its own included.

        Without `may_meet`, it leaves out those at which an enemy stops the mover.
        """

    def ways_from(self, place: Place) -> int:
        """Returns how many steps lead off the square."""

    def without_a_square(self, everyone: Sequence[Combatant]) -> list[Combatant]:
        """Returns those who share a square or cannot stand on it. Whoever fights there keeps it."""

    def can_stand(self, place: Place, body: Body) -> bool:
        """Says whether the ground bears such a body there, whoever else is on it."""
