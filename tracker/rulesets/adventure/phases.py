"""The state machine of `adventure`."""

from tracker.engine.phases import PhaseMachine
from tracker.engine.values import Phase
from tracker.rulesets.common import flight

SETUP, MOVE, LOCK_IN, TEST, DAMAGE, FLIGHT, AFTERMATH, OVER = Phase

MACHINE = PhaseMachine(
    {
        SETUP: {"round begins": MOVE, "decided": AFTERMATH},
        MOVE: {"attack": TEST, "phase done": LOCK_IN, "decided": AFTERMATH},
        LOCK_IN: {"phase done": TEST, "decided": AFTERMATH},
        TEST: {
            "hit": DAMAGE,
            "turn over": MOVE,
            "exchange over": TEST,
            "phase done": FLIGHT,
            "decided": AFTERMATH,
        },
        DAMAGE: {"turn over": MOVE, "exchange over": TEST, "decided": AFTERMATH},
        FLIGHT: {"round begins": MOVE, "decided": AFTERMATH},
        AFTERMATH: {"phase done": OVER, "round begins": MOVE},
        OVER: {"round begins": MOVE, "decided": AFTERMATH},
    }
)

HELP = {
    MOVE: "Each who is not locked may move up to DEX/3 metres, then shoot or throw. Enemies under "
    "3 m apart are locked. A shot is a DEX roll against difficulty 5 (to 20 m), 7 (to 50 m) or 10.",
    LOCK_IN: "The locked are put in pairs. Whoever has none joins the enemy with fewest opponents.",
    TEST: "Each of a pair rolls 2d6 + DEX bonus + level + reach, and the higher hits. On a tie, "
    "1d6: even, nobody is hit; odd, both are. A shot is 2d6 + DEX bonus + level against "
    "2d6 + difficulty, or against the difficulty alone with the house rule dex_roll target.",
    DAMAGE: "2d6 + STR bonus + weapon − protection. At 0 LP an NPC is dead, a PC unconscious.",
    FLIGHT: flight.PHASE_HELP,
    AFTERMATH: "Each winner recovers 1d6 LP. The winners deal with the unconscious and the "
    "surrendered. Then each loser recovers 1d6 − 1d6 LP, at least 1.",
}
