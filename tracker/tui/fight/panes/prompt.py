"""The bottom rows: the prompt, the line being typed, messages and the footer."""

from rich.cells import cell_len

from tracker.engine.state import Fight
from tracker.tui.drawing import fit, truncate, width_of, wrap
from tracker.tui.fight.actions import footer_hints, pinned_hints
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.action_menu import ActionMenuMode
from tracker.tui.fight.modes.amend import AmendMode
from tracker.tui.fight.modes.card_number import CardNumberMode
from tracker.tui.fight.modes.command_line import CommandLineMode
from tracker.tui.fight.modes.confirm import ConfirmMode
from tracker.tui.fight.modes.text_entry import TextEntryMode
from tracker.tui.fight.panes.action_menu import action_menu_rows
from tracker.tui.fight.panes.command_preview import command_preview, description_rows
from tracker.tui.widgets.footer import footer_lines, hint_line
from tracker.views.lines import Line, Span
from tracker.views.prompt import Prompt, describe_command, prompt_for

_MORE_ROWS_FOR_THE_MENU = 2


def prompt_rows(model: FightModel, width: int, max_rows: int) -> list[Line]:
    if long_step := model.session.long_step:
        return _progress_rows(long_step.stepper.fight, width)
    prompt, mode, inner = prompt_for(model.session), model.mode, width - 1
    if isinstance(mode, ActionMenuMode):
        last = _message_rows(model, inner, 2) if model.messages else _footer(model, inner)
        menu = action_menu_rows(model, mode, inner, max_rows + _MORE_ROWS_FOR_THE_MENU - len(last))
        return [[Span(" "), *fit(row, inner)] for row in (*menu, *last)]

    entry = (
        _typed_line(mode, inner)
        if isinstance(mode, TextEntryMode)
        else _offer(model, prompt, inner)
    )
    if model.messages:
        last = _message_rows(model, inner, max_rows - 2)
    elif isinstance(mode, CommandLineMode):
        last = command_preview(model, mode, inner)[: max_rows - 2]
    elif isinstance(mode, AmendMode) and mode.amendment:
        last = description_rows(model, mode.amendment, inner)[: max_rows - 2]
    else:
        last = _footer(model, inner)
    return [
        [Span(" "), *fit(row, inner)] for row in (_question(model, prompt, inner), entry, *last)
    ]


def _progress_rows(ahead: Fight, width: int) -> list[Line]:
    standing = sum(who.is_active for who in ahead.order)
    progress = [Span(f"Playing round {ahead.round}, with {standing} still fighting…", "text bold")]
    return [
        [Span(" "), *fit(row, width - 1)] for row in (progress, [], hint_line([("esc", "stop")]))
    ]


def _question(model: FightModel, prompt: Prompt, width: int) -> Line:
    odds = model.odds.text(model.session, model.mode.command if model.mode else None)
    about = Span(truncate(prompt.about, max(width // 3, width - cell_len(odds) - 2)), "text bold")
    return [about, Span(f": {odds}", "dice")] if odds else [about]


def _typed_line(mode: TextEntryMode, width: int) -> Line:
    label = mode.label if mode.label == ":" else f"{truncate(mode.label, width // 2)}: "
    return [Span(label, "accent bold"), *mode.editor.line(width - cell_len(label))]


def _offer(model: FightModel, prompt: Prompt, width: int) -> Line:
    """What Space or Enter will do."""
    mode = model.mode
    if isinstance(mode, CardNumberMode):
        return [Span("Select card #", "accent bold"), Span(mode.digits), Span(" ", "text reverse")]
    if isinstance(mode, ConfirmMode):
        return [Span(mode.question, "warning bold")]
    if model.overlay and model.overlay.takes_every_key:
        return []
    if mode and mode.command:
        return [Span("Enter ", "accent bold"), Span(describe_command(model.session, mode.command))]
    if not prompt.space:
        return []
    key = model.keymap.label("step")
    line = [
        Span(f"{key.capitalize() if len(key) > 1 else key} ", "accent bold"),
        Span(prompt.space),
    ]
    if model.session.is_on_autopilot:
        line.append(Span(" and play on", "muted"))
    others = [
        (letter, option)
        for letter, option in model.choice_letters.items()
        if option != prompt.space
    ]
    if prompt.abilities and (menu_key := model.keymap.label("abilities")):
        others.append((menu_key, prompt.abilities))
    typed = [Span(f", or type {prompt.typed}", "muted")] if prompt.typed else []
    ending = [Span("   "), *hint_line(others)] if others else []
    return line + typed + ending if width_of(line + typed + ending) <= width else line + ending


def _message_rows(model: FightModel, width: int, max_rows: int) -> list[Line]:
    rows = [row for message in model.messages[: max_rows + 2] for row in wrap([message], width)]
    if len(rows) <= max_rows:
        return rows
    where = ", under help" if model.notices else ""
    return [
        *rows[: max_rows - 1],
        [Span(f"… {len(rows) - max_rows + 1} more lines{where}", "muted")],
    ]


def _footer(model: FightModel, width: int) -> list[Line]:
    overlay = model.overlay
    if overlay and overlay.takes_every_key:
        return [hint_line(overlay.hints)]
    if model.mode:
        return [hint_line(model.mode.hints)]
    hints = [*(overlay.hints if overlay else ()), *footer_hints(model)]
    return footer_lines(hints, width, max_rows=1, pinned=pinned_hints(model))
