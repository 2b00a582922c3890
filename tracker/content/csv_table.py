"""Finds the table in a CSV file: its separator, its header and its rows."""

import csv
import io
import re
from collections.abc import Callable
from typing import NamedTuple

from tracker.errors import Refusal

MAX_COLUMNS = 200
_MAX_TITLE_ROWS = 50
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\A\s*"?sep=(.)"?[^\n]*', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    has_open_quote: bool = False  # A quote is never closed, and has taken in the rows below.


def find_table(text: str, source: object, count_known: Callable[[list[str]], int]) -> list[Row]:
    """The rows from the header on, split by whichever separator gives the most known columns."""
    separators = _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        separators = declared[1] if declared[1] not in '"\n' else separators
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    most_known, table = 1, []
    for separator in (each for each in separators if each in text):
        rows = _split_rows(text, separator, source)
        for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
            if (known := count_known(row.cells[:MAX_COLUMNS])) > most_known:
                most_known, table = known, rows[index:]
    return table


def _split_rows(text: str, separator: str, source: object) -> list[Row]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    rows: list[Row] = []
    start = 0
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                width = len(rows[-1].cells) if rows else 0
                is_open = _has_open_quote(lines[start : reader.line_num], separator, width)
                rows.append(Row(start + 1, cells, is_open))
            start = reader.line_num
    except csv.Error as error:
        raise Refusal(f"{source}, line {start + 1}: This is not CSV: {error}.") from None
    return rows


def _has_open_quote(lines: list[str], separator: str, width: int) -> bool:
    """Whether a row that spans these lines does so by mistake."""
    later = [line for line in lines[1:] if line.strip()]
    if not later:
        return False
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True))
    except csv.Error:
        return True
    # A stray quote further down, as in 6", closes it properly. Then whole rows lie within.
    split = [line.split(separator) for line in later]
    return any(len(cells) == width and sum(cell.isdigit() for cell in cells) > 1 for cells in split)
