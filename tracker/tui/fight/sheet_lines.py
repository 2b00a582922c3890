"""Lays out a stat block: the labels in one column, and each row wrapped beside its label."""

from tracker.tui.drawing import width_of, wrap
from tracker.views.lines import Line, Span, pad
from tracker.views.stat_block import BlockRow


def sheet_lines(rows: list[BlockRow], width: int) -> list[list[Line]]:
    """Returns the lines of each row. A label that repeats is written once."""
    label_width = max([len(row.label) for row in rows], default=0) + 1
    drawn, previous = [], ""
    for label, line, _ in rows:
        first, *rest = _wrapped(line, width - label_width)
        head = Span(pad("" if label == previous else label, label_width), "accent")
        drawn.append([[head, *first], *[[Span(" " * label_width), *each] for each in rest]])
        previous = label
    return drawn


def _wrapped(line: Line, width: int) -> list[Line]:
    """Breaks between facts where it can, so that `DEX` stays with its score."""
    rows: list[Line] = [[]]
    for index, span in enumerate(line):
        if span.text == " · " and width_of(rows[-1] + line[index : index + 2]) > width:
            rows.append([])
        else:
            rows[-1].append(span)
    return [each for row in rows for each in wrap(row, width, indent=2)]
