"""The bottom rows: the prompt, the line being typed, messages and the footer."""

import re

from rich.cells import cell_len

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.rules.questions import RollRequest
from tracker.engine.state import Fight
from tracker.tui.drawing import first_that_fits, fit, join_to_fit, spread, truncate, width_of, wrap
from tracker.tui.fight.actions import footer_hints, pinned_hints
from tracker.tui.fight.interfaces import Mode
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.modes.action_menu import ActionMenuMode
from tracker.tui.fight.modes.amend import AmendMode
from tracker.tui.fight.modes.card_number import CardNumberMode
from tracker.tui.fight.modes.command_line import CommandLineMode
from tracker.tui.fight.modes.confirm import ConfirmMode
from tracker.tui.fight.modes.text_entry import TextEntryMode
from tracker.tui.fight.panes.action_menu import action_menu_rows
from tracker.tui.fight.panes.command_preview import command_preview, description_rows
from tracker.tui.fight.panes.frame_state import ACTOR
from tracker.tui.widgets.footer import footer_lines, hint_line
from tracker.views.lines import Line, Span, name_span, plain
from tracker.views.prompt import Prompt, describe_command, prompt_for, usable_abilities
from tracker.views.stat_block import NOT_PLAYED, NOTES, reminders

_MORE_ROWS_FOR_THE_MENU = 3
_MAX_REMINDED = 2  # The two of an exchange.
# What ends a question in brackets, such as what is left of the turn, can go to the row below.
_ASIDE = re.compile(r"(?P<main>.*) \((?P<aside>[^()]+)\) ?")
_LAST_CLAUSE = re.compile(r"(?:,| and|\.) (?!.*(?:,| and|\.) ).*")


def prompt_rows(model: FightModel, width: int, max_rows: int) -> list[Line]:
    if long_step := model.session.long_step:
        return _progress_rows(long_step.stepper.fight, width)
    prompt, mode, inner = prompt_for(model.session), model.mode, width - 1
    if isinstance(mode, ActionMenuMode):
        last = _message_rows(model, inner, 2) if model.messages else _footer(model, inner)
        menu = action_menu_rows(model, mode, inner, max_rows + _MORE_ROWS_FOR_THE_MENU - len(last))
        return [[Span(" "), *fit(row, inner)] for row in (*menu, *last)]

    if model.messages:
        last = _message_rows(model, inner, max_rows - 2)
    elif isinstance(mode, CommandLineMode):
        last = command_preview(model, mode, inner)[: max_rows - 2]
    elif isinstance(mode, AmendMode) and mode.amendment:
        last = description_rows(model, mode.amendment, inner)[: max_rows - 2]
    else:
        last = _footer(model, inner)
    first, second = _question_rows(model, prompt, inner)
    rows = (first, second, *last) if second or model.ruleset.has_odds else (first, *last)
    return [[Span(" "), *fit(row, inner)] for row in rows]


def reminder_rows(model: FightModel, width: int, max_rows: int) -> list[Line]:
    """Returns the notes of whoever acts, and as its turn starts what it leaves to the GM."""
    fight = model.fight
    actors = () if fight.decided else [fight.combatants[each] for each in model.actors]
    lines = [_reminder(model, who) for who in actors[:_MAX_REMINDED]]
    rows = [row for line in lines if line for row in wrap(line, width - 1, indent=3)]
    if len(rows) > max_rows > 0:
        more = [
            Span(f" … {model.keymap.label('info')}", "accent bold"),
            Span(" shows all", "muted"),
        ]
        last = wrap(rows[max_rows - 1], width - width_of(more) - 1)[0]
        rows[max_rows - 1] = spread(last, more, width)
    return [fit(row, width) for row in rows[:max_rows]]


def _reminder(model: FightModel, who: Combatant) -> Line:
    """Puts the notes first, since they are the GM's own words."""
    line: Line = []
    is_turn_start = who.id == model.fight.turn and bool(prompt_for(model.session).not_played)
    for label, text, _ in reversed(reminders(model.ruleset, who)):
        if label == NOT_PLAYED and not is_turn_start:
            continue
        line += [Span(" " if label == NOTES else f" {label}: ", "muted"), *text]
    return line and [Span(" ✎ ", "accent"), name_span(model.fight, who), Span(":"), *line]


def _progress_rows(ahead: Fight, width: int) -> list[Line]:
    standing = sum(who.is_active for who in ahead.order)
    progress = [Span(f"Playing round {ahead.round}, with {standing} still fighting…", "text bold")]
    return [
        [Span(" "), *fit(row, width - 1)] for row in (progress, [], hint_line([("esc", "stop")]))
    ]


