"""What must hold after any run of commands."""

import csv
import io
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.random_commands import random_line
from tests.support import MELEE, SKIRMISH, Table
from tracker.engine.events.flow import TurnBegan
from tracker.errors import Refusal
from tracker.odds.forecast import ForecastStart, play_many
from tracker.rulesets.adventure.locks import is_locked
from tracker.saves.loading import load_save
from tracker.views.odds import odds_for_question
from tracker.views.players.table import players_view
from tracker.views.prompt import prompt_for
from tracker.views.recaps import FORMATS

pytestmark = pytest.mark.parametrize("text", [SKIRMISH, MELEE], ids=["adventure", "pool"])
seeds = given(seed=st.integers(0, 2**32))


def played(text, seed, lines=80):
    """The table after each line that was taken."""
    random, table = Random(seed), Table(text, "app", seed)
    for _ in range(lines):
        with suppress(Refusal):
            yield table.say(random_line(random))
    table.session.close()


@seeds
def test_the_state_stays_sound(text, seed):
    for table in played(text, seed):
        fight, session = table.fight, table.session
        assert all(0 <= who.life <= who.max_life for who in fight.order)
        assert all(who.life for who in fight.present() if who.status == "active")
        assert all(fight.combatants[each].in_play for pair in fight.pairs for each in pair)
        assert fight.turn is None or fight.combatants[fight.turn].in_play or fight.blows
        assert fight.decided or len({who.side for who in fight.order if who.is_active}) > 1
        assert (session.question is None) == (fight.phase == "over") or fight.pending_commands
        assert len(set(table.names)) == len(table.names)
        assert prompt_for(session).about
        seen = [each.name for each in players_view(session.history).combatants]
        assert len(set(seen)) == sum(not who.hidden for who in fight.present())
        if ahead := odds_for_question(session):
            assert "%" in ahead(None)


@seeds
def test_nobody_is_skipped_or_goes_twice(text, seed):
    *_, table = played(text, seed)
    turns = Counter()
    for event, fight in table.session.history.replay():
        if isinstance(event, TurnBegan):
            turns[fight.round, event.who] += 1
            for who in fight.order[: fight.combatants[event.who].rank]:
                locked = fight.rules == "adventure" and is_locked(fight, who)
                assert who.id in fight.acted or not who.in_play or locked
    assert set(turns.values()) == {1}


@seeds
def test_undo_and_redo_return_the_same_states(text, seed):
    states = {}
    for table in played(text, seed):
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
        for form in ("markdown", "html"):
            assert f"Round {table.fight.round}" in FORMATS[form].write(history, for_players)
    rows = csv.DictReader(io.StringIO(FORMATS["csv"].write(history, False)))
    blows = [event for event in history.events() if event.kind == "life" and event.cause == "blow"]
    assert sum(row["purpose"] == "damage" for row in rows) == len(blows)


@seeds
def test_any_position_can_be_forecast_and_is_left_as_it_was(text, seed):
    for step, table in enumerate(played(text, seed, lines=40)):
        if step % 8 == 0:
            before = table.fight.copy()
            forecast = play_many(ForecastStart(table.fight, table.session.ruleset), seed, range(2))
            assert forecast.wins.total() + forecast.unfinished == 2
            assert table.fight == before
