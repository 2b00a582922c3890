"""Who is in range of an action, and whom it catches."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil

from tracker.engine.battlefield.areas import Area, Shape
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import FOES, Combatant, Place
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.state import Fight
from tracker.text import fold

_SQUARES_FOR_EACH = {"burst": 1, "cone": 2, "line": 6}  # Of its length, for each whom it catches.

Aim = Combatant | Place
"""The one, or the place, at which an action is aimed."""


def is_in_range(fight: Fight, user: Combatant, target: Combatant, length: float | None) -> bool:
    """Says whether the user sees the target within `length`, or within reach if that is None."""
    ground = fight.battlefield
    if user.inside or target.inside:
        return not user.is_cut_off_from(target)
    is_near = (
        ground.in_reach(user, target) if length is None else ground.distance(user, target) <= length
    )
    return is_near and ground.can_see(user, target)


def in_range(
    fight: Fight, user: Combatant, among: Iterable[Combatant[SheetT]], length: float | None
) -> list[Combatant[SheetT]]:
    if length == 0:
        return [who for who in among if who is user]
    return [who for who in among if is_in_range(fight, user, who, length)]


def can_aim_at(fight: Fight, user: Combatant, place: Place, length: float | None) -> bool:
    """Says whether the place is in range and in sight, as one who stood there would be."""
    return is_in_range(fight, user, replace(user, position=place, size=1), length)


def area_aimed(fight: Fight, user: Combatant | None, shape: Shape, aim: Aim) -> Area | None:
    """Returns where the shape lies. In a fight with no distances it lies nowhere."""
    ground = fight.battlefield
    if not ground.has_distances:
        return None
    squares = (aim,) if isinstance(aim, int) else ground.squares_of(aim)
    if user is None or aim is user:
        return Area(shape, squares)
    start, place = ground.facing_squares(ground.squares_of(user), squares)
    return Area(shape, (place,)) if shape.form == "burst" else ground.directed(shape, start, place)


def is_inside(ground: Battlefield, area: Area, who: Combatant) -> bool:
    return bool(ground.those_inside(area, [who]))


def caught_by(
    fight: Fight,
    user: Combatant | None,
    shape: Shape,
    aim: Aim,
    among: Iterable[Combatant[SheetT]],
    is_harmful: bool,
) -> list[Combatant[SheetT]]:
    """Returns those in the shape, the nearest to where it starts first. It spares its user."""
    ground, others = fight.battlefield, [who for who in among if who is not user]
    if fight.has_holds:
        others = [who for who in others if not (user.is_cut_off_from(who) if user else who.inside)]
    if not (area := area_aimed(fight, user, shape, aim)):  # Then an area covers a side.
        if isinstance(aim, int):
            return []
        is_around_user = aim is user and is_harmful
        side = [who for who in others if (who.side == aim.side) != is_around_user]
        if not (user and fight.options.has_full_turns):
            return side
        side.sort(key=lambda who: (who is not aim, not who.in_play))
        return side[: _room_in(shape, ground.unit.square)]
    inside = ground.those_inside(area, others)
    if len(inside) < 2:
        return inside
    if user and shape.form != "burst":
        centre = user
    else:
        centre = replace(inside[0], position=aim, size=1) if isinstance(aim, int) else aim
    return sorted(inside, key=lambda who: (who is not aim, ground.distance(centre, who)))


def _room_in(shape: Shape, square: float) -> int:
    """Returns how many a shape catches where nobody has a place."""
    wide = max(1, shape.width / square)
    return max(1, ceil(wide * shape.length / square / _SQUARES_FOR_EACH[shape.form]))


def in_turn_order(named: Iterable[Combatant[SheetT]]) -> list[Combatant[SheetT]]:
    """Returns each of them once, in the order in which an action works on them."""
    return sorted({who.id: who for who in named}.values(), key=lambda who: who.rank)


def is_kept_out(ability: Ability, who: Combatant) -> bool:
    """Says whether `who` has the condition of an ability of its own that `stops` this one."""
    return any(
        own.stops and fold(own.stops) == fold(ability.name) and own.condition == each.name
        for each in who.conditions
        for own in who.abilities
    )


def without_the_spared(
    ability: Ability, user: Combatant | None, caught: Iterable[Combatant[SheetT]]
) -> list[Combatant[SheetT]]:
    """Leaves out the friends or the enemies whom it spares. An encounter's friends are the foes."""
    side, spared = user.side if user else FOES, ability.spares
    return [who for who in caught if spared != ("friends" if who.side == side else "enemies")]
