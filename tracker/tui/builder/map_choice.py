"""Asks which map an encounter is to have."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App

from tracker.content.encounters.dungeons import Dungeon
from tracker.content.encounters.maps import dungeon_in_file, read_map_file, stock_maps
from tracker.engine.battlefield.terrain import FLOOR, WALL, Terrain, terrain_from_rows
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import typed_path
from tracker.tui.widgets.form import Form, FormChoice, FormField
from tracker.tui.widgets.picker import Picker
from tracker.views.lines import Line, Span, pad

_EMPTY_ROOM = [WALL * 18, *[WALL + FLOOR * 16 + WALL] * 8, WALL * 18]


def ask_for_map(app: App[Any], on_result: Callable[[Terrain | Dungeon | None], object]) -> None:
    maps = {name: read_map_file(path) for name, path in stock_maps().items()}
    maps["an empty room"] = terrain_from_rows(_EMPTY_ROOM)
    rows: list[tuple[Line, Callable[[], object]]] = [
        (
            [Span(pad(name, 16)), Span(f"{terrain.width}×{terrain.height} squares", "muted")],
            partial(on_result, terrain),
        )
        for name, terrain in maps.items()
    ]
    from_file = [Span(pad("a file…", 16)), Span("drawn text, or a One Page Dungeon", "muted")]
    rows.append((from_file, lambda: app.push_screen(_file_form(on_result))))
    rows.append(([Span(pad("no map", 16)), Span("the line", "muted")], partial(on_result, None)))
    app.push_screen(Picker("Which map?", rows, lambda take: take()))


def _file_form(on_result: Callable[[Terrain | Dungeon], object]) -> Form[Terrain | Dungeon]:
    def read(values: dict[str, str]) -> Terrain | Dungeon:
        if not values:
            raise Refusal("")
        path = typed_path(values["file"], ".json")
        return dungeon_in_file(path) or read_map_file(path)

    here = [FormChoice(path.name) for path in paths.files_in(Path(), ".json", ".txt")]
    return Form("A map's file", [FormField("file", "", "Its path", here)], read, on_result)
