"""Reads a spreadsheet of combatants."""

import csv
import io
import re
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from tracker.content.encounters import Encounter, check_size, default_name, identify_ruleset
from tracker.content.entries import Entry, entry_fields, required_stats
from tracker.content.entry_reader import read_entry
from tracker.content.library import Library
from tracker.content.spellings import spellings_of_all_games
from tracker.engine.combatant import FOES, PARTY
from tracker.engine.limits import MAX_COMBATANTS
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, nearest, quoted
from tracker.files.problems import Problems
from tracker.files.reading import read_text
from tracker.files.spellings import Spellings
from tracker.files.validation import FieldErrors
from tracker.rulesets.registry import RULESETS
from tracker.text import clean_text, fold, keyword

_MAX_COLUMNS = 200
_MAX_TITLE_ROWS = 50
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\A\s*"?sep=(.)"?[^\n]*', re.IGNORECASE)
_SWALLOWED_ROW = re.compile(r"\n[^\n]{0,500}?([,;\t|]) ?\d++\1 ?\d")  # Two cells of numbers.
_TOTALS = {"total", "totals", "sum", "grand_total", "subtotal", "average"}
_EMPTY = {"", "-", "–", "—"}


class _Row(NamedTuple):
    line: int
    cells: list[str]


def _fields_of_all_games() -> set[str]:
    return {field for ruleset in RULESETS.values() for field in entry_fields(ruleset)}


def read_roster(path: Path) -> Encounter:
    problems = Problems(path)
    header, *rows = _find_table(read_text(path), problems)
    ruleset, columns = _read_header(header, rows, problems)
    library, entries = Library(ruleset), []
    for row in rows:
        if entry := _read_row(row, header, columns, library, problems):
            entries.append(entry)
        if len(entries) + len(problems.errors) > MAX_COMBATANTS:
            break
    if not entries and not problems.errors:
        problems.error(header.line, "There are no combatants below the header.")
    check_size(entries, problems)
    problems.refuse_if_any()
    warnings = problems.warnings + library.warnings
    options = ruleset.options()
    return Encounter(default_name(path), ruleset, options, entries=entries, warnings=warnings)


def _find_table(text: str, problems: Problems) -> list[_Row]:
    """The rows from the header on, split by whichever separator makes the most of a header."""
    separators = _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        separators = declared[1] if declared[1] not in '"\n' else separators
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    spellings, fields = spellings_of_all_games(), _fields_of_all_games()
    most_known, table = 1, []
    for separator in (each for each in separators if each in text):
        rows = _split_rows(text, separator, problems)
        for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
            known = len({spellings.field_name(cell) for cell in row.cells[:_MAX_COLUMNS]} & fields)
            if known > most_known:
                most_known, table = known, rows[index:]
    if not table:
        cause = "No row names the columns, such as name, str, dex and lp."
        problems.error(None, cause if text.strip() else "The file is empty.")
        problems.refuse_if_any()
    return table


def _split_rows(text: str, separator: str, problems: Problems) -> list[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ")
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append(_Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"{problems.source}, line {line}: This is not CSV: {error}.") from None
    return rows


def _read_header(
    header: _Row, rows: list[_Row], problems: Problems
) -> tuple[Ruleset, dict[int, str]]:
    spellings = spellings_of_all_games()
    names = [spellings.field_name(cell) for cell in header.cells[:_MAX_COLUMNS]]
    meant = {name: _misspelling_of(name, names) for name in names}
    try:
        ruleset = identify_ruleset({meant[name] or name for name in names})
    except Refusal as refusal:
        raise Refusal(f"{problems.source}, line {header.line}: {refusal}") from None
    known = entry_fields(ruleset)
    columns: dict[int, str] = {}
    for index, name in enumerate(names):
        title = quoted(clean_text(header.cells[index]))
        if name in known and name in columns.values():
            problems.error(header.line, f"The column {title} gives {name} a second time.")
        elif name in known:
            columns[index] = name
        elif meant[name] in known:
            problems.error(header.line, f'Unknown column {title}. Did you mean "{meant[name]}"?')
        elif name or any(clean_text("".join(row.cells[index : index + 1])) for row in rows):
            problems.warn(header.line, f"Column {index + 1}, {title}, is no field and is left out.")
    for name in ("name", "lp", *required_stats(ruleset)):
        if name not in (*names, *meant.values()) and "from" not in names:
            problems.error(header.line, f"There is no column {name}.")
    problems.refuse_if_any()
    return ruleset, columns


def _misspelling_of(name: str, present: list[str]) -> str | None:
    spellings, fields = spellings_of_all_games(), _fields_of_all_games()
    if name in fields or not name:
        return None
    for spelling in (*sorted(fields), *spellings.fields_by_spelling):
        is_near = name[0] == spelling[0] and SequenceMatcher(None, name, spelling).ratio() >= 0.8
        alike = is_near or sorted(name) == sorted(spelling)
        if alike and spellings.field_name(spelling) not in present:
            return spellings.field_name(spelling)
    return None


def _read_row(
    row: _Row, header: _Row, columns: dict[int, str], library: Library, problems: Problems
) -> Entry | None:
    cells = [clean_text(cell) for cell in row.cells]
    values = {
        field: cells[index]
        for index, field in columns.items()
        if index < len(cells) and cells[index] not in _EMPTY
    }
    if any(_SWALLOWED_ROW.search(cell) for cell in row.cells):
        problems.error(row.line, "A quote is never closed, and takes in the rows below it.")
        return None
    if kind := _other_kind_of_row(values, cells, library.spellings):
        problems.warn(row.line, f"This looks like {kind}, and is left out.")
        return None
    if any(cells[len(header.cells) :]):
        problems.error(row.line, "The row has more cells than the header. Is a comma unquoted?")
        return None
    side = library.spellings.field_name(values.get("side", FOES))
    if side not in (PARTY, FOES) and (meant := nearest(side, (PARTY, FOES))):
        problems.warn(row.line, f'{quoted(values["side"])} is a side apart from "{meant}".')
    try:
        entry = read_entry(values, library, in_party=side == PARTY)
    except FieldErrors as invalid:
        for cause in invalid.errors.values():
            problems.error(row.line, f"{values.get('name', 'The row')[:40]}: {cause}")
        return None
    return entry


def _other_kind_of_row(
    values: dict[str, str], cells: list[str], spellings: Spellings
) -> str | None:
    filled = [cell for cell in cells if cell]
    if not filled or (filled[0].startswith("#") and len(filled) == 1):
        return "a comment"
    if keyword(values.get("name", filled[0])) in _TOTALS:
        return "a row of totals"
    if sum(spellings.field_name(value) == field for field, value in values.items()) > 2:
        return "a second header"
    has_number = any(re.search(r"\d", value) for value in values.values())
    is_named = fold(values.get("name", "(")).strip("[]")[:1] != "(" or "from" in values
    return None if has_number or is_named else "a row of units"
