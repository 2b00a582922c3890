"""Turns out of order: `act`, `delay` and `surprise`. None changes later rounds."""

from collections.abc import Sequence
from functools import partial

from tracker.engine.combatants.combatant import NOTHING_SPENT, Combatant
from tracker.engine.combatants.conditions import Condition, RoundPoint
from tracker.engine.events import Event
from tracker.engine.events.combatant import ConditionSet
from tracker.engine.events.flow import (
    PhaseEntered,
    PlayInterrupted,
    RoundBegan,
    TurnBegan,
    TurnDelayed,
)
from tracker.engine.pending import Interruption, RuleCommand
from tracker.engine.rules.commands import (
    RuleCommandSpec,
    check_in_play,
    check_undecided,
    named_in,
    turn_holder,
)
from tracker.engine.state import Fight
from tracker.engine.turns.hiding import appear, woken
from tracker.errors import Refusal

SURPRISED = Condition("surprised", rounds=1, point=RoundPoint(edge="end"), helpless=True)


def give_turns(fight: Fight, actors: Sequence[Combatant], turn_phase: str) -> list[Event]:
    """Lets the actors act now, in the order given. Then play goes on where it was."""
    check_undecided(fight)
    if not fight.round:
        raise Refusal("The fight has not begun.")
    if fight.pending_answers or fight.pending_commands:
        raise Refusal("Dice are half rolled. Finish that step, skip it with next, or undo.")
    ids = tuple(who.id for who in actors)
    # A melee with no blow yet need not be set aside: its pair is still to fight.
    is_at_rest = not fight.attack or (fight.attack.style == "melee" and not fight.blows)
    spent = fight.combatants[fight.turn].spent if fight.turn else NOTHING_SPENT
    if fight.turn in ids and is_at_rest and not spent.has_begun_turn:
        interruption = Interruption(ids, fight.phase)
    else:
        interruption = Interruption(
            tuple(each for each in ids if each != fight.turn),
            fight.phase,
            fight.turn,
            spent.move,
            spent.attacks,
            None if is_at_rest else fight.attack,
            fight.blows,
        )
    if not interruption.waiting:
        return []
    first = TurnBegan(interruption.waiting[0])
    return [PlayInterrupted(interruption), PhaseEntered(turn_phase), first]


def _act(fight: Fight, command: RuleCommand, turn_phase: str) -> list[Event]:
    named = named_in(fight, command)
    # Of a side, only the awake act, unless all of them sleep.
    if not any(who.is_active for who in named) and (
        waking := woken(fight, [who for who in named if who.is_asleep] or named)
    ):
        after = fight.copy()
        waking += [] if fight.round else [RoundBegan(1), PhaseEntered(turn_phase)]
        for event in waking:
            event.apply(after)
        return waking + _act(after, command, turn_phase)
    if command.who == (fight.turn,):
        raise Refusal(f"{named[0].name} has the turn already.")
    active = [who for who in named if who.is_active] or [check_in_play(named[0])]
    # Of a side, those who are to appear in a later round stay hidden.
    actors = [who for who in active if not (who.hidden and who.appears)] or active
    revealed = appear(fight, [who for who in actors if who.hidden])
    return revealed + give_turns(fight, actors, turn_phase)


def _delay(fight: Fight, command: RuleCommand) -> list[Event]:
    who = turn_holder(fight)
    if who.spent.has_begun_turn or fight.pending_answers:
        raise Refusal(f"{who.name} has begun its turn. Finish it, or undo.")
    if any(each.turn is None and each.phase != fight.phase for each in fight.interruptions):
        raise Refusal("This round's turns are over, so there is no later one to take.")
    return [TurnDelayed(who.id)]


def _surprise(fight: Fight, command: RuleCommand) -> list[Event]:
    check_undecided(fight)
    if not fight.round:
        raise Refusal("The fight has not begun. Give the surprise round once the foes are awake.")
    sides = {who.side for who in named_in(fight, command)}
    condition = SURPRISED._replace(counted_in=fight.round)
    return [
        ConditionSet(who.id, condition)
        for who in fight.order
        if who.is_active and who.side not in sides
    ]


def out_of_order_commands(turn_phase: str) -> list[RuleCommandSpec[Fight]]:
    return [
        RuleCommandSpec(
            "act", "Give it the turn now, then go on", partial(_act, turn_phase=turn_phase)
        ),
        RuleCommandSpec(
            "surprise", "Give them a surprise round: their enemies lose this round", _surprise
        ),
        RuleCommandSpec(
            "delay",
            "Put whoever has the turn last in this round",
            _delay,
            who=None,
            is_about_open_step=True,
        ),
    ]
