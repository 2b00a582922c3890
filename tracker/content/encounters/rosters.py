"""Reads a spreadsheet of combatants."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tracker.content.encounters.encounter import Encounter, check_size, default_name, usual_distance
from tracker.content.encounters.roster_columns import Column, count_known_titles, read_header
from tracker.content.entries.entry import Entry, required_stats
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import Library
from tracker.content.modifiers.initiative import (
    INITIATIVE,
    read_initiative,
    split_totals_from_bonuses,
)
from tracker.content.modifiers.numbers import says_modifier
from tracker.content.modifiers.scores import ScoreColumns
from tracker.content.spreadsheets.headings import LIFE_LEFT, can_be_further_field
from tracker.content.spreadsheets.sides import read_players, read_sides
from tracker.content.spreadsheets.table import OPEN_QUOTE, Row, is_label_of_totals, read_table
from tracker.engine.combatants.combatant import MAX_COMBATANTS, PARTY
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files.fields import read_int
from tracker.files.problems import Problems
from tracker.files.spellings import Spellings
from tracker.files.validation import FieldErrors
from tracker.files.workbooks.cell_errors import CellError, is_error_value, warnings_of
from tracker.text import clean_text, fold, quoted

_EMPTY = {"", "-", "–", "—"}


class _Record(NamedTuple):
    """A row that stands for a combatant."""

    line: int
    values: dict[str, str]  # By field.
    errors: list[str]  # If it has any, it cannot be read.


def read_roster(path: Path, chosen: Ruleset | None = None) -> Encounter:
    """Reads a roster as an encounter. Unless a game is `chosen`, the columns tell which it is."""
    problems = Problems(path)
    if not (table := read_table(path, partial(count_known_titles, chosen), problems.warnings)):
        raise Refusal(f"{path}: No row names the columns, such as name, str, dex and lp.")
    header, *rows = table
    ruleset, columns = read_header(header, rows, chosen, problems)
    library = Library(ruleset)
    records = _read_records(header, rows, columns, library, problems)
    by_field = {column.field: column for column in columns.values()}
    for notice in _read_by_column([record.values for record in records], by_field, ruleset):
        problems.warn(None, notice)
    entries = [
        entry for record in records if (entry := _entry_of(record, by_field, library, problems))
    ]
    if not records:
        problems.error(header.line, "There are no combatants below the header.")
    check_size(entries, problems)
    problems.refuse_if_any()
    if not any(entry.player for entry in entries):
        problems.warn(None, 'Nobody is a PC. For each who is, write "party" in a column "side".')
    warnings = problems.warnings + library.warnings
    distance = usual_distance(ruleset, None, entries)
    return Encounter(default_name(path), ruleset, ruleset.options(), distance, entries, warnings)


def _read_records(
    header: Row, rows: list[Row], columns: dict[int, Column], library: Library, problems: Problems
) -> list[_Record]:
    records, taken_as_empty = list[_Record](), list[CellError]()
    for row in rows:
        cells = [clean_text(cell) for cell in row.cells]
        values = {
            column.field: column.value(cells[index])
            for index, column in columns.items()
            if index < len(cells) and cells[index] not in _EMPTY
        }
        errors = row.errors(header)
        if row.has_open_quote:
            records.append(_Record(row.line, {}, [OPEN_QUOTE]))
        elif errors and len(errors) == len([*filter(None, cells)]):
            taken_as_empty += errors.values()
        elif kind := _other_kind_of_row(values, cells, header, library.spellings):
            problems.warn(row.line, f"This looks like {kind}, and is left out.")
        elif any(cells[len(header.cells) :]):
            problem = "The row has more cells than the header. Is a comma unquoted?"
            records.append(_Record(row.line, {}, [problem]))
        else:
            values = {field: value for field, value in values.items() if not is_error_value(value)}
            needed = _fields_needed(values, library.ruleset)
            records.append(record := _Record(row.line, values, []))
            for index, error in errors.items():
                if index in columns and columns[index].field in needed:
                    record.errors.append(f"{_name_in(values)}: {error}")
                else:
                    taken_as_empty.append(error)
        if len(records) > MAX_COMBATANTS:
            break
    for warning in warnings_of(taken_as_empty):
        problems.warn(None, warning)
    return records


def _fields_needed(values: dict[str, str], ruleset: Ruleset) -> set[str]:
    """Returns the fields that would give the row what an entry must have, and it lacks."""
    lacking = {"name", "lp", *required_stats(ruleset)} - values.keys()
    return lacking | {"from"} if lacking and "from" not in values else set()


def _read_by_column(
    rows: list[dict[str, str]], columns: dict[str, Column], ruleset: Ruleset
) -> list[str]:
    """Rewrites the cells whose meaning depends on the other rows, and says how it read them."""
    notices = [*read_sides(rows), *read_players(rows)]
    headed = [field for field, column in columns.items() if says_modifier(column.title)]
    scores = ScoreColumns(ruleset, rows, headed)
    for row in rows:
        row |= {stat: str(score) for stat, score in scores.as_scores(row).items()}
    split_totals_from_bonuses(ruleset, rows)
    if INITIATIVE in columns:
        notices += read_initiative(ruleset, columns[INITIATIVE].title, rows)
    return notices + scores.notices


def _entry_of(
    record: _Record, columns: dict[str, Column], library: Library, problems: Problems
) -> Entry | None:
    values, errors = dict(record.values), record.errors
    life_left = values.pop(LIFE_LEFT, None)
    while not errors:
        try:
            entry = read_entry(values, library, in_party=values.get("side") == PARTY)
        except FieldErrors as invalid:
            # A column whose title is only like a field's may hold something else.
            guesses = {field for field in invalid.errors if field in values and field in columns}
            guesses -= {"name", "lp", *required_stats(library.ruleset)}
            guesses = {field for field in guesses if not columns[field].is_exact}
            for field in sorted(guesses):
                cell, title = values.pop(field), columns[field].title
                if can_be_further_field(title, library.ruleset):
                    values[title] = cell
                else:
                    _leave_out(record, columns[field], invalid.errors[field], problems)
            if not guesses:
                errors = [f"{_name_in(values)}: {error}" for error in invalid.errors.values()]
            continue
        try:
            return entry if life_left is None else _with_life_left(entry, life_left)
        except ValueError as error:
            _leave_out(record, columns[LIFE_LEFT], f"life left: {error}.", problems)
            return entry
    for message in errors:
        problems.error(record.line, message)
    return None


def _with_life_left(entry: Entry, cell: str) -> Entry:
    if not isinstance(maximum := entry.basics.lp, int):
        raise ValueError("the maximum is yet to be rolled")
    return entry.with_basics(wounds=maximum - read_int(cell, 0, maximum))


def _leave_out(record: _Record, column: Column, why: str, problems: Problems) -> None:
    name = _name_in(record.values)
    problems.warn(record.line, f"{name}: Its {quoted(column.title)} is left out. {why}")


def _name_in(values: dict[str, str]) -> str:
    return values.get("name", "The row")[:40]


def _other_kind_of_row(
    values: dict[str, str], cells: list[str], header: Row, spellings: Spellings
) -> str | None:
    filled = [cell for cell in cells if cell]
    if not filled or (filled[0].startswith("#") and len(filled) == 1):
        return "a comment"
    if is_label_of_totals(values.get("name", filled[0])):
        return "a row of totals"
    as_fields = sum(spellings.field_name(value) == field for field, value in values.items())
    if as_fields > 2 or filled == [title for title in map(clean_text, header.cells) if title]:
        return "a second header"
    has_number = any(re.search(r"\d", value) for value in values.values())
    is_named = fold(values.get("name", "(")).strip("[]")[:1] != "(" or "from" in values
    return None if has_number or is_named else "a row of units"
