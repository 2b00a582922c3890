"""Where on a map somebody with a cone or a line goes in order to use it."""

from collections.abc import Iterable

from tracker.engine.actions.abilities import Abilities
from tracker.engine.battlefield.protocol import Mover
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.state import Fight

_LEAST_WORTH = 2  # Of a use for which it is worth moving.


def shapes_to_use(
    abilities: Abilities[SheetT, OptionsT], fight: Fight[SheetT, OptionsT], who: Combatant[SheetT]
) -> list[Ability]:
    """Returns the cones and lines whose use may be suggested. A PC's are left to its player."""
    if who.player and not fight.is_forecast:
        return []
    return [
        each
        for each in who.abilities
        if each.shape and not (each.when or abilities.why_unusable(who, each))
    ]


def place_to_aim_from(
    abilities: Abilities[SheetT, OptionsT],
    fight: Fight[SheetT, OptionsT],
    mover: Mover,
    shapes: Iterable[Ability],
    to_beat: float = 0,
    may_meet: bool = True,
) -> Place | None:
    """Returns the nearest square within the move from which one of the shapes does most good.

    It is None if that is where the mover stands, or if no use is worth more than `to_beat`.
    Without `may_meet`, the squares at which an enemy would stop the mover are left out.
    """
    if not (ground := fight.battlefield.paths):
        return None
    who, stands = fight.combatants[mover.who.id], ground.stands(mover, may_meet)
    best, to_beat = None, max(to_beat, _LEAST_WORTH)
    for ability in shapes:
        place, worth = abilities.targeting(fight, who, ability).best_stand(stands)
        if worth > to_beat:
            best, to_beat = place, worth
    return None if best == ground.place_of(who) else best
