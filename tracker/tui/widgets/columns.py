"""Fits a list's rows to a width by leaving out whole facts, the least useful first."""

from collections.abc import Container, Sequence

from rich.cells import cell_len

from tracker.tui.drawing import fit, width_of
from tracker.views.lines import Line, Span, pad, shorten_name

OPTIONAL = Span(" · ", "muted")  # A row may end before any of these.
_GAP = "  "
_LEAST_NAME_WIDTH = 12


def columns(
    rows: Sequence[Line], width: int, aligned: int, to_the_right: Container[int] = ()
) -> list[Line]:
    """Lines up the first `aligned` spans of each row, of which the first is a name.

    Columns that do not fit are left out from the right. A name is cut only to keep the second.
    """
    widths = [max((cell_len(row[at].text) for row in rows), default=0) for at in range(aligned)]
    kept = [at for at in range(1, aligned) if widths[at]]

    def needed() -> int:
        return sum(widths[at] + len(_GAP) for at in kept)

    while kept[1:] and widths[0] + needed() > width:
        kept.pop()
    if kept and widths[0] + needed() > width:
        if widths[0] <= width or width - needed() < _LEAST_NAME_WIDTH:
            kept = []
        widths[0] = min(widths[0], width - needed())
    lines = []
    for row in rows:
        line = [Span(pad(shorten_name(row[0].text, widths[0]), widths[0]), row[0].role)]
        for at in kept:
            text, spare = row[at].text, " " * (widths[at] - cell_len(row[at].text))
            text = spare + text if at in to_the_right else text + spare
            line.append(Span(_GAP + text, row[at].role))
        lines.append(line + [span for part in row[aligned:] for span in (OPTIONAL, part)])
    return lines


def fit_whole(line: Line, width: int) -> Line:
    """Drops optional parts from the end until the line fits, and only then cuts it."""
    while OPTIONAL in line and width_of(line) > width:
        line = line[: len(line) - 1 - line[::-1].index(OPTIONAL)]
    return fit(line, width)
