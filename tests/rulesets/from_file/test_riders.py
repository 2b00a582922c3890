"""What follows a hit, the facts on which it may depend, and abilities that roll to hit."""

from fractions import Fraction

import pytest
from icepool import d

from tests.rulesets.from_file.whole_turns import (
    SWORD,
    able,
    conditions,
    dice,
    enemy,
    fight,
    friend,
    on_field,
    suggested,
)
from tracker.engine.actions.action import Use
from tracker.odds.actions import attack_odds, use_odds

PACK = {
    "name": "pack",
    "always": True,
    "effects": {"advantage": 1},
    "only_if": "friend beside target",
}
SNEAK = "sneak attack when hits damage 3d6 once_a_turn only_if advantage or friend beside target"
REGROW = "regrow when turn start range 0 heal 10 unless took fire or took acid"
FORTITUDE = (
    "fortitude when drops cancels save con difficulty 5 harder unless damage is radiant or critical"
)
RAYS = "rays attack 5 times 3 damage 2d6 fire range 120 costs slot 2 higher attack"


def armed(rider, **fields):
    return {"attacks": [f"{SWORD} on hit {rider}"]} | fields


@pytest.mark.parametrize(("die", "held"), [(9, ["paralyzed"]), (10, [])])
def test_a_riders_save(die, held):
    table = fight(armed("save con difficulty 10 condition paralyzed"), None, enemy(initiative=12))
    assert conditions(table.say("attack Ogre", 10, 1, die), "Ogre") == held


@pytest.mark.parametrize(
    ("rider", "rolled"), [("damage 2d6 fire", "4d6"), ("damage 2d6 poison save con", "2d6")]
)
def test_a_critical_hit_doubles_a_riders_dice_unless_they_allow_a_save(rider, rolled):
    assert dice(fight(armed(rider)).say(20, "1 1")) == rolled


@pytest.mark.parametrize(
    ("bo", "rolled"),
    [
        ({"at": "D5"}, "2d20kh1"),
        ({"at": "E5"}, "1d20"),
        ({"at": "D5", "conditions": ["stunned"]}, "1d20"),
    ],
)
def test_pack_tactics(bo, rolled):
    assert dice(on_field(able(PACK), None, friend(**bo)).say("attack Ogre")) == rolled


def test_a_sneak_attack_comes_once_a_turn_and_again_on_anothers():
    ann = able(SNEAK, attacks=[f"{SWORD} x2"])
    table = on_field(ann, {"hp": 99}, friend(at="D5")).say("reactions Bo no", 20, "1 1")
    assert dice(table) == "6d6"
    assert table.say("=6", 10, 1)["Ogre"].life == 99 - 5 - 6 - 4
    assert dice(table.say("move D6", "y", 10, 1)) == "3d6"


def test_no_sneak_attack_alone():
    assert on_field(able(SNEAK)).say(10, 1).asked == "Ogre turn"


@pytest.mark.parametrize(("start", "life"), [("G5", 21), ("F5", 26)])
def test_a_charge_needs_its_distance(start, life):
    table = on_field(armed("damage 5 only_if charged 20", at=start), {"at": "B5"})
    assert table.say("move C5", 10, 1)["Ogre"].life == life


@pytest.mark.parametrize(("life", "hint"), [(30, "yes"), (5, "no")])
def test_a_smite_is_not_suggested_on_one_who_has_a_point_left(life, hint):
    smite = able("smite when hits ask damage 2d8 costs slot 1")
    assert suggested(fight(smite, {"hp": life}).say(10, 1)) == hint


def test_fire_stops_regeneration_for_one_turn():
    table = fight(None, able(REGROW)).say("damage Ogre 15", "damage Ogre 5 fire", "next")
    assert table["Ogre"].life == 10
    assert table.say("next", "next")["Ogre"].life == 20


def test_fire_on_its_own_turn_stops_the_next_regeneration():
    table = fight(None, able(REGROW)).say("next", "damage Ogre 15 fire", "next", "next")
    assert table["Ogre"].life == 15


@pytest.mark.parametrize(
    ("lines", "life"),
    [([10, 4, 12], 1), ([10, 4, 11], 0), ([20, "1 1"], 0), (["damage Ogre 5 radiant"], 0)],
)
def test_a_zombies_fortitude(lines, life):
    """Its save is against 5 + 7."""
    table = fight(None, able(FORTITUDE, hp=5)).say(*lines)
    assert (table["Ogre"].life, bool(table.fight.decided)) == (life, not life)


def test_each_ray_is_an_attack_and_a_higher_slot_adds_one():
    table = fight(able(RAYS, resources="slot 3 = 1"), {"resists": ["fire"]})
    table.say("use Ann rays on Ogre", 10, "3 3", 9, 20, "2 2 2 2", 10, "1 1")
    assert (table["Ogre"].life, table.asked) == (30 - 3 - 4 - 1, "Ogre turn")


def test_an_ability_that_rolls_to_hit_is_one_attack_for_triggers():
    ann = able("bolt attack 5 damage 1 range 60", "toll when attacks damage 1 on Ann")
    assert fight(ann).say("use Ann bolt on Ogre", 2)["Ann"].life == 29


NOTHING = d(1) - 1


def chances(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items()}


def attack(damage, added=NOTHING):
    """+5 against AC 15. `damage` is given how often its dice are rolled."""
    return d(20).map(
        lambda n: damage(2) if n == 20 else 0 if n == 1 else (n + added >= 10).if_else(damage(1), 0)
    )


def sword(times):
    return times @ d(8) + 3


VENOM = (d(20) >= 12).if_else(2 @ d(6) // 2, 2 @ d(6))


@pytest.mark.parametrize(
    ("ann", "line", "expected"),
    [
        (armed("damage 1d6 fire"), "note -", attack(lambda n: sword(n) + (n @ d(6)) // 2)),
        (
            armed("damage 2d6 poison save con difficulty 12"),
            "note -",
            attack(lambda n: sword(n) + VENOM),
        ),
        (armed("damage 4 only_if critical"), "note -", attack(lambda n: sword(n) + 4 * (n - 1))),
        ({}, "condition Ann blessed test 1d4", attack(sword, d(4))),
        ({}, "condition Ann baned test -1d4", attack(sword, -d(4))),
        ({}, "condition Ann big damage 1d4", attack(lambda n: sword(n) + n @ d(4))),
    ],
)
def test_the_odds_of_riders_and_dice_agree_with_icepool(ann, line, expected):
    table = fight(ann, {"resists": ["fire"], "hp": 14}).say(line, "attack Ogre")
    found = attack_odds(table.fight, table.session.ruleset, table.fight.attack)
    assert found.damage == chances(expected)
    assert found.defeat == expected.probability(">=", 14)


def test_the_odds_of_rays_agree_with_icepool():
    table = fight(able(RAYS))
    ruleset, ann, ogre = table.session.ruleset, table["Ann"], table["Ogre"]
    use = Use(ruleset.abilities.action_of(ann.abilities[0]), ann, [ogre])
    found = use_odds(table.fight, ruleset, use).targets[ogre.id]
    assert found.damage == chances(3 @ attack(lambda n: 2 * n @ d(6)))
