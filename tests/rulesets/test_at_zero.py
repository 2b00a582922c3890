"""The house rule that knocks an NPC out where it would die."""

import pytest

from tests.support import Table, d20, d20_foe, d20_pc, encounter, foe, pc
from tracker.rulesets.registry import ruleset_named
from tracker.views.summary import summarize

FIGHTS = {
    "adventure": encounter(pc("A", dex=99), foe("B", lp=1), foe("C")),
    "pool": encounter(pc("A", agl=9), foe("B", agl=1, hp=1), foe("C", agl=1)),
    "d20": d20(d20_pc("A"), d20_foe("B"), d20_foe("C")),
    "basic": d20(d20_pc("A"), d20_foe("B"), d20_foe("C"), rules="basic"),
}


@pytest.mark.parametrize("game", FIGHTS)
@pytest.mark.parametrize("line", ["damage B 99", "set B life 0"])
def test_an_npc_is_knocked_out_and_healing_wakes_it(game, line):
    table = Table(FIGHTS[game])
    assert table.say(line)["B"].status == "dead"
    assert (
        table.say("undo", "rule at_zero unconscious", line).restart()["B"].status == "unconscious"
    )
    assert table.say("heal B 1")["B"].status == "active"


def test_a_brawl_ends_with_nobody_dead_and_the_builder_sets_it_for_pool():
    text = encounter(pc("A", agl=9, hp=99), foe("B", agl=1, hp=1), at_zero="unconscious")
    table = Table(text, "app").say("auto")
    statuses = [who.status for who in summarize(table.session.history).combatants]
    assert (table.fight.winner, statuses) == ("party", ["active", "unconscious"])
    assert ruleset_named("pool").recommended_options().at_zero == "unconscious"


def test_the_winners_bind_one_whom_they_knocked_out():
    table = Table(encounter(pc("A", dex=99), foe("B", lp=1), at_zero="unconscious"), "app")
    table.say("auto")
    assert [each.name for each in table["B"].conditions] == ["bound"]
