"""What the session needs of a command, and what it gives one to work with."""

from typing import NamedTuple, Protocol

from tracker.content.library import Library
from tracker.engine.combatant import Combatant
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.stepper import Stepper


class CommandContext(NamedTuple):
    stepper: Stepper
    library: Library

    @property
    def fight(self) -> Fight:
        return self.stepper.fight

    @property
    def ruleset(self) -> Ruleset:
        return self.stepper.ruleset

    def combatants(self, ids: tuple[int, ...]) -> list[Combatant]:
        return [self.fight.combatants[who_id] for who_id in ids]


class StepCommand(Protocol):
    """A command that changes the fight, and so is one step of its history."""

    @property
    def text(self) -> str:
        """In the GM's language, for the journal."""

    def apply(self, context: CommandContext) -> None: ...
