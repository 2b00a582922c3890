"""The spells and creatures of `d20`'s library in whole turns. The expected values are the SRD's."""

import json
from fractions import Fraction

import icepool
import pytest

from tests.golden.transcripts import tracker
from tests.rulesets.from_file.whole_turns import (
    BOW,
    able,
    conditions,
    dice,
    enemy,
    fight,
    friend,
    on_field,
    pools,
    prompt,
    suggested,
)
from tests.support import Table, d20, d20_foe, d20_pc, entry, written
from tracker.odds.actions import attack_odds
from tracker.views.prompt import prompt_for, usable_abilities

SLOTS = "slot 1 = 2, slot 2 = 2, slot 3 = 2"


def caster(*spells, **fields):
    """Its spell attack is +5, its difficulty 13 and its bonus 3."""
    return able(*spells, wis=16, resources=SLOTS, **fields)


def against(creature, *more, **top):
    foe = entry("foes", "Foe", initiative=1, **{"from": creature})
    ann = d20_pc("Ann", initiative=20, hp=500, attack_count=3)
    return Table(d20(ann, foe, *more, options={"turns": "full"}, **top))


def logged(table, words):
    return any(words in line for line in table.log)


def test_spirit_guardians_harm_as_a_turn_starts_and_not_as_they_are_cast():
    table = on_field(caster("spirit guardians")).say("use Ann spirit guardians")
    assert (table["Ogre"].life, table.asked) == (30, "Ann turn")
    assert table.say("next", 14, 12)["Ogre"].life == 30 - 14


def test_a_spiritual_weapon_strikes_again_for_no_slot_and_is_no_shot():
    table = on_field(caster("spiritual weapon")).say("use Ann spiritual weapon on Ogre")
    assert dice(table) == "1d20"
    table.say(10, 4, "next", "next", "use Ann spiritual weapon on Ogre", 10, 5)
    assert (table["Ogre"].life, pools(table, "Ann")["slot 2"]) == (30 - 7 - 8, 1)
    assert "spiritual weapon" not in usable_abilities(table.session)
    table.say("next", "next", "clear Ann spiritual weapon", "use Ann spiritual weapon on Ogre", 1)
    assert pools(table, "Ann")["slot 2"] == 0


def test_a_repeat_needs_no_slot_keeps_its_level_and_is_no_casting():
    blade = {"from": "spiritual weapon", "higher": "1d8", "concentration": True}
    ann = able(blade, "bless", resources="slot 1 = 1, slot 3 = 1")
    table = fight(ann).say("use Ann spiritual weapon on Ogre", 1, "next", "next")
    assert dice(table.say("use Ann spiritual weapon on Ogre", 19)) == "2d8"
    assert "bless" in usable_abilities(table.say(2).session)
    assert "spiritual weapon" not in conditions(table.say("use Ann bless on Ann"), "Ann")


def test_misty_step_teleports_past_an_opportunity_attack():
    table = on_field(caster("misty step"))
    table.refuses("use Ann misty step at C5", "no room at C5")
    assert table.say("use Ann misty step at H5").squares["Ann"] == "H5"
    assert "30 ft, action left" in prompt(table) and not logged(table, "out of the range")
    assert logged(table.say("undo", "use Ann misty step at I5"), "out of the range")
    assert table.say("undo", "use Ann misty step").squares["Ann"][0] == "H"
    on_the_line = fight(caster("misty step"), distance=10).say("use Ann misty step")
    assert on_the_line["Ann"].position == -30


def test_a_troll_rises_unless_it_has_been_burnt():
    table = against("Troll").say("damage Foe 90 slashing")
    assert table["Foe"].helpless and not table.fight.decided
    assert table.say("damage Foe 1 acid")["Foe"].status == "dead"
    table.say("undo", "next")
    assert table["Foe"].life >= 10 and conditions(table, "Foe") == ["prone"]
    burnt = against("Troll").say("damage Foe 1 fire", "damage Foe 90 slashing")
    assert burnt["Foe"].status == "dead"


