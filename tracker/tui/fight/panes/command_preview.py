"""The row under a command that is being typed: what Enter would do, or what could follow."""

from tracker.commands.parser import find_word
from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeChanged
from tracker.errors import IncompleteCommand, Refusal
from tracker.session.session import Session
from tracker.tui.drawing import joined, width_of
from tracker.tui.fight.modes import CommandLineMode
from tracker.views.lines import Line, Span, plain
from tracker.views.log import LogWriter

_MOST_PARTS = 40  # More never fit on a row.


def outlook(session: Session, mode: CommandLineMode, width: int) -> Line:
    line, trouble = mode.line.strip(), ""
    try:
        if line and (preview := _preview(session, line, width)):
            return [*preview, Span("   "), *_offers(mode, width - width_of(preview) - 3)]
    except IncompleteCommand:
        pass
    except Refusal as refusal:
        trouble = str(refusal) if mode.editor.text and not line[0].isdigit() else ""
    return _offers(mode, width) or [Span(trouble or _usage(session, line), "muted")]


def _preview(session: Session, line: str, width: int) -> Line:
    if not (ahead := session.preview(line)):
        return []
    log_writer = LogWriter(ahead.fight, session.ruleset)
    parts = [_in_brief(event, log_writer) for event in ahead.events[:_MOST_PARTS]]
    shown, rest = joined([Span(part, "good") for part in parts if part], width - 2)
    return [*shown, Span(" …", "good")] if rest else shown


def _in_brief(event: Event, log_writer: LogWriter) -> str:
    if isinstance(event, LifeChanged):
        change = f"{event.before} → {event.after} {log_writer.ruleset.life_unit}"
        return f"{log_writer.name(event.who).text}: {change}"
    return "; ".join(" ".join(plain(row).split()) for row in log_writer.lines([event]))


def _offers(mode: CommandLineMode, width: int) -> Line:
    offers, typed = mode.offers(), mode.editor.text
    if offers in ([], [typed]) or width < 12:
        return []
    start = typed.rfind(" ") + 1 if len(offers) > 1 else 0
    words = [Span(offer[start:].strip() or offer, "muted") for offer in offers[:_MOST_PARTS]]
    return [Span("tab ", "accent bold"), *joined(words, width - 4, "  ")[0]]


def _usage(session: Session, line: str) -> str:
    try:
        word, _ = find_word(line, session.words, session.fight.rules)
    except Refusal:
        return ""
    return f"{word.usage} · {word.summary}"
