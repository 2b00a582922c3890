import pytest

from tests.support import BRAWL, Table, encounter, foe, pc


def test_the_books_worked_examples():
    table = Table(BRAWL)
    assert table.names == ["Mike", "Pyro"]
    assert table.at == (1, "lock-in", "Mike")
    assert table.say(6, "2 1").at == (1, "damage", "Mike")
    assert table.say(12)["Pyro"].life == 30 - 9
    assert table.say(6, 4, "2 3 5 1")["Mike"].life == 30 - (11 - 1)
    assert table.say(6, 3, 3)["Pyro"].life == 21 - 1


@pytest.mark.parametrize(("tie", "asked"), [("miss", "Pyro turn"), ("hit", "Mike damage")])
def test_a_tie(tie, asked):
    assert Table(BRAWL).say(f"rule tie {tie}", 5, 5).asked == asked


def test_a_weapon_adds_its_damage():
    assert Table(BRAWL).say("set Mike weapon axe damage 5", 6, 3, 7)["Pyro"].life == 30 - (
        7 + 5 - 3
    )


def test_ties_in_agility_go_to_pcs_then_to_the_order_entered():
    table = Table(
        encounter(pc("Dog", agl=3, player=False), pc("A", agl=3), foe("G", agl=3), foe("Q", agl=4))
    )
    assert table.names == ["Q", "A", "Dog", "G"]


def test_the_suggested_target_is_the_last_or_the_least_attacked():
    table = Table(encounter(pc("A", agl=3), pc("B", agl=2), foe("G", agl=1, count=2)))
    assert table.say("attack G 1", "next").session.question.command.who == (table["G 2"].id,)
    assert table.say("attack G 1", "next", "next", "next", "next").at == (2, "lock-in", "B")
    assert table.session.question.command.who == (table["G 1"].id,)


@pytest.mark.parametrize(("roll", "status"), [(7, "fled"), (6, "active")])
def test_escape_must_beat_the_quickest_enemy(roll, status):
    table = Table(
        encounter(pc("A", agl=5), pc("B", agl=1), foe("Slow", agl=2), foe("Quick", agl=4))
    )
    assert table.say("flee A", roll).asked == "Quick escape"
    assert table.say(6)["A"].status == status
    assert table.at == (1, "lock-in", "Quick")


def test_one_who_breaks_tries_to_escape_on_each_turn():
    table = Table(BRAWL).say("set Mike flees_below 4", "damage Mike 15", "next", "next", 3)
    assert table.say("").asked == "Mike escape"
    assert table.say(4, 6, "next", "").asked == "Mike escape"


def test_the_stunned_are_passed_over():
    assert Table(BRAWL).say("condition Pyro stunned", "next").at == (2, "lock-in", "Mike")


def test_nobody_recovers():
    table = Table(BRAWL).say("damage Pyro 5", "surrender Mike")
    assert (table.json["phase"], table.json["winner"], table["Pyro"].life) == ("over", "party", 25)


def test_there_are_no_distances_and_no_more_than_fifty_dice():
    Table(BRAWL).refuses("move 3", "pool rules have no move")
    Table(BRAWL).refuses("set Mike agl 51", "1 to 50")


def test_a_turn_offers_only_what_the_rules_allow():
    table = Table(encounter(pc("A", agl=1), foe("Dog", agl=2, nature="carnivore", cornered=True)))
    assert table.session.question.options == ("attack", "pass")
    assert table.say("pass").session.question.options == ("attack", "escape", "pass")


def test_a_large_pool_may_be_a_d20_plus_the_score():
    entries = [pc("Giant", str=10, agl=10), foe("Imp", str=9, agl=9, defense=0)]
    table = Table(encounter(*entries, large_pools="d20")).say(15)
    assert table.session.question.dice == "9d3"
    assert table.say(24, 5)["Imp"].life == 20 - 15
    assert Table(encounter(*entries)).say("").session.question.dice == "10d3"
