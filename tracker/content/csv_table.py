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
from tracker.text import keyword

MAX_COLUMNS = 200
_MAX_TITLE_ROWS = 50
_SEPARATORS = ",;\t|"
_TOTALS = {"total", "totals", "sum", "grand_total", "subtotal", "average"}
_LINE = re.compile(r".*\n|.+")
_SEPARATOR_LINE = re.compile(r'\A\s*"?sep=(.)"?[^\n]*', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    has_open_quote: bool = False  # A quote is never closed, and has taken in the rows below.


def is_label_of_totals(cell: str) -> bool:
    return keyword(cell) in _TOTALS


def read_table(
    path: Path,
    count_known: Callable[[list[str]], int],
    warnings: list[str],
    max_megabytes: int = MAX_TEXT_MEGABYTES,
    max_rows: int | None = None,
) -> list[Row]:
    """The rows from the header on, by whichever sheet or separator gives the most known columns.

    Of text with more than `max_rows`, only enough is split to show that it has more.
    """
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from tracker.files.workbooks import read_sheets

        candidates = [
            [Row(line, cells) for line, cells in enumerate(sheet, 1) if any(map(str.strip, cells))]
            for sheet in read_sheets(path, max_megabytes)
        ]
        is_empty = not any(candidates)
    else:
        text = read_text(path, warnings, max_megabytes)
        enough = max_rows and max_rows + _MAX_TITLE_ROWS + 1
        candidates, is_empty = _ways_to_split(text, path, enough), not text.strip()
    if is_empty:
        raise Refusal(f"{path}: The file is empty.")
    most_known, table = 1, []
    for rows in candidates:
        for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
            if (known := count_known(row.cells[:MAX_COLUMNS])) > most_known:
                most_known, table = known, rows[index:]
    return table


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
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(start + 1, cells, _has_open_quote(lines, separator, width))
                width = len(cells)
            start = reader.line_num
            lines.clear()
    except csv.Error as error:
        raise Refusal(f"{source}, line {start + 1}: This is not CSV: {error}.") from None


def _has_open_quote(lines: list[str], separator: str, width: int) -> bool:
    """Whether a row that spans these lines does so by mistake."""
    later = [line for line in lines[1:] if line.strip()]
    if not later:
        return False
    try:
        reader = csv.reader(
            lines, delimiter=separator, skipinitialspace=separator != " ", strict=True
        )
        quoted = "".join(cell for row in reader for cell in row if "\n" in cell)
    except csv.Error:
        return True
    if quoted.count(separator) < width - 1:
        return False
    # A stray quote further down, as in 6", closes it properly. Then whole rows lie within.
    split = [line.split(separator) for line in later]
    return any(len(cells) == width and sum(cell.isdigit() for cell in cells) > 1 for cells in split)
