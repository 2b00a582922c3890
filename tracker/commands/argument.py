"""An argument of a command: how it is read, completed and written."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from tracker.engine.rules.names import NameIndex
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.errors import IncompleteCommand
from tracker.session.commands import CommandContext
from tracker.text import fold, fold_loosely, starts_words_of
from tracker.views.tags import tags_in

ValueT = TypeVar("ValueT")


@dataclass
class Scope:
    """What an argument may look at."""

    context: CommandContext
    usage: str
    selected: int | None = None  # The card that a key has supplied as the first WHO.
    words_after: int = 0  # How many words the later arguments need.
    values: list[object] = field(default_factory=list)  # Of the earlier arguments.

    @property
    def fight(self) -> Fight:
        return self.context.fight

    @property
    def ruleset(self) -> Ruleset:
        return self.context.ruleset

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.fight.order, tags_in(self.fight))

    def field_name(self, written: str) -> str:
        return self.context.library.spellings.field_name(written)

    def incomplete(self) -> IncompleteCommand:
        return IncompleteCommand(self.usage)


class Argument(ABC, Generic[ValueT]):
    label: str  # For the usage line.
    min_words = 1

    @abstractmethod
    def read(self, text: str, scope: Scope) -> ValueT:
        """`text` is the part that `split` gave it."""

    def split(self, text: str, scope: Scope) -> tuple[ValueT, str]:
        """Its value, and the text left for later arguments. By default it takes everything."""
        return self.read(text, scope), ""

    def words(self, scope: Scope) -> list[str]:
        """What completion offers."""
        return []

    def complete(self, text: str, scope: Scope) -> list[str]:
        """Whole texts, each of which continues the one given."""
        return continuations(text, self.words(scope))

    def write(self, value: ValueT) -> str:
        """For the journal, when a key has made the command."""
        return str(value)


class OneWord(Argument[ValueT]):
    def split(self, text: str, scope: Scope) -> tuple[ValueT, str]:
        word, _, rest = text.partition(" ")
        if not word:
            raise scope.incomplete()
        return self.read(word, scope), rest


class Text(Argument[str]):
    def __init__(self, label: str) -> None:
        self.label = label

    def read(self, text: str, scope: Scope) -> str:
        if not text:
            raise scope.incomplete()
        return text


class OptionalText(Text):
    min_words = 0

    def read(self, text: str, scope: Scope) -> str:
        return text


def continuations(start: str, words: list[str]) -> list[str]:
    wanted = fold(start)
    if wanted and start.endswith(" "):
        wanted += " "
    words = list(dict.fromkeys(words))
    matches = [word for word in words if fold(word).startswith(wanted)]
    if matches or start.endswith(" ") or not fold_loosely(start)[:1].isalpha():
        return matches
    return [word for word in words if starts_words_of(word, start)]


def continue_last_word(text: str, words: list[str]) -> list[str]:
    before, space, last = text.rpartition(" ")
    return [before + space + word for word in continuations(last, words)]
