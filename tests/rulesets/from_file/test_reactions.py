"""Opportunity attacks, shields, counterspells and what else comes out of turn."""

import pytest

from tests.rulesets.from_file.whole_turns import (
    CLUB,
    able,
    conditions,
    enemy,
    fight,
    friend,
    on_field,
    pools,
    prompt,
    suggested,
)
from tests.support import trigger

SHIELD = "shield when is hit action reaction range 0 ac +5 until start of my next turn costs slot 1"
COUNTER = (
    "counter when enemy casts action reaction range 60 cancels save int difficulty 10 harder "
    "costs slot 3"
)
OFFER = "Ogre Ann opportunity attack"
MAGE = able(SHIELD, COUNTER, int=16, resources="slot 1 = 2, slot 3 = 1")
RESISTS = "resistance when fails a save cancels uses 3 ask"


def test_leaving_reach_is_struck_before_the_step_and_circling_is_not():
    table = on_field().say("move C4")
    assert table.asked == "Ann turn"
    assert table.say("move C1").asked == OFFER
    table.say("y", 9, "1 1")
    assert (table["Ann"].life, table.squares["Ann"], table["Ann"].spent.move) == (24, "C1", 20)


def test_leaving_reach_on_the_line():
    assert fight(distance=5).say("move -10").asked == OFFER


@pytest.mark.parametrize(
    "line", ["disengage", "reactions Ogre no", "condition Ogre stunned", "place Ann A1"]
)
def test_what_allows_no_opportunity_attack(line):
    assert on_field().say(line, "move B1").squares["Ann"] == "B1"


def test_a_reach_weapon_strikes_at_its_own_edge():
    table = on_field(None, {"attacks": [f"{CLUB} reach 10"]}).say("move A5")
    assert table.asked == "Ann turn"
    assert table.say("move A1").asked == OFFER


def test_a_flier_is_struck_in_leaving_only_by_one_who_can_reach_it():
    flier = {"conditions": ["flying"]}
    assert on_field(flier).say("move B1").squares["Ann"] == "B1"
    assert on_field(flier).say("attack Ogre", 2, "move B1").asked == OFFER
    assert on_field(flier, flier).say("move B1").asked == OFFER
    assert on_field(None, flier).say("move B1").asked == OFFER


@pytest.mark.parametrize(("ann", "rider"), [({"hp": 6}, ""), ({}, " on hit condition grappled")])
def test_a_hit_that_drops_or_holds_stops_the_move(ann, rider):
    table = on_field(ann, {"attacks": [CLUB + rider]}, friend(at="P1"))
    assert table.say("move B1", "y", 9, "1 1").squares["Ann"] == "B4"


def test_a_trap_on_the_way_comes_after_the_blow():
    table = on_field(None, None, trigger("enters A2:C2", damage=3)).say("move B1", "y", 9, "1 1")
    assert (table["Ann"].life, table.squares["Ann"]) == (21, "B2")


def test_one_reaction_a_round():
    table = on_field(None, None, friend(at="D5", initiative=12), friend("Cy", at="C6"))
    table.say("move B1", "y", 2, "next", "move H5")
    assert table.squares["Bo"] == "H5"
    assert table.say("next", "next", "move C9").asked == "Ogre Cy opportunity attack"


def test_declining_keeps_the_reaction_and_stop_asking_lasts():
    table = on_field().say("move B3", "n", "move B4", "move B3")
    assert table.asked == OFFER
    table.say("stop asking", "next", "next", "move B4", "move B3")
    assert table.asked == "Ann turn"
    assert table.say("reactions Ogre yes", "move B4", "move B3").asked == OFFER


def test_undo_amend_and_resume_in_the_middle_of_a_reaction_to_a_reaction():
    table = on_field(MAGE).say("move B1", "y", 9)
    assert table.restart().asked == "Ann offer of shield"
    assert table.say("y")["Ann"].life == 30
    assert table.say("undo").restart().say("n", "6 6")["Ann"].life == 14
    assert table.say("amend 1 1 1")["Ann"].life == 24
    assert (table.squares["Ann"], pools(table, "Ann")["slot 1"]) == ("B1", 2)


@pytest.mark.parametrize(
    ("die", "hint", "asked"), [(13, "yes", "Ann turn"), (14, "no", "Ogre damage")]
)
def test_a_shield_turns_a_hit_into_a_miss(die, hint, asked):
    """The club's +6 against AC 15 + 5."""
    table = fight(MAGE).say("next", die)
    assert suggested(table) == hint
    assert table.say("y").asked == asked
    assert pools(table.say("1 1" if hint == "no" else "next"), "Ann")["slot 1"] == 1


