"""The rules and the suggestions on a map."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from tests.support import BOW, LONG, Table, encounter, foe, on_map, pc
from tracker.odds.actions import attack_odds
from tracker.odds.forecast import ForecastStart, play_many

HALL = "........... " * 7
DOOR = "########### #....#....# #....'....# #....#....# ###########"


def forecast(table, fights=5):
    return play_many(ForecastStart(table.fight, table.session.ruleset), 1, range(fights))


@pytest.mark.parametrize(
    ("goal", "metres"), [("C1", 3), ("B2", 2.1), ("C2", 3.6), ("A2", 3), ("A3", 4.2), ("D3", 5.7)]
)
def test_what_steps_cost(goal, metres):
    table = Table(
        on_map("....... ~...... .......", pc("Ann", at="A1", move=6), foe("Orc", at="G3"))
    )
    assert f"Ann moves {metres} m, to {goal}" in table.say(f"move {goal.lower()}").log


def test_a_move_that_is_too_long_is_refused_but_one_step_is_always_allowed():
    archer = pc("Ann", at="A1", move=1, ranged=BOW)
    table = Table(on_map("....... .~..... .......", archer, foe("Orc", at="G3")))
    table.refuses("move C1", "The way to C1 is 3 m, and Ann can move 1 m. To overrule: place #1 C1")
    assert "Ann moves 4.2 m, to B2" in table.say("move B2").log
    table.refuses("move C2", "can move 0 m more")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("move B1", "B1 is a wall"),
        ("move C1", "C1 is cover"),
        ("move D1", "D1 is a drop"),
        ("move B2", "Bo stands on B2"),
        ("move Z9", r"Z9 \(row 9, column 26\) is off the map, which ends at G2"),
        ("place Ann B2", "Bo stands on B2"),
        ("place Ann B1", "Nobody can stand on B1"),
        ("place Ann 5", "give a square"),
        ("paint A1:B2 wall", "Ann stands on A1"),
        ("door A2", "A2 is floor"),
        ("paint A2 lava", "Unknown ground"),
        ("add goblin at C1", "Nobody can stand on C1"),
    ],
)
def test_refusals_name_the_cause(line, why):
    party = pc("Ann", at="A1", move=9), pc("Bo", at="B2")
    Table(on_map(".#%_... .......", *party, foe("Orc", at="G2"))).refuses(line, why)


@pytest.mark.parametrize("line", ["move B2", "place Ann B2", "door B2", "map", "add goblin at B2"])
def test_on_the_line_a_square_is_refused(line):
    Table(encounter(pc("Ann"), foe("Orc"), distance=9)).refuses(line, "no map")


def test_friends_are_passed_and_a_move_ends_beside_an_enemy():
    party = pc("Ann", at="A1", move=20), pc("Bo", at="B1")
    table = Table(on_map("........", *party, foe("Orc", at="E1"))).say("move H1")
    assert table.squares["Ann"] == "D1"


def test_a_door_costs_a_square_and_stays_open_and_one_undo_shuts_it():
    table = Table(on_map("..+....", pc("Ann", at="B1", move=4), foe("Orc", at="G1")))
    table.refuses("move D1", "The way to D1 is 4.5 m")
    assert table.say("move C1").log[-2:] == ["Ann opens the door at C1", "Ann moves 3 m, to C1"]
    assert table.restart().fight.map.terrain.rows == ("..'....",)
    assert table.say("undo").fight.map.terrain.rows == ("..+....",)


def test_an_animal_waits_at_a_door_and_the_forecast_still_ends():
    wolf = foe("Wolf", at="G1", nature="carnivore", move=9)
    table = Table(on_map("..+....", pc("Ann", at="A1", holds=True), wolf)).say("next")
    table.refuses("move B1", "no way to B1, and cannot open doors")
    assert table.say("").squares["Wolf"] == "D1"
    assert forecast(table).unfinished == 5
    assert forecast(table.say("door C1")).unfinished == 0


def test_a_secret_door_is_a_wall_until_it_is_opened():
    table = Table(on_map("..S....", pc("Ann", at="B1", move=9), foe("Orc", at="G1")))
    table.refuses("move D1", "no way")
    assert table.say("door C1", "move D1").squares["Ann"] == "D1"


def test_move_n_follows_the_path_to_the_nearest_enemy_or_leads_away():
    text = on_map(".#. .#. .#. ...", pc("Ann", at="A2", move=9), foe("Orc", at="C1"))
    assert Table(text).say("move 5").squares["Ann"] == "B4"
    assert Table(text).say("move -3").squares["Ann"] == "A4"


@pytest.mark.parametrize("tactics", ["charge", "formation"])
def test_one_guard_in_a_door_fights_one_and_the_others_queue(tactics):
    guard, orcs = pc("Ann", at="F3", holds=True, lp=999), foe("Orc", at="J3", count=4, lp=999)
    table = Table(on_map(DOOR, guard, orcs, tactics=tactics), "app").say(*["round"] * 5)
    assert len(table.pairs) == 1
    assert {square[0] for name, square in table.squares.items() if name != "Ann"} <= {"G", "H"}


def test_they_surround_one_in_the_open():
    hero, orcs = pc("Ann", at="D4", holds=True, lp=999), foe("Orc", at="J4", count=9, lp=999)
    table = Table(on_map(HALL, hero, orcs), "app").say(*["round"] * 12)
    assert len(table.pairs) == 8


def test_they_go_round_a_door_that_is_held():
    ring = "....... .##'##. .......".replace("'", ".")
    guard, orcs = pc("Ann", at="D2", holds=True, lp=999), foe("Orc", at="D1", count=2, lp=999)
    table = Table(on_map(ring, guard, orcs), "app").say(*["round"] * 9)
    assert sorted(table.squares.values()) == ["D1", "D2", "D3"]


def test_a_shot_needs_sight_and_the_archer_steps_out_for_one():
    archer = pc("Ann", at="A2", ranged=BOW, move=3)
    table = Table(on_map("....... .#..... .#.....", archer, foe("Orc", at="G2")))
    table.refuses("attack Orc", "Ann cannot see Orc. To overrule, add the word anyway")
    assert table.say("attack Orc anyway").asked == "Ann shot"
    assert table.say("undo", "").squares["Ann"] == "A1"
    assert table.session.stepper.suggested_command.name == "attack"


@pytest.mark.parametrize(
    ("row", "needed"), [("..%..", 7), (".._..", 5), ("." * 15, 7), ("." * 14, 5)]
)
def test_cover_is_2_harder_and_the_distance_is_the_straight_line(row, needed):
    # 14 squares are 21 m, which is medium range.
    archer, orc = (
        pc("Ann", at="A1", ranged=BOW, holds=True),
        foe("Orc", at=f"{chr(64 + len(row))}1"),
    )
    table = Table(on_map(row, archer, orc, dex_roll="target")).say("attack Orc")
    hits = sum(one + two + 1 >= needed for one, two in product(range(1, 7), repeat=2))
    assert attack_odds(table.fight, table.session.ruleset, table.fight.attack).hit == Fraction(
        hits, 36
    )


def test_cover_that_the_gm_names_too_counts_once():
    archer = pc("Ann", at="A1", ranged=BOW)
    table = Table(on_map("..%..", archer, foe("Orc", at="E1"), dex_roll="target"))
    assert any("needs 7" in line for line in table.say("attack Orc cover", "2").log)


def test_an_ability_needs_sight_and_its_area_stops_at_walls():
    mage = pc(
        "Ann", at="A1", abilities=["blast damage 5 range 30 area 5", "bolt damage 1 range 30"]
    )
    foes = foe("Near", at="E1"), foe("Beside", at="G2"), foe("Far", at="I1"), foe("Behind", at="E4")
    table = Table(on_map("......... ......... ######### .........", mage, *foes))
    table.refuses("use Ann bolt on Behind", "cannot see Behind")
    table.say("use Ann blast at Near", "use Ann bolt on Behind anyway")
    assert [table[name].life for name in ("Near", "Beside", "Far", "Behind")] == [15, 15, 20, 19]


@pytest.mark.parametrize(
    ("rows", "guard", "status"),
    [
        ("####### #...... #######", "C2", "surrendered"),
        ("####### ....... #######", "C2", "fled"),
        ("########## #........# #......... #........# ##########", "J3", "surrendered"),
        ("########## #........# #........# ##########", "C2", "fled"),
        ("##### #...# #...# #####", "C2", "surrendered"),
    ],
)
def test_one_who_breaks_with_no_way_out_is_cornered(rows, guard, status):
    table = Table(on_map(rows, pc("Ann", at=guard), foe("Orc", at="B2", flees_below=7)))
    assert table.say("morale Orc", "roll", "1")["Orc"].status == status


def test_the_fallen_are_stepped_on_and_one_who_gets_up_finds_a_square():
    party = pc("Ann", at="C1"), pc("Bo", at="A1")
    table = Table(on_map(".......", *party, foe("Orc", at="G1"))).say("damage Ann 20", "move C1")
    assert table.squares["Bo"] == "C1"
    assert table.say("heal Ann 1").squares["Ann"] in ("B1", "D1")


def test_a_wall_painted_between_two_parts_them():
    table = Table(on_map("... ...", pc("Ann", at="A1"), foe("Orc", at="B2")))
    assert table.pairs == {"Ann Orc"}
    assert table.say("paint B1 #").pairs == set()
    assert table.say("undo").pairs == {"Ann Orc"}


def test_placing_several_and_by_band_gives_each_a_square():
    table = Table(on_map(HALL, pc("Ann", at="A4"), foe("Orc", at="K4", count=3)))
    assert {*table.say("place Orc* F1").squares.values()} == {"A4", "E1", "F1", "G1"}
    assert len(table.say("place Orc* locked", "next").pairs) == 3


def test_json_has_the_square_and_whole_metres_from_the_left_edge():
    table = Table(on_map(HALL, pc("Ann", at="a4"), foe("Orc", at="D2")))
    assert [(who["square"], who["position"]) for who in table.json["combatants"]] == [
        ("A4", 0),
        ("D2", 4),
    ]


@pytest.mark.parametrize("seed", range(300 if LONG else 8))
def test_on_connected_ground_the_suggestions_always_finish_the_fight(seed):
    random = Random(seed)
    rows = " ".join("".join(random.choices("..........###~%_+", k=14)) for _ in range(9))
    kinds = [{}, {}, {"ranged": BOW | {"ammo": 5}}, {"abilities": ["bolt damage 1d6 range 9"]}]
    entries = [
        side(f"{name}{letter}", dex=random.randint(9, 18), lp=8, **random.choice(kinds))
        for side, name in ((pc, "Hero"), (foe, "Orc"))
        for letter in "abc"
    ]
    table = Table(on_map(rows, *entries, tactics=random.choice(["charge", "formation"])))
    assert forecast(table, fights=10).unfinished == 0


def test_an_archer_in_formation_opens_a_door_that_the_fighter_cannot_get_to():
    party = pc("Bob", at="A1", move=4), pc("Ann", at="B1", ranged=BOW)
    text = on_map("..+.", *party, foe("Wolf", at="D1", nature="carnivore"), tactics="formation")
    assert forecast(Table(text)).unfinished == 0


def test_the_outnumbered_in_formation_hold_a_door():
    sides = pc("Ann", at="F3", lp=999), foe("Orc", at="J3", count=4, lp=999)
    table = Table(on_map(DOOR, *sides, tactics="formation"), "app").say(*["round"] * 4)
    assert (table.squares["Ann"], len(table.pairs)) == ("F3", 1)


def test_too_little_floor_counts_them_all():
    table = Table(on_map("......", pc("Ann", at="A1"), foe("Orc", at="F1")))
    table.refuses("add goblin x9", "9 must stand there, and it has room for 4")
