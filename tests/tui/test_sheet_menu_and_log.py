"""The stat block, the menu, the prompt and the log, in a fight with whole turns."""

import re

import pytest

from tests.support import Table, encounter, foe, pc
from tests.tui.stage import Stage
from tracker.cli.plain import _prompt_line
from tracker.commands.parser import run_line

CRYPT = """
name = "Crypt"
rules = "d20"
distance = 5
[options]
turns = "full"

[[party]]
name = "Tam"
hp = 30
ac = 16
wis = 18
wis_save = 7
initiative = 20
attacks = "mace +5 1d6+2 bludgeoning"
resources = { "slot 1" = 2, "slot 2" = 1, "slot 3" = "0/1" }
not_played = ["turn undead"]
abilities = [
  { name = "mend", heal = "1d4", range = 60, action = "bonus", costs = "slot 1", higher = "1d4" },
  { name = "bless", condition = "blessed", rounds = 10, effects = { test = "1d4" }, range = 0, concentration = true, costs = "slot 1" },
  { name = "blast", damage = "8d6", range = 60, costs = "slot 3" },
]

[[foes]]
name = "Ghoul"
hp = 22
ac = 12
initiative = 10
immune = "poison"
attacks = [{ name = "claws", bonus = 4, damage = "2d4+2", on_hit = [{ name = "chill", condition = "paralyzed", save = "con", difficulty = 10, save_ends = true }] }]
"""  # noqa: E501


@pytest.fixture
def stage():
    return Stage.of(CRYPT, "table")


def rows(stage, size=(120, 40)):
    return [" ".join(line.strip("│ ").split()) for line in stage.lines(size)]


def test_the_stat_block_has_a_fact_to_a_line_and_dims_what_is_spent(stage):
    shown = rows(stage.type("i"))
    assert "Scores STR 10 · DEX 10 · CON 10 · INT 10 · WIS 18 · CHA 10" in shown
    assert "Saves STR +0 · DEX +0 · CON +0 · INT +0 · WIS +7 · CHA +0" in shown
    assert "Resources slot 1: 2/2 · slot 2: 1/1 · slot 3: 0/1" in shown
    assert "Not played turn undead" in shown
    assert [stage.role_of(each) for each in ("mend", "blast", "slot 3: 0")] == [
        "dice",
        "muted",
        "muted",
    ]
    shown = rows(stage.type("↓"))
    assert "Defences AC 12 · immune poison" in shown
    assert shown[shown.index("Attacks claws +4 2d4+2") + 1].startswith("on a hit: paralyzed")


def test_the_sheet_of_whoever_acts_stays_in_view_where_there_is_room(stage):
    assert "Sheet  Tam" in stage.text()
    assert "Sheet  Ghoul" in stage.type("n").text((200, 50))


def test_what_is_not_played_is_a_reminder_on_its_bearers_turn(stage):
    assert "✎ Tam: Not played: turn undead" in rows(stage, (80, 24))
    assert _prompt_line(stage.session).endswith("can use: mend, bless · not played: turn undead")
    assert "turn undead" not in stage.type("n").text((80, 24))


def test_what_is_not_played_is_not_repeated_later_in_the_turn(stage):
    run_line(stage.session, "use Tam bless")
    assert "Tam: Not played" not in stage.text((80, 24))


def test_the_menu_offers_only_the_common_actions_that_make_sense(stage):
    def offered():
        shortcuts = stage.controller.model.mode.shortcuts
        return {each.name: each.key for each in shortcuts}

    stage.type("v")
    assert {"dash", "dodge", "disengage", "help", "grapple", "shove"} <= set(offered())
    assert not {"escape", "stand"} & set(offered())
    assert len(set(offered().values())) == len(offered())
    stage.type("⎋cprone⏎v")
    assert not stage.type(offered()["stand"]).who("Tam").conditions
    stage.type("v").type(offered()["shove"] + "⏎")
    assert stage.session.stepper.command_under_way.words == ("shove",)


def test_a_higher_slot_is_picked_in_the_menu_and_a_spent_bonus_is_dimmed(stage):
    stage.type("d20⏎v1")
    assert "bonus · slot 1 (2 left)" in stage.text((80, 24))
    screen = stage.type("++").text((80, 24))
    assert ("bonus · slot 2 (1 left)" in screen, "heals 2d4" in screen) == (True, True)
    tam = stage.type("⏎3 4⏎").who("Tam")
    assert (tam.life, [each.left for each in tam.resources]) == (30 - 20 + 7, [2, 0, 0])
    assert "can use" not in _prompt_line(stage.session)  # Only a cantrip could follow.
    assert re.search(r"mend .* its action is spent", stage.type("v").text((80, 24)))


@pytest.mark.parametrize(("key", "asks_again"), [("n", True), ("s", False)])
def test_an_opportunity_attack_is_declined_with_one_key(stage, key, asks_again):
    assert "provoking Ghoul" in stage.type("←←").text((80, 24))
    assert "n no  s stop asking" in stage.type("⏎").text((80, 24))
    assert stage.type(key).who("Tam").position == -10
    assert ("no reactions" not in stage.who("Ghoul").marks) == asks_again


def test_a_dash_is_one_line(stage):
    assert [row for row in stage.type("vdn").log() if "dash" in row] == [
        "Tam uses dash (moves twice)"
    ]


def test_each_save_and_each_added_die_says_what_it_is_for(stage):
    stage.type("v2⏎n" + "19⏎" + "1 1⏎")
    assert "Tam: CON save to avoid being paralyzed" in stage.text()
    stage.type("15⏎3⏎")
    assert "Tam: CON save to keep concentrating" in stage.text()
    log = stage.type("2⏎1⏎").log(100)
    assert "Tam [3] blessed die" in log
    assert any(
        row.endswith("= 18 CON save against 10 to avoid being paralyzed: Tam saves") for row in log
    )
    assert any(
        row.endswith("= 3 CON save against 10 to keep concentrating: Tam fails") for row in log
    )


def test_initiative_is_a_table():
    text = CRYPT.replace("initiative = 20", "dex = 14").replace("initiative = 10", "")
    log = Stage.of(text, "table").type("6⏎11⏎").log()
    assert log[log.index("Initiative") + 1 :] == ["11 Ghoul [11] │ 8 Tam [6]+2"]


def test_an_areas_saves_are_one_row_for_each_target(stage):
    stage.type("+Rat hp 20 ac 10 dex 14 initiative 1⏎")
    stage.type(":set tam ability zap damage 2d6 save dex difficulty 12 range 60 targets 2⏎")
    stage.type(":use tam zap on ghoul, rat⏎5 5⏎4⏎10⏎")
    assert stage.log()[-3:] == [
        "DEX save against 12",
        "Ghoul [4] fails 22 → 12",
        "Rat [10]+2 = 12 saves 20 → 15 (10, halved)",
    ]


def test_a_change_of_side_does_not_regroup_old_lines():
    table = Table(encounter(pc("Ann"), foe("Orc", count=3), distance=50))
    table.say("next", "move 2", "move 2", "move 2", "set orc 2 side party")
    assert "Orc 1–3 move 2 m, to 48 m" in Stage(table.session).log()
