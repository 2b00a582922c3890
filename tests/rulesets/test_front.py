"""`front = true`: the first claim on a place in the melee."""

import pytest

from tests.support import Table, encounter, foe, on_map, pc


@pytest.mark.parametrize(("front", "fighter"), [(False, "Ann"), (True, "Bo")])
def test_it_gets_the_one_place_on_the_line(front, fighter):
    entries = pc("Ann", weapon="sword", armour=4), pc("Bo", front=front), foe("Orc")
    table = Table(encounter(*entries, frontage=1)).say("pass")
    assert table.pairs == {f"{fighter} Orc"}


@pytest.mark.parametrize("tactics", ["charge", "formation"])
@pytest.mark.parametrize(("front", "fighter"), [(False, "Ann"), (True, "Bo")])
def test_it_gets_the_doorway_on_a_map(front, fighter, tactics):
    party = pc("Ann", at="B2", move=6), pc("Bo", at="A2", move=6, front=front)
    text = on_map("...#.. ...'.. ...#..", *party, foe("Orc", at="E2"), tactics=tactics)
    table = Table(text).say("", "")
    assert (table.squares[fighter], table.pairs) == ("D2", {f"{fighter} Orc"})


@pytest.mark.parametrize(("front", "target"), [(False, "Ann"), (True, "Bo")])
def test_it_gets_the_one_place_in_pool(front, target):
    entries = pc("Ann", agl=1), pc("Bo", agl=1, front=front), foe("Orc", agl=5)
    table = Table(encounter(*entries, frontage=1))
    assert table.session.suggested_command.who == (table[target].id,)
