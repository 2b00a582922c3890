"""Reads an encounter's `map`: drawn text, the name of a stock map, or a file."""

import os
import re
import unicodedata
from itertools import dropwhile
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.engine.battlefield.terrain import OPEN_DOOR, Terrain, terrain_from_rows
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.reading import read_text
from tracker.text import clean_text, fold

if TYPE_CHECKING:
    from tracker.content.encounters.dungeons import Dungeon

_WORD = re.compile(r"[^\W\d_S]{2}|[/\\]")  # No row of a map has one, and every name has.
_AS_TYPED = str.maketrans(dict.fromkeys("‘’′`´", OPEN_DOOR) | dict.fromkeys("\u200b\ufeff"))


def stock_maps() -> dict[str, Path]:
    return {path.stem: path for path in paths.files_in(paths.BUILT_IN / "maps", ".txt")}


def read_map(value: object, folder: Path) -> Terrain:
    """Reads a drawn map, a stock map by its name, or a file whose path starts from `folder`."""
    source = _drawing_or_path(value, folder)
    return read_map_file(source) if isinstance(source, Path) else drawn_map(source)


def dungeon_named(value: object, folder: Path) -> "Dungeon | None":
    """Returns the One Page Dungeon that a `map` names, or None for any other map."""
    source = _drawing_or_path(value, folder)
    return dungeon_in_file(source) if isinstance(source, Path) else None


def dungeon_in_file(path: Path) -> "Dungeon | None":
    if not ((text := read_text(path)).strip() and _is_json(path, text)):
        return None
    from tracker.content.encounters.dungeons import read_dungeon

    try:
        return read_dungeon(text)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None


def _is_json(path: Path, text: str) -> bool:
    return path.suffix.lower() == ".json" or text.lstrip().startswith("{")


def _drawing_or_path(value: object, folder: Path) -> str | Path:
    if isinstance(value, list) and all(isinstance(row, str) for row in value):
        return "\n".join(value)
    if not isinstance(value, str):
        raise Refusal("Give drawn text, the name of a stock map, or a file.")
    if "\n" in value.strip() or not _WORD.search(value):
        return value
    name = clean_text(value)
    if stock := stock_maps().get(fold(name)):
        return stock
    if not re.search(r"[./\\]", name):
        raise unknown_word("stock map", name, stock_maps())
    try:
        path = folder / Path(name.replace("\\", "/")).expanduser()
        os.path.realpath(path)  # Raises for a character that no path has.
        return path
    except (RuntimeError, ValueError):  # An unknown `~user`, or a character that no path has.
        raise Refusal("That is no path of a file.") from None


def read_map_file(path: Path) -> Terrain:
    text = read_text(path)
    try:
        if not text.strip():
            raise Refusal("The file is empty.")
        if not _is_json(path, text):
            return drawn_map(text)
        from tracker.content.encounters.dungeons import dungeon_rows

        return terrain_from_rows(dungeon_rows(text)).check_has_floor()
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None


def drawn_map(text: str) -> Terrain:
    """Reads a drawn map, without empty rows at its ends or a word processor's quotes and dots."""
    plain = unicodedata.normalize("NFKC", text.translate(_AS_TYPED))
    rows = [row.rstrip() for row in plain.rstrip().split("\n")]
    return terrain_from_rows(list(dropwhile(lambda row: not row, rows))).check_has_floor()


def map_as_written(terrain: Terrain) -> str:
    for name, path in stock_maps().items():
        if read_map_file(path) == terrain:
            return name
    return "".join(f"{row}\n" for row in terrain.rows)