@pytest.mark.parametrize(("kind", "target"), [("slashing", "Imp"), ("fire", "Foe")])
def test_a_fallen_troll_is_left_to_those_with_fire(kind, target):
    table = against("Troll", enemy()).say(f"set Ann attacks rod +5 1d4 {kind} x2", "attack Foe", 1)
    table.say("damage Foe 90 slashing")
    assert table.session.stepper.suggested_command.who == (table[target].id,)


def test_the_forecast_ends_as_the_last_troll_falls():
    troll = entry("foes", "Foe", **{"from": "Troll"})
    path = written(d20(d20_pc("Ann", hp=200, attacks=["axe +20 90 slashing"]), troll))
    result = json.loads(
        tracker("simulate", path, "--fights", 5, "--seed", 1, "--cores", 1, "--json")
    )
    assert result["wins"]["party"] == 1


def test_frightful_presence_goes_with_the_attacks_and_not_with_the_breath():
    table = against("Adult red dragon").say("next", "wait")
    assert table["Foe"].flying and suggested(table) == "fire breath"
    assert table.say("", 60, 1).at[0] == 2 and not conditions(table, "Ann")
    assert suggested(table.say(1, "next", "wait")) == "frightful presence"
    table.say("", 1, "set Foe ability fire breath ready")
    assert (conditions(table, "Ann"), suggested(table)) == (["frightened"], "attack")


@pytest.mark.parametrize(("first", "second"), [("bless", "misty step"), ("misty step", "bless")])
def test_only_a_cantrip_goes_with_a_bonus_action_spell(first, second):
    table = on_field(caster("bless", "misty step", "fire bolt")).say(f"use Ann {first} on Ann")
    assert usable_abilities(table.session) == ([] if first == "bless" else ["fire bolt"])
    assert logged(table.say(f"use Ann {second} on Ann"), "Only a cantrip")


def test_a_fighter_throws_twice():
    fighter = entry("party", "Ann", initiative=20, **{"from": "Level 5 fighter"})
    table = Table(
        d20(fighter, d20_foe("Ogre", initiative=1), options={"turns": "full"}, distance=30)
    )
    assert "1 attack" in prompt(table.say("attack Ogre javelin", 1))


def test_the_frightened_keep_away_from_the_source():
    table = on_field(None, {"at": "H5"})
    assert suggested(table) == "move"
    assert suggested(table.say("condition Ann frightened by Ogre")) == "pass"
    assert not logged(table.say("move A5"), "nearer to Ogre")
    assert logged(table.say("move B5"), "may not move nearer to Ogre")


def test_a_shield_stops_magic_missile_for_as_long_as_it_lasts():
    table = fight(caster("magic missile"), caster("shield")).say("use Ann magic missile on Ogre")
    assert "target of magic missile" in prompt(table)
    assert table.say("no", 6)["Ogre"].life == 30 - 9
    table = fight(caster("magic missile"), caster("shield"), friend(initiative=12))
    table.say("use Ann magic missile on Ogre", "yes", "use Ann magic missile on Ogre")
    assert (table["Ogre"].life, pools(table, "Ogre")["slot 1"], table.asked) == (30, 1, "Bo turn")


def test_a_pc_keeps_its_move_after_a_bonus_action():
    table = on_field(able("cunning disengage")).say("", 1, "use Ann cunning disengage", "move A1")
    assert table.squares == {"Ann": "A1", "Ogre": "C5"}


