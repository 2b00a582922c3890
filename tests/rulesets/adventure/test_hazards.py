import pytest

from tests.support import Table, encounter, foe, pc


@pytest.fixture
def table():
    return Table(encounter(pc("A", str=14, level=2, lp=50, armour=5), foe("B"), distance=30))


@pytest.mark.parametrize(
    ("line", "dice", "outcome"),
    [
        ("test A str", (9, 6), "succeeds"),
        ("test A strength", (7, 6), "fails"),
        ("test A knw 3", (8, 7, 2), "succeeds"),
        ("test A dex 3", (8, 7, 1), "fails"),
    ],
)
def test_action_tests(table, line, dice, outcome):
    assert table.say(line, *dice).log[-1].endswith(outcome)
    assert table.asked == "A turn"


@pytest.mark.parametrize(
    ("line", "dice"),
    [
        ("fall A 4", 1),
        ("fall A 11", 2),
        ("fall A 100", 6),
        ("fire A torch", 1),
        ("fire A 3", 3),
        ("fire A lava", 8),
    ],
)
def test_falls_and_fire_ignore_armour(table, line, dice):
    assert table.say(line, " ".join("4" * dice))["A"].life == 50 - 4 * dice


def test_a_fall_of_three_metres_is_harmless(table):
    assert table.say("fall A 3").asked == "A turn"
    assert table["A"].life == 50


@pytest.mark.parametrize(
    ("roll", "outcome", "drained"), [(9, "casts", False), (8, "casts", True), (7, "fails", True)]
)
def test_spells(table, roll, outcome, drained):
    assert outcome in table.say("spell A 3", roll, 7).log[-1 - drained]
    assert bool(table["A"].conditions) == drained


def test_a_rest_lets_the_drained_cast_again(table):
    table.say("spell A 3", 2, 12).refuses("spell A 1", "8 hours")
    assert table.say("rest A", "spell A 1").asked == "A spell"


@pytest.mark.parametrize(
    ("words", "gain"), [("", 3), ("care", 5), ("unsheltered", 2), ("care unsheltered", 4)]
)
def test_a_nights_rest(table, words, gain):
    assert table.say("damage A 10", f"rest A {words}", 3)["A"].life == 40 + gain


def test_a_fall_between_the_two_rolls_of_a_test_keeps_the_first():
    table = Table(encounter(pc("A"), foe("B"))).say(12, "fall B 4").restart().say(3)
    assert (table["B"].life, table.asked) == (17, "B test")
    assert table.say(2).asked == "A damage"


def test_fire_is_the_gms_roll():
    table = Table(encounter(pc("A"), foe("G")), "players").say("fire A torch")
    assert 14 <= table["A"].life < 20
    assert table.say("dice table", "fire A torch").asked == "GM fire"
