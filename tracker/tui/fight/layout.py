"""How the screen is shared out. It goes by sizes alone, so that nothing jumps in play."""

from math import ceil
from typing import NamedTuple

from tracker.engine.battlefield.terrain import Terrain
from tracker.tui.map_drawing import drawn_size

BOXED_CARD_HEIGHT = 5
MIN_COLUMN_WIDTH = 34

_MIN_WIDTH_FOR_LOG_COLUMN = 110
_MIN_LOG_WIDTH, _MAX_LOG_WIDTH = 41, 66
_MIN_LOG_HEIGHT = 5
_MIN_MAP_WIDTH = 40
_ROWS_ROUND_A_MAP = 2  # Its title and its caption.


class Layout(NamedTuple):
    """Each height counts the row of the pane's title."""

    main_width: int  # Of the turn order, the cards and the range.
    log_width: int  # 0 if the log lies below them, and has the rows that are left.
    order_height: int
    cards_height: int
    range_height: int
    map_width: int = 0  # If not 0, the map stands beside the cards, and is as high.


def lay_out(width: int, height: int, party: int, others: int, range_rows: int) -> Layout:
    """`height` is what the four panes have between them. `range_rows` is the least of use."""
    if width < _MIN_WIDTH_FOR_LOG_COLUMN:
        return _with_log_below(width, height, party, others, range_rows)
    log_width = max(_MIN_LOG_WIDTH, min(width - 2 * MIN_COLUMN_WIDTH - 3, _MAX_LOG_WIDTH))
    log_width = min(log_width, max(49, width * 3 // 8))
    main_width, order_height = width - log_width - 1, 3 if height >= 24 else 1
    available = height - order_height
    range_height = min(available // 2, max(range_rows + 1, min(available // 4, 3 * range_rows)))
    if not range_rows:
        return Layout(main_width, log_width, order_height, available, 0)
    wanted = _longest_column(main_width, party, others) * BOXED_CARD_HEIGHT + 2
    cards_height = max(0, min(wanted, available - range_height))
    return Layout(main_width, log_width, order_height, cards_height, available - cards_height)


def _with_log_below(width: int, height: int, party: int, others: int, range_rows: int) -> Layout:
    range_height = range_rows + 1 + max(0, height - 20) // 6 if height >= 12 and range_rows else 0
    log_height = max(5, height // 4) if height >= 16 else 2 if height >= 6 else 0
    available = max(0, height - 1 - range_height - log_height)
    longest = _longest_column(width, party, others)
    fitting = [longest * size + 1 for size in (BOXED_CARD_HEIGHT, 3, 2)]
    cards_height = next((each for each in fitting if each <= available), available)
    return Layout(width, 0, 1, cards_height, range_height)


def with_map(
    usual: Layout, width: int, height: int, party: int, others: int, terrain: Terrain
) -> Layout:
    """The map gets what it can use, as long as the cards keep a row or two each."""
    map_width, map_height = drawn_size(terrain.height, terrain.width)
    available = height - usual.order_height
    if not usual.log_width:
        most = max(0, available - min(_MIN_LOG_HEIGHT, available // 3))
        for_cards = [size * (party + others) + 1 for size in (3, 2, 1)]
        for_cards = [rows for rows in for_cards if rows <= most] or [most]
        rows = min(most, max(map_height + _ROWS_ROUND_A_MAP + 1, for_cards[0]))
        map_width = min(max(map_width + 1, _MIN_MAP_WIDTH), width - MIN_COLUMN_WIDTH - 2)
        if map_width < _MIN_MAP_WIDTH // 2:
            return Layout(width, 0, usual.order_height, rows // 3, rows - rows // 3)
        return Layout(width, 0, usual.order_height, rows, rows, map_width)
    longest = _longest_column(usual.main_width, party, others)
    most = available - min(2 * longest + 1, available * 2 // 5)
    large_width, large_height = drawn_size(terrain.height, terrain.width, scale=2)
    if large_width <= usual.main_width and large_height + _ROWS_ROUND_A_MAP <= most:
        map_height = large_height
    rows = min(most, map_height + _ROWS_ROUND_A_MAP)
    return usual._replace(cards_height=available - rows, range_height=rows)


def with_enlarged_map(width: int, height: int, terrain: Terrain) -> Layout:
    log_height = _MIN_LOG_HEIGHT if height >= 30 else 0
    _, large_height = drawn_size(terrain.height, terrain.width, scale=2)
    rows = min(large_height + 1, height - log_height)
    order_height = min(1, max(0, height - log_height - rows))
    return Layout(width, 0, order_height, 0, max(0, rows))


def card_columns(width: int) -> int:
    return max(1, width // (MIN_COLUMN_WIDTH + 1))


def _longest_column(width: int, party: int, others: int) -> int:
    columns = card_columns(width)
    return max(1, party + others if columns == 1 else max(party, ceil(others / (columns - 1))))
