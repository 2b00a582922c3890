"""The last exchange or round, fit to be posted for the players."""

import textwrap

from tracker.engine.events import Event, abilities, combat, combatant, flow, triggers
from tracker.engine.rolls import RollResult
from tracker.engine.state import Fight
from tracker.saves.history import History
from tracker.saves.past_rolls import rolls_in
from tracker.text import format_number
from tracker.views.lines import Line, Span
from tracker.views.markup import MARKUPS, Markup, PostKind
from tracker.views.players.story import PlayersLog
from tracker.views.players.witness import Witness

_Told = tuple[Event, list[Line]]

_BEGINS_AN_EXCHANGE = combat.Tested | abilities.AbilityUsed | triggers.SetOff
_PART_OF_AN_EXCHANGE = (
    _BEGINS_AN_EXCHANGE
    | combat.Checked
    | combatant.LifeChanged
    | combatant.StatusChanged
    | combatant.ConditionSet
)
_MAX_SPAN = 800  # Escaped, it still fits in a post.


def post_parts(history: History, kind: PostKind) -> list[str]:
    """More than one only where it is too long for a post."""
    told, markup = _told(history), MARKUPS[kind.markup]
    start = _start_of_round(told) if kind.extent == "round" else _start_of_exchange(told)
    if len(told) > start + 1 and isinstance(told[-1][0], flow.RoundBegan):
        told.pop()  # Nothing has happened in it yet.
    lines = [
        each for _, lines in told[start:] for line in lines for each in _short_enough(line, markup)
    ]
    parts: list[str] = []
    for text in map(markup.line, lines):
        if parts and _length(f"{parts[-1]}\n{text}") <= (markup.max_characters or float("inf")):
            parts[-1] += f"\n{text}"
        else:
            parts.append(text)
    return parts


def _length(text: str) -> int:
    """As a browser counts it."""
    return len(text.encode("utf-16-le")) // 2


def _short_enough(line: Line, markup: Markup) -> list[Line]:
    if _length(markup.line(line)) <= (markup.max_characters or float("inf")):
        return [line]
    return [[Span(piece, role)] for text, role in line for piece in textwrap.wrap(text, _MAX_SPAN)]


def _told(history: History) -> list[_Told]:
    log, told, is_action_told = PlayersLog(history), [], False
    for (event, line), (_, fight) in zip(log.events_with_lines(), history.replay(), strict=True):
        rolls, concerned = rolls_in(event)
        # Dice go with what they led to, so those of a secret check stay secret too.
        if isinstance(event, triggers.SetOff | abilities.AbilityUsed):
            is_action_told = bool(line)
        is_amount = isinstance(event, abilities.AmountRolled) and is_action_told
        is_told = line or is_amount or isinstance(event, combat.Tested)
        lines = (
            [_dice_line(rolls, fight, log.witness)]
            if rolls and is_told and log.witness.sees(*concerned)
            else []
        )
        if (
            line
            and isinstance(event, combatant.LifeChanged)
            and (who := fight.combatants[event.who]).in_party
        ):
            line = [
                *line,
                Span(f" ({event.after}/{who.max_life} {history.ruleset.life_unit} left)"),
            ]
        if lines := lines + ([line] if line else []):
            told.append((event, lines))
    return told


def _dice_line(rolls: tuple[RollResult, ...], fight: Fight, witness: Witness) -> Line:
    """Only the party's own modifiers are shown."""
    line = [Span("🎲 ")]
    for roll in rolls:
        name = "GM" if roll.who is None else witness.names[roll.who]
        faces, total = roll.shown.faces, roll.shown.total
        shown = ", ".join(map(str, faces)) if faces else total
        text = f"{name}, {roll.purpose}: ({shown})"
        is_open = roll.who is not None and fight.combatants[roll.who].in_party
        if is_open and roll.own_bonus:
            text += f" {roll.own_bonus:+} = {format_number(total + roll.own_bonus)}"
        elif len(faces) > 1:
            text += f" = {format_number(total)}"
        line.append(Span(f"{text}{'' if roll is rolls[-1] else ' · '}"))
    return line


def _start_of_round(told: list[_Told]) -> int:
    """Of the last one in which something has happened."""
    starts = [
        index for index, (event, _) in enumerate(told[:-1]) if isinstance(event, flow.RoundBegan)
    ]
    return starts[-1] if starts else 0


def _start_of_exchange(told: list[_Told]) -> int:
    """With the moves and the narration that led up to it."""
    starts = [
        index for index, (event, _) in enumerate(told) if isinstance(event, _BEGINS_AN_EXCHANGE)
    ]
    if not starts:
        return _start_of_round(told)
    start = starts[-1]
    while start and not isinstance(told[start - 1][0], _PART_OF_AN_EXCHANGE):
        start -= 1
    return start
