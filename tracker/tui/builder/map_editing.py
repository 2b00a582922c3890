"""The changes that the map editor makes to an encounter."""

from dataclasses import replace

from tracker.content.encounters.encounter import Encounter
from tracker.engine.battlefield.bodies import footprint
from tracker.engine.battlefield.squares import row_and_column, square_name
from tracker.engine.battlefield.terrain import OPAQUE, STANDABLE, Terrain, terrain_from_rows
from tracker.engine.combatants.combatant import Place
from tracker.errors import Refusal


def painted(
    encounter: Encounter, terrain: Terrain, places: tuple[Place, ...], tile: str
) -> Encounter:
    """Painting past its right or lower edge makes the map larger."""
    for entry in () if tile in STANDABLE else encounter.entries:
        at, is_above = entry.basics.at, entry.body.flies and tile not in OPAQUE
        if isinstance(at, str) and not is_above:
            own = footprint(terrain.find_square(at), entry.body.size)
            if under := [square_name(each) for each in own if each in places]:
                raise Refusal(f"{entry.basics.name} starts on {under[0]}. Put it elsewhere first.")
    if tile not in STANDABLE and encounter.entrance in map(square_name, places):
        encounter = replace(encounter, entrance="")
    last_row, last_column = row_and_column(places[-1])
    rows = [*terrain.rows, *[""] * (last_row - terrain.height)]
    larger = terrain_from_rows([row.ljust(last_column) for row in rows])
    return replace(encounter, map=larger.with_tile(places, tile))


def placed(encounter: Encounter, index: int, place: Place | None) -> Encounter:
    entries = list(encounter.entries)
    size = entries[index].body.size
    for other in entries[:index] + entries[index + 1 :] if place and encounter.map else ():
        # Small ones may be put on one square, and then stand round it.
        if isinstance(at := other.basics.at, str) and max(size, other.body.size) > 1:
            theirs = footprint(encounter.battlefield.read_aim(at), other.body.size)
            if not other.start(1).comes_later and set(theirs) & set(footprint(place or 0, size)):
                raise Refusal(f"{other.basics.name} starts on {at}, and there is no room for both.")
    entries[index] = entries[index].with_basics(at=square_name(place) if place else None)
    return replace(encounter, entries=entries)
