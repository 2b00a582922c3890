"""Finds the table in a CSV file or a workbook: its header and its rows."""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.files.paths import WORKBOOK_SUFFIXES
from tracker.files.reading import MAX_TEXT_MEGABYTES, read_text

MAX_COLUMNS = 200
_MAX_TITLE_ROWS = 50
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\A\s*"?sep=(.)"?[^\n]*', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    has_open_quote: bool = False  # A quote is never closed, and has taken in the rows below.


def read_table(
    path: Path,
    count_known: Callable[[list[str]], int],
    warnings: list[str],
    max_megabytes: int = MAX_TEXT_MEGABYTES,
) -> list[Row]:
    """The rows from the header on, by whichever sheet or separator gives the most known columns."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from tracker.files.workbooks import read_sheets

        candidates = [
            [Row(line, cells) for line, cells in enumerate(sheet, 1) if any(map(str.strip, cells))]
            for sheet in read_sheets(path, max_megabytes)
        ]
        is_empty = not any(candidates)
    else:
        text = read_text(path, warnings, max_megabytes)
        candidates, is_empty = _ways_to_split(text, path), not text.strip()
    if is_empty:
        raise Refusal(f"{path}: The file is empty.")
    most_known, table = 1, []
    for rows in candidates:
        for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
            if (known := count_known(row.cells[:MAX_COLUMNS])) > most_known:
                most_known, table = known, rows[index:]
    return table


def _ways_to_split(text: str, source: object) -> list[list[Row]]:
    separators = _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        separators = declared[1] if declared[1] not in '"\n' else separators
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    return [_split_rows(text, separator, source) for separator in separators if separator in text]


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
