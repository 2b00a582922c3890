"""Finds the table in a CSV file or a workbook: its header and its rows."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.files.paths import WORKBOOK_SUFFIXES
from tracker.files.reading import MAX_CELLS, MAX_TEXT_MEGABYTES, read_text
from tracker.files.workbooks.cell_errors import CellError, cell_name, is_error_value
from tracker.text import clean_text, join_words, keyword, quoted

MAX_COLUMNS = 200
OPEN_QUOTE = "A quote is never closed, and takes in the rows below it."
_MAX_TITLE_ROWS = 50
_SEPARATORS = ",;\t|"
_TOTALS = {"total", "totals", "sum", "grand_total", "subtotal", "average"}
_LINE = re.compile(r".*\n|.+")
_SEPARATOR_LINE = re.compile(r'\A\s*"?sep=(.)"?[^\n]*', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    number: int  # As a spreadsheet counts: a row with a cell of two lines is one row.
    cells: list[str]
    has_open_quote: bool = False  # A quote is never closed, and has taken in the rows below.

    def errors(self, header: "Row") -> dict[int, CellError]:
        """Returns its cells that hold an error value, by their columns."""
        return {
            index: CellError(cell_name(index, self.number), clean_text(title), cell.strip())
            for index, (title, cell) in enumerate(zip(header.cells, self.cells, strict=False))
            if index < MAX_COLUMNS and is_error_value(cell.strip())
        }


class _Table(NamedTuple):
    known: int  # How many of its columns are known.
    rows: list[Row]  # From the header on.


def is_label_of_totals(cell: str) -> bool:
    return keyword(cell) in _TOTALS


def read_table(
    path: Path,
    count_known: Callable[[list[str]], int],
    warnings: list[str],
    max_megabytes: int = MAX_TEXT_MEGABYTES,
    max_rows: int | None = None,
) -> list[Row]:
    """Returns the rows from the header on, by the sheet or separator with the most known columns.

    Of text with more than `max_rows`, only enough is split to show that it has more.
    """
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return _read_workbook(path, count_known, warnings, max_megabytes)
    if not (text := read_text(path, warnings, max_megabytes)).strip():
        raise Refusal(f"{path}: The file is empty.")
    enough = max_rows and max_rows + _MAX_TITLE_ROWS + 1
    tables = [_table_in(rows, count_known) for rows in _ways_to_split(text, path, enough)]
    return max(tables, key=lambda table: table.known).rows if tables else []


def _read_workbook(
    path: Path, count_known: Callable[[list[str]], int], warnings: list[str], max_megabytes: int
) -> list[Row]:
    """Returns the rows of the best sheet. A hidden sheet is read only if no other has a table."""
    from tracker.files.workbooks.cells import read_sheets

    visible, hidden, is_empty = dict[str, _Table](), dict[str, _Table](), True
    for sheet in read_sheets(path, max_megabytes):
        rows = [
            Row(line, line, cells)
            for line, cells in enumerate(sheet.rows, 1)
            if any(map(str.strip, cells))
        ]
        is_empty = is_empty and not rows
        if (table := _table_in(rows, count_known)).rows:
            (hidden if sheet.is_hidden else visible)[sheet.name] = table
    if is_empty:
        raise Refusal(f"{path}: The file is empty.")
    if not (tables := visible or hidden):
        return []
    name = max(tables, key=lambda name: tables[name].known)
    shown = {name: quoted(clean_text(name)) for name in tables}
    if not visible:
        warnings.append(f"{path}: The hidden sheet {shown[name]} is read, as no other has a table.")
    elif others := join_words([shown[other] for other in tables if other != name], "or"):
        warnings.append(f"{path}: The sheet {shown[name]} is read, and not {others}.")
    return tables[name].rows


def _table_in(rows: list[Row], count_known: Callable[[list[str]], int]) -> _Table:
    """Finds the header: the first of the rows with the most known titles, at least two."""
    counts = [count_known(row.cells[:MAX_COLUMNS]) for row in rows[:_MAX_TITLE_ROWS]]
    known = max(counts, default=0)
    return _Table(known, rows[counts.index(known) :] if known > 1 else [])


def _ways_to_split(text: str, source: object, enough: int | None) -> list[list[Row]]:
    separators = _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        separators = declared[1] if declared[1] not in '"\n' else separators
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    if text.count("\n") + max(map(text.count, separators)) > MAX_CELLS:
        raise Refusal(f"{source}: It has more than the limit of {MAX_CELLS:,} cells.")
    return [
        list(islice(_split_rows(text, separator, source), enough))
        for separator in separators
        if separator in text
    ]


def _split_rows(text: str, separator: str, source: object) -> Iterator[Row]:
    lines: list[str] = []  # Those of the row that is being read.

    def next_lines() -> Iterator[str]:
        for line in _LINE.finditer(text):
            lines.append(line[0])
            yield line[0]

    reader = csv.reader(next_lines(), delimiter=separator, skipinitialspace=separator != " ")
    start = width = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cell.strip() for cell in cells):
                yield Row(start + 1, number, cells, _has_open_quote(lines, separator, width))
                width = len(cells)
            start = reader.line_num
            lines.clear()
    except csv.Error as error:
        raise Refusal(f"{source}, line {start + 1}: This is not CSV: {error}.") from None


def _has_open_quote(lines: list[str], separator: str, width: int) -> bool:
    """Says whether a row spans these lines by mistake, because a quote is never closed."""
    later = [line for line in lines[1:] if line.strip()]
    if not later:
        return False
    try:
        reader = csv.reader(
            lines, delimiter=separator, skipinitialspace=separator != " ", strict=True
        )
        in_quotes = "".join(cell for row in reader for cell in row if "\n" in cell)
    except csv.Error:
        return True
    if in_quotes.count(separator) < width - 1:
        return False
    # A stray quote further down, as in 6", closes it properly. Then whole rows lie within.
    split = [line.split(separator) for line in later]
    return any(len(cells) == width and sum(cell.isdigit() for cell in cells) > 1 for cells in split)
