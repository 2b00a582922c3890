"""The third game does all that the built-in ones do. Only `joust.py` knows its rules."""

import csv
import io
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from icepool import d

from tests.random_commands import random_line
from tests.support import Table, written
from tests.tui.driver import running
from tracker.commands.completion import complete_line
from tracker.commands.help import command_groups
from tracker.config.settings import Settings
from tracker.content.encounters.files import read_encounter_file
from tracker.content.parties.survivors import read_party
from tracker.errors import Refusal
from tracker.odds.actions import attack_odds
from tracker.odds.forecast import ForecastStart, play_many
from tracker.rulesets.registry import BUILT_IN_GAMES
from tracker.saves.loading import load_save
from tracker.session.start import forecast_start
from tracker.views.chances.odds import odds_for_question
from tracker.views.prompt import prompt_for
from tracker.views.recaps.formats import FORMATS

LISTS = """
rules = "joust"

[[party]]
name = "Ann"
verve = 1
lances = 2
hp = 20

[[foes]]
name = "Bors"
dash = 2
hp = 9
"""
HIT = (d(4).highest(2) + d(4).highest(2)).probability(">=", 6)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(BUILT_IN_GAMES, "joust", "tests.third_game.joust:JoustRules")


def on_anns_turn():
    return Table(LISTS).say(9, 3)


def test_initiative_is_rolled_and_a_newcomer_rolls_too():
    table = Table(LISTS).say(3, 9)
    assert (table.names, table.at) == (["Bors", "Ann"], (1, "ride", "Bors"))
    assert table.log[-1] == "Bors [9] +2 verve = 11 Bors has initiative 11"
    assert table.say("add Kay verve 0 hp 5", 7).names == ["Bors", "Kay", "Ann"]


def test_two_like_rolls_stay_apart_across_a_restart():
    table = on_anns_turn().say("1 4").restart()
    assert prompt_for(table.session)[:3] == ("Ann rides at Bors", "roll", "Ann's 2d4kh1")
    assert table.say(1).log[-2:] == [
        "Ann [1][4] (4 on 2d4kh1) = 4",
        "Ann [1 on 2d4kh1] = 1 Ann misses",
    ]


def test_a_choice_of_its_own_and_a_second_attack_in_the_turn():
    table = on_anns_turn().say(3, 3)
    assert prompt_for(table.session).options == {"h": "helm", "s": "shield"}
    assert (table.say("s")["Bors"].life, table.at) == (6, (1, "ride", "Ann"))
    assert (table.say(4, 4, "helm", 4)["Bors"].life, table.at) == (2, (1, "ride", "Bors"))


def test_its_own_effects_marks_house_rules_and_commands():
    table = on_anns_turn().say("condition Ann dazzled", "rule needed 7", 4, 3)
    assert table.log[-2:] == [
        "Ann [4 on 2d4kh1] −1 dazzled = 3",
        "Ann [3 on 2d4kh1] = 3 Ann misses",
    ]
    assert table.say("rally").log[-1] == "Ann rallies"
    assert table.say("damage Ann 5", "cheer Ann 2")["Ann"].life == 17
    assert ("cheer WHO N", "The crowd heals it") in command_groups(table.session)["The others"]
    assert complete_line(table.session, "condition Ann keen a") == ["condition Ann keen aim"]


@pytest.mark.parametrize("command", ["swap", "surrender", "flee", "morale"])
def test_what_it_lacks_is_refused(command):
    on_anns_turn().refuses(f"{command} Bors", f"The joust rules have no {command}")


def test_a_roll_with_no_way_round_cannot_be_skipped():
    Table(LISTS).refuses("next", "initiative roll cannot be skipped")


def test_a_roster_is_known_by_its_column():
    assert read_encounter_file(written("name,Dash,hp\nKay,3,8\n", "a.csv")).ruleset.name == "joust"


def test_the_recaps():
    history = on_anns_turn().say(4, 4, "", 10).session.history
    rows = csv.DictReader(io.StringIO(FORMATS["csv"].write([history], False)))
    assert [(row["purpose"], row["dice"], row["total"]) for row in rows] == [
        ("initiative", "1d10", "10"),
        ("initiative", "1d10", "5"),
        ("charge", "2d4kh1", "4"),
        ("charge", "2d4kh1", "4"),
        ("damage", "1d6*2", "10"),
    ]
    assert "Ann hits Bors for 10" in FORMATS["markdown"].write([history], True)
    assert "Victory: party." in FORMATS["html"].write([history], False)


def test_exact_odds():
    table = on_anns_turn()
    attack = table.session.ruleset.attacks.hypothetical_attack(table["Ann"], table["Bors"], None)
    odds = attack_odds(table.fight, table.session.ruleset, attack)
    assert (odds.hit, odds.mean_damage, odds.defeat) == (HIT, HIT * 7, HIT * Fraction(2, 6))
    # After a 2, the second roll must be a 4: 7 in 16.
    assert "44% likely to hit" in odds_for_question(table.say(2).session)(None).sentence


def test_the_forecast_agrees_with_the_exact_chance():
    """The first hit decides it, and Ann, with one lance, always rides first."""
    text = LISTS.replace("lances = 2", "").replace("hp = 20", "hp = 1").replace("hp = 9", "hp = 1")
    table = Table(text).say(9, 3)
    forecast = play_many(ForecastStart(table.fight, table.session.ruleset), 1, range(4_000))
    assert forecast.chance("party") == pytest.approx(float(1 / (2 - HIT)), abs=0.025)
    assert (
        play_many(forecast_start(read_encounter_file(written(LISTS))), 1, range(50)).wins.total()
        == 50
    )


async def test_it_is_played_by_keys_with_a_forecast_from_the_worker():
    async with running(LISTS, "table", settings=Settings()) as ui:
        await ui.until("% to win")
        await ui.type("9⏎3⏎")
        assert f"Ann is {round(HIT * 100)}% likely to hit" in ui.screen
        assert "[RIDE]›clash›fall" in ui.screen
        await ui.type("a4 1⏎3⏎s")
        assert ui.table["Bors"].life == 6
        await ui.type("w")
        assert "The joust rules have no swap." in ui.screen
        await ui.type("?⎋" + " " * 300)
        assert "Summary" in ui.screen


async def test_the_builder_offers_it():
    async with running() as ui:
        await ui.type("njoust⏎p⏎Ann⏎3⏎20⏎f⏎Bors⏎1⏎9⏎s")
        assert [who.sheet.verve for who in ui.fight.combatants.values()] == [3, 1]


@pytest.mark.parametrize("seed", range(10))
def test_random_commands_leave_a_save_that_reads_back(seed):
    random, table = Random(seed), Table(LISTS + "count = 3", "app", seed)
    for _ in range(100):
        with suppress(Refusal):
            table.say(random_line(random))
        assert prompt_for(table.session).about
    assert load_save(table.session.journal.path).history.fight == table.fight


def test_its_own_word_for_life_is_written_and_read():
    on_anns_turn().say("set Ann vp 7", "party Band")
    assert read_party(Path("Band")).entries[0].basics.lp == 7
