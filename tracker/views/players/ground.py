"""Where everyone in sight stands, laid out for a picture."""

from itertools import groupby
from typing import NamedTuple

from tracker.engine.battlefield.squares import place_at
from tracker.engine.combatants.combatant import Place
from tracker.views.maps import MapPicture
from tracker.views.players.table import PlayersView, SeenCombatant


class Stack(NamedTuple):
    """Those at one place."""

    x: float  # Its middle.
    place: str
    members: list[SeenCombatant]


def focus_of(picture: MapPicture, view: PlayersView, name: str = "") -> Place:
    """Returns the square to keep in view: that of the one named, of whoever acts, or of a PC."""
    ranked = sorted(
        (each for each in view.combatants if each.square is not None),
        key=lambda each: (each.name != name, not each.acts, not each.life, each.status != "active"),
    )
    return (ranked[0].square if ranked else None) or place_at(picture.top, picture.left)


def stacks_on_line(view: PlayersView, width: float, gap: float, most: int = 500) -> list[Stack]:
    """To scale, except that neighbours are kept `gap` apart for as long as there is room."""
    standing = [
        each for each in view.combatants if each.spot is not None and each.status == "active"
    ]
    standing.sort(key=lambda each: each.spot or 0)
    groups = [(spot or 0, list(there)) for spot, there in groupby(standing, lambda each: each.spot)]
    if not groups:
        return []
    while len(groups) > most:  # The nearest two share a stack.
        at = min(range(1, len(groups)), key=lambda at: groups[at][0] - groups[at - 1][0])
        groups[at - 1][1].extend(groups.pop(at)[1])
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
