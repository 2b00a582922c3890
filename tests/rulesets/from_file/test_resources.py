"""Pools, higher slots and rests, and what is left to the GM."""

import pytest

from tests.rulesets.from_file.whole_turns import able, dice, fight, pools

BLAST = "blast damage 3d6 fire range 60 costs slot 1 higher 1d6"
CASTER = able(
    BLAST, "flurry damage 1 costs 2 ki quick", resources="slot 1 = 1, slot 3 = 1, ki = 3 short"
)


@pytest.mark.parametrize(
    ("lines", "rolled", "left"),
    [
        (["use Ann blast on Ogre"], "3d6", [0, 1, 3]),
        (["use Ann blast slot 3 on Ogre"], "5d6", [1, 0, 3]),
        (["spend Ann blast", "use Ann blast on Ogre"], "5d6", [0, 0, 3]),
    ],
)
def test_the_lowest_slot_pays_unless_another_is_named(lines, rolled, left):
    table = fight(CASTER).say(*lines)
    assert dice(table) == rolled
    assert list(pools(table.say("=9"), "Ann").values()) == left


def test_an_empty_pool_refuses_and_its_advice_works():
    table = fight(CASTER).say("use Ann flurry on Ogre")
    table.refuses(
        "use Ann flurry on Ogre", "less than 2 ki left. To overrule: set #1 resources ki = 2"
    )
    table.refuses("use Ann blast slot 2 on Ogre", "no slot 2")
    table.say("set #1 resources ki = 2", "use Ann flurry on Ogre", "rest Ann short")
    assert pools(table, "Ann") == {"slot 1": 1, "slot 3": 1, "ki": 3}


def test_rests_give_back_what_they_should():
    table = fight(CASTER | {"wounds": 20}).say(
        "spend Ann flurry", "spend Ann blast", "rest Ann short 4"
    )
    assert (list(pools(table, "Ann").values()), table["Ann"].life) == ([0, 1, 3], 14)
    assert (list(pools(table.say("rest Ann"), "Ann").values()), table["Ann"].life) == (
        [1, 1, 3],
        30,
    )
