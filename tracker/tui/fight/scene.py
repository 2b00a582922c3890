"""Puts the fight screen together from its panes."""

from typing import NamedTuple

from tracker.tui.drawing import ClickTarget, Pane, framed, side_by_side
from tracker.tui.fight.layout import Layout, lay_out
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.panes.cards import cards_pane
from tracker.tui.fight.panes.prompt import prompt_rows
from tracker.tui.fight.panes.range import range_pane
from tracker.tui.fight.panes.top_bar import save_warning, top_bar
from tracker.tui.fight.panes.turn_order import turn_order_pane
from tracker.views.lines import Line, Span

_PROMPT_HEIGHT = 3


class Scene(NamedTuple):
    lines: list[Line]
    targets: list[ClickTarget]
    log_top: int


def draw_scene(model: FightModel, width: int, height: int) -> Scene:
    top = [top_bar(model, width), *save_warning(model, width)]
    bottom = prompt_rows(model, width, max_rows=max(_PROMPT_HEIGHT, height // 3))
    available = max(0, height - len(top) - len(bottom))
    # A long message takes its rows from the log, so that nothing else jumps.
    layout = lay_out(width, max(0, height - len(top) - _PROMPT_HEIGHT), len(model.fight.present()))

    targets: list[ClickTarget] = []
    if overlay := model.overlay:
        rows = overlay.height(available)
        upper = framed(overlay.pane(width - 2, rows - 2), width, rows, boxed=True)
    else:
        upper, targets = _upper_panes(model, layout, width, len(top))
    upper = upper[:available]

    rows = available - len(upper)
    log = framed(model.log.pane(*layout.inside(width, rows)), width, rows, layout.boxed)
    return Scene([*top, *upper, *log, *bottom][-height:], targets, len(top) + len(upper))


def _upper_panes(
    model: FightModel, layout: Layout, width: int, top: int
) -> tuple[list[Line], list[ClickTarget]]:
    present, targets = model.fight.present(), []

    def place(pane: Pane, left: int, pane_width: int, pane_height: int) -> list[Line]:
        x, y = left + (1 if layout.boxed else 0), top + 1
        for target in pane.targets:
            targets.append(
                ClickTarget(target.row + y, target.left + x, target.right + x, target.who)
            )
        return framed(pane, pane_width, pane_height, layout.boxed)

    def range_lines(pane_width: int) -> list[Line]:
        pane = range_pane(model, *layout.inside(pane_width, layout.range_height))
        return framed(pane, pane_width, layout.range_height, layout.boxed)

    order_width, cards_width = layout.order_width, width - layout.order_width
    cards = cards_pane(model, present, *layout.inside(cards_width, layout.cards_height), layout)
    lines = place(cards, order_width, cards_width, layout.cards_height)
    if layout.boxed:  # The turn order runs down beside both the cards and the range.
        lines += range_lines(cards_width)
        order = turn_order_pane(model, present, *layout.inside(order_width, len(lines)))
        return side_by_side(place(order, 0, order_width, len(lines)), lines), targets
    if order_width:
        order = turn_order_pane(model, present, *layout.inside(order_width - 1, len(lines)))
        divider = [[Span("│" if y else "┬", "muted")] for y in range(len(lines))]
        lines = side_by_side(place(order, 0, order_width - 1, len(lines)), divider, lines)
    return lines + range_lines(width), targets
