"""What must hold after any run of commands."""

import csv
import io
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.busy_fights import SLOW_BUSY_FIGHTS
from tests.random_commands import random_line
from tests.support import CELLAR, DOORWAY, HOARD, LONG, MELEE, SKIRMISH, TAVERN, Table
from tracker.commands.amend import amendable_rolls
from tracker.engine.events.flow import TurnBegan
from tracker.errors import Refusal
from tracker.odds.exact import TooSlow
from tracker.odds.forecast import ForecastStart, play_many
from tracker.rulesets.adventure.melee.locks import is_locked
from tracker.saves.loading import load_save
from tracker.saves.past_rolls import past_rolls
from tracker.session.session import Session
from tracker.tui.fight.log_view import LogView
from tracker.views.chances.odds import odds_for_question
from tracker.views.gm import status_lines
from tracker.views.players.table import players_view
from tracker.views.prompt import prompt_for
from tracker.views.recaps.formats import FORMATS

pytestmark = pytest.mark.parametrize(
    "text",
    [SKIRMISH, MELEE, DOORWAY, TAVERN, CELLAR, HOARD, *SLOW_BUSY_FIGHTS],
    ids=[
        "adventure",
        "pool",
        "doorway",
        "tavern",
        "map",
        "d20",
        *[each.id for each in SLOW_BUSY_FIGHTS],
    ],
)


def seeds(test):
    return settings(max_examples=60 if LONG else 3)(given(seed=st.integers(0, 2**32))(test))


def played(text, seed, lines=80, without=()):
    """The table after each line that was taken."""
    random, table = Random(seed), Table(text, "app", seed)
    for _ in range(lines):
        with suppress(Refusal):
            if not (line := random_line(random)).startswith(without):
                yield table.say(line)
    table.session.close()


@seeds
def test_the_state_stays_sound(text, seed):
    for table in played(text, seed):
        fight, session = table.fight, table.session
        assert all(0 <= who.life <= who.max_life for who in fight.order)
        assert all(who.life for who in fight.present() if who.status == "active")
        if session.stepper.trigger and not fight.happenings[-1].waits:
            assert prompt_for(session).about
            continue  # A trigger goes before upkeep, which parts the fallen and decides the fight.
        assert all(fight.combatants[each].in_play for pair in fight.pairs for each in pair)
        assert fight.turn is None or fight.combatants[fight.turn].in_play or fight.blows
        sides = {who.side for who in fight.order if who.is_active}
        assert fight.decided or len(sides) > 1 or (fight.phase, fight.round) == ("explore", 0)
        assert (session.question is None) == (fight.phase == "over") or fight.pending_commands
        assert len(set(table.names)) == len(table.names)
        assert prompt_for(session).about
        seen = [each.name for each in players_view(session.history).combatants]
        assert len(set(seen)) == len(seen)
        assert fight.map or len(seen) == sum(not who.hidden for who in fight.present())
        if fight.map:
            there = [who for who in fight.order if who.is_on_the_field]
            squares = [square for who in there for square in fight.map.squares_of(who)]
            assert len(set(squares)) == len(squares)
            for who in there:
                under = {fight.map.terrain.tiles[at] for at in fight.map.squares_of(who)}
                squeezes_past = "%" if who.size > 1 and fight.map.terrain.lets_squeeze else ""
                assert under <= set(".'~%_" if who.flying else f".'~{squeezes_past}")
        if ahead := odds_for_question(session):
            assert (
                ahead(None).sentence or fight.triggers or any(who.abilities for who in fight.order)
            )


@seeds
def test_nobody_is_skipped_or_goes_twice(text, seed):
    out_of_order = ("act", "arm when", "delay", "disengage", "throw", "rule frontage")
    *_, table = played(text, seed, without=out_of_order)
    turns = Counter()
    for event, fight in table.session.history.replay():
        if isinstance(event, TurnBegan):
            turns[fight.earlier_rounds + fight.round, event.who] += 1
            for who in fight.order[: fight.combatants[event.who].rank]:
                locked = fight.rules == "adventure" and is_locked(fight, who)
                locked |= getattr(fight.options, "frontage", 0) > 0 and not who.player
                assert who.id in fight.acted or not who.in_play or locked
    assert set(turns.values()) == {1} or (not turns and "explore" in text)


