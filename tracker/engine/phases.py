"""The phases as a state machine. Each ruleset fills in its own table."""

from collections.abc import Mapping
from typing import Literal

from tracker.engine.events.flow import PhaseEntered
from tracker.engine.values import Phase

Trigger = Literal[
    "round begins",
    "attack",
    "hit",
    "turn over",
    "exchange over",
    "phase done",
    "decided",
]


class PhaseMachine:
    def __init__(self, transitions: Mapping[Phase, Mapping[Trigger, Phase]]) -> None:
        self._events = {
            phase: {trigger: PhaseEntered(following) for trigger, following in exits.items()}
            for phase, exits in transitions.items()
        }

    def fire(self, phase: Phase, trigger: Trigger) -> PhaseEntered:
        return self._events[phase][trigger]
