"""Fits lines to a width, and puts frames round them. Widths are in terminal cells."""

import re
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from tracker.views.lines import PAUSE, Line, Span

_PIECES = re.compile(r"\S+\s*|\s+")
LIGHT, HEAVY = "╭╮╰╯─│", "┏┓┗┛━┃"


class ClickTarget(NamedTuple):
    """Where a click selects somebody."""

    row: int
    left: int
    right: int
    who: int


class Pane(NamedTuple):
    title: str
    lines: list[Line]
    remark: str = ""
    targets: tuple[ClickTarget, ...] = ()


def width_of(line: Line) -> int:
    return sum([cell_len(span.text) for span in line])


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
            return (
                [*fitted, Span(set_cell_size(span.text, room - 1) + "…", span.role)]
                if room > 0
                else fitted
            )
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
    if PAUSE in line and width_of(head := line[: line.index(PAUSE)]) <= width:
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


def joined(parts: list[Span], width: int, gap: str = " · ") -> tuple[Line, list[Span]]:
    """As many whole parts as fit, and the rest. The first is always taken."""
    line: Line = []
    for index, part in enumerate(parts):
        width -= cell_len(part.text) + len(gap) * bool(index)
        if width < 0 and index:
            return line, parts[index:]
        line += [Span(gap, "muted"), part] if index else [part]
    return line, []


def restyled(line: Line, extra: str) -> Line:
    return [Span(text, f"{role} {extra}") for text, role in line]


def edge(corners: str, rule: str, left: Line, right: Line, width: int, role: str) -> Line:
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
    title, remark = (
        [Span(pane.title, "text bold")],
        [Span(pane.remark, "muted")] * bool(pane.remark),
    )
    if width_of(title + remark) + 6 > width:
        remark = []
    rows = (pane.lines + [[]] * height)[: max(0, height - 1 - boxed)]
    if not boxed:
        return [edge("──", "─", title, remark, width, "muted"), *(fit(row, width) for row in rows)]
    side = Span("│", "muted")
    return [
        edge("╭╮", "─", title, remark, width, "muted"),
        *([side, *fit(row, width - 2), side] for row in rows),
        edge("╰╯", "─", [], [], width, "muted"),
    ]


def side_by_side(*columns: list[Line]) -> list[Line]:
    return [[span for line in row for span in line] for row in zip(*columns, strict=True)]


def window(count: int, room: int, focus: int) -> range:
    """Which of so many rows to show, so that the one in focus is among them."""
    start = max(0, min(focus - room // 2, count - room))
    return range(start, min(count, start + max(0, room)))


def life_bar(life: int, most: int, width: int) -> Line:
    """Never empty while there is life, nor full while there is a wound."""
    filled = min(max(round(width * life / most), life > 0), width - (life < most))
    role = "good" if life * 2 > most else "warning" if life * 4 > most else "bad"
    return [Span("▆" * filled, role), Span("▁" * (width - filled), "muted")]
