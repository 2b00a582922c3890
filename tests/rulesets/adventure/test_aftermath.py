import pytest

from tests.support import Table, encounter, foe, pc


def lost_to(nature, *more):
    table = Table(encounter(pc("A"), *more, foe("B", nature=nature)))
    return table.say("damage party 99")


def test_the_winners_recover_then_judge_then_the_losers_recover():
    table = Table(encounter(pc("A", wounds=2), pc("Down", wounds=20), foe("B", wounds=9)))
    table.say("surrender B")
    assert (table.json["winner"], table.asked) == ("party", "A recovery")
    assert table.say(6).asked == "Down recovery"
    assert table.say(3).asked == "B fate"
    assert table.say("").asked == "B recovery"
    table.say(6, 2)
    assert [(who.life, who.status) for who in table.fight.order] == [
        (20, "active"),
        (3, "active"),
        (15, "surrendered"),
    ]
    assert table.json["combatants"][2]["conditions"] == ["bound"]
    assert table.json["phase"] == "over"


def test_a_loser_recovers_at_least_one_and_that_reopens_nothing():
    table = lost_to("sentient").say("release", 1, 6)
    assert (table["A"].life, table["A"].status, table.json["phase"]) == (1, "active", "over")


@pytest.mark.parametrize(
    ("fate", "status", "conditions"),
    [
        ("b", "active", ["bound"]),
        ("r", "active", []),
        ("e", "active", ["enslaved"]),
        ("f", "dead", []),
    ],
)
def test_what_sentient_winners_choose(fate, status, conditions):
    table = lost_to("sentient").say(fate, "dice app", "auto")
    assert (table["A"].status, table.json["combatants"][0]["conditions"]) == (status, conditions)


def test_carnivores_eat_and_herbivores_leave():
    assert lost_to("carnivore").say("")["A"].status == "dead"
    assert lost_to("herbivore").asked == "A recovery"


def test_one_sentient_winner_decides():
    assert lost_to("carnivore", foe("Handler")).session.question.suggestion == "bind"


def test_a_pc_who_surrendered_survives():
    table = Table(encounter(pc("A"), foe("B"))).say("surrender A")
    assert "finish off" not in table.session.question.options
    assert table.say("release")["A"].status == "active"


def test_a_pc_cannot_surrender_to_animals():
    Table(encounter(pc("A"), foe("B", nature="carnivore"))).refuses("surrender A", "animal")


def test_if_nobody_won_all_recover_as_losers():
    table = Table(encounter(pc("A"), foe("B"))).say("damage all 99")
    assert (table.json["winner"], table.json["phase"]) == (None, "aftermath")
    assert table.say(5, 2)["A"].life == 3


@pytest.mark.parametrize("line", ["add goblin", "set B status active"])
def test_an_enemy_in_the_aftermath_reopens_the_fight(line):
    table = Table(encounter(pc("A", wounds=1), foe("B"))).say("damage B 99", line)
    assert (table.json["winner"], table.json["round"]) == (None, 2)


def test_a_friend_does_not():
    table = Table(encounter(pc("A", wounds=1), foe("B"))).say("damage B 99", "add guard side party")
    assert table.json["phase"] == "aftermath"


def test_revealing_an_enemy_reopens_it_too():
    table = Table(encounter(pc("A"), foe("B"), foe("W", hidden=True, at=30)))
    assert table.say("damage B 99", "end").json["winner"] == "party"
    assert table.say("reveal W").json["winner"] is None


def test_prisoners_stay_out_of_a_reopened_fight():
    table = Table(encounter(pc("A"), foe("B"))).say("set B status unconscious", "bind")
    assert table.say("add Orc at 2").pairs == {"A Orc"}


def test_the_last_foe_ruled_alive_still_meets_its_fate():
    table = Table(encounter(pc("A"), foe("B"))).say("damage B 99", "set B status unconscious")
    assert table.say("release", 4, 1)["B"].life == 3


def test_healing_a_pc_after_a_truce_reopens_nothing():
    table = Table(encounter(pc("A"), pc("Down", wounds=20), foe("B"))).say("end", "heal Down 2")
    assert table.fight.decided


def test_a_healed_prisoner_stays_out_of_it():
    table = Table(encounter(pc("Ann"), pc("Bob"), foe("Orc"))).say(
        "damage party 30", "bind", "heal Ann 5"
    )
    assert (table.at[:2], table.json["winner"]) == ((1, "aftermath"), "foes")


def test_the_hidden_have_no_say_in_a_fate():
    table = Table(
        encounter(pc("Ann"), foe("Wolf", nature="carnivore"), foe("Spy", hidden=True, at=90))
    )
    assert table.say("damage Ann 30").session.question.options == ("eat", "leave")
