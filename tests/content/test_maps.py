"""Reading and writing maps, dungeons and starting squares."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support import Table, encounter, foe, on_map, pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.maps import stock_maps
from tracker.content.encounters.saved_parties import with_party
from tracker.content.encounters.writer import write_encounter
from tracker.content.parties.survivors import read_party
from tracker.errors import Refusal

TWO = pc("Ann"), foe("Orc")
ROOMS = {
    "title": "Two rooms",
    "rects": [
        {"x": -4, "y": -1, "w": 4, "h": 4},
        {"x": 0, "y": 0, "w": 1, "h": 1},
        {"x": 1, "y": -2, "w": 5, "h": 5, "rotunda": True},
        {"x": 6, "y": 0, "w": 1, "h": 1},
    ],
    "doors": [{"x": 0, "y": 0, "type": 1}, {"x": 6, "y": 0, "type": 6}],
    "columns": [{"x": -3, "y": 2}],
    "water": [{"x": 3, "y": 0}],
}


def with_map(value, *entries):
    return f"map = {json.dumps(value)}\n" + encounter(*(entries or TWO), distance=20)


def read(text):
    return read_encounter_file(written(text))


@pytest.mark.parametrize(
    "value",
    [
        "\n ...\n.'\n\n",
        "  \n\u00a0…  \n.’\n",
        ["#...", ".'##"],
    ],
)
def test_a_map_as_people_type_it(value):
    assert read(with_map(value)).map.rows == ("#...", ".'##")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (with_map("...\n..X"), r"line 1: map: Unknown sign 'X' at C2 \(row 2, column 3\)"),
        (with_map("..\n\t."), r"Unknown sign '\\t' at A2"),
        (with_map("." * 201), r"at most 200×200 squares.*row 1, column 201"),
        (with_map(".\n" * 201), r"at most 200×200 squares.*row 201, column 1"),
        (with_map("###\n###"), "too little floor"),
        (
            with_map("#..#.", pc("Ann", at="B1", count=3)),
            r"too little floor at B1 \(row 1, column 2",
        ),
        (
            with_map("..#", pc("Ann", at="C1")),
            r"line 11: Ann: at: .* C1 \(row 1, column 3\): it is a wall",
        ),
        (with_map("..#", pc("Ann", at="C2")), r"C2 \(row 2, column 3\) is off the map"),
        (with_map("...", pc("Ann", at=5)), "On a map, give a square"),
        (encounter(pc("Ann", at="B2")), "B2 is a square, and this fight has no map"),
        (with_map("brige"), 'Did you mean "bridge"'),
        (with_map("gone.json"), "gone.json"),
        (with_map(7), "Give drawn text"),
        (with_map("cave", pc("Ann", agl=2)), "pool rules have no distances"),
    ],
)
def test_bad_maps_are_refused_with_the_cause(text, why):
    with pytest.raises(Refusal, match=why):
        read(text)


def test_a_count_fills_the_nearest_squares_on_its_side_of_the_wall_and_spares_other_starts():
    foes = foe("Orc", at="D1", count=3), foe("Imp", at="E1")
    table = Table(on_map("..#.... ..#.###", pc("Ann", at="A1"), *foes))
    assert list(table.squares.values()) == ["A1", "D1", "D2", "F1", "E1"]


@pytest.mark.parametrize("name", stock_maps())
def test_on_each_stock_map_the_sides_start_apart_and_the_fight_ends(name):
    table = Table(with_map(name, pc("Hero", count=4), foe("Orc", count=6, lp=5)), "app")
    distance = table.fight.battlefield.distance
    gaps = [distance(hero, orc) for hero in table.fight.order[:4] for orc in table.fight.order[4:]]
    assert min(gaps) >= 9
    assert table.say("auto").fight.decided


def test_there_are_six_stock_maps():
    assert len(stock_maps()) == 6


def test_a_dungeon_is_read_from_beside_the_encounter_and_the_save_holds_it():
    dungeon = written(json.dumps(ROOMS), "maps/two.json")
    expected = (
        "#############",
        "#######...###",
        "#....#.....##",
        "#....+..~..S#",
        "#.%..#.....##",
        "#....##...###",
        "#############",
    )
    table = Table(with_map("maps/two.json"))
    dungeon.unlink()
    assert table.restart().fight.map.terrain.rows == expected


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("{", "no One Page Dungeon"),
        ('{"rects": [{"x": 0, "y": 0, "w": 0, "h": 1}]}', "rects: 0: w:"),
        ('{"rects": [{"x": 0, "y": 0, "w": 1000000000, "h": 1}]}', "at most 200×200"),
        (json.dumps({"rects": [{"x": 0, "y": 0, "w": 198, "h": 198}] * 2000}), "on top of one"),
    ],
    ids=["torn", "empty room", "too wide", "heaped"],
)
def test_bad_dungeons(text, why):
    written(text, "bad.json")
    with pytest.raises(Refusal, match=f"bad.json: .*{why}"):
        read(with_map("bad.json"))


def test_the_writer_keeps_how_a_map_was_given_while_that_is_still_true():
    written(json.dumps(ROOMS), "two.json")
    before = read(with_map("two.json"))
    write_encounter(before, Path("beside.toml"))
    assert 'map = "two.json"' in Path("beside.toml").read_text()
    painted = replace(before, map=before.map.with_tile((2 * 256 + 2,), "'"))
    for changed, path in ((before, Path("far/off.toml")), (painted, Path("beside.toml"))):
        write_encounter(changed, path)
        assert read_encounter_file(path).map == changed.map
    write_encounter(before.with_map(read(with_map("cave")).map), Path("stock.toml"))
    assert 'map = "cave"' in Path("stock.toml").read_text()
    write_encounter(before.with_map(None), Path("line.toml"))
    assert read_encounter_file(Path("line.toml")).map is None


def test_a_party_brings_no_places_to_a_map_and_takes_none_away():
    on_line = read_party(written(encounter(pc("Bo", at=-5), pc("Cy"))))
    mapped = read(on_map("......", pc("Ann", at="B1"), foe("Orc", at="F1")))
    assert [each.basics.at for each in with_party(mapped, on_line).party()] == ["B1", "B1"]
    from_map = read_party(written(on_map("......", pc("Ann", at="B1"))))
    assert (from_map.map, from_map.entries[0].basics.at) == (None, None)
