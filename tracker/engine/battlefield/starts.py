"""Which squares newcomers to a map take."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice, takewhile

from tracker.engine.battlefield.protocol import Start
from tracker.engine.battlefield.search import Obstacles, Search, places_beside
from tracker.engine.battlefield.squares import (
    ROW_STRIDE,
    row_and_column,
    square_in_full,
    straight_length,
)
from tracker.engine.battlefield.terrain import STANDABLE, Terrain
from tracker.engine.combatants.combatant import Place
from tracker.errors import Refusal


def free_squares_near(
    terrain: Terrain, wanted: Place, count: int, taken: Collection[Place]
) -> list[Place]:
    """Returns up to `count` free squares, the nearest on foot first, and behind doors last."""
    found: list[Place] = []
    for opens_doors in (False, True):
        used = set(found)
        search = Search(terrain, [wanted], Obstacles(opens_doors=opens_doors))
        free = (
            place
            for place, _ in search
            if terrain.tiles[place] in STANDABLE and place not in taken and place not in used
        )
        found += islice(free, count - len(found))
    return found


def fill_squares(
    terrain: Terrain, wanted: Place, count: int, taken: Collection[Place], placed: int = 0
) -> list[Place]:
    """Returns squares for those of `count` who are not `placed` yet. Refuses if room is short."""
    found = free_squares_near(terrain, wanted, count - placed, taken)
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
        sides.update(dict.fromkeys(places, starts[index].side))

    named = {
        index: terrain.find_square(str(start.at))
        for index, start in enumerate(starts)
        if start.at is not None and start.how_many
    }
    # First each entry's own square, so that no other's count spreads over it.
    for index, place in sorted(named.items(), key=lambda item: starts[item[0]].comes_later):
        centres.setdefault(starts[index].side, place)
        take(index, [] if place in sides else [place])
    for index, place in named.items():
        take(
            index, fill_squares(terrain, place, starts[index].how_many, sides, len(squares[index]))
        )

    unplaced = [index for index, start in enumerate(starts) if start.at is None and start.how_many]
    for index in sorted(unplaced, key=lambda index: not starts[index].with_party):
        side, count = starts[index].side, starts[index].how_many
        enemies = frozenset(place for place, other in sides.items() if other != side)
        if side not in centres:
            centres[side] = _place_apart(terrain, enemies, apart)
        unsafe = sides.keys() | places_beside(terrain, enemies)
        take(index, free_squares_near(terrain, centres[side], count, unsafe))
        take(index, fill_squares(terrain, centres[side], count, sides, len(squares[index])))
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
