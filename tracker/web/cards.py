"""The cards of the turn order, and those that like foes share when room is short."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tracker.text import split_number
from tracker.views.players.table import SeenCombatant


class SharedCard(NamedTuple):
    name: str
    role: str
    size: int
    states: list[str]  # Such as `3 hurt`.


class Card(NamedTuple):
    who: SeenCombatant
    is_needed: bool  # It stays on the screen, however short the room.
    is_shared: bool  # A shared card can stand in for it.
    shared: SharedCard | None  # That card, if this is the first of those for whom it stands.


def cards_of(combatants: Sequence[SeenCombatant]) -> list[Card]:
    alike: dict[tuple[str, str], list[SeenCombatant]] = {}
    for who in combatants:
        if not _is_needed(who):
            alike.setdefault(_kind(who), []).append(who)
    cards = []
    for who in combatants:
        group = [] if _is_needed(who) else alike[_kind(who)]
        is_shared = len(group) > 1
        shared = _shared_card(group) if is_shared and group[0] is who else None
        cards.append(Card(who, _is_needed(who), is_shared, shared))
    return cards


def _is_needed(who: SeenCombatant) -> bool:
    return who.is_player or who.acts


def _kind(who: SeenCombatant) -> tuple[str, str]:
    return who.side, split_number(who.name)[0]


def _shared_card(group: list[SeenCombatant]) -> SharedCard:
    states = Counter(who.health if who.status == "active" else who.status for who in group)
    states.update(each for who in group if who.status == "active" for each in who.conditions)
    words = [f"{count} {state}" for state, count in states.items()]
    return SharedCard(_kind(group[0])[1], group[0].role, len(group), words)
