"""Moves that are no part of a turn's move: a push, a pull, and closing on an enemy."""

from dataclasses import replace

from tracker.engine.battlefield.bodies import body_of
from tracker.engine.battlefield.protocol import Mover
from tracker.engine.battlefield.squares import place_at, row_and_column
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.events import Event
from tracker.engine.events.combatant import Moved
from tracker.engine.state import Fight


def pushed(fight: Fight, user: Combatant, who: Combatant, length: int) -> list[Event]:
    """Pushes `who` straight away from the user, or with a negative length pulls it nearer."""
    ground = fight.battlefield
    if who is user or not ground.has_distances:
        return []
    if ground.paths:
        end = _pushed_on_a_map(fight, user, who, length)
    else:
        away = 1 if who.position >= user.position else -1
        room = max(0, abs(who.position - user.position) - int(ground.unit.reach))
        end = who.position + away * max(length, -room)
    return [] if end == who.position else [Moved(who.id, who.position, end)]


def _pushed_on_a_map(fight: Fight, user: Combatant, who: Combatant, length: int) -> Place:
    """Returns the last square on the straight way that is free and bears the one who is pushed."""
    ground = fight.battlefield.paths
    assert ground
    start, here = ground.place_of(who), ground.place_of(who)
    (y, x), (from_y, from_x) = map(row_and_column, (start, ground.square_facing(user, start)))
    longest = max(abs(x - from_x), abs(y - from_y), 1) * (1 if length > 0 else -1)
    taken = set(fight.taken_places(but=(who.id,)))
    for step in range(1, int(abs(length) / ground.unit.square) + 1):
        column = x + round(step * (x - from_x) / longest)
        row = y + round(step * (y - from_y) / longest)
        if not ground.can_stand(place := place_at(row, column), body_of(who)):
            break
        if taken & set(ground.squares_of(replace(who, position=place))):
            break
        here = place
    return here


def place_after_closing(fight: Fight, who: Combatant, length: float) -> Place:
    """Returns where a move of up to that length ends, if no enemy is in reach as it is."""
    ground, enemies = fight.battlefield, fight.enemies_of(who)
    mover = Mover(who, enemies, fight.present(), move_left=length)
    goal = ground.nearest(who, mover.goals)
    if who.holds or not (length and goal) or any(ground.in_reach(who, each) for each in enemies):
        return who.position
    if ground.paths:
        return ground.paths.advance(mover, length).end
    gap = ground.distance(who, goal) - ground.unit.reach
    return ground.plan_move(mover, int(min(length, gap))).end
