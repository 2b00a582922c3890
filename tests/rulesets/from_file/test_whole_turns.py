"""Whole turns: their parts, everybody's actions, shots and the dying."""

import pytest

from tests.rulesets.from_file.whole_turns import (
    BOW,
    SWORD,
    able,
    conditions,
    dice,
    enemy,
    fight,
    friend,
    on_field,
    prompt,
    suggested,
)
from tests.support import Table, d20, d20_foe, d20_pc

TWICE = {"attacks": [f"{SWORD} x2"]}
WORD = "word heal 5 range 60 action bonus"


def test_a_move_comes_between_two_attacks():
    table = on_field(TWICE, {"hp": 4}, enemy(at="F5")).say("attack Ogre", 10, 1, "move E5")
    assert "15 ft, 1 attack left" in prompt(table)
    table.say("attack Imp", 10, 2, "move E6")
    assert (table["Imp"].life, table.squares["Ann"], table.at[2]) == (25, "E6", "Ann")
    table.refuses("move E9", "can move 10 ft more")


def test_a_move_goes_past_an_enemy_on_a_map_and_on_the_line():
    table = on_field(None, {"at": "D5"}).say("disengage", "move H4")
    assert table.squares["Ann"] == "H4"
    table = fight(None, None, enemy(at=30), distance=5).say("disengage", "move -20")
    assert table["Ann"].spent.move == 20


@pytest.mark.parametrize("top", [{}, {"distance": 5}, {"distance": 25}])
@pytest.mark.parametrize("ann", [{}, TWICE, {"attacks": []}, {"attacks": [BOW]}])
def test_a_plain_round_takes_no_more_inputs_than_with_simple_turns(top, ann):
    def inputs(turns):
        table, count = fight(ann, options={"turns": turns}, **top), 0
        while table.fight.round == 1:
            question = table.session.question
            table.say("3" if getattr(question, "first_roll", True) else "")
            count += 1
        return count

    assert inputs("full") <= inputs("simple")


def test_a_pc_with_only_life_and_armour_calls_out_totals():
    foe = d20_foe("Ogre", attacks=["club +6 7"], initiative=0)
    table = Table(d20(d20_pc("Ann"), foe, options={"turns": "full"})).say(12, 15, 9)
    assert (table["Ogre"].life, table.at[2]) == (21, "Ogre")


def test_the_turn_stays_open_only_for_a_useful_bonus_action():
    assert fight(able(WORD)).say(2).at[2] == "Ogre"
    table = fight(able(WORD, wounds=10)).say(2)
    assert (table.at[2], "bonus left" in prompt(table)) == ("Ann", True)
    assert table.say("use Ann word on Ann").at[2] == "Ogre"


def test_a_bonus_action_leaves_the_action_and_comes_once():
    table = fight(able(WORD, wounds=20)).say("use Ann word on Ann", "use Ann word on Ann")
    assert "Ann has spent its bonus action already." in table.log
    assert table.say(10, 1)["Ogre"].life == 26


def test_dashing_doubles_the_move_and_takes_the_action():
    table = on_field(None, {"at": "P1"}).say("dash")
    table.refuses("move O5", "can move 60 ft")
    assert table.say("move N5").at[2] == "Ogre"
    assert conditions(table, "Ann") == []


def test_dodging_lasts_until_its_next_turn():
    table = fight(None, able("fire damage 4 save dex difficulty 12 quick"))
    table.say("dodge", "use Ogre fire on Ann")
    assert dice(table) == "2d20kh1"
    assert dice(table.say("3 12", "attack Ann")) == "2d20kl1"
    assert (conditions(table.say("20 2"), "Ann"), table["Ann"].life) == ([], 28)


def test_the_paralysed_do_not_dodge():
    table = fight().say("dodge", "condition Ann paralyzed", "attack Ann")
    assert dice(table) == "2d20kh1"


def test_help_gives_advantage_on_one_attack():
    table = fight(None, {"initiative": 1}, friend(**TWICE)).say("help Ogre", "attack Ogre")
    assert dice(table) == "2d20kh1"
    assert dice(table.say("2 2", "attack Ogre")) == "1d20"


@pytest.mark.parametrize(("theirs", "held"), [(10, True), (11, False)])
@pytest.mark.parametrize(("action", "condition"), [("grapple", "grappled"), ("shove", "prone")])
def test_a_contest_takes_one_attack_and_a_tie_changes_nothing(action, condition, theirs, held):
    """10 + 3 for STR 16, against the better of STR 10 and DEX 14."""
    table = fight(TWICE | {"str": 16}, {"dex": 14}).say(f"{action} Ogre", 10, theirs)
    assert conditions(table, "Ogre") == [condition] * held
    assert "1 attack left" in prompt(table)


@pytest.mark.parametrize("action", ["grapple", "shove", "help"])
def test_everybodys_actions_need_their_target_in_reach(action):
    on_field(None, {"at": "H5"}).refuses(f"{action} Ogre", "30 ft away")


