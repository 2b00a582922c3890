"""The row of keys at the bottom of every screen and dialog."""

from collections.abc import Sequence
from functools import lru_cache

from tracker.tui.drawing import width_of
from tracker.views.lines import Line, Span

Hint = tuple[str, str]  # A key, and what it does.

_GAP = "  "


def hint_line(hints: Sequence[Hint]) -> Line:
    line: Line = []
    for index, (key, label) in enumerate(hints, start=1):
        gap = _GAP if index < len(hints) else ""
        line += [Span(key, "accent bold"), Span(f" {label}{gap}", "muted")]
    return line


def footer_lines(
    hints: Sequence[Hint], width: int, max_rows: int, pinned: Sequence[Hint] = ()
) -> list[Line]:
    """As many hints as fit, in order. The pinned ones always end the last row."""
    rows: list[list[Hint]] = [[]]
    for hint in hints:
        is_last_row = len(rows) == max_rows
        if _width((*rows[-1], hint, *(pinned if is_last_row else ()))) <= width:
            rows[-1].append(hint)
        elif is_last_row:
            break
        else:
            rows.append([hint])
    rows[-1] += pinned
    return [hint_line(row) for row in rows]


@lru_cache(maxsize=256)
def _width(hints: tuple[Hint, ...]) -> int:
    return width_of(hint_line(hints))
