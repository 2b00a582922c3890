"""Moves that are no part of a turn's move: a push, a pull, a teleport, and closing on an enemy."""

from tracker.engine.actions.targets import can_aim_at
from tracker.engine.battlefield.areas import Area
from tracker.engine.battlefield.bodies import body_of
from tracker.engine.battlefield.displacing import place_after_push, places_around
from tracker.engine.battlefield.protocol import Mover
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.events import Event
from tracker.engine.events.combatant import Moved
from tracker.engine.rules.movement import put_at
from tracker.engine.state import Fight


def pushed(fight: Fight, user: Combatant, who: Combatant, length: int) -> list[Event]:
    """Pushes `who` straight away from the user, or with a negative length pulls it nearer."""
    ground = fight.battlefield
    if who is user or not ground.has_distances:
        return []
    end = place_after_push(ground, user, who, length, fight.taken_places(but=(who.id,)))
    return [*put_at(fight, who, end)]


def teleported(fight: Fight, who: Combatant, length: int, aim: Area | None) -> list[Event]:
    ground = fight.battlefield
    if not ground.has_distances:
        return []
    end = aim.starts[0] if aim else _farthest_from_enemies(fight, who, length)
    start = ground.place_of(who)
    return [] if end == start else [Moved(who.id, start, end, how="teleports")]


def has_room(fight: Fight, who: Combatant, place: Place) -> bool:
    """Says whether the place bears `who`, and is free. On the line there is always room."""
    if not (ground := fight.battlefield.paths):
        return True
    return ground.can_stand(place, body_of(who)) and fight.taken_places(but=(who.id,)).isdisjoint(
        ground.squares_of(who.standing_at(place))
    )


def _farthest_from_enemies(fight: Fight, who: Combatant, length: int) -> Place:
    ground, enemies = fight.battlefield, fight.enemies_of(who)
    places = places_around(ground, who, length)

    def gap(place: Place) -> float:
        there = who.standing_at(place)
        return min((ground.distance(there, each) for each in enemies), default=0)

    free = [at for at in places if has_room(fight, who, at) and can_aim_at(fight, who, at, length)]
    return max([ground.place_of(who), *free], key=gap)


def place_after_closing(fight: Fight, who: Combatant, length: float) -> Place:
    """Returns where a move of up to that length ends, if no enemy is in reach as it is."""
    ground, enemies = fight.battlefield, fight.enemies_of(who)
    mover = Mover(who, enemies, fight.present(), move_left=length)
    goal = ground.nearest(who, mover.goals)
    if who.holds or not (length and goal) or any(ground.in_reach(who, each) for each in enemies):
        return ground.place_of(who)
    if ground.paths:
        return ground.paths.advance(mover, length).end
    gap = ground.distance(who, goal) - ground.unit.reach
    return ground.plan_move(mover, int(min(length, gap))).end
