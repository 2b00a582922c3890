"""Sight on a map: a straight line from the centre of one square to the centre of another.

It is stopped by a wall that it goes through, or by grazing corners on both its left and its right.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, starmap
from math import ceil, floor
from typing import NamedTuple

from tracker.engine.battlefield.squares import MAX_MAP_SIDE, ROW_STRIDE, row_and_column
from tracker.engine.battlefield.terrain import COVER, FLOOR, NEIGHBOURS, OPAQUE, Terrain
from tracker.engine.combatants.combatant import Place

Stretch = tuple[Place, Place]
"""Squares side by side in a row: the first, and the one after the last. It may be empty."""

_IS_OPAQUE = bytes(chr(code) in OPAQUE for code in range(256))
_ROUNDING = 1e-9  # Above any error of a float here, and below any true difference.


class Box(NamedTuple):
    """A rectangle of squares, given by its first and last row and column."""

    top: int
    bottom: int
    left: int
    right: int

    def widened(self, by: int) -> "Box":
        return Box(self.top - by, self.bottom + by, self.left - by, self.right + by)

    def contains(self, place: Place) -> bool:
        row, column = row_and_column(place)
        return self.top <= row <= self.bottom and self.left <= column <= self.right


WHOLE_MAP = Box(1, MAX_MAP_SIDE, 1, MAX_MAP_SIDE)


def box_around(places: Collection[Place]) -> Box:
    columns = [place % ROW_STRIDE for place in places]
    return Box(min(places) // ROW_STRIDE, max(places) // ROW_STRIDE, min(columns), max(columns))


def squares_crossed(one: Place, other: Place) -> list[Place]:
    """Returns the squares that a line between two squares crosses, without those two."""
    return [place for place, _ in _walk(one, other)][:-1]


@lru_cache(maxsize=16_384)
def can_see(terrain: Terrain, one: Place, other: Place) -> bool:
    return not _is_crossed(terrain, one, other, OPAQUE)


@lru_cache(maxsize=16_384)
def has_cover(terrain: Terrain, one: Place, other: Place) -> bool:
    return _is_crossed(terrain, one, other, COVER)


def _is_crossed(terrain: Terrain, one: Place, other: Place, obstacles: str) -> bool:
    tiles, on_one_side, on_the_other = terrain.tiles, False, False
    for place, grazed in _walk(one, other):
        if grazed:
            on_one_side |= tiles[grazed[0]] in obstacles
            on_the_other |= tiles[grazed[1]] in obstacles
        if (on_one_side and on_the_other) or (tiles[place] in obstacles and place != other):
            return True
    return False


def _walk(one: Place, other: Place) -> Iterator[tuple[Place, tuple[Place, Place] | None]]:
    """Yields each square that the line enters and, at a corner, the two squares that it grazes."""
    down, right = other // ROW_STRIDE - one // ROW_STRIDE, other % ROW_STRIDE - one % ROW_STRIDE
    row_step, column_step = ROW_STRIDE if down > 0 else -ROW_STRIDE, 1 if right > 0 else -1
    rows, columns = abs(down), abs(right)
    place, lead = one, columns - rows  # Above 0, the next column's edge comes before the row's.
    while place != other:
        if lead > 0:
            place, lead = place + column_step, lead - 2 * rows
            yield place, None
        elif lead < 0:
            place, lead = place + row_step, lead + 2 * columns
            yield place, None
        else:
            grazed = place + row_step, place + column_step
            place, lead = place + row_step + column_step, 2 * (columns - rows)
            yield place, grazed


@lru_cache(maxsize=128)
def field_of_view(terrain: Terrain, origin: Place) -> frozenset[Place]:
    """Returns the origin, and every open square for which `can_see` holds."""
    return frozenset(chain.from_iterable(starmap(range, sweep(terrain, origin))))


@lru_cache(maxsize=16)
def opaque_squares(terrain: Terrain) -> bytes:
    """Returns 1 for each place that stops sight, and 0 for the others."""
    return terrain.tiles.encode().translate(_IS_OPAQUE)


def sweep(terrain: Terrain, origin: Place, through: Box = WHOLE_MAP) -> Iterator[Stretch]:
    """Yields the field of view in stretches, but may leave out lines that miss the box."""
    opaque, (row, column) = opaque_squares(terrain), row_and_column(origin)
    start, stop = opaque.rfind(1, 0, origin) + 1, opaque.find(1, origin + 1)
    yield start, stop
    left, right = through.left - column - 0.5, through.right - column + 0.5
    for row_step, nearest, farthest in (
        (ROW_STRIDE, through.top - row, through.bottom - row),
        (-ROW_STRIDE, row - through.bottom, row - through.top),
    ):
        if farthest >= 0:
            near, far = max(nearest - 0.5, _ROUNDING), farthest + 0.5
            low = max(2 * (start - origin) - 1, min(left / near, left / far))
            high = min(2 * (stop - origin) - 1, max(right / near, right / far))
            if low < high:
                yield from _follow_beam(opaque, origin, row_step, low, high)


def _follow_beam(
    opaque: bytes, origin: Place, row_step: int, low: float, high: float
) -> Iterator[Stretch]:
    """Follows the lines between two slopes, in columns a row, as walls split and narrow them."""
    beams = [(1, low, high)]
    while beams:
        depth, low, high = beams.pop()
        # A slanting line also crosses squares to either side of where it meets a row's middle.
        left_margin, right_margin = abs(low) / 2 - 0.5, abs(high) / 2 + 1.5
        while True:  # Down the rows in which it touches no wall.
            centre = origin + depth * row_step
            left, right = centre + low * depth, centre + high * depth
            first = floor(left - left_margin)
            if first < 0 or opaque.find(1, first, floor(right + right_margin)) >= 0:
                break
            yield ceil(left - _ROUNDING), floor(right + _ROUNDING) + 1
            depth += 1
        # Each gap between this row's walls narrows it where it enters, and again where it leaves.
        near, far = depth - 0.5, depth + 0.5
        stop, limit = centre + floor(low * near + 0.5), centre + ceil(high * near + 0.5)
        while (start := opaque.find(0, stop, limit)) >= 0:
            start, stop = opaque.rfind(1, 0, start) + 1, opaque.find(1, start)
            left, right = start - centre - 0.5, stop - centre - 0.5
            gap_low, gap_high = max(low, left / near), min(high, right / near)
            if gap_low < gap_high:
                yield (
                    max(start, centre + ceil(gap_low * depth - _ROUNDING)),
                    min(stop, centre + floor(gap_high * depth + _ROUNDING) + 1),
                )
                gap_low, gap_high = max(gap_low, left / far), min(gap_high, right / far)
                if gap_low < gap_high:
                    beams.append((depth + 1, gap_low, gap_high))


@lru_cache(maxsize=16_384)
def is_hindered(terrain: Terrain, shooter: Place, target: Place, own_is_free: bool) -> bool:
    """Says whether cover hinders the shot.

    With `own_is_free`, cover beside the shooter counts only if it is beside the target too.
    """
    if not (own_is_free and has_cover(terrain, shooter, target)):
        return has_cover(terrain, shooter, target)
    own = tuple(
        place
        for place in (shooter + offset for offset in NEIGHBOURS)
        if terrain.tiles[place] == COVER and place - target not in NEIGHBOURS
    )
    return has_cover(terrain.with_tile(own, FLOOR) if own else terrain, shooter, target)
