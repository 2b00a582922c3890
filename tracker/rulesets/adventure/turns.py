"""The move phase: one turn each for those who are not locked."""

from tracker.engine.events import Event
from tracker.engine.events.combatant import Moved
from tracker.engine.guards import turn_holder
from tracker.engine.pending import RuleCommand
from tracker.engine.phases import PHASE_DONE
from tracker.engine.questions import Asking, Choice, Phrase, Step
from tracker.errors import Refusal
from tracker.rulesets.adventure.combat import ATTACKS
from tracker.rulesets.adventure.locks import (
    REACH,
    has_enemy_in_reach,
    is_locked,
    targetable_enemies,
)
from tracker.rulesets.adventure.options import AdventureFight
from tracker.rulesets.adventure.phases import MACHINE, MOVE
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import AdventureCombatant
from tracker.rulesets.common.hiding import offer_reveal
from tracker.rulesets.common.rounds import end_turn, next_turn, skip_helpless_turn


def move_step(fight: AdventureFight) -> Step:
    if fight.turn is None:
        if fight.hidden_ids and (offer := offer_reveal(fight, has_enemy_in_reach)):
            return offer
        return [next_turn(fight, is_locked) or MACHINE.transition(MOVE, PHASE_DONE)]
    who = fight.combatants[fight.turn]
    if is_locked(fight, who):
        return end_turn(who)
    return skip_helpless_turn(who) if who.helpless else _take_turn(fight, who)


def _take_turn(fight: AdventureFight, who: AdventureCombatant) -> Asking[list[Event]]:
    suggested = _suggestion(fight, who)
    action = yield from Choice(
        (who.id,),
        "turn",
        (who.id, "'s turn"),
        ("pass",) if suggested.name == "pass" else (suggested.name, "pass"),
        suggested.name,
        skip="pass",
        command=suggested,
        first_roll="2d6" if suggested.name == "attack" else "",
        number_hint="To move so far, type move first." if suggested.name == "move" else "",
    ).ask()
    if action == "pass":
        return end_turn(who, "" if fight.moved else "stays put")
    return move(fight, suggested) if action == "move" else ATTACKS.begin(fight, suggested)


def _suggestion(fight: AdventureFight, who: AdventureCombatant) -> RuleCommand:
    may_shoot = who.sheet.can_shoot and who.flanking is None
    if may_shoot and (target := ATTACKS.suggested_target(fight, who)):
        return RuleCommand("attack", (target.id,))
    if not who.holds and (enemy := fight.battlefield.nearest(who, targetable_enemies(fight, who))):
        gap = fight.battlefield.distance(who, enemy) - REACH
        if (metres := min(RANGES.metres_left(fight, who), gap)) > 0:
            return RuleCommand("move", numbers=(metres,))
    return RuleCommand("pass")


def move(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    who = turn_holder(fight)
    left = RANGES.metres_left(fight, who)
    if not command.numbers:
        raise Refusal(f"Give the metres to move, from −{left} to {left}.")
    if abs(command.numbers[0]) > left:
        more = " more" if fight.moved else ""
        raise Refusal(f"{who.name} can move {left} m{more}. To overrule: place #{who.id} N")
    planned = RANGES.plan_move(fight, who, command.numbers[0])
    moved = Moved(who.id, planned.start, planned.end, planned.metres)
    return [moved] if who.sheet.can_shoot else [moved, *end_turn(who)]


def describe_move(fight: AdventureFight, metres: int) -> Phrase:
    planned = RANGES.plan_move(fight, turn_holder(fight), metres)
    if planned.stopped_by:
        return f"move {planned.metres} m and lock with ", planned.stopped_by
    if not metres:
        return ("stay",)
    return (f"move {abs(metres)} m {'closer' if metres > 0 else 'away'}",)


def describe_shot(fight: AdventureFight, command: RuleCommand) -> Phrase:
    shot = ATTACKS.aim(fight, command)
    difficulty = sum(amount for _, amount in RANGES.shot_difficulty(fight, shot))
    return "shoot ", shot.defender, f" (difficulty {difficulty}, {fight.options.dex_roll} roll)"
