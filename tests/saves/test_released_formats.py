"""Files of each released format. They never change: a new format gets a new folder.

Each save was played from the encounter and the lines beside it, and the states below are worked
out from those lines.
"""

import json
import shutil
from pathlib import Path
from typing import get_args

import pytest

from tests.support import DUEL, FIXTURES, Table
from tracker.config.settings import read_settings
from tracker.config.themes import read_theme
from tracker.content.encounter_files import read_encounter_file
from tracker.engine.events import Event
from tracker.files import paths
from tracker.session.session import Session
from tracker.tui.fight.actions import DEFAULT_KEYS
from tracker.tui.fight.keymap import Keymap
from tracker.views.recaps import FORMATS

FORMAT_1 = FIXTURES / "format-1"
NEW_IN_FORMAT_2 = {
    *["initiative", "turn-continued", "turn-spent", "turn-delayed", "interrupted", "resumed"],
    *["ability", "ability-removed", "ability-used", "amount-rolled", "recharge-tried"],
    *["dice-kept", "kept-die-used", "squares"],
}
NOT_IN_POOL = {"moved", "paired", "unpaired"}


def resumed(rules):
    table = Table(DUEL)
    table.session = Session.resume(Path(shutil.copy(FORMAT_1 / f"{rules}.jsonl", ".")))
    return table


def cards(table):
    return [tuple(card.values()) for card in table.json["combatants"]]


@pytest.mark.parametrize(("rules", "lacking"), [("adventure", set()), ("pool", NOT_IN_POOL)])
def test_the_saves_hold_every_kind_of_event(rules, lacking):
    lines = (FORMAT_1 / f"{rules}.jsonl").read_bytes().splitlines()
    kinds = {event["kind"] for line in lines[1:] for event in json.loads(line)["events"]}
    assert {
        each.__dataclass_fields__["kind"].default for each in get_args(Event)
    } - kinds == lacking | NEW_IN_FORMAT_2


def test_adventure():
    table = resumed("adventure")
    assert (table.fight.name, table.at, table.pairs) == (
        "Renamed",
        (4, "test", None),
        {"Éowyn Ogre"},
    )
    assert cards(table) == [
        ("Archer", "party", True, 10, 10, "active", -20, False, []),
        ("Éowyn", "party", True, 20 - 7 + 3, 20, "active", 2, False, ["blessed"]),
        ("Goblin 1", "foes", False, 0, 8, "dead", 4, False, []),
        ("Goblin 2", "foes", False, 8, 8, "fled", 4, False, []),
        ("Ogre", "foes", False, 30, 30, "active", 2, False, []),
    ]
    assert (table["Archer"].sheet.ranged.ammo, table["Ogre"].notes) == (1, "Hungry")
    assert (table.fight.options.min_damage, table.fight.dice_mode) == (1, "table")
    # The fall waits for its dice, and under it Éowyn's 9 waits for the Ogre's roll.
    assert table.say(7)["Archer"].life == 3
    assert table.say(12, 2)["Ogre"].life == 30 - (2 + 2 + 2)


def test_pool():
    table = resumed("pool")
    assert (table.at, table.fight.options.tie) == ((3, "test", "Bouncer"), "hit")
    assert cards(table) == [
        ("Pyro", "party", True, 30 - 10, 30, "active", 0, False, ["stunned"]),
        ("Thug 1", "foes", False, 20 - 10, 20, "surrendered", 10, False, []),
        ("Thug 2", "foes", False, 20, 20, "fled", 10, False, []),
        ("Bouncer", "foes", False, 25, 25, "active", 10, False, []),
    ]
    assert table.say(7, 10)["Pyro"].life == 20 - (10 - 3)


@pytest.mark.parametrize("rules", ["adventure", "pool"])
def test_they_export_and_undo_to_their_start(rules):
    table = resumed(rules)
    assert all(
        "A note" in FORMATS[form].write([table.session.history], False)
        for form in ("markdown", "html")
    )
    while table.session.history.can_undo:
        table.say("undo")
    fresh = Table((FORMAT_1 / f"{rules}.toml").read_bytes())
    assert table.json == fresh.json | {"name": "Renamed"}


def test_the_gms_own_files():
    shutil.copytree(FORMAT_1 / "config", paths.config_folder())
    settings = read_settings()
    assert (settings.dice, settings.forecast, settings.warnings) == ("players", False, [])
    assert Keymap(DEFAULT_KEYS, settings.keys).keys["undo"] == ["z", "ctrl+z"]
    assert read_theme(settings.theme).text == "#23211d"
    assert Table(DUEL).say("add yeti")["Yeti"].sheet.weapon.damage == 3
    assert [
        entry.basics.count for entry in read_encounter_file(FORMAT_1 / "roster.csv").entries
    ] == [
        1,
        3,
    ]
