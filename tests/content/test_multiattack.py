"""Which attacks go together, from a stat block's text to a fight. The eel is our own."""

import pytest

from tests.content.test_stat_blocks_in_play import BITE, SAVE, SWING, against
from tests.rulesets.from_file.whole_turns import FIELD, able, dice, fight, friend, suggested
from tracker.engine.combatants.combinations import parse_combinations
from tracker.errors import Refusal

TAIL = f"Tail. {SWING} Hit: 2 (1d4) acid damage."
CLUB = f"Club. {SWING} Hit: 4 (1d8) acid damage, or 5 (1d10) acid damage if used with two hands."
SPIT = f"Spit. One creature within 30 feet {SAVE} take 9 (2d8) acid damage."
ONE_OR_OTHER = "The eel makes two attacks: one with its bite and one with its tail or club."
EACH_ANOTHER = "The eel makes two melee attacks, each one with a different weapon."
DRAWN = "The eel makes two club attacks. If it has a tail drawn, it can also make a tail attack."
TRADE = (
    "The eel makes three attacks: one with its bite and two with its tail. It can make one club "
    "attack in place of its two tail attacks."
)
IN_FLIGHT = (
    "The eel makes two bite attacks. While flying, it can use its tail in place of one bite."
)
STAND_IN = "The eel makes three bite attacks. It can use its tail in place of one bite attack."
TWO_WAYS = "The eel makes two bite attacks or two club attacks."


def after(text, *weapons, first=()):
    """Every attack misses."""
    table = against(f"{BITE}.\n{TAIL}\n{CLUB}\nMultiattack. {text}").say(*first)
    for weapon in weapons:
        table.say(f"attack Ann {weapon}", 2)
    return table


def rest_of_turn(table):
    """The weapons that are suggested until the eel's turn ends."""
    weapons = []
    while table.asked == "Ogre turn" and suggested(table) == "attack":
        weapons.append(table.say("").fight.attack.weapon)
        table.say(2)
    return weapons


def remarks(table):
    return [line for line in table.log if "multiattack has no" in line or "no attack left" in line]


@pytest.mark.parametrize(
    ("text", "picked", "rest"),
    [
        (ONE_OR_OTHER, [], ["bite", "club"]),
        (ONE_OR_OTHER, ["tail"], ["bite"]),
        (ONE_OR_OTHER, ["two-handed club"], ["bite"]),
        (EACH_ANOTHER, ["tail"], ["bite"]),
        (DRAWN, ["club"], ["tail", "club"]),
        (DRAWN, ["two-handed club"], ["club"]),
        (DRAWN, ["bite"], []),
        (TRADE, ["club"], ["bite"]),
        (TRADE, ["tail"], ["bite", "tail"]),
        (IN_FLIGHT, ["tail"], []),
        (STAND_IN, ["bite", "tail"], ["bite"]),
        (TWO_WAYS, ["bite"], ["bite"]),
    ],
)
def test_the_suggestions_finish_the_combination_that_was_begun(text, picked, rest):
    table = after(text, *picked)
    assert (rest_of_turn(table), remarks(table)) == (rest, [])


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        (ONE_OR_OTHER, ["tail", "club"]),
        (EACH_ANOTHER, ["bite", "bite"]),
        (DRAWN, ["club", "club", "two-handed club"]),
        (TRADE, ["tail", "club"]),
        (IN_FLIGHT, ["bite", "tail"]),
        (STAND_IN, ["tail", "tail"]),
        (TWO_WAYS, ["bite", "club"]),
        (f"{TWO_WAYS} It can use its tail in place of one bite attack.", ["club", "tail"]),
    ],
)
def test_an_attack_that_the_text_does_not_allow_is_made_with_a_remark(text, picked):
    assert remarks(after(text, *picked[:-1])) == []
    assert f"multiattack has no {picked[-1]} after" in remarks(after(text, *picked))[0]


def test_a_flier_has_its_further_combination():
    table = after(IN_FLIGHT, "tail", first=["condition Ogre flying"])
    assert rest_of_turn(table) == ["bite"]


def test_an_ability_stands_in_only_while_its_place_is_free():
    text = (
        "The eel makes two attacks: one with its bite and one with its tail. It can use its spit "
        f"in place of its bite.\n{SPIT}"
    )
    assert remarks(after(text, "bite").say("use Ogre spit on Ann", 2, 20))
    assert rest_of_turn(after(text, first=["use Ogre spit on Ann", 2, 20])) == ["tail"]


def test_a_gm_can_write_combinations():
    attacks = ["bite +5 1d6", "claw +5 1d4 x2", "tail +5 2d6 x0"]
    trait = {"name": "multiattack", "always": True, "combines": ["bite, claw x2", "bite, tail"]}
    table = fight(None, able(trait, attacks=attacks, initiative=20)).say("attack Ann tail", 2)
    assert rest_of_turn(table.restart()) == ["bite"]


@pytest.mark.parametrize("text", ["bite,", "bite x0", "bite x21", "a/", "a if so", "a;" * 30 + "a"])
def test_bad_combinations_are_refused(text):
    with pytest.raises(ValueError, match=r"attacks|fact|at most"):
        parse_combinations(text)


def test_combinations_belong_to_a_trait():
    with pytest.raises(Refusal, match="combines needs always"):
        fight(None, able({"name": "many", "combines": "club x2"}))


@pytest.mark.parametrize(("start", "weapon"), [("H5", "tail"), ("D5", "bite")])
def test_after_a_charge_the_attack_that_gains_by_it_is_suggested(start, weapon):
    charge = (
        "Rush. If the eel moves at least 20 ft. straight toward a target and then hits it with a "
        "tail attack on the same turn, the target takes an extra 7 (2d6) acid damage.\n"
    )
    table = against(f"{charge}{BITE}.\n{TAIL}", {"at": "A5"}, at=start, map=FIELD).say("move B5")
    assert rest_of_turn(table) == [weapon]


def with_multiattack(text, *more):
    return against(f"{BITE}.\n{TAIL}\nMultiattack. {text}", None, *more)


@pytest.mark.parametrize(("rolls", "then"), [((19, 1), "attack"), ((2,), "pass")])
def test_a_second_attack_that_needs_a_hit(rolls, then):
    table = with_multiattack(
        "The eel makes one attack with its tail. If that attack hits, the eel can make one bite "
        "attack against the same target."
    )
    assert suggested(table.say("", *rolls)) == then


def test_two_attacks_that_need_two_targets():
    text = (
        "The eel makes two attacks: one with its bite and one with its tail. It can't make both "
        "attacks against the same target."
    )
    assert suggested(with_multiattack(text).say("", 2)) == "pass"
    table = with_multiattack(text, friend()).say("attack Ann", 2)
    table.refuses("attack Ann", "new target")
    assert table.session.stepper.suggested_command.who == (table["Bo"].id,)


def test_an_attack_outside_the_multiattack_takes_the_whole_action():
    table = with_multiattack("The eel makes two tail attacks.").say("attack Ann bite", 2)
    assert table.fight.turn == table["Ann"].id


def test_a_creature_that_has_shot_goes_on_shooting():
    spike = "Spike. Ranged Weapon Attack: +5 to hit, range 30/60 ft., one target. Hit: 4 (1d8) acid"
    text = "The eel makes two tail attacks or two spike attacks."
    table = against(f"{BITE}.\n{TAIL}\n{spike} damage.\nMultiattack. {text}")
    assert dice(table.say("attack Ann spike", 2, "attack Ann", 19)) == "1d8"
