"""A party that walks from fight to fight."""

import pytest

from tests.support import Table, d20, d20_foe, d20_pc, encounter, foe, on_map, pc, trigger
from tracker.errors import Refusal
from tracker.views.gm import by_side

# Three rooms in a row. The last is behind a secret door.
ROOMS = """
    ##################
    #.....#....#.....#
    #.....+....S.....#
    #.....#....#.....#
    ##################
"""
PARTY = pc("Ann", at="D3"), pc("Bo", at="C3"), pc("Cy", at="B3")
FOES = foe("Rat", count=2, at="K2", lp=3), foe("Orc", at="Q3", lp=3)


def dungeon(*more, party=PARTY, foes=FOES, dice="table"):
    return Table("explore = true\n" + on_map(ROOMS, *party, *foes, *more), dice)


def party_squares(table):
    return [table.squares[name] for name in ("Ann", "Bo", "Cy")]


def awake(table):
    return [who.name for who in table.fight.order if who.is_active and not who.in_party]


def test_it_begins_with_no_round_no_turn_and_no_foe_awake():
    table = dungeon()
    assert (table.at, awake(table)) == ((0, "explore", None), [])
    assert [who.name for who in by_side(table.fight)] == ["Ann", "Bo", "Cy"]


def test_the_party_walks_in_single_file_however_far():
    assert party_squares(dungeon().say("move F3")) == ["F3", "E3", "D3"]


def test_one_is_sent_ahead_and_the_order_of_march_can_be_given():
    assert party_squares(dungeon().say("move Cy F2")) == ["D3", "C3", "F2"]
    assert party_squares(dungeon().say("march Cy, Bo", "move F3")) == ["D3", "E3", "F3"]


def test_the_walk_opens_doors_and_stops_when_a_foe_is_seen():
    table = dungeon().say("move J3")
    assert (party_squares(table), awake(table)) == (["G3", "F3", "E3"], ["Rat 1", "Rat 2"])
    assert table.at == (1, "move", "Ann")


def test_those_of_one_entry_wake_together_and_a_second_entry_does_not():
    table = dungeon(foes=(foe("Rat", count=3, at="K2"), foe("Rat", at="Q3"))).say("reveal Rat 1")
    assert awake(table) == ["Rat 1", "Rat 2", "Rat 3"]


def test_the_walk_stops_at_a_trap():
    table = dungeon(trigger("party enters E3", damage=2)).say("move F3")
    assert (party_squares(table), table["Ann"].life) == (["E3", "D3", "C3"], 18)
    assert table.say("move F3").squares["Ann"] == "F3"


def test_a_long_walk_outlasts_a_short_condition():
    table = dungeon().say("condition Ann prone 1", "condition Ann blessed 5", "move F3")
    assert [(each.name, each.rounds) for each in table["Ann"].conditions] == [("blessed", 4)]


def test_after_the_aftermath_it_goes_on_and_the_next_fight_starts_at_round_1():
    table = dungeon().say("move J3", "damage Ann 4", "damage Rat* 3")
    assert table.asked == "Ann recovery"
    assert (table.say(3).at, table["Ann"].life) == ((0, "explore", None), 19)
    table.refuses("move P3", "The secret door at L3 is in the way: door L3")
    table.refuses("", "other foes. The secret door at L3")
    assert (table.say("door L3").at, awake(table)) == ((1, "move", "Ann"), ["Orc"])
    assert [who.name for who in by_side(table.fight)] == ["Ann", "Bo", "Cy", "Orc"]


def test_captives_of_one_room_are_not_judged_again_in_the_next():
    table = dungeon().say("move J3", "surrender Rat*", "release", "release")
    assert (table.at[1], awake(table)) == ("explore", [])
    assert table.say("reveal Orc", "damage Orc 3").at[1] == "explore"


def test_undo_crosses_from_room_to_room_and_the_save_resumes():
    table = dungeon()
    start = table.fight.copy()
    table.say("move J3", "damage Rat* 3", "act Orc")
    assert table.restart().at == (1, "move", "Orc")
    assert table.say("undo", "undo", "undo").fight == start