def _question_rows(model: FightModel, prompt: Prompt, width: int) -> tuple[Line, Line]:
    """What is asked and what Space will do; then the odds, or whatever is being entered."""
    mode = model.mode
    about = [
        Span(f" {prompt.about} ", ACTOR)
        if model.session.question
        else Span("Nothing is left to play." if model.fight.decided else prompt.about, "text bold")
    ]
    odds = model.odds.text(model.session, mode.command if mode else None)
    if prompt.orders and not (odds.sentence or mode):
        odds = odds._replace(sentence=f"Then: {prompt.orders}")
    if entering := _entering(mode, width):
        beside = [Span(f" {odds.sentence}", "dice")]
        return about + (beside if width_of(about + beside) <= width else []), entering
    if model.overlay and model.overlay.takes_every_key:
        return about, []

    offer, typed = _offer(model, prompt)
    keys = _other_keys(model, prompt, width)
    if prompt.brief and width_of(about + offer + keys) > width:
        about = [Span(f" {prompt.brief} ", ACTOR)]
    if width_of(about + offer) > width and (aside := _ASIDE.fullmatch(about[0].text)):
        about = [about[0]._replace(text=f"{aside['main']} ")]
        first_words = aside["aside"][0].upper() + aside["aside"][1:]
        odds = odds._replace(sentence=f"{first_words}. {odds.sentence}".strip(), brief="")
    first = first_that_fits(
        width,
        about + offer + typed + keys,
        about + offer + typed,
        about + offer,
        fit(about, max(width // 3, width - width_of(offer))) + offer,
    )
    keys = [] if keys and first[-1] is keys[-1] else keys
    if typed and typed[0] not in first and model.fight.dice_mode != "app":
        or_type = [Span(f" or type {prompt.typed}  ", "text bold")]
        with_odds = [*or_type, Span(odds.sentence, "dice")]
        return first, first_that_fits(
            width, with_odds + keys, or_type + keys if keys else with_odds, or_type + keys
        )
    shorter = _LAST_CLAUSE.sub(".", odds.sentence)
    second = first_that_fits(
        width,
        [Span(str(odds), "dice"), *keys],
        [Span(odds.sentence, "dice"), *keys],
        *([[Span(odds.brief, "dice"), *keys]] if odds.brief else []),
        *([] if model.choice_letters else [[Span(odds.sentence, "dice")]]),
        [Span(shorter, "dice"), *(keys if model.choice_letters else [])],
        keys[1:] if model.choice_letters else [Span(shorter, "dice")],
    )
    return first, second if odds.sentence else keys[1:]


def _entering(mode: Mode | None, width: int) -> Line:
    if isinstance(mode, CardNumberMode):
        return [Span("Select #", "accent bold"), Span(mode.typed), Span(" ", "text reverse")]
    if isinstance(mode, ConfirmMode):
        return [Span(mode.question, "warning bold")]
    if not isinstance(mode, TextEntryMode):
        return []
    label = mode.label if mode.label == ":" else f"{truncate(mode.label, width // 2)}: "
    return [Span(label, "accent bold"), *mode.editor.line(width - cell_len(label))]


def _offer(model: FightModel, prompt: Prompt) -> tuple[Line, Line]:
    """What Space or Enter will do, and the dice that may be typed instead."""
    if model.mode and model.mode.command:
        does = describe_command(model.session, model.mode.command)
        return [Span("  Enter: ", "accent bold"), Span(does, "text bold")], []
    if not prompt.space:
        return [Span(f"  Type {prompt.typed}", "text bold")] if prompt.typed else [], []
    key = model.keymap.label("step")
    key = key.capitalize() if len(key) > 1 else key
    offer = [Span(f"  {key}: ", "accent bold"), Span(_what_space_does(model, prompt), "text bold")]
    if model.session.is_on_autopilot:
        offer.append(Span(" and play on", "muted"))
    return offer, [Span(f", or type {prompt.typed}")] if prompt.typed else []


def _what_space_does(model: FightModel, prompt: Prompt) -> str:
    question = model.session.question
    if prompt.space != "roll":
        return prompt.space
    if not isinstance(question, RollRequest):
        return "the app rolls" if model.fight.dice_mode == "table" else "roll"
    if model.session.stepper.table_rolls(question):
        return "the app rolls"
    return "roll damage" if model.fight.blows else "roll"


def _other_keys(model: FightModel, prompt: Prompt, width: int) -> Line:
    hints = [item for item in model.choice_letters.items() if item[1] != prompt.space]
    names = usable_abilities(model.session)
    if names and not model.mode and (menu_key := model.keymap.label("abilities")):
        shown, rest = join_to_fit([Span(name) for name in names], width // 2, ", ")
        hints.append((menu_key, plain(shown) + (f" +{len(rest)}" if rest else "")))
    return [Span("   "), *hint_line(hints)] if hints else []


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
