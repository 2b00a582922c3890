"""Which squares newcomers to a map take."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import takewhile

from tracker.engine.battlefield.bodies import FLYING, ON_FOOT, Body, footprint, terrain_for
from tracker.engine.battlefield.protocol import Start
from tracker.engine.battlefield.search import Obstacles, Search, places_beside
from tracker.engine.battlefield.squares import (
    ROW_STRIDE,
    row_and_column,
    square_in_full,
    straight_length,
)
from tracker.engine.battlefield.terrain import COVER, DROP, STANDABLE, Terrain
from tracker.engine.combatants.combatant import Place
from tracker.errors import Refusal


def free_squares_near(
    terrain: Terrain, wanted: Place, count: int, taken: Collection[Place], body: Body = ON_FOOT
) -> list[Place]:
    """Returns up to so many free places, the nearest on foot.

    They are behind a closed door only when the room is full.
    """
    found: list[Place] = []
    used, tiles = set(taken), terrain_for(terrain, body).tiles
    is_in_the_air = body.flies or tiles[wanted] in (DROP, COVER)
    ground = terrain_for(terrain, FLYING) if is_in_the_air else terrain
    for opens_doors in (False, True):
        for place, _ in Search(ground, [wanted], Obstacles(opens_doors=opens_doors)):
            if len(found) >= count:
                return found
            if tiles[place] in STANDABLE and used.isdisjoint(footprint(place, body.size)):
                found.append(place)
                used.update(footprint(place, body.size))
    return found


def fill_squares(
    terrain: Terrain,
    wanted: Place,
    count: int,
    taken: Collection[Place],
    body: Body = ON_FOOT,
    placed: int = 0,
) -> list[Place]:
    """Returns squares for those of `count` who are not `placed` yet. Refuses if room is short."""
    found = free_squares_near(terrain, wanted, count - placed, taken, body)
    if placed + len(found) < count:
        raise Refusal(
            f"There is too little floor at {square_in_full(*row_and_column(wanted))}: "
            f"{count:,} must stand there, and it has room for {placed + len(found):,}."
        )
    return found


def starting_squares(
    terrain: Terrain, starts: Sequence[Start], apart: int, sides: dict[Place, str]
) -> list[list[Place]]:
    """Returns the squares of each group, and adds them to `sides`, the side on each square."""
    squares: list[list[Place]] = [[] for _ in starts]
    centres: dict[str, Place] = {}  # By side: where those without a square of their own gather.

    def take(index: int, places: list[Place]) -> None:
        squares[index] += places
        for place in places:
            sides.update(
                dict.fromkeys(footprint(place, starts[index].body.size), starts[index].side)
            )

    def fill(index: int, wanted: Place) -> None:
        count, body, placed = starts[index].how_many, starts[index].body, len(squares[index])
        take(index, fill_squares(terrain, wanted, count, sides, body, placed))

    named = {
        index: terrain.find_square(str(start.at))
        for index, start in enumerate(starts)
        if start.at is not None and start.how_many
    }
    # First each entry's own square, so that no other's count spreads over it.
    for index, place in sorted(named.items(), key=lambda item: starts[item[0]].comes_later):
        centres.setdefault(starts[index].side, place)
        if sides.keys().isdisjoint(footprint(place, starts[index].body.size)):
            take(index, [place])
    for index, place in named.items():
        fill(index, place)

    unplaced = [index for index, start in enumerate(starts) if start.at is None and start.how_many]
    for index in sorted(unplaced, key=lambda index: not starts[index].with_party):
        side, count = starts[index].side, starts[index].how_many
        enemies = frozenset(place for place, other in sides.items() if other != side)
        if side not in centres:
            centres[side] = _place_apart(terrain, enemies, apart)
        unsafe = sides.keys() | places_beside(terrain, enemies)
        take(index, free_squares_near(terrain, centres[side], count, unsafe, starts[index].body))
        fill(index, centres[side])
    return squares


def _place_apart(terrain: Terrain, enemies: frozenset[Place], apart: int) -> Place:
    """Returns the square farthest from the enemies that a walk of length `apart` reaches."""
    if not enemies:
        return _left_end(terrain)
    near = takewhile(lambda found: found[1] <= apart, Search(terrain, enemies))
    places = [place for place, _ in near if terrain.tiles[place] in STANDABLE]
    if not (places := [place for place in places if place not in enemies]):
        places = list(terrain.standable_places())
    some = sorted(enemies)[:: 1 + len(enemies) // 20]
    return max(places, key=lambda place: min(straight_length(place, enemy) for enemy in some))


@lru_cache(maxsize=8)
def _left_end(terrain: Terrain) -> Place:
    """Returns a square at the left end of the largest stretch of connected ground."""
    largest: list[Place] = []
    visited: set[Place] = set()
    for first in terrain.check_has_floor().standable_places():
        if first not in visited:
            region = [place for place, _ in Search(terrain, [first])]
            visited.update(region)
            largest = max(largest, region, key=len)
    standable = sorted(place for place in largest if terrain.tiles[place] in STANDABLE)
    first_column = min(place % ROW_STRIDE for place in standable)
    leftmost = [place for place in standable if place % ROW_STRIDE == first_column]
    return leftmost[len(leftmost) // 2]
