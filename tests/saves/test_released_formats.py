"""Files of each released format. They never change: a new format gets a new folder.

Each save was played from the encounter and the lines beside it, and the states below are worked
out from those lines.
"""

import json
import shutil
from pathlib import Path
from typing import get_args

import pytest

from tests.support import DUEL, FIXTURES, Table, d20, d20_pc, entry
from tracker.config.settings import read_settings
from tracker.config.themes import read_theme
from tracker.content.encounters.files import read_encounter_file
from tracker.engine.events import Event
from tracker.files import paths
from tracker.saves.records import RecordKind
from tracker.session.session import Session
from tracker.tui.fight.actions import DEFAULT_KEYS
from tracker.tui.fight.keymap import Keymap
from tracker.views.recaps.formats import FORMATS

FORMAT_1, FORMAT_2 = FIXTURES / "format-1", FIXTURES / "format-2"
SAVES_2 = ["line", "map", "d20", "delve"]
EVENT_KINDS = {each.__dataclass_fields__["kind"].default for each in get_args(Event)}
NEW_IN_FORMAT_2 = {
    *["initiative", "turn-continued", "turn-spent", "turn-delayed", "interrupted", "resumed"],
    *["ability", "ability-removed", "ability-used", "amount-rolled", "recharge-tried"],
    *["dice-kept", "kept-die-used", "squares"],
}
NEW_IN_FORMAT_3 = {
    *["happened", "trigger-fired", "happenings-passed", "trigger", "set-off", "orders"],
    *["save-failed", "zone", "zone-ended", "turn-passed", "notes"],
    *["harmed", "resources", "not-played", "count-reached", "loot", "transformed"],
    *["exploring", "asleep", "woke", "fight-left", "march"],
}
FORMAT_2_KINDS = EVENT_KINDS - NEW_IN_FORMAT_3 | {"recharge-tried"}
NOT_IN_POOL = {"moved", "paired", "unpaired"}


def resumed(name, folder=FORMAT_1):
    table = Table(DUEL)
    table.session = Session.resume(Path(shutil.copy(folder / f"{name}.jsonl", ".")))
    return table


def cards(table):
    return [
        tuple(each for key, each in card.items() if key not in ("size", "not_played"))
        for card in table.json["combatants"]
    ]


@pytest.mark.parametrize(("rules", "lacking"), [("adventure", set()), ("pool", NOT_IN_POOL)])
def test_the_saves_hold_every_kind_of_event(rules, lacking):
    lines = (FORMAT_1 / f"{rules}.jsonl").read_bytes().splitlines()
    kinds = {event["kind"] for line in lines[1:] for event in json.loads(line)["events"]}
    assert FORMAT_2_KINDS - kinds == lacking | NEW_IN_FORMAT_2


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


def lives(table):
    return [(card["name"], card["life"], card["status"]) for card in table.json["combatants"]]


def install_format_2():
    shutil.copytree(FORMAT_2 / "config", paths.config_folder(), dirs_exist_ok=True)
    shutil.copytree(FORMAT_2 / "data", paths.data_folder(), dirs_exist_ok=True)


def test_format_2_holds_every_kind_of_event_and_record():
    records = [
        json.loads(line)
        for name in SAVES_2
        for line in (FORMAT_2 / f"{name}.jsonl").read_bytes().splitlines()[1:]
    ]
    steps = records + [step for record in records for step in record.get("steps", [])]
    assert {record["do"] for record in records} == set(get_args(RecordKind)) - {"party"}
    assert {event["kind"] for step in steps for event in step["events"]} == FORMAT_2_KINDS


def test_format_3_holds_what_is_new_in_it():
    saves = (FIXTURES / "format-3").glob("*.jsonl")
    records = [json.loads(line) for save in saves for line in save.read_bytes().splitlines()[1:]]
    assert "party" in {record["do"] for record in records}
    assert {event["kind"] for record in records for event in record["events"]} >= NEW_IN_FORMAT_3


def test_format_3_in_another_form():
    table = resumed("form", FIXTURES / "format-3")
    assert (table["Edda"].size, table["Edda"].sheet.str, table["Edda"].sheet.wis) == (2, 19, 16)
    assert table.say("use Edda wild shape as itself")["Edda"].sheet.str == 10


def test_format_3_between_two_fights():
    table = resumed("dungeon", FIXTURES / "format-3")
    assert (table.at, table.fight.fights_won) == ((0, "explore", None), 1)
    assert (table["Rat"].status, table["Orc"].is_asleep) == ("dead", True)
    assert table.say("move J2").at[0] == 1


def test_format_3_with_an_offer_open():
    table = resumed("queue", FIXTURES / "format-3")
    assert (table.at, table.asked) == ((2, "turn", None), "Drake legendary")
    assert lives(table) == [
        ("Ann", 30 - 7, "active"),
        ("Drake", 60, "active"),
        ("Imp", 5, "active"),
    ]
    assert table.say("wait").asked == "Drake turn"


