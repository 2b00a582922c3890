import pytest

from tests.support import Table, encounter, foe, pc


def checked(*others, wounds=10, quarter=True, nature="sentient", **fields):
    """At the flight phase of round 1."""
    goblin = foe("G", wounds=wounds, nature=nature, **({"flees_below": 4} | fields))
    table = Table(encounter(*(others or [pc("A")]), goblin, quarter=quarter))
    return table.say("next")


def test_the_check_comes_at_half_life_and_only_once():
    assert checked(wounds=9).at == (2, "test", None)
    assert checked(flees_below=0).at == (2, "test", None)
    assert checked().at == (1, "flight", None)
    assert checked().say("fight on", "next").at == (3, "test", None)


@pytest.mark.parametrize(("die", "status"), [(3, "fled"), (4, "active")])
def test_it_breaks_below_its_number(die, status):
    assert checked().say(die)["G"].status == status


@pytest.mark.parametrize(("die", "status"), [(5, "fled"), (6, "active")])
def test_the_books_two_goblins_share_a_die_before_the_first_blow(die, status):
    table = Table(encounter(pc("A"), foe("G", count=2, flees_below=6), distance=9))
    table.say("morale G*", die)
    assert [table["G 1"].status, table["G 2"].status] == [status, status]


@pytest.mark.parametrize(
    ("answer", "status"), [("f", "fled"), ("s", "surrendered"), ("o", "active"), ("next", "active")]
)
def test_the_gm_decides(answer, status):
    assert checked().say(answer)["G"].status == status


def test_the_cornered_surrender_only_where_they_can_hope_for_mercy():
    assert checked(cornered=True).say(1)["G"].status == "surrendered"
    assert checked(cornered=True, quarter=False).say(1)["G"].status == "active"
    assert checked(cornered=True, nature="carnivore").say(1)["G"].status == "active"
    assert checked(pc("A", nature="carnivore"), cornered=True).say(1)["G"].status == "active"


def test_half_a_side_lost_is_one_check_for_each_group():
    foes = foe("G", count=6, flees_below=4), foe("Orc", count=2, flees_below=4)
    table = Table(encounter(pc("A"), *foes, distance=90)).say("damage G 1, G 2, G 3 99")
    assert table.say("next", "group", "group").at == (2, "move", "A")
    assert table.say("damage G 4 99", "next", "group", "group").asked == "G 5 G 6 losses"
    assert table.say(6).asked == "Orc 1 Orc 2 losses"
    assert table.say(6, "damage G 5 99", "next", "group", "group").at == (4, "move", "A")


def test_a_pc_flees_with_no_roll():
    assert Table(encounter(pc("A"), foe("B"))).say("flee A").json["winner"] == "foes"


@pytest.mark.parametrize("sheet", [{}, {"agl": 2}], ids=["adventure", "pool"])
def test_nobody_flees_from_a_decided_fight(sheet):
    Table(encounter(pc("A", **sheet), foe("B", **sheet))).say("end party").refuses(
        "flee A", "decided"
    )
