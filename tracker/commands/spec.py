"""A command's declaration, and a command whose arguments have their values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Concatenate, Generic, Literal, NamedTuple, ParamSpec, cast

from tracker.commands.argument import Argument, Scope
from tracker.commands.who import Ids, WhoArgument
from tracker.engine.rules.questions import TypedDice
from tracker.engine.stepping.stepper import Stepper
from tracker.errors import Refusal
from tracker.session.commands import CommandContext
from tracker.session.session import Session
from tracker.text import quoted
from tracker.views.markup import PostKind

Values = ParamSpec("Values")


Request = Literal["status", "help", "quit", "map", "players' map", "post", "triggers"]
"""What only the front end can do."""


class Outcome(NamedTuple):
    notice: str = ""
    request: Request | None = None
    post: PostKind = PostKind()  # What a request for a post is for.


NOTHING_TO_DO = Outcome("Nothing to do.")


@dataclass(frozen=True)
class CommandSpec(Generic[Values]):
    """Call it with its arguments' values to make a command, as keys do."""

    name: str
    summary: str
    arguments: Sequence[Argument[Any]]
    handler: Callable[..., Outcome | None]
    is_step: bool  # If so its handler takes a `CommandContext`, and otherwise the `Session`.
    previews_dice: bool = False  # Its preview may show dice that the app would roll.
    is_about_open_step: bool = False  # As `next` is: at another step it would mean something else.
    describe: Callable[..., str] | None = None  # For one that is no step: what it would do.
    needs_map: bool = False  # Without one, it is not offered.
    needs_triggers: bool = False  # Likewise, without a trigger or a zone.

    @property
    def usage(self) -> str:
        return " ".join([self.name, *[each.label for each in self.arguments if each.label]])

    def __call__(self, *values: Values.args, **_: Values.kwargs) -> "Command":
        return Command(self, values, self.write(values))

    def parse(self, context: CommandContext, text: str, selected: int | None = None) -> "Command":
        """`selected` is a card that stands for the first WHO, as when a key has begun it."""
        if text and not self.arguments:
            raise Refusal(f"{self.name} takes nothing after it.")
        scope, rest = Scope(context, self.usage, selected), text
        for index, argument in enumerate(self.arguments):
            scope.words_after = sum(later.min_words for later in self.arguments[index + 1 :])
            value, rest = argument.split(rest, scope)
            scope.values.append(value)
        if rest:
            raise Refusal(f"Cannot read {quoted(rest)}. Write it as: {self.usage}")
        return Command(self, tuple(scope.values), f"{self.start(selected)} {text}".strip())

    def start(self, selected: int | None) -> str:
        """The words that a key stands for, such as `damage #3`."""
        return self.write([] if selected is None else [(selected,)])

    def write(self, values: Sequence[object]) -> str:
        """The command as far as these values take it."""
        written = [each.write(value) for each, value in zip(self.arguments, values, strict=False)]
        return " ".join(filter(None, [self.name, *written]))


class Command(NamedTuple):
    spec: CommandSpec[...]
    values: tuple[object, ...]
    text: str

    @property
    def targets(self) -> Ids:
        """Those whom its WHO names."""
        names_some = self.values and isinstance(self.spec.arguments[0], WhoArgument)
        return cast(Ids, self.values[0]) if names_some else ()

    def run(self, session: Session, dice: TypedDice | None = None) -> Outcome:
        if self.spec.is_step:
            return Outcome() if session.execute(self, dice) else NOTHING_TO_DO
        outcome = self.spec.handler(session, *self.values)
        session.interrupt()
        return outcome or Outcome()

    def apply(self, context: CommandContext) -> None:
        self.spec.handler(context, *self.values)

    def preview(self, session: Session) -> Stepper | None:
        """None if it is no step, or if what it does is for the dice to say."""
        if not self.spec.is_step:
            return None
        stepper = session.preview(self)
        has_rolled = stepper.dice.rolled != session.history.dice_rolled
        return None if has_rolled and not self.spec.previews_dice else stepper


def step_command(
    name: str,
    summary: str,
    *arguments: Argument[Any],
    previews_dice: bool = False,
    is_about_open_step: bool = False,
    needs_map: bool = False,
    needs_triggers: bool = False,
) -> Callable[[Callable[Concatenate[CommandContext, Values], None]], CommandSpec[Values]]:
    """Declares a command that changes the fight."""
    return lambda handler: CommandSpec(
        name,
        summary,
        arguments,
        handler,
        True,
        previews_dice,
        is_about_open_step,
        needs_map=needs_map,
        needs_triggers=needs_triggers,
    )


def session_command(
    name: str,
    summary: str,
    *arguments: Argument[Any],
    needs_map: bool = False,
    needs_triggers: bool = False,
) -> Callable[[Callable[Concatenate[Session, Values], Outcome]], CommandSpec[Values]]:
    """Declares a command that is no step of the fight, such as `undo` or `export`."""
    return lambda handler: CommandSpec(
        name, summary, arguments, handler, False, needs_map=needs_map, needs_triggers=needs_triggers
    )
