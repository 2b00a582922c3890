import pytest

from tests.busy_fights import TRAPS
from tests.support import BOW, Table, encounter, foe, pc
from tracker.commands.amend import amendable_rolls
from tracker.commands.parser import parse_line, run_line
from tracker.saves.past_rolls import past_rolls
from tracker.views.prompt import prompt_for

# Two melees: Ann against Orc 1, and Bob against Orc 2. Nobody has a bonus but its level.
TWO = encounter(pc("Ann"), pc("Bob"), foe("Orc", count=2))


def lives(table):
    return [who.life for who in table.fight.order]


def test_a_mistyped_damage_is_mended_and_the_rest_stays():
    table = Table(TWO).say(9, 5, 12, 3, 8, 4)
    assert lives(table) == [20, 16, 8, 20]
    assert lives(table.say("amend 4 1 1")) == [20, 16, 18, 20]
    assert table.at == (2, "test", None)
    assert "Amended: Ann's damage [12 on 2d6] → [1][1]." in table.log


def test_one_undo_takes_it_all_back_even_after_a_restart():
    table = Table(TWO).say(9, 5, 12, 3, 8, 4)
    before, log = table.fight.copy(), table.log
    table.say("amend 4 2", 7).restart().say("undo", "undo")
    assert (table.fight, table.log) == (before, log)
    assert lives(table.say("undo")) == [20, 20, 8, 20]
    assert lives(table.restart().say("redo", "redo")) == [20, 16, 18, 20]


@pytest.mark.parametrize("seed", range(5))
def test_the_apps_later_dice_stay_as_they_fell(seed):
    table = Table(TWO, "app", seed).say(12, "hit Orc 1", 9)
    table.say("spell Bob 1", "damage Bob 1d6", "add goblin lp 3d6", "roll 1d100")
    later, goblin = table.log[-6:], table["Goblin"].life
    table.say("amend 5 3")
    assert (table["Orc 1"].life, table["Goblin"].life) == (17, goblin)
    assert table.log[-7:-1][-4:] == later[-4:]


def test_a_die_whose_question_is_gone_is_dropped_and_play_goes_on():
    entries = [pc("Ann", ranged=BOW), pc("Bob", ranged=BOW), foe("Orc")]
    table = Table(encounter(*entries, distance=15, dex_roll="target")).say(9, 6, 10, 3)
    assert table.say("amend 4 2")["Orc"].life == 20 - (3 + 1)
    assert table.at == (1, "move", "Orc")


def test_play_stops_at_a_die_that_the_table_must_roll_and_keeps_the_later_ones():
    table = Table(TWO).say(9, 5, 12, 3, 8, 4)
    notice = run_line(table.session, "amend 6 2").notice
    assert "Play stops, with 4 later inputs not played again" in notice
    assert (table.asked, lives(table)) == ("Orc 1 damage", [20] * 4)
    assert prompt_for(table.restart().say(6).session).space == "keep the [3 on 2d6] that fell"
    assert lives(table.say("", "", "")) == [14, 16, 20, 20]


def test_the_app_rolls_a_new_damage_and_goes_on():
    table = Table(TWO).say(12, 7, "dice app", 5, "dice table", 3, 8, 4, "amend 6 2")
    assert (table["Ann"].life < 20, lives(table)[1:]) == (True, [16, 20, 20])


def test_play_stops_at_a_command_that_no_longer_makes_sense():
    table = Table(TWO).say("damage Orc 1 10", 9, 5, 2, "flee Orc 1", "note later")
    notice = run_line(table.session, "amend 1 12").notice
    assert '"flee Orc 1" no longer makes sense. Orc 1 is dead' in notice
    assert (table["Orc 1"].status, "Note: later" in table.log) == ("dead", False)


def test_a_die_of_a_step_that_still_waits():
    assert Table(TWO).say(2, "amend 1 =13", 7).asked == "Ann damage"


def test_a_roll_into_the_log_counts_too():
    assert Table(TWO).say("damage Ann 2d6", "amend 1 1")["Ann"].life == 19


def test_the_preview_says_what_would_change_and_changes_nothing():
    table = Table(TWO).say(9, 5, 12)
    command = parse_line(table.session, "amend 1 2")
    assert "Orc 1 8 → 18 LP" in command.spec.describe(table.session, *command.values)
    assert table["Orc 1"].life == 8


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("amend 3 7", "has 2 rolls so far"),
        ("amend 0 7", "from 1 to 200"),
        ("amend 1 13", "2d6 cannot show 13"),
        ("amend 1", "Write it as"),
    ],
)
def test_refusals(line, message):
    Table(TWO).say(9, 5).refuses(line, message)


def test_a_total_includes_the_rollers_modifiers_but_not_the_targets_armour():
    table = Table(encounter(pc("Ann", str=14, level=3, weapon="sword"), foe("Orc", armour=5)))
    table.refuses("=17", r"2d6\+4 cannot show 17: its total is 6 to 16")
    table.say("=13", "=12", "=11")
    assert table["Orc"].life == 20 - (11 - 5)
    assert table.log[-4].startswith("Ann [9 on 2d6]")
    assert table.say("amend 1 =9")["Orc"].life == 20 - (9 - 5)


def test_dice_that_fell_between_a_dungeons_fights_are_kept():
    table = Table(TRAPS, "app").say("roll 1d6", "", "", "end party")
    while table.fight.phase != "explore":
        table.say("")
    table.say("roll 1d4", "trigger pit on Ann")
    story, rolls = table.log, amendable_rolls(past_rolls(table.session.history))
    back = next(at for at, each in enumerate(rolls) if each.key is None)
    table.say(f"amend {back + 1} {rolls[back].shown.total}")
    start = next(at for at, line in enumerate(story) if "sets off Pit" in line)
    assert table.log[start:-1] == story[start:]
