"""Small fights with traps, zones and large fliers."""

from tests.support import entry, foe, on_map, pc

HALL = "......... " * 5
FOG = {"name": "fog", "range": 20, "area": 2, "damage": 1, "lasts": 3}
CONE = {"name": "flame", "shape": "cone", "area": 3, "damage": "1d6"}


def trigger(name, when, **fields):
    return entry("triggers", name, when=when, **fields)


PIT = trigger("Pit", "party enters C1:C2", damage="1d6")
LAIR = on_map(
    HALL,
    pc("Ann", at="A1", dex=14, move=6, abilities=[FOG, CONE]),
    foe("Wyrm", at="H4", size=2),
    PIT,
)
