"""The row under a command that is being typed: what Enter would do, or what could follow."""

from contextlib import suppress

from tracker.commands.spec import Command
from tracker.commands.vocabulary import find_spec
from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeChanged
from tracker.errors import IncompleteCommand, Refusal
from tracker.session.session import Session
from tracker.tui.drawing import join_to_fit, width_of, wrap
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.command_line import CommandLineMode
from tracker.views.lines import Line, Span, plain
from tracker.views.log.events import LogWriter
from tracker.views.prompt import describe_command

_MAX_PARTS = 40  # More never fit on a row.


def command_preview(model: FightModel, mode: CommandLineMode, width: int) -> list[Line]:
    error = ""
    try:
        parsed = mode.parse()
        if isinstance(parsed, Command) and parsed.spec.describe:
            return description_rows(model, parsed, width)
        if isinstance(parsed, Command) and (result := _result(model, parsed, width)):
            return [[*result, Span("   "), *_completions(mode, width - width_of(result) - 3)]]
    except IncompleteCommand:
        pass
    except Refusal as refusal:
        error = str(refusal) if mode.editor.text else ""
    return [_completions(mode, width) or [Span(error or _usage(model.session, mode), "muted")]]


def description_rows(model: FightModel, command: Command, width: int) -> list[Line]:
    """For a command that is no step, and says itself what it would do."""
    assert command.spec.describe
    try:
        return wrap([Span(command.spec.describe(model.session, *command.values), "good")], width)
    except Refusal as refusal:
        return wrap([Span(str(refusal), "muted")], width)


def _result(model: FightModel, command: Command, width: int) -> Line:
    session = model.session
    if not (after := command.preview(session)):
        return []
    writer = LogWriter(after.fight, session.ruleset)
    parts = [_in_brief(event, writer) for event in after.events[:_MAX_PARTS]]
    waiting = after.fight.pending_commands[len(session.fight.pending_commands) :]
    if waiting and waiting[0].name == "use":
        parts.insert(0, describe_command(session, waiting[0]))
    shown, rest = join_to_fit([Span(part, "good") for part in parts if part], width - 2)
    return [*shown, Span(" …", "good")] if rest else shown


def _in_brief(event: Event, writer: LogWriter) -> str:
    if isinstance(event, LifeChanged):
        change = f"{event.before} → {event.after} {writer.ruleset.life_unit}"
        return f"{writer.name(event.who).text}: {change}"
    return "; ".join(" ".join(plain(row).split()) for row in writer.lines([event]))


def _completions(mode: CommandLineMode, width: int) -> Line:
    completions, typed = mode.completions(), mode.editor.text
    if completions in ([], [typed]) or width < 12:
        return []
    start = typed.rfind(" ") + 1 if len(completions) > 1 else 0
    words = [Span(each[start:].strip() or each, "muted") for each in completions[:_MAX_PARTS]]
    return [Span("tab ", "accent bold"), *join_to_fit(words, width - 4, "  ")[0]]


def _usage(session: Session, mode: CommandLineMode) -> str:
    with suppress(Refusal):
        spec = mode.spec or find_spec(mode.editor.text.strip().partition(" ")[0], session.ruleset)
        return f"{spec.usage} · {spec.summary}"
    return ""
