"""Whom a trigger works on when nobody is named, and what a zone does each time."""

import pytest

from tests.rulesets.from_file.whole_turns import able, conditions, enemy, fight, on_field
from tests.support import foe, pc, trigger
from tests.triggers.test_traps_and_zones import hall
from tracker.odds.forecast import ForecastStart, play_many

RETORT = "retort when Ann attacks damage 3"


@pytest.mark.parametrize(
    ("used", "lost"),
    [
        ("use Ann zap damage 1 on Ogre", 3),
        ("use Ann zap damage 1 targets 2 on Ogre, Imp", 3),
        ("use Ann zap damage 1 on Ann", 0),
        ("use Ann cheer condition marked on Ogre", 0),
    ],
)
def test_a_harmful_ability_on_enemies_is_one_attack(used, lost):
    table = fight({"hp": 40}, able(RETORT), enemy()).say(used)
    assert table["Ann"].life == 40 - lost - used.endswith("on Ann")


def test_an_ability_with_an_attack_roll_is_not_counted_twice():
    table = fight(able("ray attack 5 damage 1"), able(RETORT)).say("use Ann ray on Ogre", 2)
    assert table["Ann"].life == 27


def test_by_hand_a_trap_works_on_whoever_stands_on_it():
    table = hall(trigger("enters A1:B1", name="Pit", damage=3), pc("Bo", at="E1"))
    table.say("trigger Pit")
    assert (table["Ann"].life, table["Bo"].life) == (17, 20)


def test_by_hand_a_trap_with_nobody_on_it_needs_a_target():
    table = hall(trigger("enters D1", name="Pit", damage=3))
    table.refuses("trigger Pit", "Pit has no target")


def test_by_hand_a_trigger_is_about_the_one_whom_its_when_names():
    table = hall(trigger("Orc half life", name="Fury", condition="raging", range=0))
    assert conditions(table.say("trigger Fury"), "Orc") == ["raging"]


def test_by_hand_an_area_is_laid_on_the_one_named():
    near, far = foe("Imp", at="K1", holds=True), foe("Rat", at="G1", holds=True)
    table = hall(trigger("round 9", name="Boom", on="party", area=2, damage=3), near, far)
    table.say("trigger Boom on Orc")
    assert [table[name].life for name in ("Orc", "Imp", "Rat", "Ann")] == [17, 17, 20, 20]


def test_a_zone_neither_heals_its_user_nor_gives_its_orders_again():
    leech = {"name": "mist", "range": 30, "area": 5, "lasts": 3, "damage": 2, "heal": 5}
    table = on_field(able(leech | {"do": ["say Hiss."]}, wounds=20), {"at": "F5"})
    table.say("use Ann mist at F5", "next")
    assert (table["Ann"].life, table["Ogre"].life) == (15, 26)
    assert sum("Hiss." in line for line in table.log) == 1


@pytest.mark.parametrize(("helpless", "chance"), [(" condition unconscious", 1), ("", 0)])
def test_the_forecast_finishes_off_the_last_foe_only_if_it_lies_helpless(helpless, chance):
    rises = able(f"rises when drops cancels{helpless}", attacks=["nip -20 0"], hp=1)
    table = fight({"attacks": ["sword +30 9"]}, rises)
    forecast = play_many(ForecastStart(table.fight, table.session.ruleset), 1, range(2))
    assert forecast.chance("party") == chance
