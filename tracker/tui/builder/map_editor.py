"""The builder's screen for painting a map and placing the combatants on it."""

from collections.abc import Callable
from typing import Protocol

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from tracker.content.encounters.encounter import Encounter
from tracker.engine.battlefield.squares import (
    MAX_MAP_SIDE,
    place_at,
    rectangle,
    row_and_column,
    square_name,
)
from tracker.engine.battlefield.terrain import TILE_NAMES, WALL, Terrain
from tracker.engine.combatants.combatant import Place
from tracker.engine.exploring.rooms import rooms_of
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.tui.builder.map_editing import painted, placed
from tracker.tui.drawing import fit, wrap
from tracker.tui.map_drawing import Overlays, Viewport, hidden_sides, map_rows, viewport_for
from tracker.tui.widgets.base import host_of
from tracker.tui.widgets.canvas import Canvas
from tracker.tui.widgets.footer import footer_lines
from tracker.views.lines import Line, Span, shorten_name
from tracker.views.maps import UNKNOWN, MapPicture, gm_picture

_ARROWS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}
_LEAP = 5  # Squares, with Shift.
_HEADING_ROWS = 2


class Builder(Protocol):
    """The screen that owns the encounter, its undo and its forecast."""

    encounter: Encounter
    fight: Fight
    warning: str

    def change(self, encounter: Encounter) -> None: ...

    def action_undo(self) -> None: ...

    def heading_lines(self) -> list[Line]: ...


class MapEditor(Screen[None]):
    def __init__(self, builder: Builder, entry_index: int, choose_map: Callable[[], None]) -> None:
        super().__init__()
        self._builder, self._index, self._choose_map = builder, entry_index, choose_map
        self.canvas = Canvas(self._draw, lambda: host_of(self).colours)
        self._cursor = next(self._terrain.standable_places(), place_at(1, 1))
        self._corner: Place | None = None  # Of a rectangle that is being marked.
        self._last_tile = WALL
        self._changes = 0
        self._message = builder.warning
        self._view: Viewport | None = None

    def compose(self) -> ComposeResult:
        yield self.canvas

    @property
    def _terrain(self) -> Terrain:
        assert self._builder.encounter.map
        return self._builder.encounter.map

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        self._message = ""
        try:
            self._handle_key(str(event.character) if event.is_printable else event.key)
        except Refusal as refusal:
            self._message = str(refusal)
        self.canvas.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._view and (place := self._view.square_at(event.x - 1, event.y - _HEADING_ROWS)):
            self._cursor = place
            self.canvas.redraw()

    def _handle_key(self, key: str) -> None:
        encounter = self._builder.encounter
        if step := _ARROWS.get(key.removeprefix("shift+")):
            self._move_cursor(*step, _LEAP if key.startswith("shift+") else 1)
        elif key in TILE_NAMES or key == " ":
            self._last_tile = self._last_tile if key == " " else key
            places = rectangle(self._corner or self._cursor, self._cursor)
            self._change(painted(encounter, self._terrain, places, self._last_tile))
            self._corner = None
        elif key == "n" and (middles := [room.floor[0] for room in rooms_of(self._builder.fight)]):
            index = middles.index(self._cursor) + 1 if self._cursor in middles else 0
            self._cursor = middles[index % len(middles)]
        elif key == "v":
            self._corner = None if self._corner else self._cursor
        elif key in ("tab", "shift+tab") and encounter.entries:
            self._index = (self._index + (1 if key == "tab" else -1)) % len(encounter.entries)
        elif key in ("enter", "x") and encounter.entries:
            self._change(placed(encounter, self._index, self._cursor if key == "enter" else None))
            self._index = (self._index + (key == "enter")) % len(encounter.entries)
        elif key == "u" and self._changes:
            self._changes -= 1
            self._builder.action_undo()
        elif key == "escape" and self._corner:
            self._corner = None
        elif key in ("escape", "q", "m"):
            self.dismiss()
            if key == "m":
                self._choose_map()

    def _change(self, encounter: Encounter) -> None:
        if encounter != self._builder.encounter:
            self._builder.change(encounter)
            self._changes += 1
            self._message = self._builder.warning

    def _move_cursor(self, down: int, right: int, squares: int) -> None:
        row, column = row_and_column(self._cursor)
        self._cursor = place_at(
            max(1, min(row + down * squares, MAX_MAP_SIDE)),
            max(1, min(column + right * squares, MAX_MAP_SIDE)),
        )

    def _picture(self) -> MapPicture:
        """It reaches as far as the cursor."""
        fight = self._builder.fight
        assert fight.map
        picture = gm_picture(fight, fight.map)
        row, column = row_and_column(self._cursor)
        rows = [*picture.tiles, *[""] * (row - len(picture.tiles))]
        width = max(column, self._terrain.width)
        return picture._replace(tiles=[each.ljust(width, UNKNOWN) for each in rows])

    def _draw(self, width: int, height: int) -> list[Line]:
        if not self._builder.encounter.map:
            return []
        picture, bottom = self._picture(), self._bottom_rows(width - 2)
        room = max(2, height - _HEADING_ROWS - len(bottom) - 1)
        view = self._view = viewport_for(picture, self._cursor, (width - 2, room), self._view)
        marked = rectangle(self._corner, self._cursor) if self._corner else ()
        rows = map_rows(picture, view, Overlays(dict.fromkeys(marked, "accent"), {}, self._cursor))
        rows += [[]] * (room - len(rows))
        status = [*self._status(), Span(f"  {hidden_sides(picture, view)}", "muted")]
        lines = [*[*self._builder.heading_lines(), []][:_HEADING_ROWS], *rows, status, *bottom]
        return [fit([Span(" "), *line], width) for line in lines]

    def _status(self) -> Line:
        terrain, where = self._terrain, square_name(self._cursor)
        if self._corner:
            return [
                Span(f"{square_name(self._corner)}:{where} ", "accent bold"),
                Span("a sign fills it"),
            ]
        is_on_map = terrain.contains(self._cursor)
        ground = (
            TILE_NAMES[terrain.tiles[self._cursor]] if is_on_map else "paint to enlarge the map"
        )
        rooms = [at.trigger for at in rooms_of(self._builder.fight) if self._cursor in at.floor]
        ground += "".join(f" · {at.name}: {at.do[0].partition(' ')[2]}" for at in rooms[:1])
        return [Span(f"{where} ", "accent bold"), Span(ground, "muted")]

    def _bottom_rows(self, width: int) -> list[Line]:
        entries = self._builder.encounter.entries
        hints = [("v", "rectangle"), ("space", "same again")]
        if entries:
            name = shorten_name(entries[self._index].basics.name, 16)
            hints += [("enter", f"put {name} here"), ("tab", "another"), ("x", "unplace")]
        hints += [("n", "next room")] if rooms_of(self._builder.fight) else []
        hints += [("u", "undo"), ("m", "other map"), ("esc", "done")]
        keys = footer_lines(hints, width, max_rows=2)
        if self._message:
            keys = [*wrap([Span(self._message, "bad")], width), []][: max(2, len(keys))]
        return footer_lines(list(TILE_NAMES.items()), width, max_rows=2) + keys
