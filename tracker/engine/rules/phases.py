"""The phases of a game as a state machine. Each ruleset fills in its own table."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.engine.combatants.conditions import Stage
from tracker.engine.events.flow import PhaseEntered
from tracker.engine.state import EXPLORE, OVER, SETUP

# The exits that code outside a ruleset takes. A ruleset may add its own.
ROUND_BEGINS = "round begins"
PHASE_DONE = "phase done"
DECIDED = "decided"


_EXPLORE_HELP = (
    "move SQUARE walks the party there, and move WHO SQUARE sends one ahead. The walk stops at a "
    "trigger, and as soon as a PC and a foe see each other. end finishes the exploring."
)


class Phase(NamedTuple):
    name: str
    exits: Mapping[str, str]  # The next phase, by the name of the exit.
    stage: Stage = Stage.TURNS
    help: str = ""
    in_round: bool = True  # It is part of each round, and so shows in the phase bar.
    heading: str = ""  # If given, the phase starts a new chapter of the log.
    needs_attack: bool = False  # Its rule cannot run unless an attack is under way.


class PhaseMachine:
    def __init__(self, *phases: Phase) -> None:
        first_round = next(phase.exits[ROUND_BEGINS] for phase in phases if phase.name == SETUP)
        exits = {ROUND_BEGINS: first_round, DECIDED: OVER}
        phases = (
            *phases,
            Phase(EXPLORE, exits, help=_EXPLORE_HELP, in_round=False, heading="Exploring"),
        )
        self.phases = {phase.name: phase for phase in phases}
        self.exits = {
            phase.name: {way: PhaseEntered(name) for way, name in phase.exits.items()}
            for phase in phases
        }

    def transition(self, phase: str, way: str) -> PhaseEntered:
        """Returns the event that leaves the phase by this exit."""
        return self.exits[phase][way]

    def phases_of_a_round(self) -> list[str]:
        return [phase.name for phase in self.phases.values() if phase.in_round]
