"""Whom and what the players see on a map."""

import pytest

from tests.support import BOW, Table, foe, on_map, pc
from tests.views.seen import cards, has_only_a_themes_colours, recap_rows, story, told
from tracker.views.players.table import players_map_lines, players_picture

# Ann's room is on the left. A door at D2 leads to the middle one, and no way to the last.
ROOMS = "########### #..+...#..# #..#...#..# ###########"


def in_the_rooms(*others):
    return Table(on_map(ROOMS, pc("Ann", at="B2", move=9), *others))


def picture(table):
    return players_picture(table.session.history)


@pytest.mark.parametrize(
    ("ruling", "still_looks"),
    [
        ("note nothing", True),
        ("set Bo status surrendered", True),
        ("damage Bo 99", False),
        ("set Bo status dead", False),
        ("set Bo status fled", False),
        ("set Bo player no", False),
        ("remove Bo", False),
    ],
)
def test_only_a_conscious_pc_sees_for_them(ruling, still_looks):
    table = in_the_rooms(pc("Bo", at="E2"), foe("Orc", at="G3")).say(ruling)
    assert ("Orc" in cards(table)) == still_looks


def test_an_unconscious_pc_shows_them_nothing_new_until_it_wakes():
    table = in_the_rooms(pc("Bo", at="C3"), foe("Orc", at="G3")).say("damage Bo 99")
    known = picture(table).tiles
    assert (told(table, "place Bo E2"), picture(table).tiles) == ([], known)
    assert told(table, "heal Bo 1") == ["Bo recovers 1", "Bo is active again. Orc comes into sight"]


def test_the_party_is_always_in_sight_but_only_its_pcs_look():
    table = in_the_rooms(foe("Dog", at="E2", side="party"), foe("Orc", at="G3"))
    assert list(cards(table)) == ["Ann", "Dog"]
    assert told(table, "set Dog player yes") == ["Orc comes into sight"]


def test_one_who_changes_to_the_party_comes_into_sight():
    table = in_the_rooms(foe("Orc", at="G3"), foe("Imp", at="I2"))
    assert told(table, "set Orc side party") == ["Orc comes into sight"]


def test_a_pc_of_another_side_is_in_sight_even_when_it_is_down():
    table = in_the_rooms(pc("Bo", at="I2", side="rivals"), foe("Orc", at="G3"))
    assert "Bo" in cards(table.say("damage Bo 99"))


def test_those_who_come_into_sight_together_are_named_together():
    orcs = [foe("Orc", at=square) for square in ("E2", "F2", "G2")]
    table = in_the_rooms(*orcs, foe("Imp", hidden=True, at="G3"))
    assert told(table, "door D2") == ["Orc 1–3 come into sight"]


def test_going_out_of_sight_is_not_told():
    table = in_the_rooms(foe("Orc", at="G2"), foe("Imp", at="F2"))
    assert told(table, "door D2", "door D2") == ["Orc and Imp come into sight"]


@pytest.mark.parametrize(
    "lines", [["add Wolf x2 at C3"], ["add Wolf x2 hidden at C3", "reveal W*"]]
)
def test_those_who_appear_together_are_numbered_together(lines):
    table = in_the_rooms(foe("Orc", at="I2"))
    assert told(table, *lines) == ["Wolf 1 appears", "Wolf 2 appears"]


def test_foes_are_numbered_as_they_are_met():
    table = in_the_rooms(foe("Orc", count=2, at="I2")).say("place Orc 2 G2", "door D2")
    assert list(cards(table)) == ["Ann", "Orc"]
    assert told(table, "place Orc 1 F2") == ["Orc 2 comes into sight"]


def test_those_in_sight_at_the_start_and_newcomers_do_not_come_into_sight():
    table = in_the_rooms(foe("Orc", at="C3")).say(
        "add Wolf at B3", "add Imp str 9 dex 9 lp 9 at I2"
    )
    assert story(table) == ["── Round 1 ──", "Wolf appears"]


def test_one_who_is_revealed_out_of_sight_takes_no_number():
    table = in_the_rooms(foe("Imp", at="G3"), foe("Orc", count=2, hidden=True, at="I2"))
    assert told(table, "place Orc 1 C3", "reveal Orc*") == ["Orc appears"]


def test_a_door_that_they_see_opened_is_told_with_whom_it_shows():
    table = in_the_rooms(foe("Orc", at="G2"))
    assert told(table, "move D2")[0] == "Ann opens the door at D2. Orc comes into sight"
    assert has_only_a_themes_colours(table)


def test_a_door_opened_out_of_their_sight_is_not_told():
    rows = "..#..+.. ..#..#.."
    table = Table(on_map(rows, foe("Dog", at="E1", side="party"), pc("Ann", at="A1"), foe("Orc")))
    table.say("place Orc H2", "act Dog")
    assert told(table, "move F1") == ["Dog moves to F1"]


def test_a_blow_from_out_of_sight_names_nobody():
    table = in_the_rooms(foe("Orc", at="G3"))
    assert told(table, "use Orc zap damage 3 on Ann anyway") == ["Ann takes 3 damage"]


@pytest.mark.parametrize("lines", [["attack Orc anyway"], ["next", "attack Ann anyway"]])
def test_a_miss_at_or_from_one_out_of_sight_is_not_told(lines):
    table = Table(on_map("..#..", pc("Ann", at="A1", ranged=BOW), foe("Orc", at="E1", ranged=BOW)))
    assert not [line for line in told(table, *lines, 2, 12) if "Round" not in line]


