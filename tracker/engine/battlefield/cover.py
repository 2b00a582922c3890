"""Whether cover hinders a shot on a map."""

from functools import lru_cache

from tracker.engine.battlefield.sight import has_cover
from tracker.engine.battlefield.terrain import COVER, FLOOR, NEIGHBOURS, Terrain
from tracker.engine.combatant import Place


@lru_cache(maxsize=16_384)
def is_hindered(terrain: Terrain, shooter: Place, target: Place, own_is_free: bool) -> bool:
    """With `own_is_free`, cover beside the shooter counts only if it is beside the target too."""
    if not (own_is_free and has_cover(terrain, shooter, target)):
        return has_cover(terrain, shooter, target)
    own = tuple(
        place
        for place in (shooter + offset for offset in NEIGHBOURS)
        if terrain.tiles[place] == COVER and place - target not in NEIGHBOURS
    )
    return has_cover(terrain.with_tile(own, FLOOR) if own else terrain, shooter, target)
