"""Where a combatant ends up if it is pushed, put beside another, or goes somewhere at once."""

from dataclasses import replace

from tracker.engine.battlefield.bodies import body_of
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.protocol import Battlefield, Paths
from tracker.engine.battlefield.squares import place_at, row_and_column
from tracker.engine.combatants.combatant import Combatant, Place


def place_after_push(
    ground: Battlefield, user: Combatant, who: Combatant, length: int, taken: set[Place]
) -> Place:
    """Returns where a push straight away from the user ends. A negative length is a pull."""
    if ground.paths:
        return _pushed_on_a_map(ground.paths, user, who, length, taken)
    away = 1 if who.position >= user.position else -1
    room = max(0, abs(who.position - user.position) - int(ground.unit.reach))
    return who.position + away * max(length, -room)


def _pushed_on_a_map(
    ground: Paths, user: Combatant, who: Combatant, length: int, taken: set[Place]
) -> Place:
    """Returns the last square on the straight way that is free and bears the one who is pushed."""
    start, here = ground.place_of(who), ground.place_of(who)
    (y, x), (from_y, from_x) = map(row_and_column, (start, ground.square_facing(user, start)))
    longest = max(abs(x - from_x), abs(y - from_y), 1) * (1 if length > 0 else -1)
    for step in range(1, int(abs(length) / ground.unit.square) + 1):
        column = x + round(step * (x - from_x) / longest)
        row = y + round(step * (y - from_y) / longest)
        if not ground.can_stand(place := place_at(row, column), body_of(who)):
            break
        if taken & set(ground.squares_of(who.standing_at(place))):
            break
        here = place
    return here


def places_around(ground: Battlefield, who: Combatant, length: int) -> list[Place]:
    """Returns the squares up to that far from it each way, or on the line the two so far off."""
    if not isinstance(ground, MapBattlefield):
        return [who.position - length, who.position + length]
    (row, column), most = row_and_column(who.position), int(length / ground.unit.square)
    steps = range(-most, most + 1)
    places = [place_at(row + down, column + right) for down in steps for right in steps]
    return list(filter(ground.terrain.contains, places))


def place_beside(ground: Battlefield, who: Combatant, other: Combatant, taken: set[Place]) -> Place:
    """Returns where `who` stands if it is put as near to the other as there is room."""
    if not ground.has_distances or ground.in_reach(other, who):
        return who.position
    if not ground.paths:
        return other.position + int(ground.unit.reach) * (
            1 if who.position > other.position else -1
        )
    row, column = row_and_column(other.position)
    steps = range(-who.size - 1, other.size + 2)
    around = [replace(who, position=place_at(row + y, column + x)) for y in steps for x in steps]
    free = [
        each
        for each in around
        if ground.paths.can_stand(each.position, body_of(who))
        and taken.isdisjoint(ground.squares_of(each))
        and ground.can_see(other, each)
    ]
    return min(free, key=lambda each: ground.distance(other, each), default=who).position
