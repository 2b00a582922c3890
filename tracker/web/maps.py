"""The part of the map that a screen has room for, as values for its template."""

from collections.abc import Collection
from itertools import groupby
from typing import Any, NamedTuple

from tracker.engine.battlefield.squares import column_name, row_and_column
from tracker.engine.battlefield.terrain import TILE_NAMES
from tracker.engine.combatants.combatant import Place
from tracker.views.maps import UNKNOWN, MapPicture


class Window(NamedTuple):
    """How many squares a screen shows at a size that can be read."""

    rows: int
    columns: int


TV, PHONE = Window(12, 21), Window(13, 13)
_MOST_ON_A_PHONE = 21


class _Stretch(NamedTuple):
    """Like squares in a row."""

    row: int
    column: int
    length: int
    kind: str


def window_for_reach(middle: Place, reach: Collection[Place]) -> Window:
    """Returns the phone's window, widened to hold the squares that can be reached."""
    row, column = row_and_column(middle)
    gaps = [max(abs(at[0] - row), abs(at[1] - column)) for at in map(row_and_column, reach)]
    side = min(_MOST_ON_A_PHONE, max(PHONE.rows, 2 * max(gaps, default=0) + 1))
    return Window(side, side)


def map_values(
    picture: MapPicture,
    window: Window,
    middle: Place,
    acting: Collection[Place | None],
    reach: Collection[Place] = (),
    tapped: Place | None = None,
) -> dict[str, Any]:
    top, left = row_and_column(middle)
    rows = _around(picture.rows, top, window.rows)
    columns = _around(picture.columns, left, window.columns)

    def shown(places: Collection[Place]) -> list[tuple[int, int]]:
        squares = map(row_and_column, sorted(places))
        return [(row, column) for row, column in squares if row in rows and column in columns]

    # The small lie on top.
    tokens = sorted(dict.fromkeys(picture.tokens.values()), key=lambda each: -each.size)
    in_view = {each for place, each in picture.tokens.items() if shown([place])}
    return {
        "rows": rows,
        "columns": columns,
        "names": [column_name(column) for column in columns],
        "stretches": _stretches(picture, rows, columns),
        "tokens": [
            (*row_and_column(each.corner), each, each.corner in acting and each.role != "muted")
            for each in tokens
            if each in in_view
        ],
        "zones": [(zone.name, shown(zone.squares)) for zone in picture.zones],
        "reach": shown(reach),
        "tapped": shown([] if tapped is None else [tapped]),
    }


def _stretches(picture: MapPicture, rows: range, columns: range) -> list[_Stretch]:
    stretches = []
    for row in rows:
        column, tiles = columns.start, picture.tiles[row - picture.top]
        for tile, alike in groupby(tiles[column - picture.left : columns.stop - picture.left]):
            length = len(list(alike))
            if tile != UNKNOWN:
                stretches.append(_Stretch(row, column, length, TILE_NAMES[tile].replace(" ", "-")))
            column += length
    return stretches


def _around(whole: range, middle: int, size: int) -> range:
    start = max(whole.start, min(middle - size // 2, whole.stop - size))
    return range(start, min(whole.stop, start + size))
