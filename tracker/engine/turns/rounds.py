"""Beginning rounds, passing turns and deciding the fight."""

from collections.abc import Callable

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.combatants.when import TURN_EDGES
from tracker.engine.events import Event
from tracker.engine.events.flow import Decided, RoundBegan, TurnBegan, TurnPassed
from tracker.engine.rules.budget import end_turn
from tracker.engine.rules.phases import DECIDED, ROUND_BEGINS, PhaseMachine
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.engine.state import Fight

TurnTest = Callable[[Fight[SheetT, OptionsT], Combatant[SheetT]], bool]


def start_if_ready(fight: Fight, machine: PhaseMachine) -> list[Event] | None:
    return begin_round(fight, machine) if len(fight.sides()) > 1 else None


def begin_round(fight: Fight, machine: PhaseMachine) -> list[Event]:
    return [RoundBegan(fight.round + 1), machine.transition(fight.phase, ROUND_BEGINS)]


def end_round(fight: Fight, machine: PhaseMachine) -> Step:
    for who in fight.order:
        if who.in_play and not who.helpless:
            return begin_round(fight, machine)
    return _wait_for_a_key(fight, machine)


def _wait_for_a_key(fight: Fight, machine: PhaseMachine) -> Asking[list[Event]]:
    """Waits for a key when nobody can act, since rounds would otherwise pass for ever."""
    yield from Choice((), "idle", ("Nobody can act",), ("wait",), "wait", "wait").ask()
    return begin_round(fight, machine)


def next_turn(
    fight: Fight[SheetT, OptionsT], loses_turn: TurnTest[SheetT, OptionsT] | None = None
) -> TurnBegan | None:
    """Begins the turn of the first in the order who has not acted in this round."""
    acted, order = fight.acted, _order_with_delays(fight) if fight.delayed else fight.order
    passed: list[int] = []
    for who in order:
        if who.id in acted or who.hidden or who.id == fight.turn:
            continue
        if who.in_play and not (loses_turn and loses_turn(fight, who)):
            return TurnBegan(who.id, tuple(passed))
        passed.append(who.id)
    return None


def passed_place(fight: Fight, coming: TurnBegan | None) -> TurnPassed | None:
    """Returns the next start or end of a turn that is not taken, before the one that is coming."""
    for who in _order_with_delays(fight):
        if coming and who.id == coming.who:
            return None
        if who.in_play and (who.id not in fight.acted or who.id in fight.spent_early):
            for edge in TURN_EDGES:
                if (edge, who.id) not in fight.turn_edges:
                    return TurnPassed(who.id, edge)
    return None


def _order_with_delays(fight: Fight[SheetT]) -> list[Combatant[SheetT]]:
    in_time = [who for who in fight.order if who.id not in fight.delayed]
    return in_time + [fight.combatants[who_id] for who_id in fight.delayed]


def next_given_turn(fight: Fight) -> TurnBegan | None:
    waiting = fight.interruptions[-1].waiting
    return next((TurnBegan(each) for each in waiting if fight.combatants[each].in_play), None)


def next_to_act(
    fight: Fight[SheetT, OptionsT], loses_turn: TurnTest[SheetT, OptionsT] | None = None
) -> tuple[int, ...]:
    """Returns the id of the combatant whose turn follows the present one, if there is one."""
    for interruption in reversed(fight.interruptions):
        for who_id in (*interruption.waiting, interruption.turn):
            if who_id is not None and fight.combatants[who_id].in_play:
                return (who_id,)
    turn = next_turn(fight, loses_turn)
    return (turn.who,) if turn else ()


def end_lost_turn(fight: Fight) -> list[Event] | None:
    """Ends the turn of a combatant who has left the fight, as part of upkeep."""
    if fight.turn is None or fight.attack or fight.combatants[fight.turn].in_play:
        return None
    return end_turn(fight.combatants[fight.turn])


def decide(fight: Fight, machine: PhaseMachine) -> list[Event] | None:
    """Decides the fight when at most one side is left, as part of upkeep."""
    winner = None
    for who in fight.order:
        if who.is_active:
            if winner not in (None, who.side):
                return None
            winner = who.side
    if not fight.round or fight.decided:
        return None
    return [Decided(winner), machine.transition(fight.phase, DECIDED)]
