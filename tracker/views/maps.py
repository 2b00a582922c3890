"""A map as it is shown, and positions on it in words."""

from collections.abc import Mapping, Sequence
from math import atan2, pi
from typing import NamedTuple

from rich.cells import cell_len

from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.squares import column_name, place_at, row_and_column, square_name
from tracker.engine.battlefield.terrain import DIFFICULT_GROUND, OPEN_DOOR, TILE_NAMES
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.state import Fight
from tracker.views.lines import Span, pad, side_role
from tracker.views.tags import tags_in

UNKNOWN = " "  # A square that the players have not seen.
FALLEN = "✗"

_DIRECTIONS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)
_UNDERFOOT = {OPEN_DOOR: ", in a doorway", DIFFICULT_GROUND: ", on hard going"}


class MapPicture(NamedTuple):
    tiles: Sequence[str]  # By row, all of one length.
    tokens: Mapping[Place, Span]  # The tags of those who stand there.
    top: int = 1  # The number of its first row.
    left: int = 1

    @property
    def rows(self) -> range:
        return range(self.top, self.top + len(self.tiles))

    @property
    def columns(self) -> range:
        return range(self.left, self.left + len(self.tiles[0]))


def gm_picture(fight: Fight, ground: MapBattlefield) -> MapPicture:
    tags, present = tags_in(fight), fight.present()
    tokens = {}
    for who in sorted(present, key=lambda who: (who.is_active, who.status != "dead")):
        if who.status != "fled":
            role = side_role(who.side, fight.other_sides)
            tokens[ground.place_of(who)] = token(tags[who.id], role, who.status, who.hidden)
    return MapPicture(ground.terrain.rows, tokens)


def token(tag: str, role: str, status: str, is_hidden: bool = False) -> Span:
    if status == "dead":
        return Span(FALLEN, "muted")
    if status != "active":
        return Span(tag, f"{role} strike")
    return Span(tag, f"{role} italic" if is_hidden else f"{role} bold")


def picture_as_text(picture: MapPicture) -> list[str]:
    width = 1 + max([2, *(cell_len(each.text) for each in picture.tokens.values())])
    lines = ["    " + "".join(pad(column_name(column), width) for column in picture.columns)]
    for row, tiles in zip(picture.rows, picture.tiles, strict=True):
        cells = [
            picture.tokens.get(place_at(row, column), Span(tile)).text
            for column, tile in zip(picture.columns, tiles, strict=True)
        ]
        lines.append(f"{row:>3} {''.join(pad(cell, width) for cell in cells)}")
    used = set("".join(picture.tiles))
    lines.append(" · ".join(f"{tile} {name}" for tile, name in TILE_NAMES.items() if tile in used))
    return [line.rstrip() for line in lines]


def gm_map_lines(fight: Fight) -> list[str]:
    """Empty without a map."""
    if not (ground := fight.map):
        return []
    tags = tags_in(fight)
    return picture_as_text(gm_picture(fight, ground)) + [
        f"{tags[who.id]}: {who.name}, at {position_in_words(fight, ground, who)}"
        for who in fight.present()
        if who.is_active
    ]


def position_in_words(fight: Fight, ground: MapBattlefield, who: Combatant) -> str:
    """Such as `G4, in a doorway, 4.5 m west of Orc 2`."""
    place = ground.place_of(who)
    words = square_name(place) + _UNDERFOOT.get(ground.terrain.tiles[place], "")
    if not (who.is_active and (enemy := ground.nearest(who, fight.enemies_of(who)))):
        return words
    if ground.in_reach(who, enemy):
        return f"{words}, beside {enemy.name}"
    direction = _direction(ground.place_of(enemy), place)
    words += f", {ground.distance(who, enemy)} {fight.unit} {direction} of {enemy.name}"
    if not ground.can_see(who, enemy):
        return f"{words} and out of its sight"
    return f"{words}, with cover between them" if ground.has_cover(who, enemy) else words


def _direction(start: Place, end: Place) -> str:
    (start_row, start_column), (row, column) = row_and_column(start), row_and_column(end)
    eighths = round(atan2(start_row - row, column - start_column) / (pi / 4))
    return _DIRECTIONS[eighths % len(_DIRECTIONS)]


def describe_squares(places: Sequence[Place]) -> str:
    """One square, or the corners of a rectangle."""
    return ":".join(dict.fromkeys(map(square_name, (places[0], places[-1]))))
