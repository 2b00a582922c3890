"""The state machine of `pool`. Each turn walks through lock-in, test and damage."""

from tracker.engine.actions.attacks import ATTACK, BACK_TO_TURNS, HIT
from tracker.engine.combatants.conditions import Stage
from tracker.engine.rules.phases import DECIDED, PHASE_DONE, ROUND_BEGINS, Phase, PhaseMachine
from tracker.engine.state import OVER, SETUP
from tracker.rulesets.common.flight import FLIGHT_HELP

LOCK_IN, TEST, DAMAGE, FLIGHT = "lock-in", "test", "damage", "flight"

MACHINE = PhaseMachine(
    Phase(SETUP, {ROUND_BEGINS: LOCK_IN, DECIDED: OVER}, in_round=False),
    Phase(
        LOCK_IN,
        {ATTACK: TEST, PHASE_DONE: FLIGHT, DECIDED: OVER},
        help="The highest AGL goes first, and picks a target, or escapes, surrenders or passes. "
        "To escape, roll AGL d3 higher than the quickest enemy.",
    ),
    Phase(
        TEST,
        {HIT: DAMAGE, BACK_TO_TURNS: LOCK_IN, DECIDED: OVER},
        help="Attacker and defender each roll AGL d3. The attacker hits on the higher total.",
        needs_attack=True,
    ),
    Phase(
        DAMAGE,
        {BACK_TO_TURNS: LOCK_IN, DECIDED: OVER},
        help="STR d6 + weapon − defense − armour, and at least 1. At 0 HP an NPC is dead, a PC "
        "unconscious.",
        needs_attack=True,
    ),
    Phase(
        FLIGHT,
        {ROUND_BEGINS: LOCK_IN, DECIDED: OVER},
        Stage.AFTERWARDS,
        help=f"{FLIGHT_HELP} One who breaks tries to escape on each of its turns.",
    ),
    Phase(OVER, {ROUND_BEGINS: LOCK_IN}, Stage.AFTERWARDS, in_round=False),
)
