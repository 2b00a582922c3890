"""Knows the error values that a spreadsheet shows in a cell, such as `#REF!`."""

import re
from collections.abc import Iterable
from string import ascii_uppercase
from typing import NamedTuple

from tracker.text import join_words, quoted

# What a workbook's cell is read as when it has no value that could be shown.
OUT_OF_RANGE, NOT_CALCULATED = "########", "#UNCALCULATED!"

# A CSV file has them in the language of whoever saved it.
_ERRORS = """ref div/0 n/a name null num value spill calc field blocked connect busy unknown python
    getting_data error fmt uncalculated bezug nv wert zahl überlauf nom nul nombre valeur n/d valor
    nulo núm nome rif valore verw deel/0 n/b naam leeg getal waarde ссылка дел/0 н/д имя знач"""
_ERROR = re.compile(rf"#[¡¿]?(?:{'|'.join(_ERRORS.upper().split())})[!?]?|#{{4,}}|Err:[0-9]{{3}}")
_MAX_NAMED = 5


class CellError(NamedTuple):
    cell: str  # Such as `C4`.
    title: str  # Of its column.
    value: str

    def __str__(self) -> str:
        return f"The cell {self.cell}, under {quoted(self.title)}, holds {_in_words(self.value)}."


def is_error_value(text: str) -> bool:
    return _ERROR.fullmatch(text) is not None


def cell_name(column: int, row: int) -> str:
    """Returns a name such as `C4`. Columns count from 0, and rows from 1."""
    letters = ""
    while column >= 0:
        letters, column = ascii_uppercase[column % 26] + letters, column // 26 - 1
    return f"{letters}{row}"


def warnings_of(errors: Iterable[CellError]) -> list[str]:
    """Says that the cells are taken as empty, once for each error in each column."""
    alike: dict[tuple[str, str], list[CellError]] = {}
    for error in errors:
        alike.setdefault((error.title, error.value), []).append(error)
    warnings = []
    for first, *others in alike.values():
        cells = [each.cell for each in others[:_MAX_NAMED]]
        cells += [f"{len(others) - _MAX_NAMED:,} more"] if len(others) > _MAX_NAMED else []
        likewise = f", like {join_words(cells)}" if cells else ""
        warnings.append(f"{first} It is taken as empty{likewise}.")
    return warnings


def _in_words(value: str) -> str:
    if value == NOT_CALCULATED:
        return "a formula that has no result until a spreadsheet saves the file"
    if value.startswith("##"):
        return "a date, duration or number that cannot be shown"
    return f"the error {value}"
