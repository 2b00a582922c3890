"""The fight as it stands, as `watch` and the page show it to the players."""

import pytest

from tests.support import DUEL, Table, encounter, foe, on_map, pc
from tests.views.seen import cards, view
from tracker.cli.main import run
from tracker.views.players.ground import stacks_on_line


def watched(table, capsys):
    assert run(["watch", str(table.session.journal.path), "--once"]) == 0
    return capsys.readouterr().out.splitlines()


def test_all_that_they_are_shown_of_a_melee(capsys):
    ann = pc("Ann", wounds=5, abilities=["potion uses 2"])
    foes = foe("Orc", count=2, abilities=["potion"]), foe("Imp", at=30), foe("Rat", at=40)
    table = Table(encounter(ann, *foes))
    table.say("damage Rat 99", "next", "condition Ann cursed", "condition Orc 2 dazed 3")
    assert watched(table, capsys)[:8] == [
        "Test · round 1",
        "Now: Ann against Orc 1",
        "Next: Ann against Orc 2",
        "▶ Ann: 15/20 LP · at 0 m · fights Orc 1, Orc 2 · cursed · potion (2 left)",
        "▶ Orc 1: unhurt · at 2 m · fights Ann",
        "  Orc 2: unhurt · at 2 m · fights Ann · dazed (3)",
        "  Imp: unhurt · at 30 m",
        "  Rat: down · dead · at 40 m",
    ]


def test_on_a_turn_only_its_holder_acts():
    table = Table(encounter(pc("Ann", agl=3), foe("Orc", agl=2))).say("attack Orc")
    assert (view(table).now, view(table).next) == ("Ann", "Orc")
    assert [each.acts for each in view(table).combatants] == [True, False]


def test_a_step_that_takes_the_place_of_an_undone_one_is_noticed():
    table = Table(encounter(pc("Ann"), foe("Orc"), foe("Imp")))
    assert list(cards(table.say("hide Orc"))) == ["Ann", "Imp"]
    assert list(cards(table.say("undo", "hide Imp"))) == ["Ann", "Orc"]


def test_a_decided_fight_shows_its_verdict():
    assert view(Table(DUEL).say("damage Kobold 9")).now == "The party wins!"


@pytest.mark.parametrize(
    ("ruling", "health"),
    [
        ("set Orc status unconscious", "down"),
        ("set Orc status dead", "down"),
        ("set Orc status surrendered", "unhurt"),
    ],
)
def test_one_who_is_out_cold_is_down_whatever_its_life(ruling, health):
    table = Table(encounter(pc("Ann"), foe("Orc"), foe("Imp"))).say(ruling)
    assert cards(table)["Orc"].health == health


def test_a_card_has_its_side_with_its_colour_and_mark_and_a_tag():
    shown = [(each.side, each.role, each.mark, each.tag) for each in view(Table(DUEL)).combatants]
    assert shown == [("party", "party", "●", "Wa"), ("foes", "foes", "▲", "Ko")]


def test_an_opponent_out_of_sight_is_not_named():
    dog = foe("Dog", at="C1", side="party")
    table = Table(on_map(".#..", pc("Ann", at="A1"), dog, foe("Orc", at="D1"))).say("next")
    assert table.pairs == {"Dog Orc"}
    assert cards(table)["Dog"].opponents == []


def laid_out(table, width, gap):
    stacks = stacks_on_line(view(table), width, gap)
    return [(each.x, each.place, [who.name for who in each.members]) for each in stacks]


def on_the_line():
    foes = foe("Orc", at=30), foe("Imp", at=0), foe("Elf", at=30), foe("Rat", at=70)
    return Table(encounter(pc("Ann", at=-10), *foes)).say("damage Rat 99")


def test_the_line_is_to_scale_once_each_stack_has_its_room():
    # Three stacks take 30 of the 70, which leaves 1 for each of the 40 m.
    assert laid_out(on_the_line(), width=70, gap=10) == [
        (5, "−10 m", ["Ann"]),
        (5 + 10 + 10, "0 m", ["Imp"]),
        (5 + 20 + 40, "30 m", ["Orc", "Elf"]),
    ]


def test_the_stacks_are_in_the_order_of_the_line_and_not_of_the_turns():
    table = Table(encounter(pc("Ann", at=1), pc("Bo", at=0)))
    assert [names for _, _, names in laid_out(table, width=70, gap=10)] == [["Bo"], ["Ann"]]


def test_with_too_little_room_the_stacks_are_evenly_spread():
    assert [x for x, _, _ in laid_out(on_the_line(), width=12, gap=10)] == [2, 6, 10]


def test_a_lone_stack_is_in_the_middle():
    assert laid_out(Table(encounter(pc("Ann"))), width=70, gap=10) == [(35, "0 m", ["Ann"])]


@pytest.mark.parametrize(
    "text",
    [encounter(pc("Ann", agl=2), foe("Orc", agl=2)), on_map("...", pc("Ann"), foe("Orc"))],
    ids=["pool", "map"],
)
def test_there_is_no_line_on_a_map_or_without_distances(text):
    assert laid_out(Table(text), width=70, gap=10) == []
