"""What a rule may ask, and the shape of a rule."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Final, TypeVar

from tracker.dice.results import Dice, DiceResult
from tracker.engine.events import Event
from tracker.engine.values import NO_MODIFIERS, Modifiers, QuestionKey, RollResult, RuleCommand


@dataclass(slots=True)
class RollRequest:
    """Answered with a `Throw`."""

    who: int | None  # None when the GM rolls for nobody in particular.
    purpose: str
    dice: Dice
    modifiers: Modifiers = NO_MODIFIERS
    about: tuple[int, ...] = ()  # The others whom it concerns.
    waits: bool = False  # It opens a step, so play stops here even if the app is to roll it.
    skip: tuple[Event, ...] = ()  # What `next` does in its place, if it belongs to no attack.

    def tally(self, throw: DiceResult) -> RollResult:
        named, bonus = self.modifiers
        return self.who, self.dice, throw, named, throw.total + bonus


@dataclass(slots=True)
class Choice:
    """Answered with one of its options. Play always stops here."""

    who: tuple[int, ...]
    purpose: str
    options: tuple[str, ...]
    suggestion: str
    command: RuleCommand | None = None  # On a turn, the suggestion in full.
    leads_to_roll: bool = False  # A typed number takes the suggestion and answers that roll.
    skip: str = ""  # The option that `next` takes.


Question = RollRequest | Choice


def key_of(question: Question, depth: int, round_number: int) -> QuestionKey:
    if isinstance(question, Choice):
        return QuestionKey(depth, round_number, question.who, question.purpose, None)
    involved = (question.who or 0, *question.about)
    return QuestionKey(depth, round_number, involved, question.purpose, question.dice)


Result = TypeVar("Result")
Asking = Generator[Question, Any, Result]

Step = Asking[list[Event]] | list[Event]
"""What a rule returns: its events, or a generator that asks questions and then returns them."""

TOTAL: Final = 4  # Where a tally keeps its total.
