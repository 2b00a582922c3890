"""A turn in `pool`: attack, escape, surrender or pass."""

from typing import Literal

from tracker.engine.events import Event
from tracker.engine.events.combatant import StatusChanged
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.rulesets.common.ability_suggestions import first_dice_of_use, suggested_use
from tracker.rulesets.common.flight import FLEEING
from tracker.rulesets.common.rounds import between_turns, end_turn, skip_helpless_turn
from tracker.rulesets.pool.abilities import ABILITIES
from tracker.rulesets.pool.combat import ATTACKS
from tracker.rulesets.pool.derived_stats import derived_stats, typical_blow
from tracker.rulesets.pool.flight import FLIGHT_RULES, escape
from tracker.rulesets.pool.front import must_wait
from tracker.rulesets.pool.phases import MACHINE
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight

_Action = Literal["use", "attack", "escape", "surrender", "pass"]


def turn_step(fight: PoolFight) -> Step:
    if fight.turn is None:
        return between_turns(fight, MACHINE, only_waits if fight.options.frontage else None)
    who = fight.combatants[fight.turn]
    if who.id in fight.turn_spent:
        return end_turn(who)
    return skip_helpless_turn(who) if who.helpless else _take_turn(fight, who)


def only_waits(fight: PoolFight, who: PoolCombatant) -> bool:
    """An NPC behind a full front has no turn, unless it has something else to do."""
    if who.player or FLEEING in who.marks or not must_wait(fight, who):
        return False
    return not suggested_use(ABILITIES, fight, who, _worth_of_attacking)


def _worth_of_attacking(fight: PoolFight, who: PoolCombatant) -> float:
    target = None if must_wait(fight, who) else ATTACKS.suggested_target(fight, who)
    return typical_blow(fight, who, target) if target else 0


def _suggestion(
    fight: PoolFight, who: PoolCombatant, target: PoolCombatant | None
) -> tuple[_Action, RuleCommand]:
    if FLEEING in who.marks and not who.cornered:
        return "escape", RuleCommand("escape")
    if who.abilities and (use := suggested_use(ABILITIES, fight, who, _worth_of_attacking)):
        return "use", use
    if target and not must_wait(fight, who):
        return "attack", RuleCommand("attack", (target.id,))
    return "pass", PASS


def _take_turn(fight: PoolFight, who: PoolCombatant) -> Asking[list[Event]]:
    target = ATTACKS.suggested_target(fight, who)
    suggestion, command = _suggestion(fight, who, target)
    actions: list[_Action] = ["use"] if suggestion == "use" else []
    if target:
        actions.append("attack")
    if not who.cornered:
        actions.append("escape")
    if not FLIGHT_RULES.why_no_surrender(fight, who):
        actions.append("surrender")
    actions.append("pass")

    first_roll = (
        derived_stats(fight, who).agility_test.dice if target and suggestion != "pass" else ""
    )
    action = yield from Choice(
        (who.id,),
        "turn",
        (who.id, "'s turn"),
        tuple(actions),
        suggestion,
        skip="pass",
        command=command,
        first_roll=first_dice_of_use(ABILITIES, who, command)
        if suggestion == "use"
        else first_roll,
        is_check=suggestion == "escape" and target is not None,
    ).ask()
    if action == "attack" and target:
        return ATTACKS.begin(fight, RuleCommand("attack", (target.id,)))
    if action == "use":
        return (yield from ABILITIES.use(fight, command))
    if action == "escape":
        return (yield from escape(fight, who))
    if action == "surrender":
        return [StatusChanged(who.id, "surrendered")]
    return end_turn(who, "passes")
