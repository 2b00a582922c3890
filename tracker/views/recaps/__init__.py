"""Recaps of a fight or of several, by format."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.files.writing import back_up, folder_lock, write_atomically
from tracker.saves.history import History
from tracker.views.recaps.bbcode import as_bbcode
from tracker.views.recaps.csv import as_csv
from tracker.views.recaps.html import as_html
from tracker.views.recaps.markdown import as_markdown


class RecapFormat(NamedTuple):
    purpose: str
    suffix: str
    write: Callable[[Sequence[History], bool], str]  # True: only what the players may see.
    signature: bytes  # What every recap of this format holds near its start.
    encoding: str = "utf-8"


FORMATS = {
    "markdown": RecapFormat("For campaign notes", ".md", as_markdown, b"\n| Combatant | Side |"),
    "html": RecapFormat(
        "A page with charts", ".html", as_html, b'name="generator" content="tracker"'
    ),
    # Without the byte-order mark, Excel misreads accents.
    "csv": RecapFormat("A row for each roll", ".csv", as_csv, b"round,who,purpose,", "utf-8-sig"),
    "bbcode": RecapFormat("For a forum", ".bbcode", as_bbcode, b"\n[b]Combatants[/b]\n[list]"),
}


def write_recap(
    histories: Sequence[History], recap_format: RecapFormat, for_players: bool, path: Path
) -> Path | None:
    """It replaces only an earlier recap, and returns where that is kept."""
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 - Never raise.
        raise Refusal(f"{path}: This is not a file.")
    data = recap_format.write(histories, for_players).encode(recap_format.encoding)
    with folder_lock(path.parent):
        return _replace_recap(path, data)


def _replace_recap(path: Path, data: bytes) -> Path | None:
    try:
        with path.open("rb") as file:
            start = file.read(2_000)
    except OSError:
        start = b""
    if start and not any(each.signature in start for each in FORMATS.values()):
        raise Refusal(f"{path}: The file is no recap, so it is never written over.")
    earlier = back_up(path) if start and path.read_bytes() != data else None
    write_atomically(path, data)
    return earlier
