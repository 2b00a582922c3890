"""Puts the fight screen together from its panes."""

from typing import NamedTuple

from tracker.tui.drawing import ClickTarget, fit, framed, side_by_side
from tracker.tui.fight.layout import Layout, lay_out, with_enlarged_map, with_map
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.panes.cards.pane import cards_pane
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.tui.fight.panes.prompt import prompt_rows, reminder_rows
from tracker.tui.fight.panes.range.pane import least_range_rows, range_pane
from tracker.tui.fight.panes.sheet import sheet_pane
from tracker.tui.fight.panes.top_bar import phone_notice, save_warning, top_bar
from tracker.tui.fight.panes.turn_order import turn_order_pane
from tracker.views.lines import Line, Span, plain

_PROMPT_HEIGHT = 3
# Of the sheet's pane, with its title.
_LEAST_SHEET_HEIGHT, _AMPLE_SHEET_HEIGHT, _SHEET_HEIGHT_ABOVE_THE_LOG = 3, 8, 14
_MIN_HEIGHT_TO_SHARE_THE_LOG = 40


class Scene(NamedTuple):
    lines: list[Line]
    targets: list[ClickTarget]
    log_top: int
    log_left: int = 0
    map_corner: tuple[int, int] | None = None  # The cell at which a map's drawing starts.


def draw_scene(model: FightModel, width: int, height: int) -> Scene:
    frame = FrameState(model)
    # The notice takes the bar's place, so that nothing moves under the GM's eyes.
    top = [*(phone_notice(model, width) or [top_bar(model, width)]), *save_warning(model, width)]
    bottom = prompt_rows(model, width, max_rows=max(_PROMPT_HEIGHT, height // 3))
    available = max(0, height - len(top) - len(bottom))
    prompt_height = _PROMPT_HEIGHT - (not model.ruleset.has_odds)
    # A long message covers what is just above it, so that nothing else jumps.
    layout = _layout(frame, width, max(0, height - len(top) - prompt_height))
    reminder: list[Line] = []  # It takes its rows from the log, wherever that is.
    if len(bottom) <= _PROMPT_HEIGHT and not model.overlay:
        max_rows = height // (6 if layout.log_width else 12)
        reminder = reminder_rows(model, layout.log_width or width, max_rows)
    map_corner = None
    targets: list[ClickTarget] = []
    if overlay := model.overlay:
        rows = overlay.height(available)
        upper = framed(overlay.pane(width - 2, rows - 2), width, rows, overlay.is_boxed)
    else:
        upper, targets, map_corner = _main_panes(frame, layout, len(top))
    upper = upper[:available]

    if layout.log_width and not overlay:
        upper, sheet = _with_sheet(frame, layout, upper, available)
        divider = [[Span("│" if y else "┬", "muted")] for y in range(available)]
        log = _log(model, layout.log_width, available - len(sheet) - len(reminder)) + reminder
        lines = [*top, *side_by_side(upper, divider, sheet + log), *bottom]
        return Scene(lines[-height:], targets, len(top) + len(sheet), layout.main_width, map_corner)
    reminder = reminder[: available - len(upper)]
    log = _log(model, width, available - len(upper) - len(reminder)) + reminder
    return Scene(
        [*top, *upper, *log, *bottom][-height:], targets, len(top) + len(upper), 0, map_corner
    )


def _with_sheet(
    frame: FrameState, layout: Layout, main: list[Line], height: int
) -> tuple[list[Line], list[Line]]:
    """Returns the main column at its full height, and the rows that stand above the log.

    The sheet takes the rows that the main panes leave. If those are few, a tall log makes room.
    """

    def sheet(width: int, rows: int) -> list[Line]:
        return framed(sheet_pane(frame, width, rows - 1), width, rows, boxed=False)

    used, above_log = len(main), list[Line]()
    while used and not plain(main[used - 1]).strip():
        used -= 1
    spare = height - used
    if spare < _AMPLE_SHEET_HEIGHT and height >= _MIN_HEIGHT_TO_SHARE_THE_LOG:
        above_log = sheet(layout.log_width, _SHEET_HEIGHT_ABOVE_THE_LOG)
    elif spare >= _LEAST_SHEET_HEIGHT:
        main = main[:used] + sheet(layout.main_width, spare)
    return main + [fit([], layout.main_width)] * (height - len(main)), above_log


def _layout(frame: FrameState, width: int, height: int) -> Layout:
    party, ground = sum(who.in_party for who in frame.present), frame.fight.map
    others = len(frame.present) - party
    if ground and frame.model.is_map_enlarged:
        return with_enlarged_map(width, height, ground.terrain)
    layout = lay_out(width, height, party, others, least_range_rows(frame.model))
    return with_map(layout, width, height, party, others, ground.terrain) if ground else layout


def _log(model: FightModel, width: int, height: int) -> list[Line]:
    pane = model.log.pane(width, height - 1, model.keymap.label("dice"))
    return framed(pane, width, height, boxed=False)


def _main_panes(
    frame: FrameState, layout: Layout, top: int
) -> tuple[list[Line], list[ClickTarget], tuple[int, int] | None]:
    """Rows that the cards do not need go to the range, and then to a log that lies below."""
    width, targets = layout.main_width, list[ClickTarget]()
    order = turn_order_pane(frame, width, max(0, layout.order_height - 1))
    lines = framed(order, width, layout.order_height, boxed=False)
    cards_width, card_rows = width - layout.map_width, list[Line]()
    if layout.cards_height:
        cards = cards_pane(frame, cards_width, layout.cards_height - 1)
        targets = [each._replace(row=top + len(lines) + 1 + each.row) for each in cards.targets]
        used = layout.cards_height if layout.map_width else len(cards.lines) + 1
        card_rows = framed(cards, cards_width, min(layout.cards_height, used), boxed=False)
    if layout.map_width:
        corner = cards_width, top + len(lines) + 1
        beside = _range(frame, layout.map_width, layout.range_height)
        return lines + side_by_side(card_rows, beside), targets, corner

    lines += card_rows
    corner, spare = (0, top + len(lines) + 1), layout.cards_height - len(card_rows)
    if layout.range_height:
        rows = layout.range_height + (spare if layout.log_width else min(spare, 1))
        lines += _range(frame, width, rows)
    return lines, targets, corner if frame.fight.map and layout.range_height else None


def _range(frame: FrameState, width: int, height: int) -> list[Line]:
    return framed(range_pane(frame, width, max(0, height - 1)), width, height, boxed=False)
