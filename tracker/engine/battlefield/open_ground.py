"""Ground with room for all and nothing in the way, and the kind of it that has no distances."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tracker.engine.battlefield.areas import Area, Shape
from tracker.engine.battlefield.bodies import ON_FOOT, Body
from tracker.engine.battlefield.protocol import Move, Mover, Start
from tracker.engine.battlefield.units import Unit
from tracker.engine.combatants.combatant import Combatant, Place, Profile
from tracker.engine.combatants.sheet import SheetT
from tracker.errors import Refusal


@dataclass(frozen=True)
class OpenGround:
    foes_start: int
    unit: Unit

    paths = None
    has_distances = True

    def place_of(self, who: Profile) -> Place:
        return who.position

    def squares_of(self, who: Profile) -> tuple[Place, ...]:
        return (who.position if self.has_distances else _EVERYWHERE,)

    def read_aim(self, at: int | str) -> Place:
        return self.read_place(at)

    def square_facing(self, who: Profile, place: Place) -> Place:
        return self.place_of(who)

    def facing_squares(
        self, one: tuple[Place, ...], other: tuple[Place, ...]
    ) -> tuple[Place, Place]:
        return one[0], other[0]

    def directed(self, shape: Shape, start: Place, aim: Place) -> Area:
        return Area(shape, (start,), (0, (aim > start) - (aim < start)))

    def covers(self, area: Area, place: Place) -> bool:
        return place in _stretch_of(area)

    def those_inside(
        self, area: Area, among: Sequence[Combatant[SheetT]]
    ) -> list[Combatant[SheetT]]:
        stretch = _stretch_of(area)
        return [who for who in among if who.position in stretch]

    def aims_near(self, shape: Shape, places: Sequence[Place]) -> list[Place]:
        offsets = (0, shape.length, -shape.length) if shape.form == "burst" else (0,)
        return list(dict.fromkeys(place + offset for offset in offsets for place in places))

    def line_between(self, one: Place, other: Place) -> Sequence[Place]:
        return range(min(one, other), max(one, other) + 1)

    def stages_of(self, move: Move) -> Sequence[Place]:
        way = 1 if move.end > move.start else -1
        return range(move.start + way, move.end + way, way)

    def stop_at(self, who: Combatant, move: Move, place: Place) -> Move:
        return Move(move.start, place, abs(place - move.start))

    def read_place(self, at: int | str, body: Body = ON_FOOT) -> Place:
        if isinstance(at, str):
            raise Refusal(f"{at} is a square, and this fight has no map. Give a number.")
        return at

    def starting_places(
        self, starts: Sequence[Start], present: Sequence[Combatant]
    ) -> list[list[Place]]:
        return [[self._starting_place(start)] * start.how_many for start in starts]

    def _starting_place(self, start: Start) -> Place:
        if start.at is not None:
            return self.read_place(start.at)
        return 0 if start.with_party else self.foes_start

    def free_places(
        self, wanted: Place, count: int, taken: Collection[Place], body: Body = ON_FOOT
    ) -> list[Place]:
        return [wanted] * count

    def can_see(self, one: Profile, other: Profile) -> bool:
        return True

    def has_cover(self, one: Profile, other: Profile, own_is_free: bool = False) -> bool:
        return False

    def has_way_out(self, who: Combatant, everyone: Sequence[Combatant]) -> bool:
        return True

    def as_json(self, who: Profile) -> dict[str, object]:
        return {"position": who.position}


def _stretch_of(area: Area) -> range:
    (form, length, _), (start,), (_, way) = area
    if form == "burst":
        return range(start - length, start + length + 1)
    return range(start + way, start + way * (length + 1), way) if way else range(start, start + 1)


_EVERYWHERE: Place = 0


@dataclass(frozen=True)
class NoDistances(OpenGround):
    """Ground where everyone is in reach. It keeps starting places only for `show --json`."""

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
        who: Combatant,
        length: int,
        enemies: Sequence[Combatant],
        facing: Sequence[Combatant],
        taken: Collection[Place],
    ) -> Place:
        return who.position

    def describe(self, place: Place) -> str:
        return ""