def test_format_2_on_the_line():
    table = resumed("line", FORMAT_2)
    assert (table.fight.name, table.at, table.asked) == (
        "Renamed",
        (3, "move", None),
        "Wolf reveal",
    )
    assert lives(table) == [
        ("Brook", 20, "active"),
        ("Goblin 1", 8 - 8, "dead"),
        ("Goblin 2", 8 - (6 + 2), "dead"),
        ("Wolf", 9, "active"),
        ("Ogre", 30, "active"),
    ]
    assert (table["Wolf"].hidden, table.say("reveal")["Wolf"].hidden) == (True, False)


def test_format_2_on_a_map():
    table = resumed("map", FORMAT_2)
    assert table.at == (2, "move", "Drake")
    assert table.fight.map.terrain.rows[1:3] == ("#..#%..#", "#..'.~.#")
    assert table.squares == {"Drake": "G3", "Éowyn": "C3", "Goblin 1": "G2", "Goblin 2": "E3"}
    assert lives(table) == [
        ("Drake", 20, "active"),
        ("Éowyn", 20 - 5 + 3, "active"),
        ("Goblin 1", 0, "dead"),
        ("Goblin 2", 8, "active"),
    ]
    drake, eowyn, *_ = table.json["combatants"]
    assert drake["abilities"] == [{"name": "spit", "uses": None, "ready": False}]
    assert (eowyn["conditions"], table["Éowyn"].abilities) == (["blessed"], ())
    assert table.say("move G4").squares["Drake"] == "G4"


def test_format_2_in_d20():
    table = resumed("d20", FORMAT_2)
    assert table.at == (2, "turn", "Hild")
    assert lives(table) == [
        ("Hild", 20, "active"),
        ("Wyrm", 40 - (5 + 3) // 2, "active"),
        ("Bo", 0, "unconscious"),
    ]
    assert (table["Hild"].sheet.temp, table["Bo"].sheet.saves_failed) == (4, 1)
    assert table.say("attack Wyrm", 7, 8)["Wyrm"].life == 36 - (8 + 3) // 2


def test_format_2_in_a_game_whose_file_has_gone():
    table = resumed("delve", FORMAT_2)
    assert (table.at, table.session.ruleset.life_unit) == ((2, "turn", "Vera"), "Grit")
    # The Ghoul's hit was amended to a miss.
    assert lives(table) == [("Vera", 12, "active"), ("Ghoul", 30 - (4 + 3), "active")]
    assert table.say("attack Ghoul", 5, 6)["Ghoul"].life == 23 - (6 + 3)


@pytest.mark.parametrize("name", SAVES_2)
def test_format_2_opens_whole_exports_and_undoes_to_its_start(name):
    table = resumed(name, FORMAT_2)
    assert not table.session.notices
    for form in FORMATS.values():
        assert table.names[0] in form.write([table.session.history], False)
    while table.session.history.can_undo:
        table.say("undo")
    install_format_2()
    fresh = Table((FORMAT_2 / f"{name}.toml").read_bytes())
    expected = fresh.json | {"name": table.fight.name}
    for card in expected["combatants"] if name == "d20" else ():
        del card["stats"]["proficiency"]  # The save keeps the game as it was, without that stat.
    assert table.json == expected


def test_the_gms_own_files_of_format_2():
    install_format_2()
    settings = read_settings()
    assert (settings.theme, settings.dice, settings.post) == ("light", "table", "bbcode")
    cellar = paths.encounters_folder() / "cellar.toml"
    assert settings.warnings + read_encounter_file(cellar).warnings == []

    table = Table(cellar.read_bytes())
    assert table.fight.map.terrain.rows == ("#######", "#..+.~#", "#######")
    assert table.squares == {"Éowyn": "B2", "Ash drake": "E2"}
    assert (table["Éowyn"].life, table["Éowyn"].sheet.weapon.damage) == (19, 2)
    abilities = [(each.name, each.uses) for who in table.fight.order for each in who.abilities]
    assert abilities == [("salve", 1), ("thorns", None)]

    table = Table(DUEL).say("add ash drake", "set Warrior ability thorns")
    assert table["Ash drake"].abilities[0].recharge == 5
    assert table["Warrior"].abilities[0].damage == "2d6"

    imp = Table(d20(d20_pc("Ann"), entry("foes", "Imp", **{"from": "Mud imp"})))["Imp"]
    assert (imp.life, imp.sheet.ac, imp.sheet.resists) == (9, 12, ("fire",))
    assert imp.sheet.field_text("attacks") == "slap +3 1d6+1 bludgeoning x2"


def test_format_3_with_a_trigger_offered_and_a_zone_on_the_map():
    table = resumed("triggers", FIXTURES / "format-3")
    # The pit did 3 to Ann. The smoke did 1 to the Ogre when it came, and 1 at the Ogre's turn.
    assert (table["Ann"].life, table["Ogre"].life, table["Ogre"].size) == (20 - 3, 30 - 2 - 14, 2)
    assert (table.fight.notes, [zone.ability.name for zone in table.fight.zones]) == (
        "Go.",
        ["fog"],
    )
    assert table.say("yes")["Ogre"].status == "surrendered"


def test_format_3_with_a_reaction_offered():
    table = resumed("whole", FIXTURES / "format-3")
    assert (table["Troll"].life, table["Troll"].not_played) == (40 - 5, ("keen smell",))
    # The claw's 10 + 4 hits an AC of 12, and misses one of 17.
    assert (table.say("yes")["Ann"].life, table["Ann"].resources[0].left) == (30, 0)
