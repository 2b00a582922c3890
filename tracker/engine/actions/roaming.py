"""An ability that has a place of its own, such as a floating blade. A zone holds that place."""

from collections.abc import Iterable
from dataclasses import replace

from tracker.engine.battlefield.bodies import FLYING
from tracker.engine.battlefield.displacing import places_around
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.state import Fight
from tracker.engine.zones import Zone


def zone_of(fight: Fight, user: Combatant, ability: Ability) -> Zone | None:
    own = (each for each in fight.zones if each.user == user.id)
    return next((each for each in own if each.ability.name == ability.name), None)


def where_it_is(fight: Fight, user: Combatant, ability: Ability) -> Place | None:
    zone = zone_of(fight, user, ability) if ability.roams else None
    return zone.area.starts[0] if zone and zone.area else None


def destination(
    fight: Fight, user: Combatant, ability: Ability, start: Place | None, aim: Combatant | Place
) -> Place:
    """Returns where it goes when it is so aimed. It goes to a named target however far that is."""
    if isinstance(aim, int):
        return aim
    if start is not None and can_strike(fight, user, ability, aim):
        return moved_toward(fight, user, ability, start, aim)
    return _place_beside(fight, user, aim)


def why_too_far(
    fight: Fight, user: Combatant, ability: Ability, start: Place | None, end: Place
) -> str | None:
    if start is None or gap(fight, start, end, user) <= (ability.roams or 0):
        return None
    where = fight.battlefield.describe(start)
    return f"{user.name}'s {ability.name} moves only {ability.roams} {fight.unit} from {where}."


def gap(fight: Fight, place: Place, other: Combatant | Place, user: Combatant) -> float:
    """Returns how far the place is from a combatant, or from another place."""
    there = _at(user, other) if isinstance(other, int) else other
    return fight.battlefield.distance(_at(user, place), there)


def can_strike(fight: Fight, user: Combatant, ability: Ability, target: Combatant) -> bool:
    """Says whether one move takes it from its place into reach of the target."""
    ground, start = fight.battlefield, where_it_is(fight, user, ability)
    if start is None or ground.in_reach(_at(user, start), target):
        return True
    if gap(fight, start, target, user) > (ability.roams or 0) + 2 * ground.unit.reach:
        return False
    return ground.in_reach(_at(user, moved_toward(fight, user, ability, start, target)), target)


def moved_toward(
    fight: Fight, user: Combatant, ability: Ability, start: Place, target: Combatant
) -> Place:
    """Returns where one move toward the target ends. It goes no farther than into reach."""
    ground, length, here = fight.battlefield, ability.roams or 0, _at(user, start)
    if ground.in_reach(here, target):
        return start
    if not ground.paths:
        step = min(length, abs(ground.place_of(target) - start) - int(ground.unit.reach))
        return start + (step if ground.place_of(target) > start else -step)
    near = [
        at for at in places_around(ground, here, length) if gap(fight, start, at, user) <= length
    ]
    near.sort(
        key=lambda at: (
            max(ground.unit.reach, gap(fight, at, target, user)),
            gap(fight, start, at, user),
        )
    )
    return next(iter(_free(fight, here, near)), start)


def _place_beside(fight: Fight, user: Combatant, target: Combatant) -> Place:
    """Returns a free place in reach of the target, on the user's side of it."""
    ground = fight.battlefield
    _, facing = ground.facing_squares(ground.squares_of(user), ground.squares_of(target))
    near = places_around(ground, here := _at(user, facing), int(ground.unit.reach))
    near.sort(key=lambda at: gap(fight, at, user, user))
    return next(iter(_free(fight, here, near)), facing)


def _free(fight: Fight, here: Combatant, places: Iterable[Place]) -> Iterable[Place]:
    """Returns those of the places that are open, empty and in sight from `here`."""
    if not (ground := fight.battlefield.paths):
        return places
    taken = fight.taken_places()
    return (
        at
        for at in places
        if at not in taken and ground.can_stand(at, FLYING) and ground.can_see(here, _at(here, at))
    )


def _at(user: Combatant, place: Place) -> Combatant:
    return replace(user, position=place, size=1)
