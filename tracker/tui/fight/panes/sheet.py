"""The sheet of whoever acts, in rows that the other panes leave free."""

from tracker.tui.drawing import Pane
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.tui.fight.sheet_lines import sheet_lines
from tracker.views.lines import Line, Span, name_span
from tracker.views.stat_block import NOT_PLAYED, NOTES, BlockRow, stat_block, with_names_only

# The first to go where rows are short. The last two stand above the prompt on their bearer's turn.
_LEAST_USEFUL = ("Scores", "Stats", "Saves", "Defences", "Traits", "Conditions", NOTES, NOT_PLAYED)


def sheet_pane(frame: FrameState, width: int, height: int) -> Pane:
    """Shows the selected card, which is whoever acts until the GM picks another."""
    model, fight = frame.model, frame.fight
    if not (who := fight.combatants.get(model.selected or 0)):
        return Pane("Sheet", [])
    whole = rows = stat_block(fight, model.ruleset, who)
    if len(_lines([row for row in rows if row.label not in _LEAST_USEFUL], width)) > height:
        rows = with_names_only(rows)
    lines, to_leave_out = _lines(rows, width), list(_LEAST_USEFUL)
    while len(lines) > height:
        if to_leave_out:
            label = to_leave_out.pop(0)
            rows = [row for row in rows if row.label != label]
        else:
            rows = rows[: min(height, len(rows) - 1)]
        lines = _lines(rows, width)
    key = model.keymap.label("info")
    more = [Span(key, "accent bold"), Span(" shows all", "muted")] if key and rows != whole else []
    return Pane("Sheet", lines, more, lead=[name_span(fight, who, width)])


def _lines(rows: list[BlockRow], width: int) -> list[Line]:
    return [[Span(" "), *line] for row in sheet_lines(rows, width - 2) for line in row]
