"""The prompt, the line being typed, messages and the footer."""

from rich.cells import cell_len

from tracker.tui.drawing import cropped, fit, width_of, wrap
from tracker.tui.fight.actions import ALWAYS_IN_FOOTER, footer_hints
from tracker.tui.fight.controller import Desk
from tracker.tui.fight.modes import Picking, Typing
from tracker.tui.fight.panes.command_preview import outlook
from tracker.views.lines import Line, Span
from tracker.views.prompt import Prompt, describe, prompt_for

Hints = list[tuple[str, str]]


def save_warning(desk: Desk, width: int) -> list[Line]:
    if not (problem := desk.session.journal.problem):
        return []
    text = f" NOT SAVED: {problem}. To save elsewhere, type :save PATH"
    return [fit([Span(text, "bad bold reverse")], width, role="bad reverse")]


def prompt_rows(desk: Desk, width: int, most: int) -> list[Line]:
    prompt, mode, inner = prompt_for(desk.session), desk.mode, width - 1
    odds = desk.odds.text(desk.session, mode.command if mode else None)
    about = [Span(cropped(prompt.about, max(inner // 3, inner - cell_len(odds) - 2)), "text bold")]
    about += [Span(f": {odds}", "dice")] if odds else []
    if isinstance(mode, Typing):
        second = _typed(mode, inner)
        last = [_hints(list(mode.hints)) if mode.hints else outlook(desk.session, mode, inner)]
    else:
        second, last = _offer(desk, prompt, inner), [_footer(desk, inner)]
    if desk.messages:
        last = [row for message in desk.messages[:most] for row in wrap([message], inner)]
        if len(last) > most - 2:
            last = [*last[: most - 3], [Span(f"… {len(last) - most + 3} more lines", "muted")]]
            last[-1].append(Span(", under help" * bool(desk.notices), "muted"))
    return [[Span(" "), *fit(row, inner)] for row in (about, second, *last)]


def _hints(hints: Hints) -> Line:
    return [
        span
        for key, label in hints
        for span in (Span(key, "accent bold"), Span(f" {label}  ", "muted"))
    ]


def _offer(desk: Desk, prompt: Prompt, width: int) -> Line:
    mode, key = desk.mode, desk.keymap.label("step")
    key = key.capitalize() if len(key) > 1 else key
    if isinstance(mode, Picking):
        return [Span("Select card #", "accent bold"), Span(mode.digits), Span(" ", "text reverse")]
    if desk.overlay and desk.overlay.takes_every_key:
        return []
    if mode and mode.command:
        return [
            Span("Enter ", "accent bold"),
            Span(describe(desk.fight, desk.session.ruleset, mode.command)),
        ]
    if not prompt.space:
        return []
    line = [Span(f"{key} ", "accent bold"), Span(prompt.space)]
    if desk.session.is_unattended:
        line.append(Span(" and play on", "muted"))
    others = [
        (letter, option) for letter, option in desk.choice_letters.items() if option != prompt.space
    ]
    typed = [Span(f", or type {prompt.typed}", "muted")] if prompt.typed else []
    ending = [Span("   "), *_hints(others)] if others else []
    return line + typed + ending if width_of(line + typed + ending) <= width + 2 else line + ending


def _footer(desk: Desk, width: int) -> Line:
    if desk.overlay and desk.overlay.takes_every_key:
        return _hints(list(desk.overlay.hints))
    if desk.mode:
        return _hints(list(desk.mode.hints))
    fixed = [
        (desk.keymap.label(name), name) for name in ALWAYS_IN_FOOTER if desk.keymap.label(name)
    ]
    hints = list(desk.overlay.hints if desk.overlay else ()) + footer_hints(desk)
    room = width + 2 - width_of(_hints(fixed))
    shown = []
    for key, label in hints:
        if (room := room - len(key) - len(label) - 3) >= 0:
            shown.append((key, label))
    *line, last = _hints(shown + fixed) or [Span("")]
    return [*line, last._replace(text=last.text.rstrip())]


def _typed(mode: Typing, width: int) -> Line:
    label = cropped(mode.label, width // 2) + ("" if mode.label == ":" else ": ")
    return [Span(label, "accent bold"), *mode.editor.line(width - cell_len(label))]
