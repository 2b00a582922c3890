"""How the screen is shared out. It depends on nothing but these few numbers."""

from typing import NamedTuple

CARD_HEIGHT = 4
_NARROWEST_CARD = 30
_WIDEST_CARD = 60


class Layout(NamedTuple):
    boxed: bool
    order_width: int
    cards_height: int
    columns: int  # Of cards; 0 if each is one line.
    range_height: int
    log_height: int


def lay_out(width: int, height: int, combatants: int) -> Layout:
    """`height` is what the four panes have between them."""
    if width < 96 or height < 28:
        range_height = 3 if height >= 11 else 0
        log_height = 4 if height >= 14 else 2 if height >= 5 else 0
        cards = max(0, min(max(combatants, 3) + 1, height - range_height - log_height))
        order_width = 24 if width >= 60 else 0
        return Layout(False, order_width, cards, 0, range_height, height - cards - range_height)
    order_width, range_height = (30 if width >= 140 else 26 if width >= 118 else 24), 5
    inner, most = width - order_width - 2, height - range_height - max(8, height // 4)
    counts = range(max(1, -(-inner // _WIDEST_CARD)), inner // _NARROWEST_CARD + 1)
    heights = {
        n: max(-(-combatants // n) * CARD_HEIGHT, combatants, CARD_HEIGHT) + 2 for n in counts
    }
    comfortable = [n for n in counts if heights[n] <= most - 3] or [
        n for n in counts if heights[n] <= most
    ]
    columns = comfortable[0] if comfortable else 0
    cards = heights[columns] if columns else min(combatants + 2, most)
    return Layout(True, order_width, cards, columns, range_height, height - cards - range_height)
