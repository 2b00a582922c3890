"""How `watch` and `serve` follow a save, and go on to the next fight."""

import os
from itertools import count

import pytest

from tests.support import DUEL, Table
from tracker.saves import following
from tracker.saves.following import EveningFollower, Follower

_seconds = count(1_700_000_000)


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 0

        @classmethod
        def monotonic(cls):
            return cls.now

    monkeypatch.setattr(following, "time", Clock)
    return Clock


def played(table, *lines):
    """Its save is then the one played last, however coarse the times of files are."""
    when = next(_seconds)
    os.utime(table.say(*lines).session.journal.path, (when, when))
    return table


def with_kobold_at(life):
    return played(Table(DUEL), f"set Kobold life {life}")


def kobold_in(follower):
    return follower.history.fight.combatants[2].life


def test_while_the_save_cannot_be_read_the_fight_stays_as_it_was():
    path = with_kobold_at(5).session.journal.path
    follower = Follower(path)
    path.write_text("rubbish")
    assert (follower.catch_up(), kobold_in(follower)) == (False, 5)
    path.unlink()
    assert (follower.catch_up(), kobold_in(follower)) == (False, 5)


def test_a_change_is_reported_once():
    follower = Follower((table := Table(DUEL)).session.journal.path)
    table.say("damage Kobold 1")
    assert [follower.catch_up(), follower.catch_up()] == [True, False]


def test_new_steps_are_added_without_reading_the_whole_save_again():
    follower = Follower((table := Table(DUEL)).session.journal.path)
    history = follower.history
    for life in (4, 2):
        table.say("damage Kobold 1", "damage Kobold 1")
        assert (follower.catch_up(), kobold_in(follower)) == (True, life)
    assert follower.history is history


def test_undos_and_steps_between_two_looks_all_count():
    table = Table(DUEL).say("damage Kobold 1")
    follower = Follower(table.session.journal.path)
    table.say("undo", "damage Kobold 2", "note x", "undo")
    assert (follower.catch_up(), kobold_in(follower)) == (True, 4)


def test_a_save_that_is_replaced_by_another_is_read_afresh():
    path, other = (with_kobold_at(life).session.journal.path for life in (5, 3))
    follower = Follower(path)
    path.write_bytes(other.read_bytes())
    assert (follower.catch_up(), kobold_in(follower)) == (True, 3)


def test_a_damaged_new_line_is_not_believed():
    path = (table := Table(DUEL)).session.journal.path
    follower = Follower(path)
    table.say("damage Kobold 1")
    path.write_bytes(path.read_bytes().replace(b'"after":5', b'"after":4'))
    assert (follower.catch_up(), kobold_in(follower)) == (False, 6)


def test_with_no_save_named_it_follows_whichever_was_played_last(clock):
    follower = EveningFollower(None)
    assert follower.history is None
    first, _ = with_kobold_at(5), with_kobold_at(4)
    clock.now += 1
    assert (follower.catch_up(), kobold_in(follower)) == (True, 4)
    clock.now += 1
    assert not follower.catch_up()
    played(first, "damage Kobold 2")
    clock.now += 1
    assert (follower.catch_up(), kobold_in(follower)) == (True, 3)
    assert kobold_in(EveningFollower(None)) == 3


def test_its_own_fights_steps_show_at_once_and_other_saves_a_moment_later(clock):
    first = with_kobold_at(5)
    follower = EveningFollower(None)
    played(first, "damage Kobold 1")
    assert (follower.catch_up(), kobold_in(follower)) == (True, 4)
    clock.now += 1
    assert not follower.catch_up()
    with_kobold_at(2)
    assert (follower.catch_up(), kobold_in(follower)) == (False, 4)
    clock.now += 1
    assert (follower.catch_up(), kobold_in(follower)) == (True, 2)


def test_it_stays_with_its_fight_if_that_was_played_after_another(clock):
    first = with_kobold_at(5)
    follower = EveningFollower(None)
    with_kobold_at(2)
    played(first, "damage Kobold 1")
    clock.now += 1
    assert (follower.catch_up(), kobold_in(follower)) == (True, 4)
    clock.now += 1
    assert (follower.catch_up(), kobold_in(follower)) == (False, 4)


def test_a_named_save_is_kept_to_until_it_is_decided(clock):
    first, second = with_kobold_at(5), with_kobold_at(4)
    follower = EveningFollower(first.session.journal.path)
    played(second, "damage Kobold 1")
    clock.now += 1
    assert (follower.catch_up(), kobold_in(follower)) == (False, 5)
    played(first, "damage Kobold 9")
    for _ in range(2):
        clock.now += 1
        follower.catch_up()
        assert kobold_in(follower) == 0
    played(second, "damage Kobold 1")
    clock.now += 1
    assert (follower.catch_up(), kobold_in(follower)) == (True, 2)


def test_a_decided_save_that_is_named_is_shown_until_the_next_in_its_folder_is_played(clock):
    first = played(Table(DUEL), "damage Kobold 9", "save first")
    second = played(Table(DUEL), "save second")
    follower = EveningFollower(first.session.journal.path)
    assert kobold_in(follower) == 0
    played(second, "damage Kobold 1")
    clock.now += 1
    assert (follower.catch_up(), kobold_in(follower)) == (True, 5)


def test_a_newer_file_that_is_no_save_is_passed_over():
    folder = with_kobold_at(5).session.journal.path.parent
    (folder / "notes.jsonl").write_text("rubbish")
    assert kobold_in(EveningFollower(None)) == 5
