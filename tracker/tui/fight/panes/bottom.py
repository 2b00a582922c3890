"""The prompt, the line being typed, messages and the footer."""

from rich.cells import cell_len

from tracker.tui.drawing import fit, truncate, width_of, wrap
from tracker.tui.fight.actions import ALWAYS_IN_FOOTER, footer_hints
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.modes import CardNumberMode, CommandLineMode
from tracker.tui.fight.panes.command_preview import outlook
from tracker.views.lines import Line, Span
from tracker.views.prompt import Prompt, describe, prompt_for

Hints = list[tuple[str, str]]


def save_warning(controller: FightController, width: int) -> list[Line]:
    if not (problem := controller.session.journal.problem):
        return []
    text = f" NOT SAVED: {problem}. To save elsewhere, type :save PATH"
    return [fit([Span(text, "bad bold reverse")], width, role="bad reverse")]


def prompt_rows(controller: FightController, width: int, most: int) -> list[Line]:
    prompt, mode, inner = prompt_for(controller.session), controller.mode, width - 1
    odds = controller.odds.text(controller.session, mode.command if mode else None)
    about = [Span(truncate(prompt.about, max(inner // 3, inner - cell_len(odds) - 2)), "text bold")]
    about += [Span(f": {odds}", "dice")] if odds else []
    if isinstance(mode, CommandLineMode):
        second = _typed(mode, inner)
        last = [
            _hints(list(mode.hints)) if mode.hints else outlook(controller.session, mode, inner)
        ]
    else:
        second, last = _offer(controller, prompt, inner), [_footer(controller, inner)]
    if controller.messages:
        last = [row for message in controller.messages[:most] for row in wrap([message], inner)]
        if len(last) > most - 2:
            last = [*last[: most - 3], [Span(f"… {len(last) - most + 3} more lines", "muted")]]
            last[-1].append(Span(", under help" * bool(controller.notices), "muted"))
    return [[Span(" "), *fit(row, inner)] for row in (about, second, *last)]


def _hints(hints: Hints) -> Line:
    return [
        span
        for key, label in hints
        for span in (Span(key, "accent bold"), Span(f" {label}  ", "muted"))
    ]


def _offer(controller: FightController, prompt: Prompt, width: int) -> Line:
    mode, key = controller.mode, controller.keymap.label("step")
    key = key.capitalize() if len(key) > 1 else key
    if isinstance(mode, CardNumberMode):
        return [Span("Select card #", "accent bold"), Span(mode.digits), Span(" ", "text reverse")]
    if controller.overlay and controller.overlay.takes_every_key:
        return []
    if mode and mode.command:
        return [
            Span("Enter ", "accent bold"),
            Span(describe(controller.fight, controller.session.ruleset, mode.command)),
        ]
    if not prompt.space:
        return []
    line = [Span(f"{key} ", "accent bold"), Span(prompt.space)]
    if controller.session.is_unattended:
        line.append(Span(" and play on", "muted"))
    others = [
        (letter, option)
        for letter, option in controller.choice_letters.items()
        if option != prompt.space
    ]
    typed = [Span(f", or type {prompt.typed}", "muted")] if prompt.typed else []
    ending = [Span("   "), *_hints(others)] if others else []
    return line + typed + ending if width_of(line + typed + ending) <= width + 2 else line + ending


def _footer(controller: FightController, width: int) -> Line:
    if controller.overlay and controller.overlay.takes_every_key:
        return _hints(list(controller.overlay.hints))
    if controller.mode:
        return _hints(list(controller.mode.hints))
    fixed = [
        (controller.keymap.label(name), name)
        for name in ALWAYS_IN_FOOTER
        if controller.keymap.label(name)
    ]
    hints = list(controller.overlay.hints if controller.overlay else ()) + footer_hints(controller)
    room = width + 2 - width_of(_hints(fixed))
    shown = []
    for key, label in hints:
        if (room := room - len(key) - len(label) - 3) >= 0:
            shown.append((key, label))
    *line, last = _hints(shown + fixed) or [Span("")]
    return [*line, last._replace(text=last.text.rstrip())]


def _typed(mode: CommandLineMode, width: int) -> Line:
    label = truncate(mode.label, width // 2) + ("" if mode.label == ":" else ": ")
    return [Span(label, "accent bold"), *mode.editor.line(width - cell_len(label))]
