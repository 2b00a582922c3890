"""What is on each square of a map, and which steps that allows."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from tracker.engine.battlefield.squares import (
    MAX_MAP_SIDE,
    ROW_STRIDE,
    SEARCHED_DIAGONAL,
    STEP,
    Diagonals,
    is_square_name,
    parse_square,
    place_at,
    row_and_column,
    square_in_full,
    square_name,
)
from tracker.engine.combatants.combatant import Place
from tracker.errors import Refusal
from tracker.text import pluralize, quoted

FLOOR, WALL, CLOSED_DOOR, OPEN_DOOR, SECRET_DOOR = ".", "#", "+", "'", "S"
DIFFICULT_GROUND, COVER, DROP = "~", "%", "_"

TILE_NAMES = {
    FLOOR: "floor",
    WALL: "wall",
    CLOSED_DOOR: "closed door",
    OPEN_DOOR: "open door",
    SECRET_DOOR: "secret door",
    DIFFICULT_GROUND: "hard going",
    COVER: "cover",
    DROP: "drop",
}
OPAQUE = WALL + CLOSED_DOOR + SECRET_DOOR
STANDABLE = FLOOR + OPEN_DOOR + DIFFICULT_GROUND

Steps = tuple[tuple[int, int, bool], ...]
"""For each step from a square: what it adds to the place, its cost, and whether it opens a door."""


class Terrain(NamedTuple):
    """A map's tiles. It is immutable and quick to hash, so that results about it can be cached."""

    tiles: str  # By place, with wall all round.
    height: int
    width: int
    diagonals: Diagonals = "exact"
    lets_squeeze: bool = False  # To a large body, cover is then only hard going.

    @property
    def rows(self) -> tuple[str, ...]:
        return tuple(self.row(number) for number in range(1, self.height + 1))

    def row(self, number: int) -> str:
        start = place_at(number, 1)
        return self.tiles[start : start + self.width]

    def contains(self, place: Place) -> bool:
        row, column = row_and_column(place)
        return 1 <= row <= self.height and 1 <= column <= self.width

    def standable_places(self) -> Iterator[Place]:
        for row, tiles in enumerate(self.rows, 1):
            yield from (place_at(row, at) for at, tile in enumerate(tiles, 1) if tile in STANDABLE)

    def check_has_floor(self) -> Self:
        if not any(self.standable_places()):
            raise Refusal("There is too little floor: from row 1, column 1 on, the map has none.")
        return self

    def is_on_edge(self, place: Place) -> bool:
        row, column = row_and_column(place)
        return row in (1, self.height) or column in (1, self.width)

    def find_square(self, name: str) -> Place:
        last = square_name(place_at(self.height, self.width))
        if not is_square_name(name):
            raise Refusal(f"{quoted(name)} is no square. Give one from A1 to {last}.")
        row, column = parse_square(name)
        if not (1 <= row <= self.height and column <= self.width):
            raise Refusal(f"{square_in_full(row, column)} is off the map, which ends at {last}.")
        return place_at(row, column)

    def check_standable(self, place: Place) -> Place:
        if (tile := self.tiles[place]) not in STANDABLE:
            square = square_in_full(*row_and_column(place))
            raise Refusal(f"Nobody can stand on {square}: it is {tile_in_words(tile)}.")
        return place

    def with_tile(self, places: tuple[Place, ...], tile: str) -> "Terrain":
        return _with_tile(self, places, tile)

    def steps(self, place: Place) -> Steps:
        tiles = self.tiles
        above, below = place - ROW_STRIDE, place + ROW_STRIDE
        return _steps_from_centre(
            tiles[above - 1 : above + 2]
            + tiles[place - 1 : place + 2]
            + tiles[below - 1 : below + 2],
            self.diagonals,
        )

    def are_beside(self, one: Place, other: Place) -> bool:
        """Says whether two squares are the same, or neighbours with no wall's corner between."""
        corners = _CORNERS_PASSED.get(other - one)
        if not corners:
            return corners is not None
        tiles = self.tiles
        return tiles[one + corners[0]] not in OPAQUE and tiles[one + corners[1]] not in OPAQUE


_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
NEIGHBOURS = tuple(place_at(down, right) for down, right in _DIRECTIONS)
_CORNERS_PASSED: dict[int, tuple[int, ...]] = {0: ()} | {
    place_at(down, right): (place_at(down, 0), right) if down and right else ()
    for down, right in _DIRECTIONS
}


def tile_in_words(tile: str) -> str:
    if tile in (FLOOR, DIFFICULT_GROUND, COVER):
        return TILE_NAMES[tile]
    return f"{'an' if tile == OPEN_DOOR else 'a'} {TILE_NAMES[tile]}"


def terrain_from_rows(rows: Sequence[str]) -> Terrain:
    """Reads a map's rows. A space is a wall, and so is anything past the end of a short row."""
    limit = f"A map has at most {MAX_MAP_SIDE}×{MAX_MAP_SIDE} squares"
    for row, tiles in enumerate(rows, 1):
        if row > MAX_MAP_SIDE or len(tiles) > MAX_MAP_SIDE:
            size = f"{pluralize(len(rows), 'row')} and {pluralize(max(map(len, rows)), 'column')}"
            column = 1 if row > MAX_MAP_SIDE else MAX_MAP_SIDE + 1
            raise Refusal(f"{limit}. This has {size}, and {square_in_full(row, column)} is over.")
        for column, tile in enumerate(tiles, 1):
            if tile not in TILE_NAMES and tile != " ":
                raise Refusal(
                    f"Unknown sign {tile!r} at {square_in_full(row, column)}. "
                    f"Use one of: {' '.join(TILE_NAMES)}"
                )
    padded = "".join(f" {tiles}".ljust(ROW_STRIDE) for tiles in ("", *rows, ""))
    return Terrain(padded.replace(" ", WALL), len(rows), max(map(len, rows), default=0))


@lru_cache(maxsize=64)  # The forecast opens the same doors in fight after fight.
def _with_tile(terrain: Terrain, places: tuple[Place, ...], tile: str) -> Terrain:
    if tile not in TILE_NAMES or not all(map(terrain.contains, places)):
        raise ValueError("no such tile or square")
    tiles = list(terrain.tiles)
    for place in places:
        tiles[place] = tile
    return terrain._replace(tiles="".join(tiles))


@lru_cache(maxsize=4096)
def _steps_from_centre(nine_tiles: str, diagonals: Diagonals) -> Steps:
    def tile_at(down: int, right: int) -> str:
        return nine_tiles[4 + 3 * down + right]

    steps = []
    for down, right in _DIRECTIONS:
        tile, is_diagonal = tile_at(down, right), down and right
        if is_diagonal and (tile_at(down, 0) in OPAQUE or tile_at(0, right) in OPAQUE):
            continue
        cost = SEARCHED_DIAGONAL[diagonals] if is_diagonal else STEP
        if tile == CLOSED_DOOR:
            steps.append((place_at(down, right), cost + STEP, True))
        elif tile in STANDABLE:
            steps.append(
                (place_at(down, right), 2 * cost if tile == DIFFICULT_GROUND else cost, False)
            )
    return tuple(steps)
