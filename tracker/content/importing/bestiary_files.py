"""Reads a bestiary's rows, from a spreadsheet or from JSON."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tracker.content.csv_table import MAX_COLUMNS, is_label_of_totals, read_table
from tracker.content.importing import srd
from tracker.errors import Refusal
from tracker.files.reading import MAX_CELLS, read_text
from tracker.text import clean_text

MAX_MEGABYTES = 20
MAX_ROWS = 20_000

_EMPTY = ("", "-", "–", "—", "[]")


class SourceRow(NamedTuple):
    where: str  # Such as `line 7`.
    cells: list[tuple[str, Any]]  # Each with its column's title.
    problem: str = ""


def read_rows(
    path: Path, count_known: Callable[[list[str]], int], warnings: list[str]
) -> list[SourceRow]:
    if path.suffix.lower() == ".json":
        return list(_json_rows(path, warnings))
    if not (table := read_table(path, count_known, warnings, MAX_MEGABYTES, MAX_ROWS)):
        raise Refusal(
            f"{path}: No row names the columns. "
            f"Say which hold the name and the life, as in --column Title=name."
        )
    header, *rows = table
    _check_count(path, len(rows))
    titles = [clean_text(title) for title in header.cells[:MAX_COLUMNS]]
    found = []
    for row in rows:
        cells = [clean_text(cell) for cell in row.cells]
        problem = (
            "A quote is never closed, and takes in the rows below it." if row.has_open_quote else ""
        )
        if is_label_of_totals(next(filter(None, cells), "")):
            problem = "This looks like a row of totals."
        if any(cells[len(header.cells) :]):
            problem = "The row has more cells than the header."
        filled = [
            (title, "" if cell in _EMPTY else cell)
            for title, cell in zip(titles, cells + [""] * len(titles), strict=False)
        ]
        found.append(SourceRow(f"line {row.line}", filled, problem))
    return found


def _json_rows(path: Path, warnings: list[str]) -> Iterator[SourceRow]:
    text = read_text(path, warnings, MAX_MEGABYTES)
    if sum(map(text.count, ",[{")) > MAX_CELLS:
        raise Refusal(f"{path}: It has more than the limit of {MAX_CELLS:,} values.")
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path}: This is not valid JSON: {error}.") from None
    if isinstance(items, dict):  # One creature, or a list under some name such as `results`.
        lists = [each for each in items.values() if isinstance(each, list)]
        items = max(lists, key=len) if lists and "name" not in items else [items]
    if not isinstance(items, list):
        raise Refusal(f"{path}: It holds no list of creatures.")
    _check_count(path, len(items))
    for number, item in enumerate(items, 1):
        try:
            row = srd.as_row(item) if srd.is_srd_monster(item) else item
            yield SourceRow(f"entry {number}", list(row.items())[:MAX_COLUMNS])
        except (AttributeError, LookupError, TypeError, ValueError):
            name = item.get("name", "") if isinstance(item, dict) else ""
            yield SourceRow(
                f"entry {number}", [("name", name)], "It does not have the shape of a creature."
            )


def _check_count(path: Path, count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal(f"{path}: It has more than the limit of {MAX_ROWS:,} creatures.")
