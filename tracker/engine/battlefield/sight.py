"""Sight on a map: a straight line from the centre of one square to the centre of another.

It is stopped by a wall that it goes through, or by grazing corners on both its left and its right.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, floor

from tracker.engine.battlefield.squares import ROW_STRIDE
from tracker.engine.battlefield.terrain import COVER, OPAQUE, Terrain
from tracker.engine.combatant import Place

_Slopes = list[tuple[float, float]]


def squares_crossed(one: Place, other: Place) -> list[Place]:
    """Without the two ends."""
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
    """Each square that the line enters and, if it enters by a corner, the two that it grazes."""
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
    """Every open square for which `can_see` holds, found in one sweep."""
    seen = {origin}
    for row_step in (ROW_STRIDE, -ROW_STRIDE):
        for column_step in (1, -1):
            seen.update(_sweep(terrain, origin, row_step, column_step))
            seen.update(_sweep(terrain, origin, column_step, row_step))
            place = origin + row_step + column_step
            while terrain.tiles[place] not in OPAQUE and can_see(terrain, origin, place):
                seen.add(place)
                place += row_step + column_step
    return frozenset(seen)


def _sweep(terrain: Terrain, origin: Place, forward: int, sideways: int) -> Iterator[Place]:
    """One eighth of the view, from straight ahead up to the diagonal, which it leaves out."""
    tiles, depth = terrain.tiles, 0
    lit: _Slopes = [(0, 1)]
    while lit:
        depth += 1
        still_lit: _Slopes = []
        for low, high in lit:
            start = low
            first = max(0, floor(low * (depth - 0.5) + 0.5))
            for across in range(first, ceil(high * (depth + 0.5) + 0.5)):
                place = origin + depth * forward + across * sideways
                if not 0 <= place < len(tiles) or tiles[place] in OPAQUE:
                    still_lit.append((start, min(high, (2 * across - 1) / (2 * depth + 1))))
                    start = max(start, (2 * across + 1) / (2 * depth - 1))
                elif across < depth and low <= across / depth <= high:
                    yield place
            still_lit.append((start, high))
        lit = [(low, high) for low, high in still_lit if low < high]
