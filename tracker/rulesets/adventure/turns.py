"""The move phase: one turn each for those who are not locked."""

from tracker.engine.events import Event
from tracker.engine.events.combatant import Moved
from tracker.engine.questions import Asking, Choice, Step
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import RuleCommand
from tracker.errors import Refusal
from tracker.rulesets.adventure.combat import ATTACKS, suggested_target
from tracker.rulesets.adventure.derived_stats import can_shoot, derived_stats
from tracker.rulesets.adventure.locks import (
    REACH,
    Locks,
    apart,
    has_enemy_in_reach,
    nearest,
    stride,
    targetable_enemies,
)
from tracker.rulesets.adventure.phases import MACHINE
from tracker.rulesets.common.attacks import turn_holder
from tracker.rulesets.common.hiding import offer_reveal
from tracker.rulesets.common.rounds import end_turn, next_turn, skip_helpless_turn


def move_step(fight: Fight) -> Step:
    if fight.turn is None:
        if fight.hidden_ids and (offer := offer_reveal(fight, has_enemy_in_reach)):
            return offer
        return [next_turn(fight, Locks(fight).spares) or MACHINE.fire(fight.phase, "phase done")]
    who = fight.combatants[fight.turn]
    if Locks(fight).holds(who):
        return end_turn(who)
    return skip_helpless_turn(who) if who.helpless else _take_turn(fight, who)


def _take_turn(fight: Fight, who: Combatant) -> Asking[list[Event]]:
    suggested = _suggestion(fight, who)
    verb = suggested.verb
    options = ("pass",) if verb == "pass" else (verb, "pass")
    choice = yield Choice((who.id,), "turn", options, verb, suggested, verb == "attack", "pass")
    if choice == "pass":
        return end_turn(who, "" if fight.moved else "stays put")
    if choice == "move":
        return move(fight, suggested)
    return ATTACKS.engage(fight, ATTACKS.aim(fight, suggested))


def _suggestion(fight: Fight, who: Combatant) -> RuleCommand:
    if can_shoot(who) and who.flanking is None and (target := suggested_target(fight, who)):
        return RuleCommand("attack", (target.id,))
    enemy = None if who.holds else nearest(who, targetable_enemies(fight, who))
    if enemy and (metres := min(allowance(fight, who), apart(who, enemy) - REACH)) > 0:
        return RuleCommand("move", numbers=(metres,))
    return RuleCommand("pass")


def allowance(fight: Fight, who: Combatant) -> int:
    return max(0, derived_stats(fight, who).move - fight.moved)


def move(fight: Fight, command: RuleCommand) -> list[Event]:
    who = turn_holder(fight)
    left = allowance(fight, who)
    if not command.numbers:
        raise Refusal(f"Give the metres to move, from −{left} to {left}.")
    metres = command.numbers[0]
    if abs(metres) > left:
        more = " more" if fight.moved else ""
        raise Refusal(f"{who.name} can move {left} m{more}. To overrule: place #{who.id} N")
    end = stride(fight, who, metres).end
    events: list[Event] = [Moved(who.id, who.position, end, on_foot=True)]
    return events if can_shoot(who) else events + end_turn(who)