def test_the_grappled_cannot_move_however_fast_and_may_escape():
    table = on_field(None, {"speed": 120}).say("grapple Ogre", 15, 2, "next")
    table.refuses("move D5", "can move 0 ft")
    assert conditions(table.say("escape", 10, 9), "Ogre") == []


@pytest.mark.parametrize("line", ["condition Ann stunned", "place Ann P1", "damage Ann 30"])
def test_a_grapple_ends_with_its_holder(line):
    table = on_field(None, None, friend(at="A1")).say("grapple Ogre", 15, 2, line)
    assert conditions(table, "Ogre") == []


def test_standing_up_costs_half_the_speed_and_crawling_double():
    table = on_field({"conditions": ["prone"]}, {"at": "P1"})
    table.refuses("move F5", "can move 15 ft")
    table.say("stand").refuses("move F5", "can move 15 ft")
    assert (conditions(table, "Ann"), "action" in prompt(table)) == ([], True)


def test_what_was_crawled_counts_double_after_standing_up():
    table = on_field({"conditions": ["prone"]}, {"at": "P1"}).say("move C5", "stand")
    table.refuses("move E5", "can move 5 ft more")


def test_what_was_walked_before_falling_prone_counts_once():
    table = on_field(None, {"at": "P1"}).say("move D5", "condition Ann prone")
    table.refuses("move G5", "can move 10 ft more")


@pytest.mark.parametrize(
    ("ogre", "more", "rolled"),
    [
        ("F5", (), "1d20"),
        ("G5", (), "2d20kl1"),
        ("C5", (), "2d20kl1"),
        ("F5", (enemy(at="A5"),), "2d20kl1"),
        ("F5", (enemy(at="A5", conditions=["stunned"]),), "1d20"),
    ],
)
def test_long_range_and_an_enemy_in_reach(ogre, more, rolled):
    assert dice(on_field({"attacks": [BOW]}, {"at": ogre}, *more).say("attack Ogre")) == rolled


def test_nothing_is_shot_beyond_long_range():
    on_field({"attacks": [BOW]}, {"at": "O5"}).refuses("attack Ogre", "65 ft away")


def test_a_blow_at_the_dying_has_advantage_and_is_two_failures():
    table = fight(None, None, friend()).say("next", "damage Ann 30", "attack Ann")
    assert dice(table) == "2d20kh1"
    assert dice(table.say("2 12")) == "4d6"
    assert table.say("1 1 1 1")["Ann"].sheet.saves_failed == 2


def test_an_area_catches_the_dying_and_its_caster():
    blast = "blast damage 4 fire range 60 area 10"
    table = on_field(None, able(blast), friend(at="P1")).say("next", "damage Ann 30")
    table.say("use Ogre blast at B5")
    assert (table["Ann"].sheet.saves_failed, table["Ogre"].life) == (1, 26)


def test_one_who_is_healed_from_0_is_prone_and_is_told_to_stand():
    table = fight(None, None, friend()).say("damage Bo 30", "heal Bo 5", "next", "next")
    assert (conditions(table, "Bo"), suggested(table)) == (["prone"], "stand")


def test_a_test_adds_the_score_and_not_the_save():
    table = fight(None, {"con": 16, "con_save": 9}).say(
        "condition Ogre poisoned", "test Ogre con 14"
    )
    assert dice(table) == "2d20kl1"
    assert "fails" in table.say("10 19").log[-1]
    assert "succeeds" in table.say("test Ogre con 14", "11 19").log[-1]


def test_a_swordsman_closes_in_before_it_throws():
    table = on_field({"attacks": [f"{SWORD} x2", "javelin +5 1d6 range 30/120"]}, {"at": "N5"})
    assert suggested(table) == "move"
    assert (table.say("").squares["Ann"], suggested(table)) == ("H5", "attack")


@pytest.mark.parametrize(("at", "hint"), [("N5", "move"), ("H5", "surge")])
def test_a_second_action_is_kept_for_the_sword(at, hint):
    surge = "surge range 0 quick uses 1 extra_action +1 until end of turn"
    ann = able(surge, player=False, attacks=[f"{SWORD} x2", "javelin +5 1d6 range 30/120"])
    assert suggested(on_field(ann, {"at": at})) == hint


def test_five_ten_five_is_counted_through_the_turn():
    table = on_field(None, {"at": "P1"}, diagonals="5-10-5")
    spent = [table.say(f"move {square}")["Ann"].spent.move for square in ("C6", "D7", "E6")]
    assert spent == [5, 15, 20]
    assert table.say("next", "next", "move F5")["Ann"].spent.move == 5


@pytest.mark.parametrize(("diagonals", "feet"), [("5-5-5", 20), ("5-10-5", 30)])
def test_ranges_follow_the_rule_for_diagonals(diagonals, feet):
    on_field(None, {"at": "F1"}, diagonals=diagonals).refuses("attack Ogre", f"{feet} ft away")
