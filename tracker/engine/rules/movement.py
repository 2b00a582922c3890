"""Moves as events, on any battlefield."""

from contextlib import suppress

from tracker.engine.battlefield.bodies import body_of
from tracker.engine.battlefield.displacing import place_beside
from tracker.engine.battlefield.protocol import Move, Mover
from tracker.engine.battlefield.squares import square_name
from tracker.engine.battlefield.terrain import OPEN_DOOR
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.events import Event
from tracker.engine.events.combatant import Moved
from tracker.engine.events.terrain import SquaresChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.state import Fight
from tracker.errors import Refusal


def goal_of(command: RuleCommand) -> int | str:
    """Returns the square or the length that a command names."""
    return command.words[0] if command.words else command.numbers[0]


def move_to(place: Place) -> RuleCommand:
    return RuleCommand("move", words=(square_name(place),))


def checked_move(fight: Fight, mover: Mover, command: RuleCommand) -> Move:
    """Plans the move that the command asks for. Refuses one that is too long or leads nowhere."""
    check_has_distances(fight)
    who, left = mover.who, mover.move_left
    if len(command.words) + len(command.numbers) != 1:
        square = "a square, or " if fight.battlefield.paths else ""
        raise Refusal(f"Give {square}how far to move, from −{int(left)} to {int(left)}.")
    if command.numbers and abs(command.numbers[0]) > left:
        more = " more" if mover.has_moved else ""
        where = "SQUARE" if fight.battlefield.paths else "N"
        raise Refusal(
            f"{who.name} can move {left} {fight.unit}{more}. To overrule: place #{who.id} {where}"
        )
    return fight.battlefield.plan_move(mover, goal_of(command))


def check_has_distances(fight: Fight) -> None:
    if not fight.battlefield.has_distances:
        raise Refusal("This fight has no distances: everyone is in reach.")


def walk(who: Combatant, move: Move) -> list[Event]:
    moved = Moved(who.id, move.start, move.end, move.length, move.via)
    return [SquaresChanged(move.doors, OPEN_DOOR, who.id), moved] if move.doors else [moved]


def put_at(fight: Fight, who: Combatant, place: Place) -> list[Moved]:
    """Returns the event that puts `who` there with no walk, unless it is there already."""
    here = fight.battlefield.place_of(who)
    return (
        [] if place == here or not fight.battlefield.has_distances else [Moved(who.id, here, place)]
    )


def put_beside(fight: Fight, who: Combatant, other: Combatant) -> list[Moved]:
    taken = fight.taken_places(but=(who.id,))
    return put_at(fight, who, place_beside(fight.battlefield, who, other, taken))


def make_room(fight: Fight) -> list[Event] | None:
    """Moves whoever cannot stay where it is to the nearest free floor, as part of upkeep.

    It may have got up under another, or its flight may have ended over a drop.
    """
    if not (ground := fight.battlefield.paths):
        return None
    displaced = ground.without_a_square(fight.order)
    if fight.has_fliers:
        displaced += [
            who
            for who in fight.present()
            if who.flying
            and who.status not in ("active", "fled")
            and not ground.can_stand(ground.place_of(who), body_of(who))
        ]
    for who in displaced:
        here = ground.place_of(who)
        with suppress(Refusal):
            taken = fight.taken_places(but=(who.id,))
            (free,) = ground.free_places(here, 1, taken, body_of(who))
            how = "makes room" if ground.can_stand(here, body_of(who)) else "lands"
            return [Moved(who.id, here, free, how=how)]
    return None
