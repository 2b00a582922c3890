"""Fights that use as much as they can at once, for the tests that play at random."""

from pathlib import Path

import pytest

from tests.support import CHAPEL, FIXTURES, d20, d20_foe, d20_pc, entry, foe, on_map, pc, trigger
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import read_bestiary
from tracker.content.library.library import Library

STAT_BLOCKS = (FIXTURES / "stat-blocks.txt").read_text(encoding="utf-8")
_FIELD = "\n".join(["............", "..%....~~...", "............"] * 2 + ["....#......."])


def _imported():
    library = Library(find_ruleset("d20", Path()))
    for made in read_bestiary(Path("pasted"), library, text=STAT_BLOCKS).made:
        assert made.not_played == []
        yield entry("foes", **{key: each for key, each in made.fields.items() if key != "texts"})


TRAPS = "explore = true\n" + on_map(
    "############# #....#......# #....+..%...# #....#......S #.~~.####+### #...........# "
    "#############",
    trigger("party enters F6:G6", name="Pit", damage="1d6", save="dex", condition="prone"),
    trigger("party enters G2:L4", name="1. Hall", do=["say Dust.", "reveal Lurker"]),
    trigger("every round", name="Gas", at="C5", area=2, damage=1, lasts=2),
    trigger("Chief drops", ask=True, do=["morale foes", "door J5"]),
    pc("Ann", at="B2", abilities=["halo range 0 area 3 damage 1 lasts 2 spares friends"]),
    pc("Bo", at="B3", abilities=["thorns when is hurt damage 1"]),
    foe("Chief", at="J3", lp=9, abilities=["mend when turn start range 0 heal 1"]),
    foe("Lurker", at="L2", lp=6, hidden=True),
    foe("Rat", at="L6", lp=3, count=2),
)
MONSTERS = d20(
    d20_pc("Ann", at="C3", attacks=["sword +5 1d8+3 slashing x2"], abilities=["fog cloud"]),
    d20_pc("Bo", at="C4", attacks=["spark +5 1d10 fire range 60 uses 9"], abilities=["sleep"]),
    *_imported(),
    map=_FIELD,
    distance=20,
    options={"turns": "full"},
)
THREE_ACTIONS = d20(
    d20_pc("Ann", strike=6, reactive=1),
    d20_pc("Bo", strike=5, range=30),
    d20_foe("Imp", count=3, hp=9, strike=4, abilities=["spit damage 1d6 range 30 save reflex"]),
    rules="three-actions",
    map=_FIELD,
    distance=20,
    options={"turns": "full"},
)
PERCENTILE = d20(
    entry("party", "Ann", hp=12, fighting=60, fights_back=1),
    entry("party", "Bo", hp=10, fighting=45, weapon="1d8", impales=1),
    entry("foes", "Cultist", count=3, hp=8, fighting=40),
    rules="percentile",
)
BUSY_FIGHTS = {
    "reactions": CHAPEL,
    "traps": TRAPS,
    "monsters": MONSTERS,
    "three-actions": THREE_ACTIONS,
    "percentile": PERCENTILE,
}


SLOW_BUSY_FIGHTS = [
    pytest.param(text, id=name, marks=pytest.mark.slow) for name, text in BUSY_FIGHTS.items()
]
