"""The state machine of `pool`. Each turn walks through lock-in, test and damage."""

from tracker.engine.phases import PhaseMachine
from tracker.engine.values import Phase
from tracker.rulesets.common import flight

MACHINE = PhaseMachine(
    {
        Phase.SETUP: {"round begins": Phase.LOCK_IN, "decided": Phase.OVER},
        Phase.LOCK_IN: {"attack": Phase.TEST, "phase done": Phase.FLIGHT, "decided": Phase.OVER},
        Phase.TEST: {"hit": Phase.DAMAGE, "turn over": Phase.LOCK_IN, "decided": Phase.OVER},
        Phase.DAMAGE: {"turn over": Phase.LOCK_IN, "decided": Phase.OVER},
        Phase.FLIGHT: {"round begins": Phase.LOCK_IN, "decided": Phase.OVER},
        Phase.OVER: {"round begins": Phase.LOCK_IN},
    }
)

HELP = {
    Phase.LOCK_IN: "The highest AGL goes first, and picks a target, or escapes, surrenders or "
    "passes. To escape, roll AGL d3 higher than the quickest enemy.",
    Phase.TEST: "Attacker and defender each roll AGL d3. The attacker hits on the higher total.",
    Phase.DAMAGE: "STR d6 + weapon − defense − armour, and at least 1. At 0 HP an NPC is dead, a "
    "PC unconscious.",
    Phase.FLIGHT: f"{flight.PHASE_HELP} One who breaks tries to escape on each of its turns.",
}
