"""Puts the fight screen together from its panes."""

from typing import NamedTuple

from tracker.tui.drawing import ClickTarget, fit, framed, side_by_side
from tracker.tui.fight.layout import Layout, lay_out
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.panes.cards import cards_pane
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.tui.fight.panes.prompt import prompt_rows
from tracker.tui.fight.panes.range import least_range_rows, range_pane
from tracker.tui.fight.panes.top_bar import save_warning, top_bar
from tracker.tui.fight.panes.turn_order import turn_order_pane
from tracker.views.lines import Line, Span

_PROMPT_HEIGHT = 3


class Scene(NamedTuple):
    lines: list[Line]
    targets: list[ClickTarget]
    log_top: int
    log_left: int = 0


def draw_scene(model: FightModel, width: int, height: int) -> Scene:
    frame = FrameState(model)
    top = [top_bar(model, width), *save_warning(model, width)]
    bottom = prompt_rows(model, width, max_rows=max(_PROMPT_HEIGHT, height // 3))
    available = max(0, height - len(top) - len(bottom))
    party = sum(who.in_party for who in frame.present)
    # A long message covers what is just above it, so that nothing else jumps.
    layout = lay_out(
        width,
        max(0, height - len(top) - _PROMPT_HEIGHT),
        party,
        len(frame.present) - party,
        least_range_rows(model.ruleset),
    )
    targets: list[ClickTarget] = []
    if overlay := model.overlay:
        rows = overlay.height(available)
        upper = framed(overlay.pane(width - 2, rows - 2), width, rows, boxed=True)
    else:
        upper, targets = _main_panes(frame, layout, len(top))
    upper = upper[:available]

    if layout.log_width and not overlay:
        upper += [fit([], layout.main_width)] * (available - len(upper))
        divider = [[Span("│" if y else "┬", "muted")] for y in range(len(upper))]
        lines = side_by_side(upper, divider, _log(model, layout.log_width, len(upper)))
        return Scene([*top, *lines, *bottom][-height:], targets, len(top), layout.main_width)
    log = _log(model, width, available - len(upper))
    return Scene([*top, *upper, *log, *bottom][-height:], targets, len(top) + len(upper))


def _log(model: FightModel, width: int, height: int) -> list[Line]:
    pane = model.log.pane(width, height - 1, model.keymap.label("dice"))
    return framed(pane, width, height, boxed=False)


def _main_panes(
    frame: FrameState, layout: Layout, top: int
) -> tuple[list[Line], list[ClickTarget]]:
    """Rows that the cards do not need go to the range, and then to a log that lies below."""
    width, targets = layout.main_width, list[ClickTarget]()
    order = turn_order_pane(frame, width, layout.order_height - 1)
    lines = framed(order, width, layout.order_height, boxed=False)
    spare = layout.cards_height
    if layout.cards_height:
        cards = cards_pane(frame, width, layout.cards_height - 1)
        targets = [each._replace(row=top + len(lines) + 1 + each.row) for each in cards.targets]
        lines += framed(cards, width, min(layout.cards_height, len(cards.lines) + 1), boxed=False)
        spare = max(0, spare - len(cards.lines) - 1)
    if layout.range_height:
        rows = layout.range_height + (spare if layout.log_width else min(spare, 1))
        lines += framed(range_pane(frame, width, rows - 1), width, rows, boxed=False)
    return lines, targets
