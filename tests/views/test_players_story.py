"""The players' log, line by line, and the names under which they know everyone."""

import re

import pytest

from tests.support import BOW, DUEL, Table, encounter, foe, pc
from tests.views.seen import cards, has_only_a_themes_colours, recap_rows, story, told, view
from tracker.views import gm
from tracker.views.lines import plain
from tracker.views.players.story import PlayersLog

ABILITIES = ["dart damage 2 range 99 targets 3 quick", "salve heal 3 range 0 quick"]
FIELD = encounter(
    pc("Ann", ranged=BOW, abilities=ABILITIES, wounds=5),
    pc("Bo"),
    foe("Orc"),
    foe("Spy", hidden=True, at=90),
    distance=20,
    dex_roll="target",
)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["say Night falls.", "note a trap"], ["Night falls."]),
        (["move 2"], ["Ann moves to 2 m"]),
        (["place Ann 2"], []),
        (["delay"], ["Ann delays"]),
        (["attack Orc", 2], ["Ann misses Orc"]),
        (["attack Orc", 12, 6], ["Ann hits Orc for 7"]),
        (["damage Orc 20"], ["Orc takes 20 damage", "Orc is dead"]),
        (["heal Ann 2"], ["Ann recovers 2"]),
        (["set Ann life 3"], []),
        (["condition Bo dazed", "clear Bo dazed"], ["Bo is dazed", "Bo is no longer dazed"]),
        (["condition Bo dazed 2", *["next"] * 3], ["Bo is dazed", "── Round 2 ──"]),
        (["guard Bo, Ann", "unguard Bo"], ["Bo guards Ann"]),
        (["free Bo"], ["Bo is free of its locks until its turn ends"]),
        (["free Ann", "next"], ["Ann is free of its locks until its turn ends"]),
        (["test Bo str", 12, 2], ["Bo makes the STR test"]),
        (["morale Orc", "fight on"], []),
        (["use Ann salve"], ["Ann uses salve", "Ann recovers 3"]),
        (["use Ann dart on Orc"], ["Ann uses dart on Orc", "Ann hits Orc for 2"]),
        (["use Spy zap damage 1 on Bo"], ["Bo takes 1 damage"]),
        (["reveal Spy"], ["Spy appears"]),
        (["add Wolf"], ["Wolf appears"]),
        (["set Orc name Grok"], ["Orc is now called Grok"]),
        (["set Spy name Grok"], []),
        (["end party"], ["The party wins!", "── Aftermath ──"]),
        (["hide Orc", "end foes"], ["The fight is decided.", "── Aftermath ──"]),
        (["end"], ["Nobody wins.", "── Aftermath ──"]),
    ],
)
def test_what_the_players_are_told(lines, expected):
    table = Table(FIELD)
    assert told(table, *lines) == expected
    assert has_only_a_themes_colours(table)


def test_a_melee_that_nobody_wins():
    table = Table(encounter(pc("Ann"), foe("Orc"))).say(7, 7, 2)
    assert story(table) == ["── Round 1 ──", "Ann and Orc trade blows in vain", "── Round 2 ──"]
    assert has_only_a_themes_colours(table)


def test_a_name_has_its_sides_colour_and_narration_is_in_italics():
    table = Table(FIELD).say("add Wolf side pack", "set Orc side horde", "say Hush.")
    log = PlayersLog(table.say("damage Ann, Orc, Wolf 1").session.history).lines()
    roles = {span.text: span.role for line in log for span in line}
    assert [roles[name] for name in ("Ann", "Wolf", "Orc")] == ["party", "other", "other2"]
    assert "italic" in roles["Hush."]


def test_a_side_that_they_have_not_seen_takes_no_colour_or_mark():
    alone = Table(FIELD).say("add Wolf side pack")
    watched = Table(FIELD).say("set Spy side crown", "add Wolf side pack")
    assert cards(watched)["Wolf"] == cards(alone)["Wolf"]
    assert len({each.mark for each in cards(watched.say("reveal Spy")).values()}) == 4


@pytest.mark.parametrize(
    ("steps", "expected"),
    [(0, []), (2, ["Wolf appears", "Two"]), (99, ["── Round 1 ──", "Wolf appears", "Two"])],
)
def test_the_end_of_the_log_alone_reads_as_it_does_in_the_whole(steps, expected):
    history = Table(DUEL).say("add Wolf at 50", "say Two").session.history
    assert [*map(plain, PlayersLog(history).lines(last_steps=steps))] == expected


GOBLINS = encounter(pc("Ann"), foe("Goblin", count=2), foe("Imp", hidden=True, at=90), distance=20)


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["set Imp name Fiend", "reveal Fiend"], ["Goblin 1", "Goblin 2", "Fiend"]),
        (["hide Goblin 1", "reveal Goblin 1"], ["Goblin 1", "Goblin 2"]),
        (["hide Goblin 1", "set Goblin 1 name Grix", "reveal Grix"], ["Grix", "Goblin 2"]),
        (["set Goblin 1 name Goblin 7"], ["Goblin 7", "Goblin 2"]),
        (["set Goblin 1 name Grix", "set Grix name Goblin 1"], ["Goblin 1", "Goblin 2"]),
        (["set Goblin 1 name Grix", "set Grix name GRIX"], ["GRIX", "Goblin 2"]),
        (["add Goblin hidden", "add Goblin x2"], ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4"]),
        (["add Wolf", "add Goblin"], ["Goblin 1", "Goblin 2", "Wolf", "Goblin 3"]),
        (["add Wolf x2"], ["Goblin 1", "Goblin 2", "Wolf 1", "Wolf 2"]),
    ],
)
def test_the_names_that_they_know(lines, names):
    assert [each.name for each in view(Table(GOBLINS).say(*lines)).combatants] == ["Ann", *names]


def test_a_new_name_that_they_know_for_another_is_numbered():
    table = Table(encounter(pc("Ann"), foe("Orc"), foe("Imp", count=2, hidden=True, at=90)))
    assert told(table, "reveal Imp 2", "set Orc name Imp") == [
        "Imp appears",
        "Orc is now called Imp 2",
    ]


def test_the_gm_is_told_where_their_name_differs():
    table = Table(GOBLINS).say("add Goblin hidden", "add Goblin")
    (line,) = [line for line in gm.status_lines(table.session.history) if "seen as" in line]
    assert re.search("Goblin 4 .* seen as Goblin 3", line)


def test_their_recap_has_one_who_hid_as_they_last_saw_it():
    table = Table(GOBLINS).say("damage Goblin 1 1", "hide Goblin 1", "damage Goblin 1 15")
    assert recap_rows(table.say("hide Goblin 2"))["Goblin 1"].life == "hurt"
