"""What the session needs of a command, and what it gives one to work with."""

from typing import NamedTuple, Protocol

from tracker.content.library.library import Library
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.stepping.stepper import Stepper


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

    def those_present(self, ids: tuple[int, ...]) -> list[Combatant]:
        """Returns them without those who have yet to arrive, unless only such are named."""
        named = self.combatants(ids)
        return [who for who in named if who.is_on_the_field or not who.is_active] or named


class StepCommand(Protocol):
    """A command that changes the fight, and so is one step of its history."""

    @property
    def text(self) -> str:
        """In the GM's language, for the journal."""

    def apply(self, context: CommandContext) -> None: ...
