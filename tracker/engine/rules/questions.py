"""What a rule may ask, what the table may reply, and the loop that runs a rule.

A rule reads the fight and returns events. One that needs dice or a choice is a generator. Events
that it yields apply at once, so that the rest of the rule sees them:

    roll = yield from RollRequest(who.id, "damage", "2d6").ask()
    yield hurt(fight.options, target, roll.total, "blow")
"""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, cast

from typing_extensions import TypeVar

from tracker.dice.results import DiceResult, read_typed_dice
from tracker.engine.events import Event
from tracker.engine.pending import QuestionKey, RollKey, RuleCommand
from tracker.engine.rolls import NO_MODIFIERS, Modifiers, RollResult

Phrase = tuple[str | int | tuple[int, ...], ...]
"""Words for the prompt. An id, or a tuple of ids, stands for those combatants' names."""

Answer = DiceResult | str

CALLED_TOTAL = ""  # In place of dice that only the player knows. The app cannot roll them.
TOTAL = "total"  # What a prompt calls them.

ResultT = TypeVar("ResultT")
OptionT_co = TypeVar("OptionT_co", bound=str, default=str, covariant=True)


@dataclass(slots=True)
class RollRequest:
    who: int | None  # None when the GM rolls for nobody in particular.
    purpose: str  # A word or two, for the CSV recap.
    dice: str  # Any dice expression, or `CALLED_TOTAL`.
    modifiers: Modifiers = NO_MODIFIERS
    about: tuple[int, ...] = ()  # The others whom it concerns.
    wording: Phrase = ()  # By default: who rolls, the label and the modifiers.
    waits: bool = False  # Play stops here for a key, even if the app is to roll it.
    label: str = ""  # What to call the roll, if not its purpose.
    skip: tuple[Event, ...] = ()  # What `next` does in its place, outside an attack.
    is_check: bool = False  # The step ends in a `Checked` event, whose odds are shown.
    defence: int = 0  # As in `RollResult`.
    takes_any_total: bool = False  # The sheet may not know all that its player adds.
    called: str = ""  # What its player always calls out, such as `TOTAL`, in the prompt's words.
    damage_types: tuple[str, ...] = ()  # Those that called damage may name.
    stake: str = ""  # What a save is for, as in `to keep concentrating`.

    def read(self, text: str) -> DiceResult:
        return read_typed_dice(
            text, self.dice, self.own_bonus, self.takes_any_total, self.damage_types
        )

    def ask(self) -> "Asking[RollResult]":
        shown = yield self
        assert isinstance(shown, DiceResult)
        return self.result(shown)

    def result(self, shown: DiceResult) -> RollResult:
        named, bonus = self.modifiers
        total = shown.total + bonus
        return RollResult(
            self.who, self.purpose, self.dice, shown, named, total, self.label, self.defence
        )

    @property
    def involved(self) -> tuple[int, ...]:
        return self.about if self.who is None else (self.who, *self.about)

    @property
    def own_bonus(self) -> int:
        return self.modifiers.total - self.defence

    def roll_key(self, round_number: int) -> RollKey:
        involved = tuple(sorted(set(self.involved)))
        return RollKey(round_number, self.who, involved, self.purpose, self.dice)

    def key(self, depth: int, round_number: int) -> QuestionKey:
        return QuestionKey(
            depth, round_number, (self.who or 0, *self.about), self.purpose, self.dice
        )


@dataclass(slots=True)
class Choice(Generic[OptionT_co]):
    """A choice at which play always stops. With `Literal` options, mypy catches a misspelt one."""

    who: tuple[int, ...]
    purpose: str
    wording: Phrase
    options: tuple[OptionT_co, ...]
    suggestion: OptionT_co
    skip: OptionT_co  # The option that `next` takes.
    command: RuleCommand | None = None  # On a turn, the suggestion in full.
    first_roll: str = ""  # The dice that the suggestion leads to, which may be typed at once.
    is_check: bool = False  # As for a roll.
    number_hint: str = ""  # What to say if a number is typed, and it leads to no roll.
    deadly: tuple[OptionT_co, ...] = ()  # Options that one key alone must not pick.
    is_offer: bool = False  # Declining it, also with `next`, lets the step go on.

    def ask(self) -> "Asking[OptionT_co]":
        return cast(OptionT_co, (yield self))

    @property
    def involved(self) -> tuple[int, ...]:
        return self.who

    def key(self, depth: int, round_number: int) -> QuestionKey:
        return QuestionKey(depth, round_number, self.who, self.purpose, None)


Question = RollRequest | Choice
Asking = Generator[Question | list[Event], Answer, ResultT]

Step = Asking[list[Event]] | list[Event]
"""What a rule returns: its events, or a generator that asks questions and then returns them."""


def run_rule(
    rule: Asking[ResultT],
    answer: Callable[[Question], Answer | None],
    apply: Callable[[list[Event]], object] | None = None,
) -> ResultT | Question:
    """Returns the rule's result, or the first question to which `answer` gave None.

    `apply` is given the events that the rule yields. Without it, the fight stays as it is.
    """
    try:
        asked = next(rule)
        while True:
            if type(asked) is list:
                if apply:
                    apply(asked)
                asked = next(rule)
            elif (reply := answer(asked)) is None:  # type: ignore[arg-type]
                return asked  # type: ignore[return-value]
            else:
                asked = rule.send(reply)
    except StopIteration as finished:
        result: ResultT = finished.value
        return result


def one_after_another(steps: Iterable[Step]) -> Asking[list[Event]]:
    """Runs the steps in order, each on the fight as the one before has left it."""
    for step in steps:
        yield step if isinstance(step, list) else (yield from step)
    return []


class Accept(NamedTuple):
    """The reply that takes the suggestion, or has the app roll."""

    text: str = ""


class PickedOption(NamedTuple):
    text: str


class TypedDice(NamedTuple):
    """A total or the faces. At a choice, they answer the roll that its suggestion leads to."""

    text: str


Reply = Accept | PickedOption | TypedDice
