"""How the screen is shared out. It depends on nothing but its size and the number of combatants."""

from math import ceil
from typing import NamedTuple

CARD_HEIGHT = 4
_MIN_CARD_WIDTH = 30
_MAX_CARD_WIDTH = 60


class Layout(NamedTuple):
    boxed: bool  # Otherwise each pane has only a rule on top.
    order_width: int
    cards_height: int
    columns: int  # Of cards; 0 if each combatant is one row.
    range_height: int

    def inside(self, width: int, height: int) -> tuple[int, int]:
        """What is left of a pane within its frame."""
        return (width - 2, height - 2) if self.boxed else (width, height - 1)


def lay_out(width: int, height: int, combatants: int) -> Layout:
    """`height` is what the four panes have between them. The log gets what is left."""
    if width < 96 or height < 28:
        return _compact_layout(width, height, combatants)
    return _boxed_layout(width, height, combatants)


def _compact_layout(width: int, height: int, combatants: int) -> Layout:
    range_height = 3 if height >= 11 else 0
    min_log_height = 4 if height >= 14 else 2 if height >= 5 else 0
    cards_height = max(0, min(max(combatants, 3) + 1, height - range_height - min_log_height))
    return Layout(False, 24 if width >= 60 else 0, cards_height, 0, range_height)


def _boxed_layout(width: int, height: int, combatants: int) -> Layout:
    order_width, range_height = (30 if width >= 140 else 26 if width >= 118 else 24), 5
    inner_width, max_height = width - order_width - 2, height - range_height - max(8, height // 4)
    counts = range(max(1, ceil(inner_width / _MAX_CARD_WIDTH)), inner_width // _MIN_CARD_WIDTH + 1)
    # The fewest columns that fit, if possible with a few rows to spare for the log.
    for limit in (max_height - 3, max_height):
        for columns in counts:
            needed = max(ceil(combatants / columns) * CARD_HEIGHT, combatants, CARD_HEIGHT) + 2
            if needed <= limit:
                return Layout(True, order_width, needed, columns, range_height)
    return Layout(True, order_width, min(combatants + 2, max_height), 0, range_height)
