"""One who is inside another: the damage that it deals there, and how it comes out."""

from dataclasses import replace

from tracker.engine.battlefield.bodies import body_of
from tracker.engine.battlefield.squares import place_at, row_and_column
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.combatants.conditions import DEALT_INSIDE
from tracker.engine.events import Event
from tracker.engine.events.combatant import ConditionEnded, Marked, Moved
from tracker.engine.state import Fight

CAME_OUT = "came out"  # A mark, which the game's upkeep turns into lying on the ground.


def dealt_inside(fight: Fight, who: Combatant) -> int:
    """Returns the damage that `who` has dealt to its swallower in this round's turn."""
    start = _start_of_tally(fight)
    return sum(int(each.removeprefix(start)) for each in who.marks if each.startswith(start))


def tallied(fight: Fight, who: Combatant, amount: int) -> list[Event]:
    old: list[Event] = [
        Marked(who.id, at, on=False) for at in who.marks if at.startswith(DEALT_INSIDE)
    ]
    return [*old, Marked(who.id, f"{_start_of_tally(fight)}{dealt_inside(fight, who) + amount}")]


def _start_of_tally(fight: Fight) -> str:
    return f"{DEALT_INSIDE}in round {fight.round}: "


def let_out(fight: Fight, who: Combatant) -> list[Event]:
    """Ends what keeps `who` inside, and puts it beside its swallower, wherever that has gone."""
    events: list[Event] = [ConditionEnded(who.id, at.name) for at in who.conditions if at.encloses]
    end = place_beside(fight, who, fight.combatants[who.inside or who.id])
    events += [] if end == who.position else [Moved(who.id, who.position, end)]
    return [*events, Marked(who.id, CAME_OUT)]


def place_beside(fight: Fight, who: Combatant, other: Combatant) -> Place:
    """Returns where `who` stands if it is put as near to the other as there is room."""
    ground = fight.battlefield
    if not ground.has_distances or ground.in_reach(other, who):
        return who.position
    if not ground.paths:
        return other.position + int(ground.unit.reach) * (
            1 if who.position > other.position else -1
        )
    (row, column), taken = row_and_column(other.position), set(fight.taken_places(but=(who.id,)))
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
