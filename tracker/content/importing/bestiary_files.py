"""Reads a bestiary's rows, from a spreadsheet or from JSON."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from tracker.content.importing import srd
from tracker.content.spreadsheets.table import (
    MAX_COLUMNS,
    OPEN_QUOTE,
    is_label_of_totals,
    read_table,
)
from tracker.errors import Refusal
from tracker.files.cell_errors import CellError
from tracker.files.reading import MAX_CELLS, read_text
from tracker.text import clean_text

MAX_MEGABYTES = 20
MAX_ROWS = 20_000

_EMPTY = ("", "-", "–", "—", "[]")


@dataclass(eq=False)
class Bestiary:
    path: Path
    warnings: list[str]
    rows: list["SourceRow"] = field(default_factory=list)

    def warn(self, message: str) -> None:
        self.warnings.append(f"{self.path}: {message}")


class SourceRow(NamedTuple):
    bestiary: Bestiary  # What a cell means can depend on the other rows.
    where: str  # Such as `line 7`.
    cells: list[tuple[str, Any]]  # Each with its column's title.
    problem: str = ""
    errors: Mapping[int, CellError] = MappingProxyType({})  # By column. Those cells are empty.

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(title for title, _ in self.cells)


def read_rows(
    path: Path, count_known: Callable[[list[str]], int], warnings: list[str]
) -> list[SourceRow]:
    bestiary = Bestiary(path, warnings)
    is_json = path.suffix.lower() == ".json"
    bestiary.rows += _json_rows(bestiary) if is_json else _table_rows(bestiary, count_known)
    return bestiary.rows


def _table_rows(bestiary: Bestiary, count_known: Callable[[list[str]], int]) -> Iterator[SourceRow]:
    path, warnings = bestiary.path, bestiary.warnings
    if not (table := read_table(path, count_known, warnings, MAX_MEGABYTES, MAX_ROWS)):
        raise Refusal(
            f"{path}: No row names the columns. "
            f"Say which hold the name and the life, as in --column Title=name."
        )
    header, *rows = table
    _check_count(path, len(rows))
    titles = [clean_text(title) for title in header.cells[:MAX_COLUMNS]]
    for row in rows:
        errors = row.errors(header)
        cells = [
            "" if index in errors else clean_text(cell) for index, cell in enumerate(row.cells)
        ]
        problem = OPEN_QUOTE if row.has_open_quote else ""
        if is_label_of_totals(next(filter(None, cells), "")):
            problem = "This looks like a row of totals."
        if any(cells[len(header.cells) :]):
            problem = "The row has more cells than the header."
        filled = [
            (title, "" if cell in _EMPTY else cell)
            for title, cell in zip(titles, cells + [""] * len(titles), strict=False)
        ]
        yield SourceRow(bestiary, f"line {row.line}", filled, problem, errors)


def _json_rows(bestiary: Bestiary) -> Iterator[SourceRow]:
    path = bestiary.path
    text = read_text(path, bestiary.warnings, MAX_MEGABYTES)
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
            yield SourceRow(bestiary, f"entry {number}", list(row.items())[:MAX_COLUMNS])
        except (AttributeError, LookupError, TypeError, ValueError):
            name = item.get("name", "") if isinstance(item, dict) else ""
            yield SourceRow(
                bestiary,
                f"entry {number}",
                [("name", name)],
                "It does not have the shape of a creature.",
            )


def _check_count(path: Path, count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal(f"{path}: It has more than the limit of {MAX_ROWS:,} creatures.")
