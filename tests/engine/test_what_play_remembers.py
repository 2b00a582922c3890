"""What a turn, a round and a fight must remember, however much comes in between."""

import pytest

from tests.support import BOW, DUEL, Table, d20, d20_foe, d20_pc, encounter, foe, pc
from tracker.views.log.events import LogWriter
from tracker.views.players.table import players_view


def apart(**ann):
    return Table(encounter(pc("Ann", **ann), pc("Bo"), foe("Orc", count=2), distance=60))


def turns(table, count):
    """Who has the turn, as each is passed."""
    seen = []
    for _ in range(count):
        seen.append(table.json["turn"])
        table.say("next")
    return seen


def test_attacks_made_before_another_acts_stay_made():
    ann = d20_pc("Ann", initiative=20, attacks=["sword +5 1d8 x2"])
    table = Table(d20(ann, d20_foe("Orc", initiative=10), d20_foe("Imp", initiative=5)))
    table.say("attack Orc", 2, "act Imp", "next")
    assert table.json["turn"] == "Ann"
    assert table.say("attack Orc", 2).json["turn"] == "Orc"


def test_the_parts_of_a_move_add_up():
    apart(ranged=BOW, move=6).say("move 2", "move 3").refuses("move 2", "can move 1 m more")


def test_being_placed_costs_none_of_a_move():
    assert apart(move=6).say("place Ann 10", "move 6")["Ann"].position == 10 + 6


def test_a_side_goes_on_with_its_turns_when_another_has_cut_in():
    table = apart().say("act foes", "act Bo")
    assert turns(table, 5) == ["Bo", "Orc 1", "Orc 2", "Ann", "Ann"]


def test_one_who_falls_while_its_turn_is_set_aside_does_not_get_it_back():
    assert turns(apart().say("act Orc 2", "damage Ann 99"), 3) == ["Orc 2", "Bo", "Orc 1"]


def test_an_extra_turn_can_be_delayed():
    table = apart().say("next", "act Ann", "delay")
    assert turns(table, 3) == ["Bo", "Orc 1", "Orc 2"]
    assert table.at == (1, "move", "Ann")


def test_one_who_has_spent_its_turn_early_is_not_next():
    table = apart().say("do Bo bars the door")
    assert players_view(table.session.history).next == "Orc 1"


def test_all_who_spent_their_turns_wound_nobody_in_the_melee():
    table = Table(encounter(pc("Ann"), pc("Bo"), foe("Orc", count=2)))
    table.say("do Ann shouts", "do Bo shouts", 12, 2)
    assert table.asked == "Bo test"
    assert table.say(12, 2).at[0] == 2


def test_the_outnumbered_wounds_only_its_first_opponent_though_it_is_last_in_the_order():
    table = Table(encounter(pc("Ann"), pc("Bo"), foe("Orc"), outnumbered="parry"))
    table.say(2, 12, 5, 2, 12)
    assert (table["Ann"].life, table["Bo"].life, table.at[0]) == (20 - 5, 20, 2)


def test_each_quick_ability_is_suggested_once_a_round():
    abilities = ["sting damage 3 range 99 quick", "spit damage 4 range 99 quick"]
    table = Table(encounter(pc("Ann"), foe("Imp", abilities=abilities), distance=60))
    assert table.say("next", "", "", "")["Ann"].life == 20 - 3 - 4
    assert table.at == (2, "move", "Ann")


def test_each_used_ability_has_its_own_roll_to_recharge():
    table = apart(abilities=[f"{name} damage 1 quick recharge 5" for name in ("spit", "sting")])
    table.say("use Ann spit on Orc 1", "use Ann sting on Orc 1", *["next"] * 4, 4, 5)
    abilities = table.json["combatants"][0]["abilities"]
    assert {each["name"]: each["ready"] for each in abilities} == {"spit": False, "sting": True}


