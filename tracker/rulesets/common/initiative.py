"""Where someone belongs in the turn order."""

from bisect import bisect

from tracker.engine.events import Event
from tracker.engine.events.combatant import Joined
from tracker.engine.events.flow import Reordered
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Combatant, Fight, Profile


def join(fight: Fight, ruleset: Ruleset, newcomers: list[Profile]) -> list[Event]:
    """Seats the newcomers, and numbers their cards in turn order."""
    keys = [ruleset.seating(profile) for profile in newcomers]
    by_turn = sorted(range(len(keys)), key=keys.__getitem__)
    numbers = {index: len(fight.combatants) + 1 + place for place, index in enumerate(by_turn)}
    seated = _ascending([ruleset.seating(who) for who in fight.order])
    events: list[Event] = []
    for index, profile in enumerate(newcomers):
        rank = bisect(seated, keys[index])
        seated.insert(rank, keys[index])
        events.append(Joined(numbers[index], rank, profile))
    return events


def reseat(fight: Fight, ruleset: Ruleset, who: Combatant, changed: Profile) -> list[Event]:
    """Moves one whose new sheet sorts differently. Ties go to the order entered."""
    if ruleset.seating(changed) == ruleset.seating(who):
        return []
    entered = {number: place for place, number in enumerate(fight.combatants)}
    others = [(*ruleset.seating(each), entered[each.id]) for each in fight.order if each is not who]
    rank = bisect(_ascending(others), (*ruleset.seating(changed), entered[who.id]))
    return [Reordered(who.id, rank)] if rank != who.rank else []


def _ascending(keys: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """The keys made ascending, since the GM may have put someone early: each the least to come."""
    for index in range(len(keys) - 2, -1, -1):
        keys[index] = min(keys[index], keys[index + 1])
    return keys
