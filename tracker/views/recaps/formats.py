"""Recaps of a fight or of several, by format."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.files.writing import back_up, folder_lock, write_atomically
from tracker.saves.history import History
from tracker.views.recaps.bbcode import as_bbcode, story_as_bbcode
from tracker.views.recaps.csv import as_csv
from tracker.views.recaps.html import as_html, story_as_html
from tracker.views.recaps.markdown import as_markdown, story_as_markdown
from tracker.views.recaps.story.evening import SIGNATURE, Story, story_of


class RecapFormat(NamedTuple):
    purpose: str
    suffix: str
    write: Callable[[Sequence[History], bool], str]  # Every step. True: for the players.
    signature: bytes  # What every full recap of this format holds near its start.
    tell: Callable[[Story], str] | None = None
    encoding: str = "utf-8"

    def text(self, histories: Sequence[History], for_players: bool, in_full: bool) -> str:
        """Returns the story, or every step if that is asked for or the format has no story."""
        if self.tell and not in_full:
            return self.tell(story_of(histories, for_players))
        return self.write(histories, for_players)


FORMATS = {
    "markdown": RecapFormat(
        "For campaign notes", ".md", as_markdown, b"\n| Combatant | Side |", story_as_markdown
    ),
    "html": RecapFormat(
        "For a phone or paper",
        ".html",
        as_html,
        b'name="generator" content="tracker"',
        story_as_html,
    ),
    # Without the byte-order mark, Excel misreads accents.
    "csv": RecapFormat(
        "A row for each roll", ".csv", as_csv, b"round,who,purpose,", encoding="utf-8-sig"
    ),
    "bbcode": RecapFormat(
        "For a forum", ".bbcode", as_bbcode, b"\n[b]Combatants[/b]\n[list]", story_as_bbcode
    ),
}


def write_recap(
    histories: Sequence[History],
    recap_format: RecapFormat,
    for_players: bool,
    path: Path,
    in_full: bool = False,
) -> Path | None:
    """It replaces only an earlier recap, and returns where that is kept."""
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 - Never raise.
        raise Refusal(f"{path}: This is not a file.")
    data = recap_format.text(histories, for_players, in_full).encode(recap_format.encoding)
    with folder_lock(path.parent):
        return _replace_recap(path, data)


def _replace_recap(path: Path, data: bytes) -> Path | None:
    try:
        with path.open("rb") as file:
            start = file.read(2_000)
    except OSError:
        start = b""
    signatures = [f" · {SIGNATURE}".encode(), *(each.signature for each in FORMATS.values())]
    if start and not any(each in start for each in signatures):
        raise Refusal(f"{path}: The file is no recap, so it is never written over.")
    earlier = back_up(path) if start and path.read_bytes() != data else None
    write_atomically(path, data)
    return earlier