def test_the_odds_of_a_sneak_attack_are_those_of_icepool():
    def damage(roll):
        return 0 if roll + 5 < 15 else (1 + (roll == 20)) @ (icepool.d8 + 3 @ icepool.d6) + 3

    def odds():
        attack = table.session.ruleset.attacks.aimed(table.fight, table["Ann"], table["Ogre"])
        return attack_odds(table.fight, table.session.ruleset, attack)

    ann = able({"from": "sneak attack", "damage": "3d6"}, "smite", "action surge")
    table, expected = on_field(ann, None, friend(at="D5")), icepool.d20.map(damage)
    assert odds().damage == {each: expected.probability(each) for each in expected.outcomes()}
    plain = Fraction(10, 20) * Fraction(15, 2) + Fraction(1, 20) * 12
    assert odds().defeat > 0 and table.say("place Bo H1") and odds().mean_damage == plain
    assert table.say("undo", "", 15, 1, 3, "no") and odds().mean_damage == plain  # Once a turn.


@pytest.mark.parametrize(
    ("spell", "words", "advice"),
    [
        ("fireball", "level 3", "yes"),
        ("shatter", "level 2", "yes"),
        ("misty step", "level 2", "no"),
    ],
)
def test_a_counterspell_names_the_spell_and_spares_a_trifle(spell, words, advice):
    table = fight(caster(spell), caster("counterspell")).say(f"use Ann {spell}")
    assert f"casts {spell}, {words}" in prompt(table) and suggested(table) == advice


def test_a_pcs_cantrip_is_suggested_if_it_beats_its_weapon():
    spells = ({"from": "sacred flame", "damage": "2d8 radiant"}, "guiding bolt")
    assert suggested(fight(caster(*spells, attacks=["mace +5 1d6"]))) == "sacred flame"
    assert suggested(fight(caster(*spells, attacks=["maul +5 2d6+4"]))) == "attack"


def test_an_area_warns_of_friends_in_it():
    table = on_field(caster("fireball"), {"at": "M5"}, friend(at="L5"))
    assert "catches its own side: Bo" in prompt(table.say("use Ann fireball at Ogre"))
    assert logged(table.say(8, 1, 1), "catches its own side: Bo.")


def test_what_is_not_played_is_told_once_a_turn():
    table = on_field({"not_played": ["lucky"], "attacks": [BOW]}, {"at": "M5"})
    assert prompt_for(table.session).not_played == "lucky"
    assert not prompt_for(table.say("move A5").session).not_played


def test_a_condition_says_that_it_lasts_through_the_next_turn():
    table = fight(caster("guiding bolt")).say("use Ann guiding bolt on Ogre", 15, 4)
    assert logged(table, "lit until the end of Ann's next turn")


def test_thunderwave_fills_a_cube_and_pushes():
    table = on_field(caster("thunderwave"), None, enemy(at="C4"), enemy("Rat", at="F5"))
    table.say("use Ann thunderwave at E5", 8, 1, 20)
    assert [table[each].life for each in ("Ogre", "Imp", "Rat")] == [22, 26, 30]
    assert (table.squares["Ogre"], table.squares["Imp"]) == ("E5", "C4")


def test_haste_doubles_any_speed():
    table = on_field(caster("haste", speed=25)).say("use Ann haste on Ann")
    assert "50 ft" in prompt(table)


@pytest.mark.parametrize(
    ("spell", "turns", "caught"),
    [
        ("fireball", "full", 4),
        ("burning hands", "full", 2),
        ("lightning bolt", "full", 4),
        ("fireball", "simple", 7),
    ],
)
def test_with_no_distances_an_area_catches_by_its_size(spell, turns, caught):
    table = fight(caster(spell), None, enemy(count=6), options={"turns": turns})
    table.say("dice app", f"use Ann {spell} at Imp 6")
    hurt = [who.name for who in table.fight.order if who.life < 30]
    assert len(hurt) == caught and "Imp 6" in hurt


def test_a_weapon_that_is_paid_for_is_suggested_to_its_player():
    table = on_field(caster("spiritual weapon")).say("use Ann spiritual weapon on Ogre", 1)
    assert suggested(table.say("next", "next")) == "spiritual weapon"


def test_a_flier_that_cannot_be_struck_does_not_hinder_a_shot():
    table = on_field({"attacks": [BOW]}, {"conditions": ["flying"]})
    assert dice(table.say("attack Ogre")) == "1d20"
