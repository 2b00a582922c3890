"""The two questions about a recap: its format, and whom it is for."""

from collections.abc import Callable
from functools import partial

from tracker.tui.host import Host
from tracker.views.lines import Line, Span, pad
from tracker.views.recaps import FORMATS

_AUDIENCES = (
    ("you", "with your notes and secrets", False),
    ("players", "with only what they saw", True),
)


def ask_for_recap(host: Host, title: str, write: Callable[[str, bool], object]) -> None:
    """Calls `write` with a format's name, and with whether the recap is for the players."""

    def ask_for_whom(name: str) -> None:
        rows = [(_row(who, what), for_players) for who, what, for_players in _AUDIENCES]
        host.pick("For whom?", rows, partial(write, name))

    names = sorted(FORMATS, key=lambda name: name != "html")
    host.pick(title, [(_row(name, FORMATS[name].purpose), name) for name in names], ask_for_whom)


def _row(name: str, text: str) -> Line:
    return [Span(pad(name, 11), "dice"), Span(text)]
