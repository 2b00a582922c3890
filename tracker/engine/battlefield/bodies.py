"""How much room a combatant takes up on a map, and what the ground is like for one of its kind."""

from functools import lru_cache
from typing import NamedTuple

from tracker.engine.battlefield.squares import ROW_STRIDE, place_at, row_and_column
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    COVER,
    DIFFICULT_GROUND,
    DROP,
    FLOOR,
    OPEN_DOOR,
    SECRET_DOOR,
    WALL,
    Terrain,
)
from tracker.engine.combatants.combatant import Combatant, Place, Profile

_FROM_THE_AIR = str.maketrans(dict.fromkeys((DIFFICULT_GROUND, COVER, DROP), FLOOR))
# Of the squares under a large body, the worst counts.
_BEST_TO_WORST = (FLOOR, DIFFICULT_GROUND, CLOSED_DOOR, DROP, WALL)
_RANKS = "01234"
_AS_RANK = str.maketrans("".join(_BEST_TO_WORST) + OPEN_DOOR + COVER + SECRET_DOOR, _RANKS + "034")
_AS_TILE = str.maketrans(_RANKS, "".join(_BEST_TO_WORST))


class Body(NamedTuple):
    size: int = 1  # In squares a side. Its place is the top left one.
    flies: bool = False


ON_FOOT, FLYING = Body(), Body(flies=True)


def body_of(who: Combatant) -> Body:
    """Returns the combatant's body. One who has fallen or given up stays on the ground."""
    return Body(who.size, who.flying and who.status == "active")


@lru_cache(maxsize=4096)
def footprint(place: Place, size: int) -> tuple[Place, ...]:
    return tuple(place + place_at(down, right) for down in range(size) for right in range(size))


def overlapping(squares: frozenset[Place], size: int) -> frozenset[Place]:
    """Returns the places at which a body of that size would cover one of the squares."""
    if size == 1:
        return squares
    return frozenset([square - offset for square in squares for offset in footprint(0, size)])


def nearest_square(who: Profile, to: Place) -> Place:
    """Returns the one of its squares that is nearest to the place."""
    (top, left), (row, column) = row_and_column(who.position), row_and_column(to)
    last = who.size - 1
    return place_at(max(top, min(row, top + last)), max(left, min(column, left + last)))


def nearest_squares(one: Profile, other: Profile) -> tuple[Place, Place]:
    if one.size == other.size == 1:
        return one.position, other.position
    mine = nearest_square(one, other.position)
    return mine, nearest_square(other, mine)


def terrain_for(terrain: Terrain, body: Body) -> Terrain:
    """Returns a map on which one square on foot can go just where this body can on the real one."""
    return terrain if body == ON_FOOT else _terrain_for(terrain, body)


@lru_cache(maxsize=1024)
def _worst(*ranks: str) -> str:
    # A closed door that the body cannot open, for want of floor, has corners as a wall has.
    is_shut = {CLOSED_DOOR, DROP} <= set("".join(ranks).translate(_AS_TILE))
    return _RANKS[-1] if is_shut else max(ranks)


@lru_cache(maxsize=32)
def _terrain_for(terrain: Terrain, body: Body) -> Terrain:
    tiles = terrain.tiles.translate(_FROM_THE_AIR) if body.flies else terrain.tiles
    if body.size > 1:
        tiles = tiles.replace(COVER, DIFFICULT_GROUND) if terrain.lets_squeeze else tiles
        ranks = tiles.translate(_AS_RANK)
        for stride in (1, ROW_STRIDE):
            shifted = [
                ranks[stride * by :].ljust(len(tiles), _RANKS[-1]) for by in range(body.size)
            ]
            ranks = "".join(map(_worst, *shifted))
        tiles = ranks.translate(_AS_TILE)
    return terrain._replace(tiles=tiles)
