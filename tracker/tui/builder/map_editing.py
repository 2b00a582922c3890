"""The changes that the map editor makes to an encounter."""

from dataclasses import replace

from tracker.content.encounters.encounter import Encounter
from tracker.engine.battlefield.squares import row_and_column, square_name
from tracker.engine.battlefield.terrain import STANDABLE, Terrain, terrain_from_rows
from tracker.engine.combatants.combatant import Place
from tracker.errors import Refusal


def painted(
    encounter: Encounter, terrain: Terrain, places: tuple[Place, ...], tile: str
) -> Encounter:
    """Painting past its right or lower edge makes the map larger."""
    names = set(map(square_name, places))
    for entry in () if tile in STANDABLE else encounter.entries:
        if entry.basics.at in names:
            raise Refusal(
                f"{entry.basics.name} starts on {entry.basics.at}. Put it elsewhere first."
            )
    last_row, last_column = row_and_column(places[-1])
    rows = [*terrain.rows, *[""] * (last_row - terrain.height)]
    larger = terrain_from_rows([row.ljust(last_column) for row in rows])
    return replace(encounter, map=larger.with_tile(places, tile))


def placed(encounter: Encounter, index: int, place: Place | None) -> Encounter:
    entries = list(encounter.entries)
    entries[index] = entries[index].with_basics(at=square_name(place) if place else None)
    return replace(encounter, entries=entries)
