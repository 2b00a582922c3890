"""The state machine of `adventure`."""

from tracker.engine.actions.attacks import ATTACK, BACK_TO_TURNS, EXCHANGE_OVER, HIT
from tracker.engine.combatants.conditions import Stage
from tracker.engine.rules.phases import DECIDED, PHASE_DONE, ROUND_BEGINS, Phase, PhaseMachine
from tracker.engine.state import OVER, SETUP
from tracker.rulesets.common.flight import FLIGHT_HELP

MOVE, LOCK_IN, TEST, DAMAGE = "move", "lock-in", "test", "damage"
FLIGHT, AFTERMATH = "flight", "aftermath"

MACHINE = PhaseMachine(
    Phase(SETUP, {ROUND_BEGINS: MOVE, DECIDED: AFTERMATH}, in_round=False),
    Phase(
        MOVE,
        {ATTACK: TEST, PHASE_DONE: LOCK_IN, DECIDED: AFTERMATH},
        help="Each who is not locked may move up to DEX/3 metres, then shoot or throw. Enemies "
        "under 3 m apart are locked. A shot is a DEX roll against difficulty 5 (to 20 m), 7 (to "
        "50 m) or 10.",
    ),
    Phase(
        LOCK_IN,
        {PHASE_DONE: TEST, DECIDED: AFTERMATH},
        help="The locked are put in pairs. Whoever has none joins the enemy with fewest opponents.",
    ),
    Phase(
        TEST,
        {
            HIT: DAMAGE,
            BACK_TO_TURNS: MOVE,
            EXCHANGE_OVER: TEST,
            PHASE_DONE: FLIGHT,
            DECIDED: AFTERMATH,
        },
        Stage.MELEE,
        help="Each of a pair rolls 2d6 + DEX bonus + level + reach, and the higher hits. On a tie, "
        "1d6: even, nobody is hit; odd, both are. A shot is 2d6 + DEX bonus + level against "
        "2d6 + difficulty, or against the difficulty alone with the house rule dex_roll target.",
    ),
    Phase(
        DAMAGE,
        {BACK_TO_TURNS: MOVE, EXCHANGE_OVER: TEST, DECIDED: AFTERMATH},
        Stage.MELEE,
        help="2d6 + STR bonus + weapon − protection. At 0 LP an NPC is dead, a PC unconscious.",
        needs_attack=True,
    ),
    Phase(FLIGHT, {ROUND_BEGINS: MOVE, DECIDED: AFTERMATH}, Stage.AFTERWARDS, help=FLIGHT_HELP),
    Phase(
        AFTERMATH,
        {PHASE_DONE: OVER, ROUND_BEGINS: MOVE},
        Stage.AFTERWARDS,
        help="Each winner recovers 1d6 LP. The winners deal with the unconscious and the "
        "surrendered. Then each loser recovers 1d6 − 1d6 LP, at least 1.",
        in_round=False,
        heading="Aftermath",
    ),
    Phase(OVER, {ROUND_BEGINS: MOVE, DECIDED: AFTERMATH}, Stage.AFTERWARDS, in_round=False),
)
