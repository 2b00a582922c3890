"""Triggers that belong to places: whom they wait for, and where they stop a move."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tracker.engine.battlefield.bodies import footprint
from tracker.engine.battlefield.protocol import Battlefield, Move
from tracker.engine.battlefield.squares import is_square_name, rectangle
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.combatants.when import WhenClause
from tracker.engine.events import Event
from tracker.engine.rules.movement import walk
from tracker.engine.state import Fight
from tracker.engine.triggers.names import named_by
from tracker.errors import Refusal
from tracker.files.fields import read_metres


class Trap(NamedTuple):
    owner: Combatant | None
    ability: Ability
    clause: WhenClause
    places: frozenset[Place]


@lru_cache(maxsize=256)
def places_named(ground: Battlefield, text: str) -> frozenset[Place]:
    """Reads a square, a rectangle or a place on the line. Refuses one that this ground lacks."""
    if not ground.has_distances:
        raise Refusal(f"This fight has no distances, and so no place {text}.")
    first, _, last = text.partition(":")
    if is_square_name(first):
        return frozenset(rectangle(ground.read_aim(first), ground.read_aim(last or first)))
    try:
        return frozenset([ground.read_aim(read_metres(ground.unit.converted(text)))])
    except ValueError as error:
        raise Refusal(f"A place on the line {error}.") from None


def places_or_none(ground: Battlefield, text: str) -> frozenset[Place]:
    """Returns the places named. A trigger that was written for other ground has none here."""
    try:
        return places_named(ground, text)
    except Refusal:
        return frozenset()


def is_watching(owner: Combatant | None, ability: Ability) -> bool:
    """Says whether the trigger is armed, and its owner, if any, is on the field."""
    return ability.is_available and (owner is None or owner.is_on_the_field)


def concerns(fight: Fight, owner: Combatant | None, clause: WhenClause, who: int | None) -> bool:
    """Says whether the clause's WHO names this combatant."""
    if clause.kind == "casts" and owner and not clause.who:  # Nobody answers its own spell.
        return who is not None and fight.combatants[who].side != owner.side
    if clause.who:
        return who in named_by(fight, owner.id if owner else None, clause.who)
    return owner is None or clause.is_timed or clause.kind == "door opens" or who == owner.id


def armed_traps(fight: Fight) -> list[Trap]:
    """Returns the triggers that now wait on squares, at doors or at places on the line."""
    return [
        Trap(owner, ability, clause, places_or_none(fight.battlefield, clause.where))
        for owner, ability in fight.prepared_triggers()
        if (clause := ability.clause) and clause.where and is_watching(owner, ability)
    ]


def squares_at(fight: Fight, who: Combatant, place: Place) -> tuple[Place, ...]:
    """Returns the places that the combatant would take up if it stood there."""
    return footprint(place, who.size) if fight.battlefield.paths else (place,)


def entry_into(
    fight: Fight, who: Combatant, way: Sequence[Place], is_inside: Callable[[Place], bool]
) -> int | None:
    """Returns the index in `way` at which the combatant first comes in from outside."""
    was_inside = True
    for index, place in enumerate(way):
        now = any(map(is_inside, squares_at(fight, who, place)))
        if now and not was_inside:
            return index
        was_inside = now
    return None


def traps_on_the_way(fight: Fight, who: Combatant, move: Move) -> list[tuple[int, Trap]]:
    """Returns each trap that the whole move would set off, after how many of its stages."""
    way = (move.start, *fight.battlefield.stages_of(move))
    met = []
    for trap in armed_traps(fight):
        places = trap.places if trap.clause.kind == "enters" else trap.places & set(move.doors)
        index = entry_into(fight, who, way, places.__contains__)
        if index and concerns(fight, trap.owner, trap.clause, who.id):
            met.append((index, trap))
    return met


def take_move(fight: Fight, who: Combatant, move: Move) -> list[Event]:
    """Returns the events of a move, which stops at the first trap that it sets off."""
    return walk(who, cut_by_traps(fight, who, move))


def cut_by_traps(fight: Fight, who: Combatant, move: Move) -> Move:
    if not (fight.has_triggers and (met := traps_on_the_way(fight, who, move))):
        return move
    return stopped_from(fight, who, move, min(index for index, _ in met))


def stopped_from(fight: Fight, who: Combatant, move: Move, stage: int) -> Move:
    """Returns the move as far as the first free place from that stage on."""
    way = (move.start, *fight.battlefield.stages_of(move))
    taken = fight.taken_places(but=(who.id,)) if fight.battlefield.paths else set()
    for place in way[stage:-1]:  # It cannot stop on a friend whom it passes.
        if taken.isdisjoint(squares_at(fight, who, place)):
            return fight.battlefield.stop_at(who, move, place)
    return move
