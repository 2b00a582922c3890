"""`door` and `paint`, which change the map, and `map`, which shows it."""

from tracker.commands.argument import Argument, OneWord, Scope
from tracker.commands.spec import Outcome, session_command, step_command
from tracker.engine.battlefield.squares import square_name
from tracker.engine.battlefield.terrain import (
    OPAQUE,
    STANDABLE,
    TILE_NAMES,
)
from tracker.engine.combatants.combatant import Place
from tracker.engine.rulings.terrain import (
    TOGGLED_DOORS,
    map_of,
    read_squares,
    read_tile,
    squares_painted,
    toggled_door,
)
from tracker.errors import Refusal, unknown_word
from tracker.session.commands import CommandContext
from tracker.session.session import Session
from tracker.text import fold
from tracker.views.maps import describe_squares


class _Square(OneWord[Place]):
    label = "SQUARE"

    def read(self, text: str, scope: Scope) -> Place:
        return map_of(scope.fight).terrain.find_square(text)

    def write(self, value: Place) -> str:
        return square_name(value)


class _Door(_Square):
    def words(self, scope: Scope) -> list[str]:
        tiles = scope.fight.map.terrain.tiles if scope.fight.map else ""
        return [square_name(place) for place, tile in enumerate(tiles) if tile in TOGGLED_DOORS]


class _Squares(OneWord[tuple[Place, ...]]):
    label = "SQUARE[:SQUARE]"

    def read(self, text: str, scope: Scope) -> tuple[Place, ...]:
        return read_squares(scope.fight, text)

    def write(self, value: tuple[Place, ...]) -> str:
        return describe_squares(value)


class _Tile(Argument[str]):
    label = "GROUND"

    def read(self, text: str, scope: Scope) -> str:
        if not text:
            raise scope.incomplete()
        return read_tile(text)

    def words(self, scope: Scope) -> list[str]:
        return list(TILE_NAMES.values())


@step_command("door", "Open or close a door of the map, a secret one too", _Door(), needs_map=True)
def toggle_door(context: CommandContext, place: Place) -> None:
    _change(context, (place,), toggled_door(context.fight, place))


@step_command("paint", "Change squares of the map", _Squares(), _Tile(), needs_map=True)
def paint(context: CommandContext, places: tuple[Place, ...], tile: str) -> None:
    _change(context, places, tile)


def _change(context: CommandContext, places: tuple[Place, ...], tile: str) -> None:
    fight = context.fight
    for who in () if tile in STANDABLE else fight.order:
        under = set(map_of(fight).squares_of(who)).intersection(places)
        stays_aloft = who.flying and tile not in OPAQUE
        if under and who.is_on_the_field and not stays_aloft:
            square = square_name(min(under))
            raise Refusal(f"{who.name} stands on {square}. Place it elsewhere first.")
    context.stepper.apply(*squares_painted(fight, places, tile))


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
    map_of(session.fight)
    return Outcome(request="players' map" if for_players else "map")
