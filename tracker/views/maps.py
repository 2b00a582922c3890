"""A map as it is shown, and positions on it in words."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import cycle
from math import atan2, pi
from typing import NamedTuple

from rich.cells import cell_len

from tracker.engine.battlefield.areas import Area, covered_squares
from tracker.engine.battlefield.bodies import nearest_squares
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.squares import column_name, place_at, row_and_column, square_name
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    DIFFICULT_GROUND,
    DROP,
    FLOOR,
    OPEN_DOOR,
    SECRET_DOOR,
    TILE_NAMES,
    WALL,
)
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.exploring.rooms import rooms_of
from tracker.engine.state import Fight
from tracker.engine.triggers.traps import armed_traps
from tracker.views.lines import pad, side_role
from tracker.views.tags import tags_in

UNKNOWN = " "  # A square that the players have not seen.
FALLEN = "✗"
FLIES = "^"
TRAP = "!"
ROOM = "¶"  # One whose name has no number.
ZONE_SIGNS = ":=;&"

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


class Token(NamedTuple):
    """A combatant as it is drawn. A large one has the same token on each of its squares."""

    text: str
    role: str
    corner: Place  # Its top left square.
    size: int = 1
    flies: bool = False


class DrawnZone(NamedTuple):
    name: str
    sign: str
    squares: frozenset[Place]


class MapPicture(NamedTuple):
    tiles: Sequence[str]  # By row, all of one length.
    tokens: Mapping[Place, Token]
    top: int = 1  # The number of its first row.
    left: int = 1
    traps: frozenset[Place] = frozenset()
    zones: tuple[DrawnZone, ...] = ()

    @property
    def rows(self) -> range:
        return range(self.top, self.top + len(self.tiles))

    @property
    def columns(self) -> range:
        return range(self.left, self.left + len(self.tiles[0]))

    def signs(self) -> dict[Place, str]:
        """Returns the sign of each square that has a trap or a zone. A trap's goes first."""
        of_zones = {place: zone.sign for zone in self.zones for place in zone.squares}
        return of_zones | dict.fromkeys(self.traps, TRAP)

    def sign_legend(self) -> list[tuple[str, str, str]]:
        """Returns a tile, a sign and their meaning for each kind of trap and zone that it has."""
        on_tiles = {self._tile_at(place) for place in self.traps}
        doors = [tile for tile in (CLOSED_DOOR, OPEN_DOOR, SECRET_DOOR) if tile in on_tiles]
        traps = [(FLOOR, TRAP, "trap")] if on_tiles.difference(doors) else []
        traps += [(tile, TRAP, "trapped door") for tile in doors[:1]]
        return traps + [(FLOOR, zone.sign, zone.name) for zone in self.zones]

    @property
    def has_fliers(self) -> bool:
        return any(each.flies for each in self.tokens.values())

    def _tile_at(self, place: Place) -> str:
        row, column = row_and_column(place)
        return self.tiles[row - self.top][column - self.left]


def gm_picture(fight: Fight, ground: MapBattlefield) -> MapPicture:
    tags, present = tags_in(fight), fight.present()
    tokens: dict[Place, Token] = {}
    rooms = rooms_of(fight)
    for who in sorted(present, key=lambda who: (who.is_active, who.status != "dead")):
        if who.status != "fled":
            tokens |= tokens_of(ground, who, tags[who.id], side_role(who.side, fight.other_sides))
    for room in rooms:
        if place := next((at for at in room.floor if at not in tokens), None):
            role = "accent bold" if room.trigger.is_available else "muted"
            tokens[place] = Token(room.number or ROOM, role, place)
    notes = {room.trigger.name for room in rooms}
    armed = [trap for trap in armed_traps(fight) if trap.owner or trap.ability.name not in notes]
    trapped = {place for trap in armed for place in trap.places}
    traps = frozenset([place for place in trapped if ground.terrain.tiles[place] != WALL])
    areas = [(zone.ability.name, fight.area_of(zone)) for zone in fight.zones]
    zones = drawn_zones((name, squares_in(ground, area)) for name, area in areas if area)
    return MapPicture(ground.terrain.rows, tokens, traps=traps, zones=zones)


