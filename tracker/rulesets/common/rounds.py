"""Beginning rounds, passing turns and deciding the fight."""

from collections.abc import Callable

from tracker.engine.events import Event
from tracker.engine.events.combatant import Marked
from tracker.engine.events.flow import Decided, RoundBegan, TurnBegan, TurnEnded
from tracker.engine.phases import PhaseMachine
from tracker.engine.questions import Asking, Choice, Step
from tracker.engine.state import Combatant, Fight
from tracker.rulesets.common.hiding import appear


def enemies(fight: Fight, who: Combatant) -> list[Combatant]:
    side = who.side
    return [other for other in fight.order if other.in_play and other.side != side]


def standing_sides(fight: Fight) -> set[str]:
    return {who.side for who in fight.order if who.standing}


def start(fight: Fight, machine: PhaseMachine) -> list[Event] | None:
    return begin_round(fight, machine) if len(fight.sides()) > 1 else None


def begin_round(fight: Fight, machine: PhaseMachine) -> list[Event]:
    number = fight.round + 1
    events: list[Event] = [RoundBegan(number), machine.fire(fight.phase, "round begins")]
    for hidden_id in fight.hidden_ids:
        who = fight.combatants[hidden_id]
        if who.appears is not None and who.appears <= number:
            events += appear(who)
    return events


def end_round(fight: Fight, machine: PhaseMachine) -> Step:
    for who in fight.order:
        if who.in_play and not who.helpless:
            return begin_round(fight, machine)
    return _idle(fight, machine)


def _idle(fight: Fight, machine: PhaseMachine) -> Asking[list[Event]]:
    """With nobody able to act, rounds would pass for ever without a question."""
    yield Choice((), "idle", ("wait",), "wait", skip="wait")
    return begin_round(fight, machine)


def next_turn(fight: Fight, takes_turn: Callable[[Combatant], bool]) -> TurnBegan | None:
    acted = fight.acted
    passed: list[int] = []
    for who in fight.order:
        if who.id in acted or who.id == fight.turn or who.hidden:
            continue
        if who.in_play and takes_turn(who):
            return TurnBegan(who.id, tuple(passed))
        passed.append(who.id)
    return None


def end_turn(who: Combatant, remark: str = "") -> list[Event]:
    if "free" in who.marks:
        return [TurnEnded(who.id, remark), Marked(who.id, "free", on=False)]
    return [TurnEnded(who.id, remark)]


def skip_helpless_turn(who: Combatant) -> list[Event]:
    cause = next(condition.name for condition in who.conditions if condition.helpless)
    return end_turn(who, f"is {cause} and loses the turn")


def end_lost_turn(fight: Fight) -> list[Event] | None:
    if fight.turn is None or fight.attack or fight.combatants[fight.turn].in_play:
        return None
    return end_turn(fight.combatants[fight.turn])


def decide(fight: Fight, machine: PhaseMachine) -> list[Event] | None:
    sides = standing_sides(fight)
    if len(sides) > 1 or not fight.round:
        return None
    return [Decided(sides.pop() if sides else None), machine.fire(fight.phase, "decided")]
