"""The squares of a map: their names, and the distances between them."""

import re
from functools import lru_cache
from math import hypot
from typing import Literal

from tracker.engine.combatants.combatant import Place

MAX_MAP_SIDE = 200
# A square's place is its row times this, plus its column. Both count from 1.
ROW_STRIDE = 256

# Inside a map a square is 15 long, whatever the game's unit, so that lengths add up exactly.
STEP, DIAGONAL_STEP = 15, 21

Diagonals = Literal["exact", "5-5-5", "5-10-5"]
# What the path search takes a diagonal step to cost. With 5-5-5 it is a little more than it counts
# for, so that of two paths of as many steps the straighter wins.
SEARCHED_DIAGONAL: dict[Diagonals, int] = {"exact": DIAGONAL_STEP, "5-5-5": 16, "5-10-5": 22}

ODD_DIAGONAL = "odd diagonal"  # A mark: with 5-10-5, its next diagonal in this turn counts double.
_NAME = re.compile(r"([a-z]{1,2})([0-9]{1,3})", re.IGNORECASE | re.ASCII)


def place_at(row: int, column: int) -> Place:
    return row * ROW_STRIDE + column


def row_and_column(place: Place) -> tuple[int, int]:
    return divmod(place, ROW_STRIDE)


def column_name(column: int) -> str:
    first, second = divmod(column - 1, 26)
    return (column_name(first) if first else "") + chr(ord("A") + second)


@lru_cache(maxsize=4096)
def square_name(place: Place) -> str:
    row, column = row_and_column(place)
    return f"{column_name(column)}{row}"


def is_square_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


@lru_cache(maxsize=4096)
def parse_square(name: str) -> tuple[int, int]:
    """Returns the row and the column of a name for which `is_square_name` holds."""
    letters = name.upper().rstrip("0123456789")
    column = 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(name[len(letters) :]), column


def square_in_full(row: int, column: int) -> str:
    """Names a square for an error message, as in "B3 (row 3, column 2)"."""
    return f"{column_name(column)}{row} (row {row}, column {column})"


@lru_cache(maxsize=16384)
def straight_length(one: Place, other: Place) -> int:
    return round(
        STEP * hypot(one // ROW_STRIDE - other // ROW_STRIDE, one % ROW_STRIDE - other % ROW_STRIDE)
    )


def counted_length(one: Place, other: Place, diagonals: Diagonals) -> int:
    """Returns the distance between two squares under the house rule for diagonals."""
    if diagonals == "exact":
        return straight_length(one, other)
    rows, columns = (
        abs(one // ROW_STRIDE - other // ROW_STRIDE),
        abs(one % ROW_STRIDE - other % ROW_STRIDE),
    )
    doubled = min(rows, columns) // 2 if diagonals == "5-10-5" else 0
    return STEP * (max(rows, columns) + doubled)


def is_diagonal(one: Place, neighbour: Place) -> bool:
    return abs(one - neighbour) not in (1, ROW_STRIDE)


def walking_length(rows: int, columns: int, diagonal: int) -> int:
    """Returns the length of a walk across so many rows and columns of open floor."""
    return STEP * max(rows, columns) + (diagonal - STEP) * min(rows, columns)


def rectangle(one: Place, other: Place) -> tuple[Place, ...]:
    """Returns the squares of the rectangle with these corners, from top left to bottom right."""
    top, bottom = sorted((one // ROW_STRIDE, other // ROW_STRIDE))
    left, right = sorted((one % ROW_STRIDE, other % ROW_STRIDE))
    columns = range(left, right + 1)
    return tuple(place_at(row, column) for row in range(top, bottom + 1) for column in columns)
