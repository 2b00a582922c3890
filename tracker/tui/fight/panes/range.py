"""The range pane, whose picture depends on the battlefield."""

from tracker.tui.drawing import Pane
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.panes.facing import facing_rows
from tracker.tui.fight.panes.line_range import line_rows
from tracker.views.lines import Span


def range_pane(model: FightModel, width: int, height: int) -> Pane:
    command = (model.mode.command if model.mode else None) or model.suggested
    if ranges := model.ruleset.ranges:
        rows, remark = line_rows(model, ranges, command, width, height), ""
    else:
        rows, remark = facing_rows(model, command, width, height), "everyone is in reach"
    return Pane("Range", [[Span(" "), *row] for row in rows], remark)
