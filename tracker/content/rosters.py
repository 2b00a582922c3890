"""Reads a spreadsheet of combatants."""

import re
from functools import partial
from pathlib import Path

from tracker.content.csv_table import Row, is_label_of_totals, read_table
from tracker.content.encounters import Encounter, check_size, default_name, usual_distance
from tracker.content.entries import Entry
from tracker.content.entry_reader import read_entry
from tracker.content.library import Library
from tracker.content.roster_columns import Column, count_known_titles, read_header
from tracker.engine.combatant import FOES, PARTY
from tracker.engine.limits import MAX_COMBATANTS
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files.fields import read_flag
from tracker.files.problems import Problems
from tracker.files.spellings import Spellings
from tracker.files.validation import FieldErrors
from tracker.text import clean_text, fold, fold_loosely, nearest, quoted

_EMPTY = {"", "-", "–", "—"}
_NOT_A_PLAYER = re.compile(
    r"(?:gm|dm|npc|mj|sl|none|nobody|n/a|me|monster|enemy|foe|referee|keeper|spielleiter"
    r"|(?:game ?|dungeon ?)?master)s?\b"
)


def read_roster(path: Path, chosen: Ruleset | None = None) -> Encounter:
    """Unless its rules are chosen, its columns tell them."""
    problems = Problems(path)
    if not (table := read_table(path, partial(count_known_titles, chosen), problems.warnings)):
        raise Refusal(f"{path}: No row names the columns, such as name, str, dex and lp.")
    header, *rows = table
    ruleset, columns = read_header(header, rows, chosen, problems)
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
    distance = usual_distance(ruleset, None, entries)
    return Encounter(default_name(path), ruleset, ruleset.options(), distance, entries, warnings)


def _read_row(
    row: Row, header: Row, columns: dict[int, Column], library: Library, problems: Problems
) -> Entry | None:
    cells = [clean_text(cell) for cell in row.cells]
    values = {
        column.field: f"{cells[index]} ft"
        if column.in_feet and cells[index][-1].isdigit()
        else cells[index]
        for index, column in columns.items()
        if index < len(cells) and cells[index] not in _EMPTY
    }
    if row.has_open_quote:
        problems.error(row.line, "A quote is never closed, and takes in the rows below it.")
        return None
    if kind := _other_kind_of_row(values, cells, library.spellings):
        problems.warn(row.line, f"This looks like {kind}, and is left out.")
        return None
    if any(cells[len(header.cells) :]):
        problems.error(row.line, "The row has more cells than the header. Is a comma unquoted?")
        return None
    _read_players_name(values)
    side = library.spellings.field_name(values.get("side", FOES))
    if side not in (PARTY, FOES) and (meant := nearest(side, (PARTY, FOES))):
        problems.warn(row.line, f'{quoted(values["side"])} is a side apart from "{meant}".')
    try:
        return read_entry(values, library, in_party=side == PARTY)
    except FieldErrors as invalid:
        for error in invalid.errors.values():
            problems.error(row.line, f"{values.get('name', 'The row')[:40]}: {error}")
        return None


def _read_players_name(values: dict[str, str]) -> None:
    """Under `player`, many write who plays the character. That makes it a PC of the party."""
    cell = values.get("player", "no")
    try:
        read_flag(cell)
    except ValueError:
        if _NOT_A_PLAYER.match(fold_loosely(cell)):
            values["player"] = "no"
        elif cell.lstrip("@")[:1].isalpha():
            values["player"] = "yes"
            values.setdefault("side", PARTY)


def _other_kind_of_row(
    values: dict[str, str], cells: list[str], spellings: Spellings
) -> str | None:
    filled = [cell for cell in cells if cell]
    if not filled or (filled[0].startswith("#") and len(filled) == 1):
        return "a comment"
    if is_label_of_totals(values.get("name", filled[0])):
        return "a row of totals"
    if sum(spellings.field_name(value) == field for field, value in values.items()) > 2:
        return "a second header"
    has_number = any(re.search(r"\d", value) for value in values.values())
    is_named = fold(values.get("name", "(")).strip("[]")[:1] != "(" or "from" in values
    return None if has_number or is_named else "a row of units"
