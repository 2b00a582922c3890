"""WHO in a trigger: as in commands, with a few words more for what is known only when it fires."""

from collections.abc import Sequence
from functools import lru_cache

from tracker.engine.combatants.combatant import FOES, PARTY
from tracker.engine.rules.names import Named, NameIndex
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.text import fold

_Roster = tuple[tuple[int, str, str, str], ...]


def names_for(fight: Fight, owner: int | None, targets: Sequence[int] = ()) -> NameIndex:
    """Returns an index that also knows each entry's name, `self`, `target`, and the like."""
    return _index(_roster(fight), owner, tuple(targets))


def named_by(fight: Fight, owner: int | None, text: str) -> list[int]:
    """Returns the ids that the text names. A name that has come to match nobody gives none."""
    try:
        return names_for(fight, owner).resolve(text)
    except Refusal:
        return []


def _roster(fight: Fight) -> _Roster:
    return tuple([(who.id, who.name, who.side, who.entered_as) for who in fight.order])


@lru_cache(maxsize=64)  # An index remembers what it has resolved, and the forecast asks often.
def _index(roster: _Roster, owner: int | None, targets: tuple[int, ...]) -> NameIndex:
    # The removed count, so that a list does not fail for one of its names.
    everyone = [Named(who_id, name, side) for who_id, name, side, _ in roster]
    groups: dict[str, list[int]] = {PARTY: [], FOES: []}
    for who_id, _, side, entered_as in roster:
        for group in {fold(side), fold(entered_as)} - {""}:
            groups.setdefault(group, []).append(who_id)
    groups["anyone"] = groups["anybody"] = groups["someone"] = [who.id for who in everyone]
    groups["target"] = groups["targets"] = [*targets]
    if own_side := next((who.side for who in everyone if who.id == owner), None):
        groups["self"] = [who.id for who in everyone if who.id == owner]
        enemies = [who.id for who in everyone if who.side != own_side]
        friends = [who.id for who in everyone if who.side == own_side and who.id != owner]
        groups["enemy"] = groups["enemies"] = enemies
        groups["friend"] = groups["friends"] = friends
    return NameIndex(everyone, groups=groups)
