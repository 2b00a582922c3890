"""The row under a command that is being typed: what Enter would do, or what could follow."""

from tracker.commands.parser import find_word
from tracker.engine.events import Event
from tracker.engine.events.combatant import LifeChanged
from tracker.errors import Incomplete, Refusal
from tracker.session.session import Session
from tracker.tui.drawing import joined, width_of
from tracker.tui.fight.modes import Typing
from tracker.views.lines import Line, Span, plain
from tracker.views.log import Narrator

_MOST_PARTS = 40  # More never fit on a row.


def outlook(session: Session, mode: Typing, width: int) -> Line:
    line, trouble = mode.line.strip(), ""
    try:
        if line and (preview := _preview(session, line, width)):
            return [*preview, Span("   "), *_offers(mode, width - width_of(preview) - 3)]
    except Incomplete:
        pass
    except Refusal as refusal:
        trouble = str(refusal) if mode.editor.text and not line[0].isdigit() else ""
    return _offers(mode, width) or [Span(trouble or _usage(session, line), "muted")]


def _preview(session: Session, line: str, width: int) -> Line:
    if not (ahead := session.preview(line)):
        return []
    narrator = Narrator(ahead.fight, session.ruleset)
    parts = [_in_brief(event, narrator) for event in ahead.events[:_MOST_PARTS]]
    shown, rest = joined([Span(part, "good") for part in parts if part], width - 2)
    return [*shown, Span(" …", "good")] if rest else shown


def _in_brief(event: Event, narrator: Narrator) -> str:
    if isinstance(event, LifeChanged):
        change = f"{event.before} → {event.after} {narrator.ruleset.life_unit}"
        return f"{narrator.name(event.who).text}: {change}"
    return "; ".join(" ".join(plain(row).split()) for row in narrator.lines([event]))


def _offers(mode: Typing, width: int) -> Line:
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
