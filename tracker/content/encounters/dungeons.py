"""Turns the JSON of Watabou's One Page Dungeon into a map, a square for a square, and its notes."""

from math import ceil, floor, hypot
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, Field, ValidationError

from tracker.engine.battlefield.squares import MAX_MAP_SIDE, place_at, square_name
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    COVER,
    DIFFICULT_GROUND,
    FLOOR,
    SECRET_DOOR,
    WALL,
    Terrain,
    terrain_from_rows,
)
from tracker.engine.combatants.abilities import MAX_TRIGGERS
from tracker.errors import Refusal
from tracker.files.fields import MAX_NOTES
from tracker.text import clean_text

MAX_ROOMS = 2_000

# By its type: plain, portcullis, double, secret and barred. The others are arches and stairs.
_DOORS = {1: CLOSED_DOOR, 4: CLOSED_DOOR, 5: CLOSED_DOOR, 6: SECRET_DOOR, 7: CLOSED_DOOR}
_STAIRS_IN = 3
_MAX_NOTE = 280  # So that it fits in a line of `do`.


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

    def contains(self, point: _Point) -> bool:
        return self.x <= point.x <= self.x + self.w and self.y <= point.y <= self.y + self.h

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


class _Note(BaseModel):
    text: str
    ref: str | int = ""
    pos: _Point


class _ToldDungeon(_Dungeon):
    title: str = ""
    story: str = ""
    notes: Annotated[list[_Note], Field(max_length=MAX_TRIGGERS)] = []


_DungeonT = TypeVar("_DungeonT", bound=_Dungeon)


class Dungeon(NamedTuple):
    """What an encounter that explores takes from the file."""

    terrain: Terrain
    story: str
    entrance: str  # A square, unless the dungeon has no stairs that lead in.
    rooms: list[dict[str, object]]  # A trigger for each note, as a GM would write it.
    title: str


def dungeon_rows(text: str) -> list[str]:
    """Returns the rows of the dungeon's map, with a wall all round."""
    return _rows(_parse(text, _Dungeon))


def read_dungeon(text: str) -> Dungeon:
    dungeon = _parse(text, _ToldDungeon)
    # A round room's columns stand along its wall, and would take up the middle of its floor.
    rotundas = [room for room in dungeon.rects if room.rotunda]
    dungeon.columns = [at for at in dungeon.columns if not any(r.contains(at) for r in rotundas)]
    terrain, (left, top) = terrain_from_rows(_rows(dungeon)).check_has_floor(), _corner(dungeon)

    def square(x: int, y: int) -> str:
        return square_name(place_at(y - top + 1, x - left + 1))

    rooms: dict[str, dict[str, object]] = {}
    for index, note in enumerate(sorted(dungeon.notes, key=lambda at: str(at.ref).zfill(9)), 1):
        around = [room for room in dungeon.rects if room.contains(note.pos)]
        if around and (words := clean_text(note.text)[:_MAX_NOTE]):
            room = max(around, key=lambda each: each.w * each.h)
            area = f"{square(room.x, room.y)}:{square(room.x + room.w - 1, room.y + room.h - 1)}"
            name = f"Room {clean_text(str(note.ref))[:20] or index}"
            name += f" ({index})" * (name in rooms)
            rooms[name] = {"name": name, "when": f"party enters {area}", "do": [f"note {words}"]}
    # The main entrance is the origin. Other stairs of its type are back ways in.
    stairs = [(door.x, door.y) for door in dungeon.doors if door.type == _STAIRS_IN]
    inside = [
        (x, y) for x, y in stairs if 0 < x - left < terrain.width and 0 < y - top < terrain.height
    ]
    entrance = square(*min(inside, key=lambda at: hypot(*at))) if inside else ""
    story = clean_text(dungeon.story)[:MAX_NOTES]
    return Dungeon(terrain, story, entrance, list(rooms.values()), dungeon.title)


def _corner(dungeon: _Dungeon) -> tuple[int, int]:
    """Returns the file's x and y for the square A1."""
    return min(room.x for room in dungeon.rects) - 1, min(room.y for room in dungeon.rects) - 1


def _rows(dungeon: _Dungeon) -> list[str]:
    rooms, (left, top) = dungeon.rects, _corner(dungeon)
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


def _parse(text: str, model: type[_DungeonT]) -> _DungeonT:
    try:
        return model.model_validate_json(text)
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
