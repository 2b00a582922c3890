"""The shapes of an area, and which squares of a map each covers."""

from typing import Literal, NamedTuple

from tracker.engine.battlefield.sight import can_see
from tracker.engine.battlefield.squares import (
    STEP,
    counted_length,
    place_at,
    rectangle,
    row_and_column,
)
from tracker.engine.battlefield.terrain import OPAQUE, Terrain
from tracker.engine.battlefield.units import Unit
from tracker.engine.combatants.combatant import Place


class Shape(NamedTuple):
    form: Literal["burst", "cone", "line"]
    length: int  # A burst's radius.
    width: int = 0  # Of a line. It is at least one square.


class Area(NamedTuple):
    """A shape that has been aimed."""

    shape: Shape
    starts: tuple[Place, ...]  # A cone's or a line's first point, or all that a burst lies round.
    heading: tuple[int, int] = (0, 0)  # Of a cone or a line: down, and to the right.

    def shifted(self, by: int) -> "Area":
        return self._replace(starts=tuple([start + by for start in self.starts]))


def covers_square(terrain: Terrain, unit: Unit, area: Area, place: Place) -> bool:
    """Whether the square's centre is in the shape, and in sight of where the shape starts."""
    for start in area.starts:
        if _is_in_shape(terrain, unit, area, start, place) and can_see(terrain, start, place):
            return True
    return False


def covered_squares(terrain: Terrain, unit: Unit, area: Area) -> list[Place]:
    # A cone's far corners lie half its length to either side.
    farthest = 3 * unit.to_map(area.shape.length) // (2 * STEP) + 1
    (top, left), (bottom, right) = map(row_and_column, (min(area.starts), max(area.starts)))
    corners = (
        place_at(max(1, top - farthest), max(1, left - farthest)),
        place_at(min(terrain.height, bottom + farthest), min(terrain.width, right + farthest)),
    )
    return [
        place
        for place in rectangle(*corners)
        if terrain.tiles[place] not in OPAQUE and covers_square(terrain, unit, area, place)
    ]


def offset_between(start: Place, end: Place) -> tuple[int, int]:
    """Returns how many squares the end is below the start, and how many to its right."""
    (start_row, start_column), (row, column) = row_and_column(start), row_and_column(end)
    return row - start_row, column - start_column


def _is_in_shape(terrain: Terrain, unit: Unit, area: Area, start: Place, place: Place) -> bool:
    (form, length, width), _, (ahead_down, ahead_right) = area
    if form == "burst":
        return unit.from_map(counted_length(start, place, terrain.diagonals)) <= length
    down, right = offset_between(start, place)
    # Both are in squares, times the heading's length, which keeps them whole numbers.
    along = down * ahead_down + right * ahead_right
    aside = abs(down * ahead_right - right * ahead_down)
    heading_squared = ahead_down**2 + ahead_right**2
    if along <= 0 or (STEP * along) ** 2 > unit.to_map(length) ** 2 * heading_squared:
        return False
    if form == "line" and (squares := unit.to_map(width) // STEP) > 1:
        # Of the squares that lie just on its two edges, it covers those on one.
        beyond = (2 * aside) ** 2 - squares**2 * heading_squared
        return beyond < 0 or (beyond == 0 and down * ahead_right > right * ahead_down)
    return 2 * aside <= along if form == "cone" else (2 * aside) ** 2 <= heading_squared
