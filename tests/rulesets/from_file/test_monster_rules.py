"""Pushes, holds, shared uses and the other small rules that stat blocks need."""

import pytest

from tests.rulesets.from_file.whole_turns import (
    CLUB,
    SWORD,
    able,
    conditions,
    dice,
    enemy,
    fight,
    on_field,
)

GRAB = "jaws +6 1 piercing grips 1 on hit condition grappled escape 12"
SCARE = "scare quick range 0 area 30 save wis difficulty 12 condition frightened rounds 1"


@pytest.mark.parametrize(("length", "square"), [(15, "F5"), (200, "P5"), (-15, "C5")])
def test_a_push_goes_straight_and_stops_at_the_edge_or_at_its_user(length, square):
    table = on_field(able(f"gust push {length}")).say("use Ann gust on Ogre")
    assert table.squares["Ogre"] == square


def test_a_push_stops_before_another_and_a_pull_on_the_line_ends_in_reach():
    table = on_field(able("gust push 20"), None, enemy(at="E5")).say("use Ann gust on Ogre")
    assert table.squares["Ogre"] == "D5"
    table = fight(able("hook range 60 push -50"), distance=30).say("use Ann hook on Ogre")
    assert table["Ogre"].position - table["Ann"].position == 5


def test_a_legendary_attack_may_move_first():
    ogre = {"legendary": 1, "attacks": [f"{CLUB} extra moves 15"], "at": "F5"}
    table = on_field(None, ogre).say("next")
    assert table.asked == "Ogre legendary"
    assert table.say("attack", 2).squares["Ogre"] in ("C4", "C5", "C6")
    assert on_field(None, ogre | {"at": "G5"}).say("next").asked == "Ogre turn"


def test_an_ability_closes_in_without_taking_from_the_move():
    table = fight(able("lunge action bonus range 0 moves 15"), distance=40).say("use Ann lunge")
    assert (table["Ogre"].position - table["Ann"].position, table["Ann"].spent.move) == (25, 0)


def test_jaws_that_hold_one_bite_no_other():
    table = fight({"attacks": [GRAB.replace("grips", "x2 grips")]}, None, enemy())
    table.say("attack Ogre", 15).refuses("attack Imp", "holds another with its jaws")
    assert conditions(table, "Ogre") == ["grappled"]
    assert table.session.stepper.suggested_command.who == (table["Ogre"].id,)


def test_an_attack_with_a_proviso():
    table = fight({"attacks": [SWORD, "stomp +5 3d6 x0 only if target is prone"]})
    table.refuses("attack Ogre stomp", "only if target is prone")
    assert table.say("condition Ogre prone", "attack Ogre stomp").fight.attack.weapon == "stomp"
    assert "only if target is prone" in table["Ann"].sheet.field_text("attacks")


def test_two_breaths_share_one_recharge():
    table = fight(able("fire damage 2 recharge 5", "gas damage 1 shares fire"))
    table.say("use Ann gas on Ogre")
    for name in ("fire", "gas"):
        table.refuses(f"use Ann {name} on Ogre", "fire has not recharged")


def test_one_who_has_saved_is_not_caught_again():
    table = fight(able(f"{SCARE} unless target saved"), None, enemy())
    table.say("use Ann scare", 12, 11, "clear Imp frightened", "use Ann scare")
    assert table.asked == "Imp WIS save"
    assert table.say(12).asked == "Ann turn"


def test_advantage_on_saves_against_one_condition_only():
    brave = able("brave always frightened_save_advantage +1")
    assert dice(fight(able(SCARE), brave).say("use Ann scare")) == "2d20kh1"
    other = SCARE.replace("frightened", "charmed")
    assert dice(fight(able(other), brave).say("use Ann scare")) == "1d20"


@pytest.mark.parametrize(("second", "left"), [(12, []), (11, ["petrified"])])
def test_a_condition_that_starts_as_a_milder_one(second, left):
    gaze = "gaze save con difficulty 12 condition petrified starts_as restrained"
    table = fight(able(gaze)).say("use Ann gaze on Ogre", 11).restart()
    assert conditions(table, "Ogre") == ["restrained"]
    while table.asked != "Ogre CON save":
        table.say("next")
    assert conditions(table.say(second), "Ogre") == left


def test_one_deed_allows_one_attack_or_one_bonus_action():
    ann = able("jab action bonus damage 1", attacks=[f"{SWORD} x3"])
    slowed = "condition Ann slowed one_deed +1"
    assert fight(ann).say("attack Ogre", 2).asked == "Ann turn"
    assert fight(ann).say(slowed, "attack Ogre", 2).asked == "Ogre turn"
    assert fight(ann).say(slowed, "use Ann jab on Ogre").asked == "Ogre turn"


def test_no_healing_stops_an_ability_and_not_the_gm():
    table = fight(able("mend range 0 heal 5", "hollow always no_healing +1", wounds=10))
    assert table.say("use Ann mend")["Ann"].life == 20
    assert table.say("heal Ann 3")["Ann"].life == 23


@pytest.mark.parametrize(("material", "life"), [("silvered", 22), ("adamantine", 26), ("", 26)])
def test_a_material_passes_a_defence_that_excepts_it(material, life):
    ogre = {"resists": ["nonmagical slashing", "except silvered"]}
    table = fight({"attacks": [f"{SWORD} {material}"]}, ogre).say("attack Ogre", 15, 5)
    assert table["Ogre"].life == life


@pytest.mark.parametrize(("damage", "life"), [(7, 1), (8, 0)])
def test_a_small_last_blow_is_shrugged_off(damage, life):
    ogre = able("tough when drops cancels only_if damage at most 7", hp=5)
    assert fight(None, ogre, enemy()).say(f"damage Ogre {damage}")["Ogre"].life == life


@pytest.mark.parametrize(("width", "caught"), [(5, 1), (10, 2), (15, 3)])
def test_a_line_is_as_many_squares_wide_as_it_says(width, caught):
    beam = able(f"beam shape line area 40 width {width} damage 1")
    table = on_field(beam, {"at": "F5"}, enemy(at="F4"), enemy("Elf", at="F6"))
    table.say("use Ann beam at H5")
    assert sum(table[name].life == 29 for name in ("Ogre", "Imp", "Elf")) == caught


def test_texts_stay_through_a_save_and_show_in_json():
    table = fight(None, {"texts": {"Smell": "It smells of [b]cheese[/b]."}}).restart()
    assert table.json["combatants"][1]["texts"] == {"Smell": "It smells of [b]cheese[/b]."}
    assert "texts" not in table.json["combatants"][0]
