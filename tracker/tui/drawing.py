"""Fits lines to a width, and puts frames round them. Widths are in terminal cells."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from tracker.views.lines import BREAK, Line, Span

_PIECES = re.compile(r"(?:= +)?\S+\s*|\s+")  # A total stays with its equals sign.
_cached_width = lru_cache(maxsize=4096)(cell_len)  # A frame measures the same texts many times.


class Border(NamedTuple):
    top_corners: str
    bottom_corners: str
    horizontal: str
    vertical: str


LIGHT = Border("╭╮", "╰╯", "─", "│")
HEAVY = Border("┏┓", "┗┛", "━", "┃")


class ClickTarget(NamedTuple):
    """Where a click selects somebody."""

    row: int
    left: int
    right: int
    who: int


class Pane(NamedTuple):
    title: str
    lines: list[Line]
    remark: Sequence[Span] = ()  # At the right of its title's row.
    targets: tuple[ClickTarget, ...] = ()
    lead: Sequence[Span] = ()  # Right after its title.


def width_of(line: Line) -> int:
    width = 0
    for span in line:
        width += _cached_width(span.text)
    return width


def truncate(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def fit(line: Line, width: int, filler: str = " ", role: str = "text") -> Line:
    """Exactly so wide: filled up, or cut off with an ellipsis."""
    if (spare := width - width_of(line)) >= 0:
        return [*line, Span(filler * spare, role)] if spare else line
    fitted: Line = []
    room = width
    for span in line:
        if (size := cell_len(span.text)) >= room:
            if room > 0:
                fitted.append(Span(set_cell_size(span.text, room - 1) + "…", span.role))
            break
        fitted.append(span)
        room -= size
    return fitted


def spread(left: Line, right: Line, width: int, filler: str = " ", role: str = "text") -> Line:
    """One part at each end. The left gives way first."""
    room = width - width_of(right)
    return fit(left, room, filler, role) + right if room > 3 else fit(left, width, filler, role)


def wrap(line: Line, width: int, indent: int = 0) -> list[Line]:
    if width_of(line) <= width or width < 4:
        return [line]
    indent = min(indent, width // 3)
    if BREAK in line and width_of(head := line[: line.index(BREAK)]) <= width:
        return [head, *wrap([Span(" " * indent, "muted"), *line[len(head) + 1 :]], width, indent)]
    rows: list[Line] = [[]]
    room = width
    for text, role in line:
        for word in _PIECES.findall(text):
            for piece in chop_cells(word, width - indent):
                if cell_len(piece.rstrip()) > room:
                    rows.append([Span(" " * indent)])
                    room = width - indent
                shown = piece if cell_len(piece) <= room else piece.rstrip()
                rows[-1].append(Span(shown, role))
                room = max(0, room - cell_len(piece))
    return rows


def join_to_fit(parts: list[Span], width: int, gap: str = " · ") -> tuple[Line, list[Span]]:
    """As many whole parts as fit, and the rest. The first is always taken."""
    line: Line = []
    for index, part in enumerate(parts):
        width -= cell_len(part.text) + (len(gap) if index else 0)
        if width < 0 and index:
            return line, parts[index:]
        line += [Span(gap, "muted"), part] if index else [part]
    return line, []


def first_that_fits(width: int, *lines: Line) -> Line:
    """Returns the first of several wordings that fits, or else the last."""
    return next((line for line in lines if width_of(line) <= width), lines[-1])


def with_style(line: Line, extra: str) -> Line:
    return [Span(text, f"{role} {extra}") for text, role in line]


def frame_edge(corners: str, rule: str, left: Line, right: Line, width: int, role: str) -> Line:
    """A frame's top or bottom, with text set into it."""
    left = [Span(" "), *left, Span(" ")] if left else []
    right = [Span(" "), *right, Span(" ")] if right else []
    return [
        Span(corners[0], role),
        *spread(left, right, width - 2, rule, role),
        Span(corners[1], role),
    ]


def framed(pane: Pane, width: int, height: int, boxed: bool) -> list[Line]:
    """A box, or only a rule on top where rows are scarce."""
    title, remark = [Span(pane.title, "text bold")], list(pane.remark)
    if pane.lead:
        title += [Span("  "), *pane.lead]
    if len(pane.title) + width_of(remark) + 6 > width:
        remark = []
    rows = (pane.lines + [[]] * height)[: max(0, height - (2 if boxed else 1))]
    if boxed:
        side = Span(LIGHT.vertical, "muted")
        lines = [
            frame_edge(LIGHT.top_corners, LIGHT.horizontal, title, remark, width, "muted"),
            *([side, *fit(row, width - 2), side] for row in rows),
            frame_edge(LIGHT.bottom_corners, LIGHT.horizontal, [], [], width, "muted"),
        ]
    else:
        rule = frame_edge("──", "─", title, remark, width, "muted")
        lines = [rule, *(fit(row, width) for row in rows)]
    return lines[:height]


def side_by_side(*columns: list[Line]) -> list[Line]:
    return [[span for line in row for span in line] for row in zip(*columns, strict=True)]


def two_columns(left: list[Line], right: list[Line], left_width: int, gap: int = 0) -> list[Line]:
    empty: Line = []
    rows = zip_longest(left, right, fillvalue=empty)
    return [fit(fit(one, left_width), left_width + gap) + other for one, other in rows]


def visible_range(count: int, room: int, focus: int) -> range:
    """Which of so many rows to show, so that the one in focus is among them."""
    start = max(0, min(focus - room // 2, count - room))
    return range(start, min(count, start + max(0, room)))


def life_role(life: int, max_life: int) -> str:
    if life * 2 > max_life:
        return "good"
    return "warning" if life * 4 > max_life else "bad"


def life_bar(life: int, max_life: int, width: int, just_lost: int = 0) -> Line:
    """Never empty while there is life, nor full while there is a wound."""
    filled = round(width * life / max_life)
    if 0 < life < max_life:
        filled = min(max(filled, 1), width - 1)
    lost = min(width - filled, max(1, round(width * just_lost / max_life))) if just_lost > 0 else 0
    return [
        Span("▆" * filled, life_role(life, max_life)),
        Span("░" * lost, "bad"),
        Span("▁" * (width - filled - lost), "muted"),
    ]
