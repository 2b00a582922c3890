"""python -m tests.benchmarks.tactics: formation against charge, with the same band on each side."""

import json
import subprocess
import tempfile
from pathlib import Path

from tests.support import TRACKER, encounter, foe, pc

FIGHTER = {"level": 2, "str": 15, "dex": 11, "lp": 18, "weapon": "sword", "armour": 5}
THIEF = {"level": 2, "str": 9, "dex": 17, "lp": 10, "weapon": "dagger"}
ARCHER = {"level": 2, "str": 11, "dex": 16, "lp": 10, "weapon": "knife", "ranged": "long bow"}
BRAWLERS = [
    {"str": 3, "agl": 3, "hp": 26},
    {"str": 2, "agl": 3, "hp": 24, "armour": 4},
    {"str": 2, "agl": 3, "hp": 12},
]
BANDS = {
    "A fighter, a thief and four archers": [FIGHTER, THIEF, *[ARCHER] * 4],
    "Two fighters, a thief and an archer": [FIGHTER, FIGHTER, THIEF, ARCHER],
    "Three fighters and a thief": [FIGHTER, FIGHTER, FIGHTER, THIEF],
    "Three unlike brawlers, in `pool`": BRAWLERS,
}


def wins(band, folder):
    """The shares of formation and of charge, with each going first in half of the fights."""
    formation = charge = 0
    for own, other, sides in ((pc, foe, ("party", "foes")), (foe, pc, ("foes", "party"))):
        entries = [own(f"F{n}", tactics="formation", **sheet) for n, sheet in enumerate(band)]
        entries += [other(f"C{n}", **sheet) for n, sheet in enumerate(band)]
        path = Path(folder, "mirror.toml")
        path.write_text(encounter(*entries, distance=18))
        report = subprocess.check_output([*TRACKER, "simulate", path, "--seed", "1", "--json"])
        shares = json.loads(report)["wins"]
        formation, charge = formation + shares[sides[0]] / 2, charge + shares[sides[1]] / 2
    return formation, charge


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, band in BANDS.items():
            print("| {} | {:.0%} | {:.0%} |".format(name, *wins(band, folder)))
