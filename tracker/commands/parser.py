"""Turns a line of text into a command or a reply."""

from tracker.commands.handlers import pacing
from tracker.commands.handlers.ruleset_commands import spec_for_rule
from tracker.commands.replies import parse_reply
from tracker.commands.spec import NOTHING_TO_DO, Command, CommandSpec, Outcome
from tracker.commands.vocabulary import find_spec, rule_command
from tracker.engine.rules.questions import Accept, Choice, Reply, TypedDice
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.text import clean_text, fold

MAX_LINE = 4_000
_TAKE_THE_SUGGESTIONS = (pacing.play_round, pacing.play_to_the_end)


def run_line(session: Session, line: str) -> Outcome:
    return run_input(session, parse_line(session, line))


def run_input(session: Session, parsed: Command | Reply, dice: TypedDice | None = None) -> Outcome:
    typed = parsed if isinstance(parsed, TypedDice) else None
    plays_on = isinstance(parsed, Command) and parsed.spec in _TAKE_THE_SUGGESTIONS
    # At a roll, typed dice are for that roll.
    accepts = isinstance(parsed, Accept) or (typed and isinstance(session.question, Choice))
    if session.proposal and (accepts or plays_on):
        session.take_proposal(lambda each: rule_command(each, session).run(session, typed))
        if accepts:
            return Outcome()
    if isinstance(parsed, Command):
        return parsed.run(session, dice)
    return Outcome() if session.reply(parsed) else NOTHING_TO_DO


def parse_line(session: Session, line: str) -> Command | Reply:
    line = _clean(line).removeprefix(":").strip()
    if (reply := parse_reply(line, session.question)) is not None:
        return reply
    name, _, text = line.partition(" ")
    # Alone, `help` lists the commands. With a name it is the game's action, if it has one.
    action = session.ruleset.find_command("help") if text and fold(name) == "help" else None
    spec = spec_for_rule(action) if action else find_spec(name, session.ruleset)
    return spec.parse(session.context, text)._replace(text=line)


def parse_arguments(
    session: Session, spec: CommandSpec[...], text: str, selected: int | None = None
) -> Command:
    return spec.parse(session.context, _clean(text), selected)


def _clean(text: str) -> str:
    if len(text) > MAX_LINE:
        raise Refusal(f"A line has at most {MAX_LINE:,} characters.")
    return clean_text(text)