def tokens_of(ground: MapBattlefield, who: Combatant, tag: str, role: str) -> dict[Place, Token]:
    """Returns the combatant's token for each square that it takes up."""
    squares = ground.squares_of(who)
    if who.status == "dead":
        return {place: Token(FALLEN, "muted", place) for place in squares}
    is_unmet = who.hidden or who.is_asleep
    style = "strike" if who.status != "active" else "italic" if is_unmet else "bold"
    flies = who.flying and who.is_active
    return dict.fromkeys(squares, Token(tag, f"{role} {style}", squares[0], who.size, flies))


@lru_cache(maxsize=32)  # A zone is drawn at every key.
def squares_in(ground: MapBattlefield, area: Area) -> frozenset[Place]:
    return frozenset(covered_squares(ground.terrain, ground.unit, area))


def drawn_zones(named: Iterable[tuple[str, Iterable[Place]]]) -> tuple[DrawnZone, ...]:
    """Gives each name a sign, which all zones of that name share."""
    by_name: dict[str, frozenset[Place]] = {}
    for name, places in named:
        if squares := frozenset(places):
            by_name[name] = by_name.get(name, squares) | squares
    return tuple(map(DrawnZone, by_name, cycle(ZONE_SIGNS), by_name.values()))


def signed_tile(tile: str, sign: str) -> str:
    """Returns two characters for a square with a trap or a zone, which still show its ground."""
    return (sign if tile == FLOOR else tile) + sign


def picture_as_text(picture: MapPicture) -> list[str]:
    tags = {place: each.text + FLIES * each.flies for place, each in picture.tokens.items()}
    signs, width = picture.signs(), 1 + max([2, *map(cell_len, tags.values())])
    lines = ["    " + "".join(pad(column_name(column), width) for column in picture.columns)]
    for row, tiles in zip(picture.rows, picture.tiles, strict=True):
        cells = [
            tags.get(place) or (signed_tile(tile, signs[place]) if place in signs else tile)
            for place, tile in enumerate(tiles, place_at(row, picture.left))
        ]
        lines.append(f"{row:>3} {''.join(pad(cell, width) for cell in cells)}")
    used = set("".join(picture.tiles))
    legend = [f"{tile} {name}" for tile, name in TILE_NAMES.items() if tile in used]
    legend += [f"{signed_tile(tile, sign)} {name}" for tile, sign, name in picture.sign_legend()]
    lines.append(" · ".join([*legend, f"{FLIES} flying"] if picture.has_fliers else legend))
    return [line.rstrip() for line in lines]


def gm_map_lines(fight: Fight) -> list[str]:
    """Empty without a map."""
    if not (ground := fight.map):
        return []
    tags = tags_in(fight)
    return picture_as_text(gm_picture(fight, ground)) + [
        f"{tags[who.id]}: {who.name}, at {position_in_words(fight, ground, who)}"
        + ", asleep" * who.is_asleep
        for who in fight.present()
        if who.is_active or who.is_asleep
    ]


def position_in_words(fight: Fight, ground: MapBattlefield, who: Combatant) -> str:
    """Such as `G4, in a doorway, 4.5 m west of Orc 2`."""
    squares = ground.squares_of(who)
    below = {ground.terrain.tiles[place] for place in squares}
    words = describe_squares(squares)
    if who.flying and who.is_active:
        words += ", over a drop" if DROP in below else ", in the air"
    else:
        words += next((text for tile, text in _UNDERFOOT.items() if tile in below), "")
    if not (who.is_active and (enemy := ground.nearest(who, fight.enemies_of(who)))):
        return words
    if ground.in_reach(who, enemy):
        return f"{words}, beside {enemy.name}"
    direction = _direction(*nearest_squares(enemy, who))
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
