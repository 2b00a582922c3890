"""The parts of the screen's log that are laid out to its width: initiative, saves and locks."""

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len

from tracker.engine.events import Event, abilities, combat, combatant, flow
from tracker.engine.rolls import RollResult
from tracker.text import format_number, signed
from tracker.views.lines import BREAK, Line, Span, pad, plain
from tracker.views.log.events import LogWriter
from tracker.views.log.rolls import faces_text, modifiers_text
from tracker.views.tags import tags_in

_MAX_IN_ONE_COLUMN = 4  # Of names in the table of initiative. More go by their tags.


class _Save(NamedTuple):
    check: combat.Checked
    harm: combatant.LifeChanged | None


def entry_lines(events: Sequence[Event], writer: LogWriter, width: int) -> list[Line]:
    """Returns the lines of one entry, in the fullest form that needs no wrapping."""
    by_name = _lines(events, writer.for_block(events), width)
    if not (too_long := _count_too_long(by_name, width)):
        return by_name
    by_tag = _lines(events, writer.for_block(events, by_tag=True), width)
    return by_tag if _count_too_long(by_tag, width) < too_long else by_name


def initiative_table(
    events: Sequence[flow.InitiativeSet], writer: LogWriter, width: int
) -> list[Line]:
    """Returns a heading and the rows, with the highest initiative at the top left."""
    ordered = sorted(events, key=lambda each: -each.value)
    tags, digits = tags_in(writer.fight), max(len(str(each.value)) for each in events)

    def cell(event: flow.InitiativeSet, by_tag: bool) -> list[Line]:
        name = writer.name(event.who)
        return [
            [Span(format_number(event.value).rjust(digits), "text bold")],
            [name._replace(text=tags[event.who]) if by_tag else name],
            [span for roll in event.rolls for span in _dice(roll, writer, is_named=False)],
        ]

    rows = _in_columns([cell(each, by_tag=False) for each in ordered], width)
    if len(rows) == len(events) > _MAX_IN_ONE_COLUMN:
        rows = _in_columns([cell(each, by_tag=True) for each in ordered], width)
    return [[Span("Initiative", "muted")], *rows]


def _in_columns(cells: list[list[Line]], width: int) -> list[Line]:
    for count in range(min(len(cells), max(1, width // 10)), 0, -1):
        height = ceil(len(cells) / count)
        columns = [_aligned(cells[at : at + height]) for at in range(0, len(cells), height)]
        rows = [
            [span for line in row if line for span in (Span(" │ ", "muted"), *line)][1:]
            for row in zip_longest(*columns)
        ]
        if _width(rows[0]) <= width:
            break
    return rows


def _aligned(rows: list[list[Line]]) -> list[Line]:
    """Joins each row's cells, so that they stand under one another."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        [
            span
            for cell, width in zip(row, widths, strict=True)
            if width
            for span in (Span(" "), *cell, Span(pad("", width - _width(cell)), "muted"))
        ][1:]
        for row in rows
    ]


def _lines(events: Sequence[Event], writer: LogWriter, width: int) -> list[Line]:
    match events:
        case [combat.Paired(pairs)] if _count_too_long(writer.lines(events), width):
            return [writer.lines([combat.Paired((pair,))])[0] for pair in pairs]
    saves, others, first = _saves_in(events)
    if len(saves) < 2:
        return [each for line in writer.lines(events) for each in _split(line, width)]
    before, after = writer.lines(others[:first]), writer.lines(others[first:])
    return [*before, *_saves_table(saves, writer, width), *after]


def _split(line: Line, width: int) -> list[Line]:
    """Puts a heading such as `flight check, breaks below 5:` on a row above its roll."""
    if BREAK not in line:
        return [line]
    index = line.index(BREAK)
    head, (text, role), rest = line[:index], line[index + 1], line[index + 2 :]
    heading, _, outcome = text.partition(": ")
    if not heading or _width(line[index + 1 :]) + 2 <= width or not (outcome or rest):
        return [line]
    if rest:
        return [[*head, BREAK, Span(text.rstrip(), role)], [Span("  ", "muted"), *rest]]
    return [[Span(heading, "muted")], [*head, BREAK, Span(outcome, role)]]


def _saves_in(events: Sequence[Event]) -> tuple[list[_Save], list[Event], int]:
    """Returns the saves with their harm, the other events, and how many of those come first."""
    saves, others, first = list[_Save](), list[Event](), 0
    if any(isinstance(each, combat.Tested) for each in events):
        return [], [], 0
    for event in events:
        last = saves[-1] if saves and not saves[-1].harm else None
        match event:
            case combat.Checked((_,), "saves" | "fails", rolls) if rolls:
                first = first if saves else len(others)
                saves.append(_Save(event, None))
            case combatant.LifeChanged(who, "harm", rolls=()) if last and last.check.who == (who,):
                saves[-1] = last._replace(harm=event)
            case abilities.SaveFailed():
                pass
            case _:
                others.append(event)
    return saves, others, first


def _saves_table(saves: list[_Save], writer: LogWriter, width: int) -> list[Line]:
    """Gives up the modifiers' names, then the targets' names, and then the damage's working."""
    for brevity in range(5):
        rows = _aligned([_save_cells(each, writer, brevity) for each in saves])
        if max(map(_width, rows)) <= width:
            break
    lines, heading = list[Line](), ""
    for save, row in zip(saves, rows, strict=True):
        if save.check.heading != heading:
            lines.append([Span(heading := save.check.heading, "muted")])
        lines.append(row)
    return lines


def _save_cells(save: _Save, writer: LogWriter, brevity: int) -> list[Line]:
    (who,), harm, equals = save.check.who, save.harm, "=" if brevity > 2 else " = "
    name = writer.name(who)
    own, against = list[Span](), list[Span]()
    for roll in save.check.rolls:
        cell = own if roll.who == who else against
        cell += [Span(" ")] if cell else [Span("vs ", "muted")] if cell is against else []
        cell += _dice(roll, writer, is_named=not brevity)
        if roll.modifiers or len(roll.shown.faces) > 1:
            cell.append(Span(f"{equals}{format_number(roll.total)}", "text bold"))
    has_saved = save.check.outcome == "saves"
    words = save.check.band if save.check.band and brevity < 3 else save.check.outcome
    outcome = words if brevity < 4 else "✓" if has_saved else "✗"
    life: Line = []
    if harm:
        change = f"{harm.before} → {harm.after}"
        role = "bad bold" if harm.after < harm.before else "muted"
        life = [Span(change.replace(" ", "") if brevity > 2 else change, role)]
        life += [Span(f" ({harm.working})", "muted")] if harm.working and brevity < 3 else []
    return [
        [name._replace(text=tags_in(writer.fight)[who]) if brevity > 1 else name],
        own,
        against,
        [Span(outcome, "good" if has_saved else "warning")],
        life,
    ]


def _dice(roll: RollResult, writer: LogWriter, is_named: bool) -> Line:
    bonus = roll.total - roll.shown.total
    modifiers = f" {modifiers_text(roll.modifiers)}" if is_named else signed(bonus)
    faces = Span(faces_text(roll), writer.dice_role(roll.shown))
    return [faces, Span(modifiers, "muted")] if roll.modifiers else [faces]


def _count_too_long(lines: list[Line], width: int) -> int:
    """Counts the lines that would wrap elsewhere than between a roll and its result."""
    return sum(
        _width(line[: line.index(BREAK)] if BREAK in line else line) > width for line in lines
    )


def _width(line: Line) -> int:
    return cell_len(plain(line))
