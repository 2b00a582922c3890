"""One who is inside another: the damage that it deals there, and how it comes out."""

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import DEALT_INSIDE
from tracker.engine.events import Event
from tracker.engine.events.combatant import ConditionEnded, Marked
from tracker.engine.rules.movement import put_beside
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
    events += put_beside(fight, who, fight.combatants[who.inside or who.id])
    return [*events, Marked(who.id, CAME_OUT)]
