"""The pane of the combatants, with the sides apart."""

from rich.cells import cell_len

from tracker.text import split_number
from tracker.tui.drawing import (
    ClickTarget,
    Pane,
    fit,
    join_to_fit,
    side_by_side,
    visible_range,
    width_of,
)
from tracker.tui.fight.layout import card_columns
from tracker.tui.fight.panes.cards.card import card_rows, fallen_row, gear_parts
from tracker.tui.fight.panes.cards.content import card_content, card_number
from tracker.tui.fight.panes.cards.plan import CardPlanner, Column, Item
from tracker.tui.fight.panes.cards.shared_rows import all_fallen_row, folded_row
from tracker.tui.fight.panes.frame_state import FrameState
from tracker.views.lines import Line, Span, name_span, side_mark, side_role

_TITLE = "Combatants"
_MAX_COLUMN_WIDTH = 60
_MIN_SIZE_WITH_GEAR = 3
_LEAST_STATE_WIDTH = 4  # What a card of one row needs besides, for its state.
_WIDTH_BESIDE_A_NAME = 18  # For the mark, the shortest bar, the life and the tag.


def cards_pane(frame: FrameState, width: int, height: int) -> Pane:
    model, present = frame.model, frame.present
    if not present:
        return Pane(_TITLE, [[Span(" Nobody is here yet.", "muted")]])
    kept_apart = {*frame.actors, model.selected or 0, model.in_view or 0, frame.in_danger or 0}
    has_headings = len({who.side for who in present}) > 2
    planner = CardPlanner(height, frame.opponents, kept_apart, has_headings)
    columns = planner.plan(present, card_columns(width))
    column_width = min(_MAX_COLUMN_WIDTH, width // len(columns))

    drawn: list[list[Line]] = []
    targets: list[ClickTarget] = []
    for index, column in enumerate(columns):
        rows: list[Line] = []
        items = _scrolled(column, height, model.in_view)
        longest = max(cell_len(item.members[0].name) for item in items)
        has_own_row = all(item.height > 1 for item in items if item.kind == "card")
        for_name = column_width - _WIDTH_BESIDE_A_NAME - (0 if has_own_row else _LEAST_STATE_WIDTH)
        name_width = max(5, min(longest, max(for_name, column_width * 2 // 5)))
        numbers = [len(card_number(frame, item.members[0])) for item in items]
        name_width = min(name_width + max(numbers), max(name_width, column_width * 3 // 5))
        for item in items:
            item_rows = _rows_of(frame, item, column_width - 1, name_width)
            left, who = index * column_width, item.members[0]
            ys = range(len(rows), len(rows) + len(item_rows)) if item.kind != "heading" else ()
            targets += [ClickTarget(y, left, left + column_width, who.id) for y in ys]
            rows += item_rows
        if hidden := sum(len(item.members) for item in column) - sum(len(i.members) for i in items):
            rows.append([Span(f"  and {hidden} more", "muted")])
        drawn.append(rows[:height])
    used = max(map(len, drawn))
    drawn = [[fit(row, column_width) for row in (rows + [[]] * used)[:used]] for rows in drawn]
    return Pane(_TITLE, side_by_side(*drawn), _selected_gear(frame, columns, width), tuple(targets))


def _scrolled(column: Column, height: int, in_view: int | None) -> Column:
    if len(column) <= height:
        return column
    focus = next((index for index, item in enumerate(column) if item.members[0].id == in_view), 0)
    visible = visible_range(len(column), max(1, height - 1), focus)
    return column[visible.start : visible.stop]


def _rows_of(frame: FrameState, item: Item, width: int, name_width: int) -> list[Line]:
    first, sides = item.members[0], frame.fight.other_sides
    match item.kind:
        case "heading":
            role = f"{side_role(first.side, sides)} bold"
            return [[Span(f"{side_mark(first.side, sides)} {first.side.upper()}", role)]]
        case "card":
            return card_rows(
                card_content(frame, first, item.height), item.height, width, name_width
            )
        case "fallen":
            return [fallen_row(card_content(frame, first, 1), width, name_width)]
        case "all fallen":
            return [all_fallen_row(frame, item.members, width)]
    return [folded_row(frame, item.members, split_number(first.name)[0], width)]


def _selected_gear(frame: FrameState, columns: list[Column], width: int) -> Line:
    """For a card that is too small to show it."""
    for item in (item for column in columns for item in column if item.kind == "card"):
        if item.members[0].id == frame.model.selected and item.height < _MIN_SIZE_WITH_GEAR:
            name = name_span(frame.fight, item.members[0])
            room = width - len(_TITLE) - cell_len(name.text) - 10
            gear = gear_parts(card_content(frame, item.members[0], _MIN_SIZE_WITH_GEAR))
            if width_of(gear[:2]) + 3 > room:  # The weapon says more than the whole name.
                tag = frame.tags[item.members[0].id]
                name, room = name._replace(text=tag), room + cell_len(name.text) - cell_len(tag)
            fitting = [each for each in gear if cell_len(each.text) <= room]
            return [name, Span(": ", "muted"), *join_to_fit(fitting, room)[0]] if fitting else []
    return []
