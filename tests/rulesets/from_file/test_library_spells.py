"""Spells of `d20`'s library that split, mix types or have a place. The values are the SRD's."""

from fractions import Fraction

import icepool
import pytest

from tests.rulesets.from_file.whole_turns import (
    able,
    conditions,
    dice,
    enemy,
    fight,
    on_field,
    suggested,
)
from tests.support import Table, d20, d20_pc, entry
from tracker.engine.actions.action import Use
from tracker.errors import Refusal
from tracker.odds.actions import use_odds


def caster(*spells, **fields):
    """Its spell attack is +5, its difficulty 13 and its bonus 3."""
    return able(*spells, wis=16, **fields)


def with_foe(creature, **fields):
    foe = entry("foes", "Foe", initiative=20, **{"from": creature})
    return Table(d20(d20_pc("Ann", initiative=1, **fields), foe, options={"turns": "full"}))


def logged(table, words):
    return any(words in line for line in table.log)


def zone_places(table):
    now = table.session.fight
    return [now.battlefield.describe(each.area.starts[0]) for each in now.zones]


@pytest.mark.parametrize(("kind", "is_spared"), [("elf", True), ("undead", True), ("dwarf", False)])
def test_a_ghoul_paralyzes_no_elf_and_no_undead(kind, is_spared):
    table = with_foe("Ghoul", texts={"Type": kind}).say("attack Ann claws", 19, 4)
    assert ("paralyzed" in conditions(table if is_spared else table.say(1), "Ann")) != is_spared
    assert table.asked == "Ann turn" or not is_spared


@pytest.mark.parametrize(
    ("defences", "save", "lost"),
    [
        ({}, 1, 9 + 13),
        ({}, 20, (9 + 13) // 2),
        ({"resists": ["cold"]}, 1, 9 + 13 // 2),
        ({"immune": ["cold"]}, 20, 9 // 2),
        ({"vulnerable": ["bludgeoning"]}, 1, 2 * 9 + 13),
        ({"resists": ["nonmagical bludgeoning"]}, 1, 9 + 13),
    ],
)
def test_each_type_of_an_ice_storm_meets_its_own_defence(defences, save, lost):
    table = fight(caster("ice storm"), {"hp": 50} | defences).say("use Ann ice storm on Ogre")
    assert table.say(9, 13, save)["Ogre"].life == 50 - lost


def test_a_higher_ice_storm_adds_bludgeoning():
    table = fight(caster("ice storm")).say("use Ann ice storm slot 5 on Ogre")
    assert (dice(table), dice(table.say(9))) == ("3d8", "4d6")


def test_the_odds_of_an_ice_storm_agree_with_icepool():
    table = fight(caster("ice storm"))
    ruleset, ann, ogre = table.session.ruleset, table["Ann"], table["Ogre"]
    action = ruleset.abilities.action_of(ruleset.abilities.as_used(ann, ann.abilities[0]))
    odds = use_odds(table.session.fight, ruleset, Use(action, ann, [ogre])).targets[ogre.id]
    whole = 2 @ icepool.d8 + 4 @ icepool.d6
    taken = (icepool.d20 >= 13).if_else(whole // 2, whole)
    assert odds.damage == {at: Fraction(ways, taken.denominator()) for at, ways in taken.items()}


def test_spirit_guardians_halve_an_enemys_speed_while_it_is_inside():
    table = on_field(caster("spirit guardians"), {"at": "G5"}).say("use Ann spirit guardians")
    table.say("next", "move C5", 3, 20)  # It stops at the edge after 10 ft, and has 15 in all.
    assert (table.squares["Ogre"], conditions(table, "Ogre")) == ("E5", ["hindered"])
    assert table.session.ruleset.mechanics.budget.move_left(table.session.fight, table["Ogre"]) == 5
    assert conditions(table.say("move F5"), "Ogre") == []
    assert conditions(table.say("place Ann D5"), "Ogre") == ["hindered"]
    assert conditions(table, "Ann") == ["concentrating"]
    assert conditions(table.say("clear Ann concentrating"), "Ogre") == []


def test_the_darts_of_magic_missile_are_dealt_out_in_the_order_named():
    table = fight(caster("magic missile"), None, enemy()).say("use Ann magic missile on Imp, Ogre")
    assert (dice(table), dice(table.say(5))) == ("2d4", "1d4")
    assert (table.say(3)["Imp"].life, table["Ogre"].life) == (30 - 5 - 2, 30 - 3 - 1)
    with pytest.raises(Refusal, match="at most 3 targets"):
        table.say("use Ann magic missile on Imp, Ogre, Imp, Ogre")
    table.say("use Ann magic missile slot 2 on Imp, Imp, Imp, Ogre")
    assert (dice(table), dice(table.say(5))) == ("3d4", "1d4")


def test_the_darts_that_a_shield_stops_go_to_nobody_else():
    table = fight(caster("magic missile"), caster("shield"), enemy())
    table.say("use Ann magic missile on Ogre, Imp", "yes", 4)
    assert (table["Ogre"].life, table["Imp"].life) == (30, 30 - 5)


def test_a_spiritual_weapon_has_a_place_and_moves_20_ft():
    table = on_field(caster("spiritual weapon"), {"at": "E5"})
    table.say("use Ann spiritual weapon at D5", "next", "next", "place Ogre N5")
    table.say("use Ann spiritual weapon")  # Nobody is within 25 ft of it.
    assert [each[0] for each in zone_places(table)] == ["H"]
    assert table["Ogre"].life == 30
    table.say("place Ogre M5", "next", "next", "use Ann spiritual weapon", 15, 4)
    assert ([each[0] for each in zone_places(table)], table["Ogre"].life) == (["L"], 30 - 7)
    assert not logged(table, "moves only")
    assert logged(table.say("next", "next", "use Ann spiritual weapon at C1"), "moves only 20 ft")
    assert zone_places(table.say("clear Ann spiritual weapon")) == []


def test_a_foe_is_told_to_bring_its_weapon_nearer():
    table = on_field({"at": "P5", "initiative": 1}, caster("spiritual weapon", speed=0))
    assert (
        suggested(table.say("use Ogre spiritual weapon at D5", "next", "next"))
        == "spiritual weapon"
    )
    assert zone_places(table.say(""))[0][0] == "H"


def test_a_mage_flies_at_60_ft_while_it_concentrates():
    table = with_foe("Mage").say("use Foe fly on Foe")
    assert table["Foe"].flying
    assert table.session.ruleset.mechanics.budget.speed(table["Foe"]) == 60
    assert not table.say("clear Foe concentrating")["Foe"].flying


def test_a_suggestion_holds_on_a_failed_save_until_its_target_is_hurt():
    assert not with_foe("Mage").say("use Foe suggestion on Ann", 14)["Ann"].helpless
    table = with_foe("Mage").say("use Foe suggestion on Ann", 13)
    assert table["Ann"].helpless
    assert not table.say("damage Ann 1")["Ann"].helpless
