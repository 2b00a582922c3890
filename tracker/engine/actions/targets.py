"""Who is in range of an action, and whom it catches."""

from collections.abc import Iterable

from tracker.engine.actions.action import Action
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.state import Fight


def is_in_range(fight: Fight, user: Combatant, target: Combatant, length: float | None) -> bool:
    """Says whether the user sees the target within `length`, or within reach if that is None."""
    ground = fight.battlefield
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


def caught_by(
    fight: Fight,
    user: Combatant,
    action: Action,
    aimed_at: Combatant[SheetT],
    among: Iterable[Combatant[SheetT]],
    is_harmful: bool,
) -> list[Combatant[SheetT]]:
    """Returns those in the action's shape, the nearest first. An area spares its user."""
    ground, others = fight.battlefield, [who for who in among if who is not user]
    if not action.shape:
        return [aimed_at]
    if not ground.has_distances:  # Then an area covers a side.
        is_around_user = aimed_at is user and is_harmful
        return [who for who in others if (who.side == aimed_at.side) != is_around_user]
    inside = ground.caught_by(action.shape, ground.place_of(aimed_at), others)
    return sorted(inside, key=lambda who: (who is not aimed_at, ground.distance(aimed_at, who)))
