"""Where someone belongs in the turn order."""

from bisect import bisect
from collections.abc import Callable

from tracker.engine.combatants.combatant import Combatant, Profile, profile_values
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.events import Event
from tracker.engine.events.combatant import Joined
from tracker.engine.events.flow import InitiativeSet, Reordered
from tracker.engine.rolls import RollResult
from tracker.engine.state import Fight

InitiativeKey = Callable[[Profile[SheetT]], tuple[int, ...]]


def join(fight: Fight, key: InitiativeKey, newcomers: list[Profile]) -> list[Joined]:
    """Puts the newcomers into the turn order, and numbers their cards in that order."""
    keys = [key(profile) for profile in newcomers]
    by_turn = sorted(range(len(keys)), key=keys.__getitem__)
    first_id = len(fight.combatants) + 1
    ids = {index: first_id + offset for offset, index in enumerate(by_turn)}
    order = _made_ascending([key(who) for who in fight.order])
    events = []
    for index, profile in enumerate(newcomers):
        rank = bisect(order, keys[index])
        order.insert(rank, keys[index])
        events.append(Joined(ids[index], rank, profile))
    return events


def reorder(fight: Fight, key: InitiativeKey, who: Combatant, changed: Profile) -> list[Event]:
    """Moves a combatant whose changed profile sorts differently."""
    if key(changed) == key(who):
        return []
    rank = _rank_for(fight, key, who, changed)
    return [Reordered(who.id, rank)] if rank != who.rank else []


def set_initiative(
    fight: Fight[SheetT],
    key: InitiativeKey[SheetT],
    who: Combatant[SheetT],
    value: int,
    rolls: tuple[RollResult, ...] = (),
) -> list[Event]:
    changed: Profile[SheetT] = Profile(*profile_values(who))
    changed.initiative = value
    rank = _rank_for(fight, key, who, changed)
    return [InitiativeSet(who.id, value, rank, rolls)]


def _rank_for(fight: Fight, key: InitiativeKey, who: Combatant, changed: Profile) -> int:
    """Finds the last who goes before it. So anyone whom the GM has moved up stays there."""
    mine, entered = key(changed), list(fight.combatants)
    others = fight.order[: who.rank] + fight.order[who.rank + 1 :]
    for rank in range(len(others), 0, -1):
        theirs = key(other := others[rank - 1])
        if theirs < mine or (theirs == mine and entered.index(other.id) < entered.index(who.id)):
            return rank
    return 0


def _made_ascending(keys: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Makes the keys ascend, by lowering the key of anyone whom the GM has moved up."""
    for index in range(len(keys) - 2, -1, -1):
        if keys[index] > keys[index + 1]:
            keys[index] = keys[index + 1]
    return keys
