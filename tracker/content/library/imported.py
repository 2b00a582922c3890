"""The file of a game's imported creatures. It is JSON, since thousands must load at once."""

import json
import zlib
from pathlib import Path
from typing import Any

from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import file_stem
from tracker.files.reading import MEGABYTE, read_bytes
from tracker.files.writing import back_up, write_atomically
from tracker.text import fold

MAX_MEGABYTES = 50
CHECKSUM = "imported"  # The field that tells whether a creature has been edited since.
SOURCE = "imported_from"  # The path of the bestiary that it came from.
STANDARD_INPUT = Path("standard input")  # It stands for a bestiary that has no file.
BOOKKEEPING = (CHECKSUM, SOURCE)

Fields = dict[str, Any]


def file_of(rules: str) -> Path:
    return paths.library_folder() / "imported" / f"{file_stem(rules)}.json"


def read_creatures(rules: str) -> dict[str, Fields]:
    """Returns the game's imported creatures by their folded names."""
    if not (paths.library_folder() / "imported").is_dir() or not (path := file_of(rules)).exists():
        return {}
    try:
        return {fold(each["name"]): each for each in json.loads(read_bytes(path, MAX_MEGABYTES))}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal(f"{path}: This is no list of creatures in JSON: {error}.") from None


def _checksum(creature: Fields) -> int:
    return zlib.crc32(
        json.dumps(
            {key: each for key, each in creature.items() if key not in BOOKKEEPING}, sort_keys=True
        ).encode()
    )


def is_changed_by_hand(stored: Fields) -> bool:
    return stored.get(CHECKSUM) != _checksum(stored)


def is_same(stored: Fields, creature: Fields) -> bool:
    return _checksum(stored) == _checksum(creature)


def is_from(stored: Fields, bestiary: Path) -> bool:
    """Says whether a creature came from this bestiary, or from a vanished file of the same name."""
    source = str(stored.get(SOURCE, ""))
    has_moved = Path(source).name == bestiary.name and not Path(source).exists()
    return has_moved or source == _path_text(bestiary)


def _path_text(bestiary: Path) -> str:
    if bestiary == STANDARD_INPUT:
        return str(bestiary)
    return str(bestiary.resolve()).encode(errors="replace").decode()


def add_creatures(rules: str, creatures: list[Fields], bestiary: Path) -> Path:
    """Stores the creatures. If one replaces another of its name, the old file is backed up."""
    path, stored = file_of(rules), read_creatures(rules)
    source = {SOURCE: _path_text(bestiary)}
    new = {fold(each["name"]): each | source | {CHECKSUM: _checksum(each)} for each in creatures}
    rows = ",\n".join(json.dumps(each, ensure_ascii=False) for each in (stored | new).values())
    if len(data := f"[\n{rows}\n]\n".encode()) > MAX_MEGABYTES * MEGABYTE:
        raise Refusal(f"{path} is left as it was: it would pass the limit of {MAX_MEGABYTES} MB.")
    if stored.keys() & new.keys():
        back_up(path)
    if new:
        write_atomically(path, data)
    return path
