"""What a command has to work with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tracker.commands.targets import Names
from tracker.content.library import Library
from tracker.engine.state import Combatant, Fight
from tracker.engine.stepper import Stepper
from tracker.errors import Refusal
from tracker.files.fields import read_int


@dataclass
class CommandContext:
    stepper: Stepper
    library: Library
    text: str  # What follows the command's name.
    usage: str

    @property
    def fight(self) -> Fight:
        return self.stepper.fight

    @cached_property
    def names(self) -> Names:
        return Names(self.fight)

    def subjects(self, needs: int) -> tuple[list[Combatant], str]:
        numbers, rest = self.names.split(self.text, needs, self.usage)
        return [self.fight.combatants[number] for number in numbers], rest


class CommandSpec(NamedTuple):
    """One command of the language."""

    name: str
    arguments: str
    summary: str
    run: Callable[[CommandContext], None] | None = None  # None if it is no step of the fight.

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()


def read_number(what: str, typed: str, lowest: int, highest: int) -> int:
    try:
        return read_int(typed, lowest, highest)
    except ValueError as error:
        raise Refusal(f"{what}: {error}.") from None
