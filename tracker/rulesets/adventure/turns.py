"""The move phase: one turn each for those who are not locked."""

from collections.abc import Callable

from tracker.engine.combatants.attack import Attack
from tracker.engine.events import Event
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.commands import named_in, turn_holder
from tracker.engine.rules.movement import checked_move, walk
from tracker.engine.rules.questions import Asking, Choice, Phrase, Step
from tracker.errors import Refusal
from tracker.rulesets.adventure.actions.abilities import ABILITIES
from tracker.rulesets.adventure.actions.attacks import ATTACKS
from tracker.rulesets.adventure.melee import placing
from tracker.rulesets.adventure.melee.front import can_be_locked
from tracker.rulesets.adventure.melee.locks import (
    has_enemy_in_reach,
    is_locked,
    lock_test,
)
from tracker.rulesets.adventure.phases import MACHINE, MOVE
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight
from tracker.rulesets.adventure.suggestions import suggested_ability, suggested_action
from tracker.rulesets.common.ability_suggestions import first_dice_of_use
from tracker.rulesets.common.out_of_order import give_turns
from tracker.rulesets.common.rounds import between_turns, end_turn, skip_helpless_turn
from tracker.text import signed


def move_step(fight: AdventureFight) -> Step:
    if fight.turn is None:
        return between_turns(fight, MACHINE, turn_loss_test(fight), has_enemy_in_reach)
    who = fight.combatants[fight.turn]
    if who.id in fight.turn_spent:
        return end_turn(who)
    if not is_locked(fight, who):
        if who.helpless:
            return skip_helpless_turn(who)
        return _take_turn(fight, who, suggested_action(fight, who), "stays put")
    use = suggested_ability(fight, who)
    is_given_turn = fight.interruptions and not (fight.moved or who.helpless)
    return _take_turn(fight, who, use or PASS, "") if use or is_given_turn else end_turn(who)


def turn_loss_test(fight: AdventureFight) -> Callable[[AdventureFight, AdventureCombatant], bool]:
    """The locked lose their turn, and so do NPCs who can only wait for a place in a melee.

    Either keeps it if an ability is to be suggested.
    """
    is_locked, has_frontage = lock_test(fight), fight.options.frontage > 0

    def loses_turn(fight: AdventureFight, who: AdventureCombatant) -> bool:
        if not is_locked(fight, who):
            may_be_idle = has_frontage and not (who.player or who.sheet.can_shoot)
            if not (may_be_idle and can_be_locked(who) and has_enemy_in_reach(fight, who)):
                return False
        return not (who.abilities and suggested_ability(fight, who))

    return loses_turn


def _take_turn(
    fight: AdventureFight, who: AdventureCombatant, suggested: RuleCommand, idle_remark: str
) -> Asking[list[Event]]:
    first_roll = "2d6" if suggested.name == "attack" else ""
    if suggested.name == "use":
        first_roll = first_dice_of_use(ABILITIES, who, suggested)
    action = yield from Choice(
        (who.id,),
        "turn",
        (who.id, "'s turn"),
        ("pass",) if suggested.name == "pass" else (suggested.name, "pass"),
        suggested.name,
        skip="pass",
        command=suggested,
        first_roll=first_roll,
        number_hint="To move so far, type move first." if suggested.name == "move" else "",
    ).ask()
    if action == "pass":
        return end_turn(who, "" if fight.moved else idle_remark)
    if action == "use":
        return (yield from ABILITIES.use(fight, suggested))
    return _move(fight, suggested) if action == "move" else ATTACKS.begin(fight, suggested)


def disengage(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    return placing.free(fight, command) + give_turns(fight, named_in(fight, command), MOVE)


def move(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    if is_locked(fight, who := turn_holder(fight)):
        raise Refusal(f"{who.name} is locked. To get away: disengage #{who.id}")
    return _move(fight, command)


def _move(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    who = turn_holder(fight)
    events = walk(who, checked_move(fight, RANGES.mover(fight, who), command))
    return events if who.sheet.can_shoot else events + end_turn(who)


def describe_move(fight: AdventureFight, command: RuleCommand) -> Phrase:
    who = turn_holder(fight)
    planned = RANGES.plan_move(fight, who, command)
    doing = f"move {planned.length} m"
    if fight.map:
        door = "open the door, " if planned.doors else ""
        doing = f"{door}move to {fight.map.describe(planned.end)}"
    if enemy := RANGES.enemy_met(fight, who, planned):
        return f"{doing} and lock with ", enemy
    if planned.stopped_by:
        return (f"{doing} and wait for a place in the melee",)
    if not planned.length:
        return ("stay",)
    return (doing if fight.map else f"{doing} {'closer' if command.numbers[0] > 0 else 'away'}",)


def describe_shot(fight: AdventureFight, shot: Attack) -> Phrase:
    verb = f"throw the {shot.thrown[0]} at " if shot.thrown else "shoot "
    difficulty = sum(amount for _, amount in RANGES.shot_difficulty(fight, shot))
    if fight.options.dex_roll == "opposed":
        return verb, shot.defender, f" (opposed: beat 2d6{signed(difficulty)})"
    return verb, shot.defender, f" (target: reach {difficulty})"
