"""Turns a line of text into a command or a reply."""

from tracker.commands.argument import Scope
from tracker.commands.spec import NOTHING_TO_DO, Command, CommandSpec, Outcome
from tracker.commands.vocabulary import find_spec
from tracker.dice.results import looks_like_dice
from tracker.engine.questions import Choice, Question
from tracker.engine.replies import Accept, PickedOption, Reply, TypedDice
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.text import clean_text, keyword, quoted
from tracker.views.prompt import choice_letters

MAX_LINE = 4_000


def run_line(session: Session, line: str) -> Outcome:
    return run_input(session, parse_line(session, line))


def run_input(session: Session, parsed: Command | Reply, dice: TypedDice | None = None) -> Outcome:
    if isinstance(parsed, Command):
        return parsed.run(session, dice)
    return Outcome() if session.reply(parsed) else NOTHING_TO_DO


def parse_line(session: Session, line: str) -> Command | Reply:
    line = _clean(line).removeprefix(":").strip()
    if (reply := _parse_reply(line, session.question)) is not None:
        return reply
    name, _, text = line.partition(" ")
    return parse_arguments(session, find_spec(name, session.ruleset), text)._replace(text=line)


def parse_arguments(
    session: Session, spec: CommandSpec[...], text: str, selected: int | None = None
) -> Command:
    """`selected` is a card that stands for the first WHO, as when a key has begun the command."""
    rest = text = _clean(text)
    if text and not spec.arguments:
        raise Refusal(f"{spec.name} takes nothing after it.")
    scope = Scope(session, spec.usage, selected)
    for index, argument in enumerate(spec.arguments):
        scope.words_after = sum(later.min_words for later in spec.arguments[index + 1 :])
        value, rest = argument.split(rest, scope)
        scope.values.append(value)
    if rest:
        raise Refusal(f"Cannot read {quoted(rest)}. Write it as: {spec.usage}")
    return Command(spec, tuple(scope.values), f"{command_start(spec, selected)} {text}".strip())


def command_start(spec: CommandSpec[...], selected: int | None) -> str:
    """The words that a key stands for, such as `damage #3`."""
    return spec.write([] if selected is None else [(selected,)])


def _clean(text: str) -> str:
    if len(text) > MAX_LINE:
        raise Refusal(f"A line has at most {MAX_LINE:,} characters.")
    return clean_text(text)


def _parse_reply(line: str, question: Question | None) -> Reply | None:
    if not line:
        return Accept()
    if looks_like_dice(line):
        return TypedDice(line)
    if not isinstance(question, Choice):
        return None
    word = keyword(line).replace("_", " ")
    named = [option for option in question.options if word in (option, option.split()[0])]
    option = named[0] if named else choice_letters(question).get(word)
    return PickedOption(option) if option else None
