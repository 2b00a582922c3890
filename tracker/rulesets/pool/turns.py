"""A turn in `pool`: attack, escape, surrender or pass."""

from typing import Literal

from tracker.engine.events import Event
from tracker.engine.events.combatant import StatusChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.phases import PHASE_DONE
from tracker.engine.questions import Asking, Choice, Step
from tracker.rulesets.common.flight import FLEEING
from tracker.rulesets.common.hiding import offer_reveal
from tracker.rulesets.common.rounds import end_turn, next_turn, skip_helpless_turn
from tracker.rulesets.pool.combat import ATTACKS
from tracker.rulesets.pool.derived_stats import agility_dice
from tracker.rulesets.pool.flight import FLIGHT_RULES, escape
from tracker.rulesets.pool.phases import LOCK_IN, MACHINE
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight

_Action = Literal["attack", "escape", "surrender", "pass"]


def lock_in_step(fight: PoolFight) -> Step:
    if fight.turn is None:
        if fight.hidden_ids and (offer := offer_reveal(fight)):
            return offer
        return [next_turn(fight) or MACHINE.transition(LOCK_IN, PHASE_DONE)]
    who = fight.combatants[fight.turn]
    return skip_helpless_turn(who) if who.helpless else _take_turn(fight, who)


def _take_turn(fight: PoolFight, who: PoolCombatant) -> Asking[list[Event]]:
    target = ATTACKS.suggested_target(fight, who)
    attack = RuleCommand("attack", (target.id,) if target else ())
    actions: list[_Action] = ["attack"] if target else []
    if not who.cornered:
        actions.append("escape")
    if not FLIGHT_RULES.why_no_surrender(fight, who):
        actions.append("surrender")
    actions.append("pass")

    suggestion: _Action = "attack" if target else "pass"
    if FLEEING in who.marks and "escape" in actions:
        suggestion = "escape"
    action = yield from Choice(
        (who.id,),
        "turn",
        (who.id, "'s turn"),
        tuple(actions),
        suggestion,
        skip="pass",
        command=attack if suggestion == "attack" else RuleCommand(suggestion),
        first_roll=agility_dice(who) if target else "",
        is_check=suggestion == "escape" and target is not None,
    ).ask()

    if action == "attack":
        return ATTACKS.begin(fight, attack)
    if action == "escape":
        return (yield from escape(fight, who))
    if action == "surrender":
        return [StatusChanged(who.id, "surrendered")]
    return end_turn(who, "passes")
