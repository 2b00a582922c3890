"""The kinds of recap, as rows of the search list."""

from tracker.views.lines import Line, Span, pad
from tracker.views.recaps import FORMATS

_AUDIENCES = {False: "with your notes and secrets", True: "with only what the players saw"}


def recap_rows() -> list[tuple[Line, tuple[str, bool]]]:
    """Each stands for a format's name, and whether it is for the players."""
    return [
        (
            [Span(pad(name, 11), "dice"), Span(f"{FORMATS[name].purpose}, {audience}")],
            (name, for_players),
        )
        for for_players, audience in _AUDIENCES.items()
        for name in sorted(FORMATS, key=lambda name: name != "html")
    ]
