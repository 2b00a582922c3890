"""Behaviour is pinned here, so that a change of structure shows if it changes anything else."""

import json

import pytest

from tests.golden.transcripts import ENCOUNTERS, GOLDEN, tracker, transcript
from tests.support import FIXTURES

PAUSED = FIXTURES / "format-2-paused"


@pytest.mark.parametrize("name", sorted(ENCOUNTERS))
def test_journals_odds_and_forecasts(name):
    assert transcript(name) == (GOLDEN / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("save", sorted(PAUSED.glob("*.jsonl")), ids=lambda path: path.stem)
def test_a_save_that_is_paused_at_a_roll_plays_on_as_it_did_in_its_release(save):
    """The release of format 2 wrote the save, and the rolls and the life that follow from it."""
    expected = json.loads((PAUSED / "played-on.json").read_text(encoding="utf-8"))[save.stem]
    tracker("play", save, "--plain", "--save", "on.jsonl", lines=["dice app", "", "", "", ""])
    cards = json.loads(tracker("show", "on.jsonl", "--json"))["combatants"]
    assert tracker("export", "on.jsonl", "--format", "csv").splitlines() == expected["rolls"]
    assert [card["life"] for card in cards] == expected["life"]
