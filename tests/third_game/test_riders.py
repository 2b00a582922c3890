"""A blow with a rider, and triggers that set each other off, as a game in Python writes them."""

from fractions import Fraction

import pytest
from icepool import d

from tests.support import Table
from tests.third_game import joust
from tracker.engine.actions.action import Action, Damage, Use
from tracker.engine.triggers.queue import MAX_CHAIN, Firing, Trigger, Triggers
from tracker.odds.actions import attack_odds
from tracker.rulesets.registry import BUILT_IN_GAMES

LISTS = """
rules = "joust"
party = [{ name = "Ann", verve = 1, hp = 20, barbed = true }]
foes = [{ name = "Bors", verve = 1, hp = 13 }]
"""


@pytest.fixture(autouse=True)
def _with_joust(monkeypatch):
    monkeypatch.setitem(BUILT_IN_GAMES, "joust", "tests.third_game.joust:JoustRules")


def after_a_hit():
    return Table(LISTS).say(9, 1, "hit Bors", "helm")


def test_two_blows_in_one_step_add_up():
    table = after_a_hit().say(6, 4)
    assert (table["Bors"].life, table["Bors"].conditions[0].name) == (13 - 6 - 2, "dazzled")


def test_what_a_paused_step_has_done_does_not_show_and_is_not_done_twice():
    table = after_a_hit().say(6).restart()
    assert (table.asked, table["Bors"].life) == ("Bors VERVE save", 13)
    assert table.say("damage Bors 1", 5)["Bors"].life == 13 - 1 - 6


def test_the_fallen_get_no_condition():
    table = after_a_hit().say(12, 1)
    assert (table["Bors"].status, table["Bors"].conditions) == ("dead", ())


def test_the_odds_of_a_rider():
    table = Table(LISTS).say(9, 1)
    ruleset = table.session.ruleset
    attack = ruleset.attacks.hypothetical_attack(table["Ann"], table["Bors"], None)
    hits = d(4).highest(2) + d(4).highest(2) >= 6
    expected = hits.if_else(d(6) * 2 + (d(6) < 5).if_else(2, 0), 0)
    odds = attack_odds(table.fight, ruleset, attack)
    assert odds.damage == {each: expected.probability(each) for each in expected.outcomes()}
    assert (odds.hit, odds.defeat) == (hits.probability(True), odds.hit * Fraction(1, 6) * 4 / 6)


def test_triggers_that_set_each_other_off_stop_and_say_so(monkeypatch):
    def strike_back(fight, owner, hurt):
        thorns = Action("thorns", (Damage(1),))
        return Firing(Use(thorns, owner, fight.enemies_of(owner))) if hurt.who == owner.id else None

    triggers = Triggers(
        joust.MECHANICS, [lambda who: [Trigger("thorns", "is hurt", strike_back)]], []
    )
    monkeypatch.setattr(joust.RIDES, "triggers", triggers)
    table = Table(LISTS).say(9, 1, "damage Ann 1")
    assert table["Ann"].life + table["Bors"].life == 33 - 1 - (MAX_CHAIN + 1)
    assert (table.log[-1], table.asked) == (
        "Triggers keep setting each other off, and are stopped.",
        "Ann turn",
    )
    assert table.say("undo")["Bors"].life == 13
