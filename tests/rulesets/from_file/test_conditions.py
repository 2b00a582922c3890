"""Conditions: their sources and ends, concentration, dice, levels and immunity."""

import pytest

from tests.rulesets.from_file.whole_turns import (
    able,
    conditions,
    dice,
    enemy,
    fight,
    friend,
    on_field,
)

HOLD = "hold range 60 save wis difficulty 13 condition paralyzed rounds 10 save_ends concentration"
BLESS = "bless range 30 targets 3 condition blessed test +1d4 rounds 10 concentration"
FOG = "fog range 60 area 5 damage 1 lasts 10 concentration"


def holding():
    return fight(able(HOLD, BLESS), None, enemy(initiative=12), friend()).say(
        "use Ann hold on Ogre", 12
    )


@pytest.mark.parametrize(
    ("until", "turns"),
    [
        ("start of its next turn", 1),
        ("end of its next turn", 2),
        ("start of my next turn", 3),
        ("end of my next turn", 4),
    ],
)
def test_until(until, turns):
    table = fight(able(f"hex condition poisoned until {until} quick"), None, friend())
    table.say("use Ann hex on Ogre", *["next"] * (turns - 1))
    assert conditions(table, "Ogre") == ["poisoned"]
    assert conditions(table.say("next"), "Ogre") == []


def test_ends_when():
    table = fight(able("sleep condition unconscious ends_when is hurt quick"), None, enemy())
    assert conditions(table.say("use Ann sleep on Ogre"), "Ogre") == ["unconscious"]
    assert conditions(table.say("damage Ogre 1"), "Ogre") == ["prone"]


def test_a_condition_outlasts_the_damage_that_came_with_it():
    table = fight(able("zap damage 2 condition poisoned ends_when is hurt"))
    assert conditions(table.say("use Ann zap on Ogre"), "Ogre") == ["poisoned"]


@pytest.mark.parametrize(
    ("die", "ogre", "ann"), [(12, ["paralyzed"], ["concentrating"]), (13, [], [])]
)
def test_a_save_at_the_end_of_each_turn_ends_it(die, ogre, ann):
    table = holding().say("next")
    assert table.asked == "Ogre WIS save"
    assert (conditions(table.say(die), "Ogre"), conditions(table, "Ann")) == (ogre, ann)


def test_the_gm_can_type_a_save_that_ends_it():
    table = fight().say("condition Ann poisoned save ends con 12", "next", 12)
    assert conditions(table, "Ann") == []


@pytest.mark.parametrize(
    ("damage", "die", "kept"), [(3, 10, True), (3, 9, False), (25, 12, True), (25, 11, False)]
)
def test_concentration_is_a_save_against_10_or_half_the_damage(damage, die, kept):
    assert conditions(holding().say(f"damage Ann {damage}", die), "Ogre") == ["paralyzed"] * kept


@pytest.mark.parametrize(
    "line",
    ["condition Ann paralyzed", "condition Ann stunned", "damage Ann 30", "use Ann bless on Bo"],
)
def test_what_else_ends_concentration(line):
    assert conditions(holding().say(line), "Ogre") == []


def test_a_zone_ends_with_concentration():
    table = on_field(able(FOG), {"at": "H5"}, friend(at="A1")).say("use Ann fog at Ogre")
    assert table.fight.zones
    assert not table.say("condition Ann stunned").fight.zones


@pytest.mark.parametrize(("die", "asked"), [(2, "Ogre turn"), (3, "Ann damage")])
def test_bless_adds_a_die_to_attacks(die, asked):
    table = fight().say("condition Ann blessed test 1d4", 7)
    assert dice(table) == "1d4"
    assert table.say(die).asked == asked
    assert not any("bounds" in line for line in table.log)


def test_bane_takes_a_die_from_saves():
    table = fight(able(HOLD), None, enemy(initiative=12)).say("condition Ogre baned test -1d4")
    assert conditions(table.say("use Ann hold on Ogre", 14, 2), "Ogre") == ["baned", "paralyzed"]


def test_exhaustion_level_by_level():
    table = on_field(None, {"at": "C4"}, friend(at="A1")).say("condition Ann exhaustion")
    assert dice(table.say("test Ann str")) == "2d20kl1"
    table.say("1 1", "condition Ann exhaustion").refuses("move B1", "can move 15 ft")
    assert dice(table.say("condition Ann exhaustion", "attack Ogre")) == "2d20kl1"
    assert table.say("1 1", "condition Ann exhaustion")["Ann"].life == 15
    assert table.say("heal Ann 9")["Ann"].life == 15
    assert table.say("condition Ann exhaustion 3", "heal Ann 99")["Ann"].life == 30
    assert table.say("condition Ann exhaustion 6")["Ann"].status == "dead"


def test_a_long_rest_takes_one_level_of_exhaustion():
    table = fight().say("condition Ann exhaustion 4", "rest Ann")
    assert (table["Ann"].conditions[0].level, table["Ann"].life) == (3, 30)


def test_immunity_asks_no_save_and_gives_way_to_anyway():
    table = fight(able(HOLD), {"immune": ["poison", "paralysed"]}).say("use Ann hold on Ogre")
    assert (table.asked, conditions(table, "Ann")) == ("Ogre turn", [])
    assert conditions(table.say("condition Ogre paralyzed"), "Ogre") == []
    assert conditions(table.say("condition Ogre paralyzed anyway"), "Ogre") == ["paralyzed"]


def test_the_charmed_spare_the_source():
    table = fight(None, None, enemy()).say("condition Ann charmed by Ogre")
    table.refuses("attack Ogre", "charmed by Ogre")
    assert table.say(10, 1)["Imp"].life == 26


@pytest.mark.parametrize(("line", "rolled"), [("note nothing", "2d20kl1"), ("flee Imp", "1d20")])
def test_fear_hinders_while_its_source_is_in_sight(line, rolled):
    table = fight(None, None, enemy()).say("condition Ann frightened of Imp", line, "attack Ogre")
    assert dice(table) == rolled


@pytest.mark.parametrize(
    ("how", "rolled"), [("spell 1", "2d20kh1"), ("magical", "2d20kh1"), ("", "1d20")]
)
def test_magic_resistance(how, rolled):
    ogre = able('"magic resistance" always magic_save_advantage +1')
    table = fight(able(f"zap damage 5 save dex {how}"), ogre).say("use Ann zap on Ogre")
    assert dice(table) == rolled


def test_a_ruled_hit_on_one_who_is_paralyzed_is_critical():
    assert dice(on_field().say("condition Ogre paralyzed", "hit Ogre")) == "2d8"


@pytest.mark.parametrize(
    ("words", "source", "rounds"),
    [("Imp 2", "Imp 2", None), ("Imp 2 3", "Imp 2", 3), ("Ogre 2", "Ogre", 2)],
)
def test_a_number_in_a_sources_name_is_no_duration(words, source, rounds):
    table = fight(None, None, enemy("Imp 1"), enemy("Imp 2"))
    (condition,) = table.say(f"condition Ann poisoned by {words}")["Ann"].conditions
    assert (condition.source, condition.rounds) == (table[source].id, rounds)


def test_the_log_says_that_one_has_a_condition_with_levels():
    assert fight().say("condition Ann exhaustion 2").log[-1].startswith("Ann has exhaustion 2")
