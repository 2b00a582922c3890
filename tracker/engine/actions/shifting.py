"""Moves that are no part of a turn's move: a push, a pull, a teleport, and closing on an enemy."""

from dataclasses import replace

from tracker.engine.actions.targets import can_aim_at
from tracker.engine.battlefield.areas import Area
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
    how = "is pushed" if length > 0 else "is pulled"
    return [] if end == who.position else [Moved(who.id, who.position, end, how=how)]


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


def teleported(fight: Fight, who: Combatant, length: int, aim: Area | None) -> list[Event]:
    if not fight.battlefield.has_distances:
        return []
    end = aim.starts[0] if aim else _farthest_from_enemies(fight, who, length)
    return [] if end == who.position else [Moved(who.id, who.position, end, how="teleports")]


def has_room(fight: Fight, who: Combatant, place: Place) -> bool:
    """Says whether the place bears `who`, and is free. On the line there is always room."""
    if not (ground := fight.battlefield.paths):
        return True
    return ground.can_stand(place, body_of(who)) and fight.taken_places(but=(who.id,)).isdisjoint(
        ground.squares_of(replace(who, position=place))
    )


def _farthest_from_enemies(fight: Fight, who: Combatant, length: int) -> Place:
    ground, enemies = fight.battlefield, fight.enemies_of(who)
    places = [who.position - length, who.position + length]
    if fight.map:
        (row, column), most = row_and_column(who.position), int(length / ground.unit.square)
        steps = range(-most, most + 1)
        places = [place_at(row + down, column + right) for down in steps for right in steps]
        places = list(filter(fight.map.terrain.contains, places))

    def gap(place: Place) -> float:
        there = replace(who, position=place)
        return min((ground.distance(there, each) for each in enemies), default=0)

    free = [at for at in places if has_room(fight, who, at) and can_aim_at(fight, who, at, length)]
    return max([who.position, *free], key=gap)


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
