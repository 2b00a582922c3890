from random import Random

import pytest

from tests.support import CELLAR, HOARD, LONG, SKIRMISH, Table, written
from tracker.commands.parser import run_line
from tracker.errors import Refusal
from tracker.saves.loading import DamagedSave, load_save
from tracker.session.session import Session


@pytest.fixture(params=[SKIRMISH, CELLAR, HOARD], ids=["line", "map", "d20"])
def played(request):
    """The save's bytes, and the fight as it was when the file had each of its lengths."""
    table, states = Table(request.param, "app"), {}
    for line in ("note é", "", "", "round", "roll 2d6", "amend 1 7", "undo", "say 竜", "note 竜"):
        states[table.session.journal.path.stat().st_size] = table.fight.copy()
        table.say(line)
    table.session.close()
    data = table.session.journal.path.read_bytes()
    return data, states | {len(data): table.fight}


def test_cut_at_every_byte_it_opens_to_its_last_whole_step(played):
    data, states = played
    for cut in range(sorted(states)[0 if LONG else -3], len(data) + 1):
        path = written(data[:cut], "cut.jsonl")
        # A line that lacks only its line end is whole.
        assert load_save(path).history.fight == states[max(end for end in states if end <= cut + 1)]
        if cut % 25 == 0:
            session = Session.resume(path)
            run_line(session, "note on")
            session.close()
            assert load_save(path).history.fight == session.fight


def test_cut_within_its_opening_it_names_the_cause(played):
    data, states = played
    for cut in range(0, min(states) - 1, 1 if LONG else 37):
        with pytest.raises(Refusal, match=r"empty|Line [12]"):
            load_save(written(data[:cut], "cut.jsonl"))


def test_damaged_anywhere_it_is_never_misread_or_harmed(played):
    data, states = played
    random = Random(1)
    for _ in range(7_000 if LONG else 100):
        at, length = random.randrange(len(data)), random.choice([0, 1, 1, 8, 300])
        damaged = data[:at] + random.randbytes(random.choice([0, 1, length])) + data[at + length :]
        path = written(damaged, "damaged.jsonl")
        try:
            session = Session.resume(path)
            session.close()
            fight = session.fight
            assert fight == states[len(data)] or session.notices
        except DamagedSave as damage:
            fight = damage.recover and damage.recover().history.fight
        except Refusal as refusal:
            fight = None
            assert "Line 1" in str(refusal)
        assert fight is None or fight in states.values()
        assert path.read_bytes() == damaged