def test_a_target_out_of_sight_is_not_named():
    table = in_the_rooms(foe("Orc", at="G3"))
    assert told(table, "use Ann zap damage 3 on Orc anyway") == ["Ann uses zap"]


def test_one_who_fled_stays_as_they_last_knew_it():
    table = in_the_rooms(foe("Orc", at="G2"), foe("Imp", at="F2"), foe("Rat", at="I2"))
    table.say("flee Imp", "door D2", "flee Orc", "door D2")
    assert {name: card.status for name, card in cards(table).items()} == {
        "Ann": "active",
        "Orc": "fled",
    }


def test_one_who_was_removed_unseen_never_comes_into_sight():
    assert (
        told(in_the_rooms(foe("Orc", at="G2"), foe("Imp", at="I2")), "remove Orc", "door D2") == []
    )


@pytest.mark.parametrize(
    ("vanishing", "later"),
    [("door D2", "note x"), ("door D2", "hide Orc"), ("hide Orc", "door D2")],
)
def test_their_recap_has_one_who_is_out_of_sight_as_they_last_saw_it(vanishing, later):
    table = in_the_rooms(foe("Orc", at="G2")).say("door D2", "damage Orc 1", vanishing)
    row = recap_rows(table.say("damage Orc 15", later))["Orc"]
    assert (row.status, row.life) == ("out of sight", "hurt")


SIDE_PASSAGE = "....... ###.### ###.### ###.### ###.###"


def walking_past(*foes):
    return Table(on_map(SIDE_PASSAGE, pc("Ann", at="A1", move=9), *foes))


def test_what_a_pc_passes_is_on_their_map_and_in_their_recap():
    table = walking_past(foe("Orc", at="D4", side="crypt"), foe("Imp", at="D5", side="pit"))
    assert told(table, "move G1") == ["Ann moves to G1, and glimpses Orc at D4 and Imp at D5"]
    assert has_only_a_themes_colours(table)
    assert picture(table).tiles[4].strip() == "#.#"
    rows = recap_rows(table)
    assert (rows["Orc"].status, rows["Orc"].role != rows["Imp"].role) == ("out of sight", True)


@pytest.mark.parametrize("ruling", ["hide Orc", "damage Orc 99"])
def test_the_hidden_and_the_dead_are_not_glimpsed(ruling):
    table = walking_past(foe("Orc", at="D4"), foe("Imp", at="D5")).say(ruling)
    assert told(table, "move G1") == ["Ann moves to G1, and glimpses Imp at D5"]


def test_one_who_is_in_sight_at_the_end_of_the_way_is_not_glimpsed():
    table = Table(on_map(SIDE_PASSAGE, pc("Ann", at="D1", move=9), foe("Orc", at="D5")))
    assert told(table, "move D3") == ["Ann moves to D3"]


def test_one_whom_a_pc_walks_away_from_is_not_glimpsed():
    rows = "....... #...### #...### #...### #...###"
    table = Table(on_map(rows, pc("Ann", at="C1", move=9), foe("Orc", at="C5")))
    assert (told(table, "move G1"), list(cards(table))) == (["Ann moves to G1"], ["Ann"])


def test_a_room_that_was_left_before_a_move_stays_on_their_map():
    table = in_the_rooms(foe("Orc", at="I2")).say("place Ann E2", "move G2")
    assert picture(table).tiles[1] == "#..+...#"


def test_their_map_is_cut_to_what_they_know_and_keeps_the_squares_names():
    rows = "####### ####### ###..## ###..## #.#####"
    table = Table(on_map(rows, pc("Ann", at="D3"), foe("Orc", at="E4"), foe("Imp", at="B5")))
    assert players_map_lines(table.session.history)[:-1] == [
        "    C  D  E  F",
        "  2 #  #  #  #",
        "  3 #  An .  #",
        "  4 #  .  Or #",
        "  5 #  #  #  #",
    ]


def test_a_square_is_as_they_last_saw_it_and_one_never_seen_is_blank():
    table = Table(on_map("..#.. ..#.. .....", pc("Ann", at="A1"), foe("Orc", at="E1")))
    table.say("paint B1 cover", "paint B1 floor", "paint B1 cover")
    assert picture(table).tiles[0][:4].ljust(4) == ".%# "


def test_on_their_map_the_living_stand_over_the_dead_and_the_fled_are_gone():
    foes = foe("Orc", at="B1"), foe("Imp", at="C1"), foe("Rat", at="D1"), foe("Elf", at="E1")
    table = Table(on_map(".....", pc("Ann", at="A1"), *foes))
    table.say("damage Orc, Rat 99", "flee Imp", "place Ann B1")
    assert players_map_lines(table.session.history)[1] == "  1 .  An .  ✗  El"
    assert sorted(each.role for each in picture(table).tokens.values()) == [
        *["foes bold", "muted", "party bold"]
    ]


def test_there_is_no_map_until_a_pc_has_seen_some_of_it():
    table = Table(on_map(ROOMS, foe("Orc", at="B2"), foe("Dog", at="G2", side="party")))
    assert (picture(table), players_map_lines(table.session.history)) == (None, [])
