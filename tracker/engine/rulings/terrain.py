"""Opening doors and painting squares."""

from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.squares import rectangle, square_name
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    OPEN_DOOR,
    SECRET_DOOR,
    TILE_NAMES,
    tile_in_words,
)
from tracker.engine.combatants.combatant import Place
from tracker.engine.events import Event
from tracker.engine.events.terrain import SquaresChanged
from tracker.engine.state import Fight
from tracker.errors import Refusal, unknown_word
from tracker.text import fold

TOGGLED_DOORS = {CLOSED_DOOR: OPEN_DOOR, SECRET_DOOR: OPEN_DOOR, OPEN_DOOR: CLOSED_DOOR}
_TILES = (
    {name: tile for tile, name in TILE_NAMES.items()}
    | {name.split()[0]: tile for tile, name in TILE_NAMES.items()}
    | {fold(tile): tile for tile in TILE_NAMES}
    | {"door": CLOSED_DOOR}
)


def map_of(fight: Fight) -> MapBattlefield:
    if not fight.map:
        raise Refusal("This fight has no map. An encounter's file or the builder gives it one.")
    return fight.map


def read_squares(fight: Fight, text: str) -> tuple[Place, ...]:
    """Reads one square, or a rectangle such as `G4:H6`."""
    first, _, last = text.replace("-", ":").replace("–", ":").partition(":")
    terrain = map_of(fight).terrain
    return rectangle(terrain.find_square(first), terrain.find_square(last or first))


def read_tile(text: str) -> str:
    if fold(text) not in _TILES:
        raise unknown_word("ground", text, TILE_NAMES.values())
    return _TILES[fold(text)]


def toggled_door(fight: Fight, place: Place) -> str:
    """Returns the tile that the door on this square becomes when it is opened or closed."""
    tile, square = map_of(fight).terrain.tiles[place], square_name(place)
    if tile not in TOGGLED_DOORS:
        raise Refusal(f"{square} is {tile_in_words(tile)}. To make it a door: paint {square} door")
    return SECRET_DOOR if place in fight.unseen_doors else TOGGLED_DOORS[tile]


def squares_painted(fight: Fight, places: tuple[Place, ...], tile: str) -> list[Event]:
    tiles = map_of(fight).terrain.tiles
    return [SquaresChanged(places, tile)] if any(tiles[at] != tile for at in places) else []
