"""The two questions about a recap: its format, and whom it is for."""

from collections.abc import Callable

from tracker.tui.host import Host
from tracker.views.lines import Line, Span, pad

_AUDIENCES = (
    ("you", "with your notes and secrets", False),
    ("players", "with only what they saw", True),
)


def ask_for_recap(host: Host, title: str, write: Callable[[str, bool, bool], object]) -> None:
    """Calls `write` with a format's name, whether it is for the players, and whether in full."""
    from tracker.views.recaps.formats import FORMATS

    def ask_for_whom(name: str) -> None:
        rows = [(_row(who, what), (players, False)) for who, what, players in _AUDIENCES]
        if FORMATS[name].tell:
            rows += [
                (_row(who, "in full: every step"), (players, True))
                for who, _, players in _AUDIENCES
            ]
        host.pick("For whom?", rows, lambda chosen: write(name, *chosen))

    names = sorted(FORMATS, key=lambda name: name != "html")
    host.pick(title, [(_row(name, FORMATS[name].purpose), name) for name in names], ask_for_whom)


def _row(name: str, text: str) -> Line:
    return [Span(pad(name, 11), "dice"), Span(text)]
