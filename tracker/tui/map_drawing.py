"""Draws a map. A square is two cells wide, so that it looks square, or four by two if all fit."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len

from tracker.engine.battlefield import terrain
from tracker.engine.battlefield.areas import offset_between
from tracker.engine.battlefield.bodies import footprint
from tracker.engine.battlefield.sight import box_around
from tracker.engine.battlefield.squares import column_name, place_at, row_and_column
from tracker.engine.combatants.combatant import Place
from tracker.views.lines import Line, Span, pad
from tracker.views.maps import FLIES, TRAP, UNKNOWN, MapPicture, Token

_GUTTER = 3  # For the numbers of the rows.
_MARGIN = 4  # Squares kept in view round the focus.
_LOOKS = {
    UNKNOWN: Span("  ", "shade"),
    terrain.FLOOR: Span("· ", "muted"),
    terrain.WALL: Span("██", "shade"),
    terrain.CLOSED_DOOR: Span("++", "warning bold on-warning"),
    terrain.OPEN_DOOR: Span("''", "warning bold"),
    terrain.SECRET_DOOR: Span("▚▚", "warning"),
    terrain.DIFFICULT_GROUND: Span("~~", "dice"),
    terrain.COVER: Span("%%", "good bold"),
    terrain.DROP: Span("░░", "shade"),
}


class Viewport(NamedTuple):
    """The squares that are shown."""

    rows: range
    columns: range
    scale: int = 1

    def square_at(self, x: int, y: int) -> Place | None:
        """For a cell, counted from the top left corner of the drawing."""
        row, column = (y - 1) // self.scale, (x - _GUTTER) // (2 * self.scale)
        if 0 <= row < len(self.rows) and 0 <= column < len(self.columns):
            return place_at(self.rows[row], self.columns[column])
        return None


class Overlays(NamedTuple):
    """What is drawn over the ground, by place."""

    tints: Mapping[Place, str] = {}
    marks: Mapping[Place, Span] = {}  # On open ground where nobody stands.
    cursor: Place | None = None
    cursor_size: int = 1  # In squares a side.


def drawn_size(rows: int, columns: int, scale: int = 1) -> tuple[int, int]:
    """The width and the height in cells, with the names of the rows and columns."""
    return _GUTTER + 2 * scale * columns, 1 + scale * rows


def viewport_for(
    picture: MapPicture,
    focus: Place,
    size: tuple[int, int],
    earlier: Viewport | None = None,
    also: Sequence[Place] = (),
) -> Viewport:
    """It scrolls from the earlier one only as far as the focus needs.

    It shows the places of `also` too, in their order, for as long as they fit with the focus.
    """
    width, height = size
    large_width, large_height = drawn_size(len(picture.rows), len(picture.columns), 2)
    if large_width <= width and large_height <= height:
        return Viewport(picture.rows, picture.columns, 2)
    row, column = row_and_column(focus)
    rows = _window(picture.rows, height - 1, row, earlier.rows if earlier else None)
    columns = _window(
        picture.columns, (width - _GUTTER) // 2, column, earlier.columns if earlier else None
    )
    shown = [focus]
    for place in also:
        box = box_around(shown := [*shown, place])
        if box.bottom - box.top >= len(rows) or box.right - box.left >= len(columns):
            break
        rows, columns = _slid(rows, box.top, box.bottom), _slid(columns, box.left, box.right)
    return Viewport(rows, columns)


def _slid(window: range, first: int, last: int) -> range:
    """Returns the window moved just far enough to hold both."""
    start = min(first, max(window.start, last + 1 - len(window)))
    return range(start, start + len(window))


def _window(whole: range, room: int, focus: int, earlier: range | None) -> range:
    room = max(1, min(room, len(whole)))
    margin = min(_MARGIN, (room - 1) // 2)
    start = earlier.start if earlier and focus in earlier else focus - room // 2
    start = min(max(start, focus + margin + 1 - room), focus - margin)
    start = max(whole.start, min(start, whole.stop - room))
    return range(start, start + room)


def map_rows(picture: MapPicture, view: Viewport, overlays: Overlays) -> list[Line]:
    signs, cursor = picture.signs(), footprint(overlays.cursor or 0, overlays.cursor_size)
    special = [*picture.tokens, *signs, *overlays.tints, *overlays.marks, *cursor]
    busy_rows = {row_and_column(place)[0] for place in special}
    first = view.columns.start - picture.left
    cursor_row, cursor_column = row_and_column(overlays.cursor or 0)
    lines = [_column_names(view, cursor_column)]
    for row in view.rows:
        tiles = picture.tiles[row - picture.top][first : first + len(view.columns)]
        start = place_at(row, view.columns.start)
        for is_lower in (False, True)[: view.scale]:
            number = "" if is_lower else str(row)
            gutter = Span(
                f"{number:>2}".ljust(_GUTTER), "accent bold" if row == cursor_row else "muted"
            )
            if row in busy_rows:
                cells = [
                    _cell(picture, overlays, place, tile, signs.get(place), view.scale, is_lower)
                    for place, tile in enumerate(tiles, start)
                ]
                lines.append([gutter, *_merged(cells)])
            else:
                lines.append([gutter, *_bare_row(tiles, view.scale, is_lower)])
    return lines


def legend_rows(picture: MapPicture) -> list[Line]:
    everything = "".join(picture.tiles)
    return [
        [_LOOKS[tile], Span(f" {name}", "muted")]
        for tile, name in terrain.TILE_NAMES.items()
        if tile in everything and tile != terrain.FLOOR
    ]


def sign_legend_rows(picture: MapPicture) -> list[Line]:
    """Returns a row for each kind of trap and zone in the picture, and one for fliers."""
    rows = [
        [_with_sign(tile, sign, 1), Span(f" {name}", "muted")]
        for tile, sign, name in picture.sign_legend()
    ]
    flier = [Span(f"{FLIES * 2} "), Span("flying", "muted underline")]
    return [*rows, flier] if picture.has_fliers else rows


def legend_line(rows: list[Line]) -> Line:
    return [span for row in rows for span in (Span("  "), *row)][1:]


def hidden_sides(picture: MapPicture, view: Viewport) -> str:
    """Arrows toward whatever is scrolled out of view."""
    has_more = {
        "←": view.columns.start > picture.columns.start,
        "↑": view.rows.start > picture.rows.start,
        "↓": view.rows.stop < picture.rows.stop,
        "→": view.columns.stop < picture.columns.stop,
    }
    return "".join(arrow for arrow, is_true in has_more.items() if is_true)


def _column_names(view: Viewport, cursor_column: int) -> Line:
    cells = [Span(" " * _GUTTER, "muted")]
    for column in view.columns:
        name = column_name(column)
        is_crowded = len(name) > 1 and view.scale == 1 and (column - cursor_column) % 2
        text = ("" if is_crowded else name).center(2 * view.scale)
        cells.append(Span(text, "accent bold" if column == cursor_column else "muted"))
    return _merged(cells)


@lru_cache(maxsize=64)
def _look(tile: str, scale: int, is_lower: bool) -> Span:
    text, role = _LOOKS[tile]
    if tile == terrain.FLOOR:
        return Span(("" if is_lower else "·").center(2 * scale), role)
    return Span(text * scale, role)


@lru_cache(maxsize=512)
def _bare_row(tiles: str, scale: int, is_lower: bool) -> Line:
    return _merged([_look(tile, scale, is_lower) for tile in tiles])


def _cell(
    picture: MapPicture,
    overlays: Overlays,
    place: Place,
    tile: str,
    sign: str | None,
    scale: int,
    is_lower: bool,
) -> Span:
    text, role = _with_sign(tile, sign, scale) if sign else _look(tile, scale, is_lower)
    mark = None if tile == terrain.CLOSED_DOOR else overlays.marks.get(place)
    if token := picture.tokens.get(place):
        text, role = _part_of_token(token, place, scale, is_lower)
        role += f" on-{_sign_colour(sign)}" if sign and "reverse" not in role else ""
    elif mark and sign:  # Neither hides the other.
        text = text if is_lower else _fit_tag(mark.text + sign, 2 * scale)
    elif mark:
        text, role = _fit_tag("" if is_lower else mark.text, 2 * scale), mark.role
    if overlays.cursor and place in footprint(overlays.cursor, overlays.cursor_size):
        return Span(text, "text bold reverse")
    if (tint := overlays.tints.get(place)) and "reverse" not in role and not sign:
        return Span(text, f"{role.partition(' on-')[0]} on-{tint}")
    return Span(text, role)


def _sign_colour(sign: str) -> str:
    return "bad" if sign == TRAP else "other"


def _with_sign(tile: str, sign: str, scale: int) -> Span:
    ground, colour = sign if tile == terrain.FLOOR else _LOOKS[tile].text[0], _sign_colour(sign)
    return Span((ground + sign) * scale, f"{colour} bold on-{colour}")


def _part_of_token(token: Token, place: Place, scale: int, is_lower: bool) -> Span:
    """Returns what one row of a square shows of the token. A large one is a box from its tag."""
    width, (down, right) = 2 * scale, offset_between(token.corner, place)
    if token.size > 1 and (down or right or is_lower):
        row = down * scale + is_lower
        left, middle, end = "│ │" if row else "┌─┐"
        if row == scale * token.size - 1:
            left, middle, end = "└", FLIES if token.flies else "─", "┘"
        whole = left + middle * (width * token.size - 2) + end
        return Span(whole[right * width : (right + 1) * width], token.role)
    if not token.flies or is_lower:
        return Span(_fit_tag("" if is_lower else token.text, width), token.role)
    tag = token.text + FLIES * (cell_len(token.text) < width)
    return Span(_fit_tag(tag, width), f"{token.role} underline")


def _fit_tag(tag: str, width: int) -> str:
    """A tag that is too long keeps its end, which tells it from others of its kind."""
    while cell_len(tag) > width:
        tag = tag[1:]
    return pad(" " * ((width - cell_len(tag)) // 2) + tag, width)


def _merged(cells: list[Span]) -> Line:
    return [
        Span("".join([cell.text for cell in alike]), role)
        for role, alike in groupby(cells, lambda cell: cell.role)
    ]
