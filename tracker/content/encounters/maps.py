"""Reads an encounter's `map`: drawn text, the name of a stock map, or a file."""

import re
import unicodedata
from itertools import dropwhile
from pathlib import Path

from tracker.engine.battlefield.terrain import OPEN_DOOR, Terrain, terrain_from_rows
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.reading import read_text
from tracker.text import clean_text, fold

_WORD = re.compile(r"[^\W\d_S]{2}|[/\\]")  # No row of a map has one, and every name has.
_AS_TYPED = str.maketrans(dict.fromkeys("‘’′`´", OPEN_DOOR) | dict.fromkeys("\u200b\ufeff"))


def stock_maps() -> dict[str, Path]:
    return {path.stem: path for path in paths.files_in(paths.BUILT_IN / "maps", ".txt")}


def read_map(value: object, folder: Path) -> Terrain:
    """Reads a drawn map, a stock map by its name, or a file whose path starts from `folder`."""
    if isinstance(value, list) and all(isinstance(row, str) for row in value):
        return drawn_map("\n".join(value))
    if not isinstance(value, str):
        raise Refusal("Give drawn text, the name of a stock map, or a file.")
    if "\n" in value.strip() or not _WORD.search(value):
        return drawn_map(value)
    name = clean_text(value)
    if stock := stock_maps().get(fold(name)):
        return read_map_file(stock)
    if not re.search(r"[./\\]", name):
        raise unknown_word("stock map", name, stock_maps())
    try:
        return read_map_file(folder / Path(name.replace("\\", "/")).expanduser())
    except (RuntimeError, ValueError):  # An unknown `~user`, or a character that no path has.
        raise Refusal("That is no path of a file.") from None


def read_map_file(path: Path) -> Terrain:
    text = read_text(path)
    try:
        if not text.strip():
            raise Refusal("The file is empty.")
        if path.suffix.lower() != ".json" and not text.lstrip().startswith("{"):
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
