"""Turns the JSON of Watabou's One Page Dungeon into the rows of a map, a square for a square."""

from math import ceil, floor, hypot
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from tracker.engine.battlefield.squares import MAX_MAP_SIDE
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    COVER,
    DIFFICULT_GROUND,
    FLOOR,
    SECRET_DOOR,
    WALL,
)
from tracker.errors import Refusal

MAX_ROOMS = 2_000

# By its type: plain, portcullis, double, secret and barred. The others are arches and stairs.
_DOORS = {1: CLOSED_DOOR, 4: CLOSED_DOOR, 5: CLOSED_DOOR, 6: SECRET_DOOR, 7: CLOSED_DOOR}


class _Point(BaseModel):
    x: Annotated[float, Field(ge=-1e6, le=1e6)]
    y: Annotated[float, Field(ge=-1e6, le=1e6)]


class _Door(BaseModel):
    x: int
    y: int
    type: int = 1


class _Room(BaseModel):
    x: int
    y: int
    w: Annotated[int, Field(ge=1)]
    h: Annotated[int, Field(ge=1)]
    rotunda: bool = False

    def columns_in_row(self, y: int) -> range:
        if not self.rotunda:
            return range(self.x, self.x + self.w)
        down = (y + 0.5 - self.y) / self.h - 0.5
        inside = [x for x in range(self.w) if hypot((x + 0.5) / self.w - 0.5, down) <= 0.5]
        return range(self.x + inside[0], self.x + inside[-1] + 1) if inside else range(0)


class _Dungeon(BaseModel):
    rects: Annotated[list[_Room], Field(min_length=1, max_length=MAX_ROOMS)]
    doors: list[_Door] = []
    columns: Annotated[list[_Point], Field(max_length=MAX_ROOMS)] = []
    water: list[_Point] = []


def dungeon_rows(text: str) -> list[str]:
    """Returns the rows of the dungeon's map, with a wall all round."""
    dungeon = _parse(text)
    rooms = dungeon.rects
    left, top = min(room.x for room in rooms) - 1, min(room.y for room in rooms) - 1
    width = max(room.x + room.w for room in rooms) + 1 - left
    height = max(room.y + room.h for room in rooms) + 1 - top
    if max(width, height) > MAX_MAP_SIDE:
        raise Refusal(
            f"A map has at most {MAX_MAP_SIDE}×{MAX_MAP_SIDE} squares. "
            f"This dungeon has {height:,} rows and {width:,} columns."
        )
    if sum(room.w * room.h for room in rooms) > 2 * width * height:
        raise Refusal("Its rooms lie on top of one another.")
    tiles = {
        (x, y): FLOOR
        for room in rooms
        for y in range(room.y, room.y + room.h)
        for x in room.columns_in_row(y)
    }
    for point in dungeon.water:
        if (square := (floor(point.x), floor(point.y))) in tiles:
            tiles[square] = DIFFICULT_GROUND
    doors = {(door.x, door.y): _DOORS.get(door.type, FLOOR) for door in dungeon.doors}
    for column in dungeon.columns:
        x, y = _square_of_column(column, rooms)
        is_in_the_way = doors.keys() & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
        if (x, y) in tiles and not is_in_the_way:
            tiles[x, y] = COVER
    tiles |= doors
    return [
        "".join(tiles.get((x, y), WALL) for x in range(left, left + width))
        for y in range(top, top + height)
    ]


def _parse(text: str) -> _Dungeon:
    try:
        return _Dungeon.model_validate_json(text)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        where = "".join(f"{part}: " for part in error["loc"])
        raise Refusal(f"This is no One Page Dungeon ({where}{error['msg']}).") from None


def _square_of_column(column: _Point, rooms: list[_Room]) -> tuple[int, int]:
    """Returns the square for a column: of the four that meet there, the innermost in its room."""
    for room in rooms:
        if room.x < column.x < room.x + room.w and room.y < column.y < room.y + room.h:
            x = floor(column.x) if column.x <= room.x + room.w / 2 else ceil(column.x) - 1
            y = floor(column.y) if column.y <= room.y + room.h / 2 else ceil(column.y) - 1
            return x, y
    return floor(column.x), floor(column.y)
