"""Text with roles instead of markup, so that a user's text can never be taken for styling."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from tracker.engine.combatants.combatant import FOES, PARTY, Profile
from tracker.engine.state import Fight


class Span(NamedTuple):
    text: str
    # A theme's colour, then any of: bold, italic, underline, reverse, strike, highlight, and
    # on-COLOUR for a tint.
    role: str = "text"


Line = list[Span]
MAX_NAME_WIDTH = 24  # Only a longer name is shortened while there is room.
_MARKS_OF_OTHERS = "■◆▼○△□◇▽"
BREAK = Span("  ")  # `wrap` breaks a line at the first span that equals this one.


def plain(line: Line) -> str:
    return "".join([span.text for span in line])


def side_role(side: str, other_sides: Sequence[str]) -> str:
    """`party`, `foes`, `other`, `other2` and so on."""
    if side in (PARTY, FOES):
        return side
    index = other_sides.index(side) if side in other_sides else 0
    return f"other{index + 1}" if index else "other"


def side_mark(side: str, other_sides: Sequence[str]) -> str:
    """It tells the sides apart without colour."""
    if side in other_sides:
        return _MARKS_OF_OTHERS[other_sides.index(side) % len(_MARKS_OF_OTHERS)]
    return "●" if side == PARTY else "▲"


def pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def shorten_name(name: str, width: int) -> str:
    """Keeps a short last word, since that tells `Goblin slinger 2` from the other slingers."""
    if cell_len(name) <= width:
        return name
    if width <= 0:
        return ""
    last = name.rpartition(" ")[2]
    ending = last if cell_len(last) < width // 2 and (len(last) < 4 or width > 13) else ""
    return set_cell_size(name, width - cell_len(ending) - 1) + f"…{ending}"


def name_span(fight: Fight, who: Profile, width: int = MAX_NAME_WIDTH) -> Span:
    return Span(shorten_name(who.name, width), f"{side_role(who.side, fight.other_sides)} bold")


def percent(share: float | Fraction) -> str:
    """Never 0% for what can happen, nor 100% for what can fail."""
    whole = round(share * 100)
    if whole == 0 and share > 0:
        return "<1%"
    return ">99%" if whole == 100 and share < 1 else f"{whole}%"


def bar(share: float, width: int) -> str:
    eighths = max(1, round(share * width * 8)) if share > 0 else 0
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
