"""The state machine of a game from a file. Each attack of a turn walks through test and damage."""

from tracker.engine.actions.attacks import ATTACK, BACK_TO_TURNS, HIT
from tracker.engine.combatants.conditions import Stage
from tracker.engine.rules.phases import DECIDED, PHASE_DONE, ROUND_BEGINS, Phase, PhaseMachine
from tracker.engine.state import OVER, SETUP
from tracker.rulesets.from_file.game.definition import Definition

TURN, TEST, DAMAGE, ROUND_END = "turn", "test", "damage", "round end"


def machine_for(game: Definition) -> PhaseMachine:
    """Builds the game's phases, with help that quotes its own formulas."""
    attack, has_attack = game.attack, game.attack is not None
    turn_help = (
        f"Turns go by initiative ({game.initiative.roll}). To change one: set WHO initiative N."
    )
    test_help = "Every attack hits."
    if attack and attack.roll:
        test_help = f"An attack hits if {attack.roll} is {attack.hits} {attack.against}."
    return PhaseMachine(
        Phase(SETUP, {ROUND_BEGINS: TURN, DECIDED: OVER}, in_round=False),
        Phase(TURN, {ATTACK: TEST, PHASE_DONE: ROUND_END, DECIDED: OVER}, help=turn_help),
        Phase(
            TEST,
            {HIT: DAMAGE, BACK_TO_TURNS: TURN, DECIDED: OVER},
            help=test_help,
            in_round=has_attack,
            needs_attack=True,
        ),
        Phase(
            DAMAGE,
            {BACK_TO_TURNS: TURN, DECIDED: OVER},
            help=f"The damage is {attack.damage}." if attack else "",
            in_round=has_attack,
            needs_attack=True,
        ),
        Phase(ROUND_END, {ROUND_BEGINS: TURN, DECIDED: OVER}, Stage.AFTERWARDS, in_round=False),
        Phase(OVER, {ROUND_BEGINS: TURN}, Stage.AFTERWARDS, in_round=False),
    )