def test_a_condition_runs_out_though_a_lasting_one_was_set_after_it():
    table = apart().say("condition Ann dazed 1", "condition Ann cursed", *["next"] * 4)
    assert table.json["combatants"][0]["conditions"] == ["cursed"]


def test_one_who_is_freed_is_locked_again_after_its_next_turn():
    table = Table(encounter(pc("Ann"), foe("Orc"))).say("free Ann")
    assert (table.at, table.pairs) == ((2, "move", "Ann"), set())
    assert table.say("next").pairs == {"Ann Orc"}


def test_a_guard_stays_on_guard_when_something_else_is_set():
    table = Table(encounter(pc("Ann", at=-1), pc("Bo"), foe("Orc"), distance=5))
    table.say("guard Ann, Bo", "set Orc notes angry", "next", "next", "move 3")
    assert table.pairs == {"Ann Orc"}


def test_heavy_losses_on_both_sides_bring_one_check():
    table = Table(encounter(pc("Ann"), pc("Bo"), foe("Orc", count=2, flees_below=4), distance=60))
    assert table.say("damage Bo, Orc 1 99", "next", "next").asked == "Orc 2 losses"
    assert table.say(6, "next", "next").at == (3, "move", "Ann")


def test_a_name_that_was_given_up_is_not_given_again():
    table = apart().say("set Orc 2 name Grok", "set Orc 1 name Brak", "add Orc")
    assert table.names[2:] == ["Brak", "Grok", "Orc 3"]


@pytest.mark.parametrize(
    "lines",
    [
        ["add Wolf side pack", "add Bear side den"],
        ["add Wolf", "add Bear", "set Wolf side pack", "set Bear side den"],
    ],
)
def test_each_side_has_a_colour_of_its_own_in_the_log(lines):
    session = apart().say(*lines, "damage all 1").session
    log = LogWriter(session.fight, session.ruleset).lines(session.history.events())
    colours = {span.text.strip(): span.role for line in log for span in line}
    assert len({colours[name] for name in ("Ann", "Orc 1", "Wolf", "Bear")}) == 4


def test_a_flanker_who_arrives_is_locked_with_its_target_at_once():
    table = Table(encounter(pc("Ann", move=9), foe("Orc"), foe("Imp", at=10), distance=5))
    assert table.say("flank Ann, Imp", "move 8").pairs == {"Ann Imp"}


def test_a_friends_melee_does_not_count_as_a_shot_to_be_spread():
    fighters = pc("Ann"), pc("Bo"), pc("Di"), pc("Cy", at=-9, ranged=BOW, holds=True)
    table = Table(encounter(*fighters, foe("Orc", lp=18), foe("Imp"), tactics="formation"))
    assert table.say("next").pairs == {"Ann Orc", "Bo Imp", "Di Orc"}
    assert table.say("next", "next", "next", 12, 2, 5)["Orc"].life == 18 - (5 + 1)


def test_a_reopened_fight_is_played_on_and_has_an_aftermath_of_its_own():
    table = Table(encounter(pc("Ann", wounds=10), foe("Orc"))).say("damage Orc 99", 2)
    assert (table.json["phase"], table["Ann"].life) == ("over", 10 + 2)
    assert table.say("add Wolf at 50").json["winner"] is None
    assert table.say("damage Wolf 99", 3)["Ann"].life == 10 + 2 + 3
    assert table.json["winner"] == "party"


def dice_to_come(table):
    return table.say("roll 9d100").log[-1]


def test_changing_who_rolls_leaves_the_seed():
    changed = Table(DUEL, "table", seed=7).say("dice players")
    assert dice_to_come(changed) == dice_to_come(Table(DUEL, seed=7))


def test_a_resumed_fight_takes_a_new_seed():
    table = Table(DUEL, seed=1).restart()
    table.session.configure(None, 7)
    assert dice_to_come(table) == dice_to_come(Table(DUEL, seed=7))
    assert dice_to_come(Table(DUEL, seed=1)) != dice_to_come(Table(DUEL, seed=7))
