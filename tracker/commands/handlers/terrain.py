"""`door` and `paint`, which change the map, and `map`, which shows it."""

from tracker.commands.argument import Argument, OneWord, Scope
from tracker.commands.spec import Outcome, session_command, step_command
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.squares import rectangle, square_name
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    OPEN_DOOR,
    SECRET_DOOR,
    STANDABLE,
    TILE_NAMES,
    tile_in_words,
)
from tracker.engine.combatants.combatant import Place
from tracker.engine.events.terrain import SquaresChanged
from tracker.engine.state import Fight
from tracker.errors import Refusal, unknown_word
from tracker.session.commands import CommandContext
from tracker.session.session import Session
from tracker.text import fold
from tracker.views.maps import describe_squares

_TOGGLED = {CLOSED_DOOR: OPEN_DOOR, SECRET_DOOR: OPEN_DOOR, OPEN_DOOR: CLOSED_DOOR}
_TILES = (
    {name: tile for tile, name in TILE_NAMES.items()}
    | {name.split()[0]: tile for tile, name in TILE_NAMES.items()}
    | {fold(tile): tile for tile in TILE_NAMES}
    | {"door": CLOSED_DOOR}
)


def _map_of(fight: Fight) -> MapBattlefield:
    if not fight.map:
        raise Refusal("This fight has no map. An encounter's file or the builder gives it one.")
    return fight.map


class _Square(OneWord[Place]):
    label = "SQUARE"

    def read(self, text: str, scope: Scope) -> Place:
        return _map_of(scope.fight).terrain.find_square(text)

    def write(self, value: Place) -> str:
        return square_name(value)


class _Door(_Square):
    def words(self, scope: Scope) -> list[str]:
        tiles = scope.fight.map.terrain.tiles if scope.fight.map else ""
        return [square_name(place) for place, tile in enumerate(tiles) if tile in _TOGGLED]


class _Squares(OneWord[tuple[Place, ...]]):
    label = "SQUARE[:SQUARE]"

    def read(self, text: str, scope: Scope) -> tuple[Place, ...]:
        first, _, last = text.replace("-", ":").replace("–", ":").partition(":")
        terrain = _map_of(scope.fight).terrain
        return rectangle(terrain.find_square(first), terrain.find_square(last or first))

    def write(self, value: tuple[Place, ...]) -> str:
        return describe_squares(value)


class _Tile(Argument[str]):
    label = "GROUND"

    def read(self, text: str, scope: Scope) -> str:
        if not text:
            raise scope.incomplete()
        if fold(text) not in _TILES:
            raise unknown_word("ground", text, TILE_NAMES.values())
        return _TILES[fold(text)]

    def words(self, scope: Scope) -> list[str]:
        return list(TILE_NAMES.values())


@step_command("door", "Open or close a door of the map, a secret one too", _Door(), needs_map=True)
def toggle_door(context: CommandContext, place: Place) -> None:
    tile, square = _map_of(context.fight).terrain.tiles[place], square_name(place)
    if tile not in _TOGGLED:
        raise Refusal(f"{square} is {tile_in_words(tile)}. To make it a door: paint {square} door")
    is_still_secret = place in context.fight.unseen_doors
    _change(context, (place,), SECRET_DOOR if is_still_secret else _TOGGLED[tile])


@step_command("paint", "Change squares of the map", _Squares(), _Tile(), needs_map=True)
def paint(context: CommandContext, places: tuple[Place, ...], tile: str) -> None:
    _change(context, places, tile)


def _change(context: CommandContext, places: tuple[Place, ...], tile: str) -> None:
    ground = _map_of(context.fight)
    for who in () if tile in STANDABLE else context.fight.order:
        if who.is_on_the_field and (place := ground.place_of(who)) in places:
            raise Refusal(f"{who.name} stands on {square_name(place)}. Place it elsewhere first.")
    if any(ground.terrain.tiles[place] != tile for place in places):
        context.stepper.apply(SquaresChanged(places, tile))


class _Audience(Argument[bool]):
    label = "[players]"
    min_words = 0

    def read(self, text: str, scope: Scope) -> bool:
        if fold(text) not in ("", "players"):
            raise unknown_word("word", text, ["players"])
        return bool(text)

    def words(self, scope: Scope) -> list[str]:
        return ["players"]


@session_command("map", "Show the whole map, or what the players know", _Audience(), needs_map=True)
def show_map(session: Session, for_players: bool) -> Outcome:
    _map_of(session.fight)
    return Outcome(request="players' map" if for_players else "map")
