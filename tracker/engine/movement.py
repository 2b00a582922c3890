"""Moves as events, on any battlefield."""

from tracker.engine.battlefield.protocol import Move
from tracker.engine.battlefield.squares import square_name
from tracker.engine.battlefield.starts import free_squares_near
from tracker.engine.battlefield.terrain import OPEN_DOOR
from tracker.engine.combatant import Combatant, Place
from tracker.engine.events import Event
from tracker.engine.events.combatant import Moved
from tracker.engine.events.terrain import SquaresChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.state import Fight


def goal_of(command: RuleCommand) -> int | str:
    """The square or the metres that a command names."""
    return command.words[0] if command.words else command.numbers[0]


def move_to(place: Place) -> RuleCommand:
    return RuleCommand("move", words=(square_name(place),))


def walk(who: Combatant, move: Move) -> list[Event]:
    moved = Moved(who.id, move.start, move.end, move.metres, move.via)
    return [SquaresChanged(move.doors, OPEN_DOOR, who.id), moved] if move.doors else [moved]


def make_room(fight: Fight) -> list[Event] | None:
    """For upkeep: one who gets up on a map may find that another stands on its square."""
    if not (ground := fight.map):
        return None
    for who in ground.without_a_square(fight.order):
        here = ground.place_of(who)
        if free := free_squares_near(ground.terrain, here, 1, fight.taken_places()):
            return [Moved(who.id, here, free[0])]
    return None
