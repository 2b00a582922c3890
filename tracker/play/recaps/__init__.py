"""Recaps of a fight, by format."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.play.recaps.markdown import as_markdown
from tracker.play.recaps.page import as_page
from tracker.play.recaps.rolls import as_csv
from tracker.store.history import History


class Format(NamedTuple):
    suffix: str
    write: Callable[[History, bool], str]  # True: only what the players may see.
    encoding: str = "utf-8"


FORMATS = {
    "markdown": Format(".md", as_markdown),
    "html": Format(".html", as_page),
    # Without the byte-order mark, Excel misreads accents.
    "csv": Format(".csv", as_csv, "utf-8-sig"),
}
