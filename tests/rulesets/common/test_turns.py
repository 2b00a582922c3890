import pytest

from tests.support import DUEL, Table, encounter, foe, pc


@pytest.fixture(params=["adventure", "pool"])
def table(request):
    """A, B, C and G in that order, on B's turn."""
    sheets = [{"agl": agl} if request.param == "pool" else {} for agl in (5, 4, 3, 2)]
    party = [pc(name, **sheet) for name, sheet in zip("ABC", sheets, strict=False)]
    return Table(encounter(*party, foe("G", **sheets[3]), distance=90)).say("next")


def turns(table, count):
    return "".join(table.say("next").at[2][0] for _ in range(count))


@pytest.mark.parametrize("line", ["damage A 99", "remove A", "hide A"])
def test_losing_someone_earlier_skips_nobody(table, line):
    assert table.say(line).at[2] == "B"
    assert turns(table, 3) == "CGB"


@pytest.mark.parametrize("line", ["damage B 99", "remove B", "hide B"])
def test_losing_whoever_has_the_turn_passes_it_on(table, line):
    assert table.say(line).at[2] == "C"


@pytest.mark.parametrize(
    ("line", "following"), [("order A 4", "CGB"), ("order G 1", "GCG"), ("order B 4", "CGA")]
)
def test_reordering_keeps_the_turn_and_nobody_goes_twice(table, line, following):
    assert table.say(line).at[2] == "B"
    assert turns(table, 3) == following


def test_a_newcomer_keeps_the_turn_where_it_is_and_acts_this_round(table):
    assert table.say("add wolf at 90").at[2] == "B"
    assert sorted(turns(table, 3)) == ["C", "G", "W"]


def test_changing_agility_reseats_and_ties_keep_the_order_entered():
    table = Table(encounter(pc("A", agl=3), pc("B", agl=3), pc("C", agl=1), foe("G", agl=1)))
    table.say("next", "set C agl 3")
    assert (table.names, table.at[2]) == (["A", "B", "C", "G"], "B")
    assert table.say("set C agl 9").names == ["C", "A", "B", "G"]
    assert turns(table, 3) == "CGC"


def test_a_fight_waits_in_setup_for_two_sides():
    table = Table(encounter(distance=10))
    assert table.say("", "add goblin").at == (0, "setup", None)
    assert table.say("add guard side party").at == (1, "move", "Goblin")


def test_three_sides_fight_until_one_is_left():
    table = Table(encounter(pc("A"), foe("G"), foe("Bear", side="beasts")))
    assert table.say("damage G 99").json["winner"] is None
    assert table.say("damage A 99").json["winner"] == "beasts"


@pytest.mark.parametrize(("line", "winner"), [("end", None), ("end Party", "party")])
def test_the_gm_ends_it_sooner(table, line, winner):
    assert (table.say(line).json["winner"], table.json["phase"]) == (winner, "over")


def test_a_test_goes_on_through_damage_and_a_newcomer():
    table = Table(DUEL).say(12, "damage Kobold 1", "add goblin at 40", "order Kobold 1")
    assert table.asked == "Kobold test"
    assert table.say(2).asked == "Warrior damage"


def test_a_test_that_makes_no_sense_is_dropped_and_its_roll_lands_on_nothing_else():
    table = Table(encounter(pc("A"), foe("G", count=2))).say(12, "remove G 1")
    assert "The attack between A and G 1 is dropped." in table.log
    assert table.asked == "A test"


def test_the_hidden_take_no_part_until_their_round():
    table = Table(encounter(pc("A"), foe("G", holds=True), foe("W", at=-9, appears=2), distance=50))
    assert table.say("")["A"].position == 3
    table.refuses("pair A, W", "hidden")
    assert table.say("").at == (2, "move", "A")
    assert table.say("")["A"].position == 0


def test_revealing_is_suggested_within_reach_and_can_be_declined():
    table = Table(encounter(pc("A"), foe("G"), foe("W", at=5, hidden=True), distance=50))
    assert table.say("").asked == "W reveal"
    assert table.say("wait").asked == "G turn"
    assert table.say("", "").pairs == set()
    assert table.say("").pairs == {"A W"}


def test_revealing_is_suggested_when_its_side_has_nobody_else():
    table = Table(encounter(pc("A"), foe("G"), foe("W", at=40, hidden=True))).say("damage G 99")
    assert (table.json["winner"], table.asked) == (None, "W reveal")


def test_rounds_do_not_run_away_when_nobody_can_act(table):
    assert table.say("condition all stunned").session.question.purpose == "idle"


def test_a_fight_that_starts_with_one_side_down_is_decided():
    table = Table(encounter(pc("A"), foe("G", wounds=20)))
    assert table.session.history.fight.winner == "party"