def test_a_shield_stops_no_critical_hit_and_lasts_until_its_casters_turn():
    table = fight(MAGE, None, enemy()).say("next", 20, "y", "1 1 1 1", "attack Ann", 13)
    assert (table["Ann"].life, table.at[2], conditions(table, "Ann")) == (22, "Ann", [])


def test_a_riposte_in_the_middle_of_a_hit_leaves_that_hit():
    table = fight(able("riposte when is hit action reaction attack 5 damage 3"))
    table.say("next", 20, "y", 10).restart().say("1 1 1 1")
    assert (table["Ogre"].life, table["Ann"].life, table.asked) == (27, 22, "Ann turn")


@pytest.mark.parametrize(("before", "after"), [(["attack Ogre"], [10, 1]), ([10], [1])])
def test_a_spell_attack_in_the_middle_of_an_attack(before, after):
    table = fight(None, able("bolt attack 5 damage 3 range 60 quick"))
    table.say(*before, "use Ogre bolt on Ann", 10).restart().say(*after)
    assert (table["Ogre"].life, table["Ann"].life) == (26, 27)


def test_armour_that_is_raised_after_the_hit_is_checked_again():
    table = fight().say(10, "set Ogre ac 16")
    assert (table["Ogre"].life, table.at[2]) == (30, "Ogre")


@pytest.mark.parametrize(("level", "rolls", "life"), [(3, [], 30), (5, [12], 30), (5, [11], 20)])
def test_a_counterspell_needs_a_check_only_against_a_higher_spell(level, rolls, life):
    """INT 16 against 10 + 5."""
    ogre = able(f"blast damage 10 range 60 costs slot {level}", resources=f"slot {level} = 1")
    table = fight(MAGE, ogre).say("next", "use Ogre blast on Ann", "y", *rolls)
    assert (table["Ann"].life, table.at[2]) == (life, "Ann")
    assert (pools(table, "Ann")["slot 3"], pools(table, "Ogre")[f"slot {level}"]) == (0, 0)


def test_no_counterspell_out_of_range_or_against_a_friend():
    blast = able("blast damage 10 range 120 spell 1")
    table = on_field(MAGE, blast | {"at": "P5"}, friend(at="A5", **blast))
    table.say("use Bo blast on Ogre", "use Ogre blast on Bo")
    assert (table["Bo"].life, table["Ogre"].life) == (20, 20)


def test_a_spell_can_be_spent_with_no_effect():
    table = fight(able("blast damage 2d6 range 60 costs slot 1", resources="slot 1 = 2"))
    table.say("use Ann blast on Ogre", "spend")
    assert (pools(table, "Ann"), table["Ogre"].life, table.at[2]) == ({"slot 1": 1}, 30, "Ogre")


def test_legendary_resistance_turns_a_failure_into_a_success():
    hold = able("hold damage 10 range 60 save wis difficulty 15 condition paralyzed")
    table = fight(hold, able(RESISTS)).say("use Ann hold on Ogre", 2)
    assert suggested(table) == "yes"
    table.say("y")
    assert (table["Ogre"].life, conditions(table, "Ogre")) == (25, [])
    assert table["Ogre"].abilities[0].uses == 2


def test_legendary_uses_return_on_its_turn_and_not_with_the_round():
    table = fight(None, {"legendary": 3}, friend()).say("next", "next", "legendary Ogre 3", "next")
    table.refuses("legendary Ogre", "has 0 left")
    table.say("next", "next", "condition Ogre stunned", "legendary Ogre 3")
    assert table.log[-1].endswith("Ogre is helpless.")


def test_a_legendary_option_costs_its_uses():
    wings = able("wings damage 9 action legendary costs 2", legendary=3)
    table = fight(None, wings, friend(initiative=12, hp=90)).say("next")
    assert "3 legendary left" in prompt(table)
    table.say("", "next")
    assert (table["Ann"].life + table["Bo"].life, table.asked) == (111, "Ogre turn")


def test_a_lair_acts_once_a_round_at_20_and_loses_ties():
    lair = able(*[f"{name} damage {n} range 60 action lair" for name, n in (("a", 1), ("b", 4))])
    table = fight({"initiative": 20}, lair)
    assert table.asked == "Ann turn"
    assert (table.say("next", "")["Ann"].life, table.asked) == (29, "Ogre turn")
    assert table.say("next", "next", "", "")["Ann"].life == 25