@seeds
def test_undo_and_redo_return_the_same_states(text, seed):
    states = {}
    for table in played(text, seed, without=("amend",)):
        states[len(table.session.history.steps)] = table.fight.copy()
    table.restart()
    top = len(table.session.history.steps)
    for depth in range(top - 1, min(states) - 1, -1):
        assert table.say("undo").fight == states[depth]
    for depth in range(len(table.session.history.steps) + 1, top + 1):
        assert table.say("redo").fight == states[depth]
    table.session.close()


@seeds
def test_reloading_gives_the_live_state(text, seed):
    for step, table in enumerate(played(text, seed)):
        if step % 10 == 0:
            assert load_save(table.session.journal.path).history.fight == table.fight
    history = table.session.history
    for for_players in (False, True):
        assert "All told" in FORMATS["markdown"].text([history], for_players, False)
        for form in ("markdown", "html"):
            recap = FORMATS[form].write([history], for_players)
            assert f"Round {table.fight.round}" in recap or not table.fight.round
    rows = csv.DictReader(io.StringIO(FORMATS["csv"].write([history], False)))
    harms = [event for event in history.events() if event.kind == "life"]
    blows = [event for event in harms if event.cause.startswith(("blow", "swallowed"))]
    amounts = [event for event in history.events() if event.kind == "amount-rolled"]
    rolled = sum(len(event.rolls) for event in blows + amounts)
    assert sum(row["purpose"] in ("damage", "healing", "life") for row in rows) == rolled


@seeds
def test_any_position_can_be_forecast_and_is_left_as_it_was(text, seed):
    for step, table in enumerate(played(text, seed, lines=40)):
        if step % 8 == 0:
            before = table.fight.copy()
            forecast = play_many(ForecastStart(table.fight, table.session.ruleset), seed, range(2))
            assert forecast.wins.total() + forecast.unfinished == 2
            assert not forecast.problem or table.session.ruleset.why_no_forecast(table.fight)
            assert table.fight == before


def _story(table):
    return [line for line in table.log if not line.startswith("Amended")]


@seeds
def test_amending_a_roll_to_what_it_was_changes_nothing(text, seed):
    *_, table = played(text, seed, lines=60)
    rolls = amendable_rolls(past_rolls(table.restart().session.history))
    back = Random(seed).randrange(len(rolls)) if rolls else None
    if back is not None and rolls[back].key:
        before, story, shown = table.json, _story(table), rolls[back].shown
        table.say(f"amend {back + 1} {' '.join(map(str, shown.faces or [shown.total]))}")
        assert table.json == before
        assert len(_story(table)) == len(story)
    table.session.close()


@seeds
def test_one_undo_takes_back_any_amend(text, seed):
    *_, table = played(text, seed, lines=40)
    random, before, log = Random(seed), table.restart().fight.copy(), table.log
    with suppress(Refusal):
        after = table.say(f"amend {random.randint(1, 12)} {random.randint(2, 6)}").fight.copy()
        assert (table.restart().say("undo").fight, table.log) == (before, log)
        assert table.restart().say("redo").fight == after
    table.session.close()


@seeds
def test_nothing_that_is_kept_between_steps_goes_stale(text, seed):
    """Beside a copy of the save that is opened afresh, and so has kept nothing."""
    log = None
    for table in played(text, seed, lines=40):
        session = table.session
        log = log or LogView(session)
        history = load_save(session.journal.path).history
        fresh = Session(history, session.journal, [])
        assert log.pane(70, 60, "D").lines == LogView(fresh).pane(70, 60, "D").lines
        assert status_lines(session.history) == status_lines(history)
        assert session.question == fresh.question
        kept_odds, fresh_odds = odds_for_question(session), odds_for_question(fresh)
        with suppress(TooSlow):  # 1d100 against 1d100 takes a second each time.
            assert (kept_odds and kept_odds(5_000)) == (fresh_odds and fresh_odds(5_000))
