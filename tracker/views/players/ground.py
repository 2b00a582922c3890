"""Where everyone in sight stands on the line, laid out for a picture."""

from itertools import groupby
from typing import NamedTuple

from tracker.views.players.table import PlayersView, SeenCombatant


class Stack(NamedTuple):
    """Those at one place."""

    x: float  # Its middle.
    place: str
    members: list[SeenCombatant]


def stacks_on_line(view: PlayersView, width: float, gap: float) -> list[Stack]:
    """To scale, except that neighbours are kept `gap` apart for as long as there is room."""
    standing = [
        each for each in view.combatants if each.spot is not None and each.status == "active"
    ]
    standing.sort(key=lambda each: each.spot or 0)
    groups = [(spot or 0, list(there)) for spot, there in groupby(standing, lambda each: each.spot)]
    if not groups:
        return []
    gap = min(gap, width / len(groups))
    low, span = groups[0][0], groups[-1][0] - groups[0][0]
    spare = width - gap * len(groups)
    return [
        Stack(
            gap * (index + 0.5) + spare * ((spot - low) / span if span else 0.5),
            members[0].place,
            members,
        )
        for index, (spot, members) in enumerate(groups)
    ]
