"""Foes who sleep until the party finds them."""

from tracker.engine.battlefield.bodies import footprint
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.battlefield.search import Path
from tracker.engine.battlefield.sight import box_around, sweep
from tracker.engine.battlefield.terrain import CLOSED_DOOR, NEIGHBOURS, OPEN_DOOR
from tracker.engine.combatants.combatant import Combatant, Place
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


def watchers_along(
    ground: MapBattlefield, sleepers: list[Combatant], path: Path, size: int
) -> dict[Place, list[Combatant]]:
    """Returns the sleepers who might notice a walker at each place, with the path's doors open.

    One look round from each sleeper costs far less than a line to it from every step.
    """
    if not sleepers:
        return {}
    places_at: dict[Place, list[Place]] = {}  # By square: where the walker stands to cover it.
    for place in path:
        for square in footprint(place, size):
            places_at.setdefault(square, []).append(place)
    doors = tuple([at for at in places_at if ground.terrain.tiles[at] == CLOSED_DOOR])
    terrain = ground.terrain.with_tile(doors, OPEN_DOOR) if doors else ground.terrain
    is_walked, box = bytearray(len(terrain.tiles)), box_around(places_at)
    for square in places_at:
        is_walked[square] = 1
    watchers: dict[Place, list[Combatant]] = {}
    for sleeper in sleepers:
        for eye in ground.squares_of(sleeper):
            beside = [(eye + offset, eye + offset + 1) for offset in (0, *NEIGHBOURS)]
            for start, stop in beside if sleeper.hidden else sweep(terrain, eye, box):
                while (start := is_walked.find(1, start, stop)) >= 0:
                    for place in places_at[start]:
                        watchers.setdefault(place, []).append(sleeper)
                    start += 1
    return watchers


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