def test_a_surprise_round():
    table = dungeon().say("move J3", "surprise foes")
    assert table.at == (1, "move", "Rat 1")
    assert table.say("next", "next").at == (2, "move", "Ann")
    assert not table["Ann"].conditions


def test_abilities_and_rests_work_between_fights():
    party = pc("Ann", at="D3", wounds=9, abilities=["potion heal 2 uses 3"]), *PARTY[1:]
    table = dungeon(party=party).say("use Ann potion", "use Ann potion")
    assert (table["Ann"].life, table.at[1]) == (15, "explore")
    assert not [line for line in table.log if "already" in line]


def test_the_fallen_are_carried():
    assert party_squares(dungeon().say("damage Cy 20", "move F3")) == ["F3", "E3", "D3"]


def test_one_who_lies_in_wait_lets_the_party_come_up_to_it():
    table = dungeon(foes=[foe("Spy", at="K3", hidden=True)]).say("move J3")
    assert (table.squares["Ann"], table.asked) == ("J3", "Spy reveal")


def test_a_sleepers_own_triggers_wait():
    roar = {"name": "roar", "when": "every round", "on": "party", "damage": 1}
    table = dungeon(foes=(FOES[0], foe("Orc", at="Q3", abilities=[roar]))).say("move J3")
    assert table["Ann"].life == 20


def test_it_ends_when_the_party_falls_or_the_gm_says_so():
    assert dungeon().say("damage party 20").fight.winner == "foes"
    table = dungeon().say("end")
    assert (table.fight.winner, table.at[1], table.session.question) == ("party", "over", None)


def test_auto_goes_as_far_as_the_party_can_get():
    strong = [pc(name, at=at, level=9, lp=99) for name, at in (("Ann", "D3"), ("Bo", "C3"))]
    table = dungeon(party=strong, dice="app").say("auto")
    assert (table.fight.fights_won, table["Orc"].is_asleep, table.at[1]) == (1, True, "over")


@pytest.mark.parametrize("command", ["round", "auto"])
@pytest.mark.parametrize("foes", [FOES, FOES[:1]])
def test_playing_on_stops_when_the_fight_is_left(command, foes):
    kill = trigger("Ann's turn end", on="Rat*", damage=99)
    table = dungeon(kill, foes=foes, dice="app").say("move J3", command)
    assert (table.at, table.fight.explores) == ((0, "explore", None), True)


def test_round_does_nothing_between_fights():
    assert dungeon(foes=()).say("round").at == (0, "explore", None)


def test_those_who_walk_get_up():
    table = dungeon().say("condition party prone", "damage Cy 20", "move Ann E3")
    assert [bool(table[name].conditions) for name in ("Ann", "Bo")] == [False, True]
    table.say("move F2")
    assert [bool(table[name].conditions) for name in ("Bo", "Cy")] == [False, True]
    assert any("Bo is no longer prone" in line for line in table.log)


def test_a_secret_door_is_blamed_only_if_it_is_in_the_way():
    with pytest.raises(Refusal, match=r"^No way leads to J3\.$"):
        dungeon().say("paint G3 wall", "move J3")


def test_several_doors_are_doors():
    table = dungeon(foes=()).say("paint L3 door", "move P3")
    assert any("opens the doors at G3 and L3" in line for line in table.log)


def test_an_amount_in_place_of_who_gets_the_usage():
    table = dungeon()
    table.refuses("loot 30 gold", "Write it as: loot WHO WHAT")
    table.refuses("loot 2 potions", "loot WHO WHAT. Write a card's number as #2.")


def test_in_d20_initiative_is_rolled_for_each_fight():
    rows = "\n".join(ROOMS.split())
    everyone = d20_pc("Ann", at="D3"), d20_foe("Rat", at="K2"), d20_foe("Orc", at="Q3")
    table = Table(d20(*everyone, explore=True, map=rows)).say("move J3", 15, 5, "damage Rat 30")
    assert (table.at[1], table.say("reveal Orc").asked) == ("explore", "Ann initiative")


def test_it_needs_a_map():
    with pytest.raises(Refusal, match="line 1: explore: It needs a map"):
        Table("explore = true\n" + encounter(pc("Ann"), foe("Orc")))
