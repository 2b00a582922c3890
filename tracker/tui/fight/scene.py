"""Puts the fight screen together from its panes."""

from typing import NamedTuple

from tracker.tui.drawing import ClickTarget, Pane, framed, side_by_side
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.layout import lay_out
from tracker.tui.fight.panes import bottom
from tracker.tui.fight.panes.cards import cards_pane
from tracker.tui.fight.panes.range_line import range_pane
from tracker.tui.fight.panes.top_bar import top_bar
from tracker.tui.fight.panes.turn_order import turn_order_pane
from tracker.views.lines import Line, Span


class Scene(NamedTuple):
    lines: list[Line]
    targets: list[ClickTarget]
    log_starts: int  # The row.


def scene(controller: FightController, width: int, height: int) -> Scene:
    above = [top_bar(controller, width), *bottom.save_warning(controller, width)]
    below = bottom.prompt_rows(controller, width, most=max(3, height // 3))
    room = max(0, height - len(above) - len(below))
    present = controller.fight.present()
    # A long message takes its rows from the log, so that nothing else jumps.
    plan = lay_out(width, max(0, height - len(above) - 3), len(present))
    inset, rim = int(plan.boxed), 1 + plan.boxed
    targets: list[ClickTarget] = []

    def place(pane: Pane, left: int, pane_width: int, pane_height: int) -> list[Line]:
        x, y = left + inset, len(above) + 1
        targets.extend(ClickTarget(t.row + y, t.left + x, t.right + x, t.who) for t in pane.targets)
        return framed(pane, pane_width, pane_height, plan.boxed)[:pane_height]

    if overlay := controller.overlay:
        tall = overlay.height(room)
        upper = framed(overlay.pane(width - 2, tall - 2), width, tall, boxed=True)[:tall]
    else:
        left, rest, rows = plan.order_width, width - plan.order_width, plan.cards_height
        cards = cards_pane(controller, present, rest - 2 * inset, rows - rim, plan)
        upper = place(cards, left, rest, rows)
        beside = plan.boxed  # Where there is room, the turn order runs down beside the range.
        across = rest if beside else width
        ground = range_pane(controller, across - 2 * inset, plan.range_height - rim)
        ranges = framed(ground, across, plan.range_height, plan.boxed)[: plan.range_height]
        upper += ranges * beside
        if left:
            tall, rule = len(upper), 1 - inset
            order = turn_order_pane(controller, present, left - 2 * inset - rule, tall - rim)
            divider = [[Span(("│" if y else "┬") * rule, "muted")] for y in range(tall)]
            upper = side_by_side(place(order, 0, left - rule, tall), divider, upper)
        upper += ranges * (not beside)
    upper = upper[:room]
    tall = room - len(upper)
    log = framed(controller.log.pane(width - 2 * inset, tall - rim), width, tall, plan.boxed)[:tall]
    lines = [*above, *upper, *log, *below][-height:]
    return Scene(lines, targets, len(above) + len(upper))
