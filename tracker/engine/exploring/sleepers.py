"""Foes who sleep until the party finds them."""

from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import Event
from tracker.engine.state import SETUP, Fight
from tracker.engine.turns.hiding import woken


def scouts(fight: Fight) -> list[Combatant]:
    return [who for who in fight.order if who.in_party and who.is_active]


def notices(ground: Battlefield, sleeper: Combatant, scout: Combatant, is_fighting: bool) -> bool:
    """Says whether the sleeper wakes. One who lies in wait lets a walk come right up to it."""
    if sleeper.hidden and not is_fighting:
        return sleeper.appears is None and ground.in_reach(scout, sleeper)
    return ground.can_see(scout, sleeper)


def wake_those_found(fight: Fight) -> list[Event] | None:
    """Wakes the sleepers whom the party has come upon, as part of upkeep."""
    if fight.decided or fight.phase == SETUP:
        return None
    ground, party, is_fighting = fight.battlefield, scouts(fight), fight.round > 0
    sleepers = [who for who in fight.order if who.is_asleep]
    found = [
        who for who in sleepers if any(notices(ground, who, scout, is_fighting) for scout in party)
    ]
    return woken(fight, found) or None
