"""Reads a bestiary's rows, from a spreadsheet, from JSON or from text."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from tracker.content.importing.reading.feature import Feature
from tracker.content.importing.sources import databases, fivetools, improved_initiative, other_tools
from tracker.content.importing.sources.block import Json, StatBlock
from tracker.content.importing.sources.pasted import stat_blocks_in
from tracker.content.spreadsheets.table import (
    MAX_COLUMNS,
    OPEN_QUOTE,
    is_label_of_totals,
    read_table,
)
from tracker.errors import Refusal
from tracker.files.paths import ROSTER_SUFFIXES
from tracker.files.reading import MAX_CELLS, MEGABYTE, read_text
from tracker.files.workbooks.cell_errors import CellError
from tracker.text import clean_text

MAX_MEGABYTES = 20
MAX_ROWS = 20_000
TEXT_SUFFIXES = (".txt", ".md", ".markdown")

_EMPTY = ("", "-", "–", "—", "[]")
_ADAPTERS: tuple[tuple[Callable[[Json], bool], Callable[[Json], StatBlock]], ...] = (
    (databases.is_of_5e_bits, databases.from_5e_bits),
    (databases.is_of_open5e_v2, databases.from_open5e_v2),
    (databases.is_of_open5e_v1, databases.from_open5e_v1),
    (improved_initiative.is_creature, improved_initiative.from_creature),
    (fivetools.is_monster, fivetools.from_monster),
)
_NO_STAT_BLOCK = "No stat block is found. One has a name, and lines for Armor Class and Hit Points."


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
    features: Sequence[Feature] | None = None  # If it is a stat block, and no row of a table.

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(title for title, _ in self.cells)


def read_rows(
    path: Path, count_known: Callable[[list[str]], int], warnings: list[str]
) -> list[SourceRow]:
    bestiary, suffix = Bestiary(path, warnings), path.suffix.lower()
    if suffix == ".json":
        bestiary.rows += _json_rows(bestiary, read_text(path, warnings, MAX_MEGABYTES))
    elif suffix not in ROSTER_SUFFIXES:  # It may still be a table.
        with suppress(_NoStatBlock):
            return rows_in_text(read_text(path, [], MAX_MEGABYTES), path, warnings)
    if suffix != ".json":
        bestiary.rows += _table_rows(bestiary, count_known)
    return bestiary.rows


class _NoStatBlock(Refusal):
    pass


def rows_in_text(text: str, name: Path, warnings: list[str]) -> list[SourceRow]:
    """Reads stat blocks or JSON that come with no suffix to go by, as pasted text does."""
    bestiary = Bestiary(name, warnings)
    if len(text) > MAX_MEGABYTES * MEGABYTE:
        raise Refusal(f"{name}: It is larger than the limit of {MAX_MEGABYTES} MB.")
    if why := other_tools.refusal_of_markup(text):
        raise Refusal(f"{name}: {why}")
    if re.match(r'\s*(?:\[\s*)?\{\s*"', text[:1_000]):
        bestiary.rows += _json_rows(bestiary, text)
        return bestiary.rows
    if not (blocks := stat_blocks_in(text)):
        raise _NoStatBlock(f"{name}: {_NO_STAT_BLOCK}")
    _check_count(name, len(blocks))
    bestiary.rows += [_row_of(bestiary, f"line {line}", block) for line, block in blocks]
    return bestiary.rows


def _row_of(bestiary: Bestiary, where: str, block: StatBlock) -> SourceRow:
    return SourceRow(bestiary, where, list(block.cells.items()), features=block.features)


def _table_rows(bestiary: Bestiary, count_known: Callable[[list[str]], int]) -> Iterator[SourceRow]:
    path, warnings = bestiary.path, bestiary.warnings
    if not (table := read_table(path, count_known, warnings, MAX_MEGABYTES, MAX_ROWS)):
        if path.suffix.lower() in TEXT_SUFFIXES:
            raise Refusal(f"{path}: {_NO_STAT_BLOCK} A table needs a row that names its columns.")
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


def _json_rows(bestiary: Bestiary, text: str) -> Iterator[SourceRow]:
    path = bestiary.path
    if sum(map(text.count, ",[{")) > MAX_CELLS:
        raise Refusal(f"{path}: It has more than the limit of {MAX_CELLS:,} values.")
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path}: This is not valid JSON: {error}.") from None
    if isinstance(items, dict) and not other_tools.refusal_of_json(items):
        items = _creatures_in(items)
    items = [items] if isinstance(items, dict) else items
    if not isinstance(items, list):
        raise Refusal(f"{path}: It holds no list of creatures.")
    if why := next(filter(None, map(other_tools.refusal_of_json, items[:1])), None):
        raise Refusal(f"{path}: {why}")
    _check_count(path, len(items))
    for number, item in enumerate(items, 1):
        where = f"entry {number}"
        try:
            if adapt := next((adapt for suits, adapt in _ADAPTERS if suits(item)), None):
                yield _row_of(bestiary, where, adapt(item))
            else:
                yield SourceRow(bestiary, where, list(item.items())[:MAX_COLUMNS])
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            known = item if isinstance(item, dict) else {}
            problem = "It does not have the shape of a creature."
            if "_copy" in known:
                problem = "It is a copy of a creature from elsewhere. Paste its stat block."
            yield SourceRow(
                bestiary, where, [("name", known.get("name") or known.get("Name"))], problem
            )


def _creatures_in(table: Json) -> list[object]:
    """Returns an export's creatures, a list under some name such as `results`, or the one."""
    if exported := improved_initiative.creatures_in_export(table):
        return exported
    if isinstance(monsters := table.get("monster"), list):
        return monsters
    lists = [each for each in table.values() if isinstance(each, list)]
    return max(lists, key=len) if lists and not table.keys() & {"name", "Name"} else [table]


def _check_count(path: Path, count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal(f"{path}: It has more than the limit of {MAX_ROWS:,} creatures.")
