"""Beginning rounds, passing turns and deciding the fight."""

from collections.abc import Callable

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.events import Event
from tracker.engine.events.combatant import Marked
from tracker.engine.events.flow import Decided, PlayResumed, RoundBegan, TurnBegan, TurnEnded
from tracker.engine.rules.phases import DECIDED, PHASE_DONE, ROUND_BEGINS, PhaseMachine
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.engine.state import Fight
from tracker.rulesets.common.hiding import appear, offer_reveal
from tracker.rulesets.common.recharge import roll_recharge

TurnTest = Callable[[Fight[SheetT, OptionsT], Combatant[SheetT]], bool]


def start_if_ready(fight: Fight, machine: PhaseMachine) -> list[Event] | None:
    return begin_round(fight, machine) if len(fight.sides()) > 1 else None


def begin_round(fight: Fight, machine: PhaseMachine) -> list[Event]:
    number = fight.round + 1
    events: list[Event] = [RoundBegan(number), machine.transition(fight.phase, ROUND_BEGINS)]
    if fight.hidden_ids:
        hidden = [fight.combatants[who_id] for who_id in fight.hidden_ids]
        events += appear(fight, [who for who in hidden if who.appears and who.appears <= number])
    return events


def end_round(fight: Fight, machine: PhaseMachine) -> Step:
    for who in fight.order:
        if who.in_play and not who.helpless:
            return begin_round(fight, machine)
    return _wait_for_a_key(fight, machine)


def _wait_for_a_key(fight: Fight, machine: PhaseMachine) -> Asking[list[Event]]:
    """With nobody able to act, rounds would pass for ever without a question."""
    yield from Choice((), "idle", ("Nobody can act",), ("wait",), "wait", "wait").ask()
    return begin_round(fight, machine)


def between_turns(
    fight: Fight[SheetT, OptionsT],
    machine: PhaseMachine,
    loses_turn: TurnTest[SheetT, OptionsT] | None = None,
    has_enemy_in_reach: Callable[[Fight, Combatant], bool] | None = None,
) -> Step:
    """While nobody has the turn: whatever comes first, or else the end of the phase."""
    if fight.interruptions:
        return [_next_given_turn(fight) or PlayResumed()]
    if fight.to_recharge:
        return roll_recharge(fight)
    if fight.hidden_ids and (offer := offer_reveal(fight, has_enemy_in_reach)):
        return offer
    return [next_turn(fight, loses_turn) or machine.transition(fight.phase, PHASE_DONE)]


def next_turn(
    fight: Fight[SheetT, OptionsT], loses_turn: TurnTest[SheetT, OptionsT] | None = None
) -> TurnBegan | None:
    """For the first in the order who has not acted in this round."""
    acted, order = fight.acted, fight.order
    if delayed := fight.delayed:
        order = [who for who in order if who.id not in delayed]
        order += [fight.combatants[who_id] for who_id in delayed]
    passed: list[int] = []
    for who in order:
        if who.id in acted or who.id == fight.turn or who.hidden:
            continue
        if who.in_play and not (loses_turn and loses_turn(fight, who)):
            return TurnBegan(who.id, tuple(passed))
        passed.append(who.id)
    return None


def _next_given_turn(fight: Fight) -> TurnBegan | None:
    waiting = fight.interruptions[-1].waiting
    return next((TurnBegan(each) for each in waiting if fight.combatants[each].in_play), None)


def next_to_act(
    fight: Fight[SheetT, OptionsT], loses_turn: TurnTest[SheetT, OptionsT] | None = None
) -> tuple[int, ...]:
    """Whose turn follows the present one."""
    for interruption in reversed(fight.interruptions):
        for who_id in (*interruption.waiting, interruption.turn):
            if who_id is not None and fight.combatants[who_id].in_play:
                return (who_id,)
    turn = next_turn(fight, loses_turn)
    return (turn.who,) if turn else ()


def end_turn(who: Combatant, remark: str = "") -> list[Event]:
    events: list[Event] = [TurnEnded(who.id, remark)]
    if who.marks:
        events += [Marked(who.id, mark, on=False) for mark in who.marks_until("turn ends")]
    return events


def skip_helpless_turn(who: Combatant) -> list[Event]:
    cause = next(condition.name for condition in who.conditions if condition.helpless)
    return end_turn(who, f"is {cause} and loses the turn")


def end_lost_turn(fight: Fight) -> list[Event] | None:
    """For upkeep: whoever has the turn may have left the fight."""
    if fight.turn is None or fight.attack or fight.combatants[fight.turn].in_play:
        return None
    return end_turn(fight.combatants[fight.turn])


def decide(fight: Fight, machine: PhaseMachine) -> list[Event] | None:
    """For upkeep: the fight is decided when at most one side is left."""
    sides = {who.side for who in fight.order if who.is_active}
    if len(sides) > 1 or not fight.round or fight.decided:
        return None
    return [Decided(sides.pop() if sides else None), machine.transition(fight.phase, DECIDED)]
