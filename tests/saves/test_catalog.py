"""Listing, copying and deleting saves, as the home screen does."""

import errno
import os
from datetime import datetime

import pytest

from tests.support import DUEL, Table, written
from tracker.errors import Refusal
from tracker.files.fields import MAX_NAME
from tracker.saves.catalog import copy_save, delete_file, saved_fights
from tracker.session.session import Session


def save_of(text=DUEL, *lines):
    table = Table(text).say(*lines)
    table.session.close()
    return table.session.journal.path


def test_the_last_played_comes_first():
    saves = {day: save_of() for day in (2, 3, 1)}
    for day, path in saves.items():
        when = datetime(2020, 1, day).timestamp()
        os.utime(path, (when, when))
    assert [(each.path, each.played.day) for each in saved_fights()] == [
        (saves[day], day) for day in (3, 2, 1)
    ]


def test_the_name_of_a_copy_is_cut_to_the_longest_that_is_allowed():
    copy = copy_save(save_of(DUEL.replace("Test", "N" * MAX_NAME)))
    name = Session.resume(copy).fight.name
    assert (len(name), name.lstrip("N")) == (MAX_NAME, " (copy)")


def test_a_copy_goes_on_with_the_dice_that_the_original_would_roll():
    original, logs = save_of(DUEL, "roll 9d100"), []
    for path in (copy_save(original), original):
        table = Table(DUEL)
        table.session = Session.resume(path)
        logs.append(table.say("roll 9d100").log)
    assert logs[0] == logs[1]


def test_a_copy_that_cannot_be_written_is_refused_with_the_cause(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save = save_of()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="Cannot write it: No space left"):
        copy_save(save)


def test_deleted_saves_of_one_name_are_all_kept():
    first = delete_file(save := save_of(DUEL, "note first"))
    second = delete_file(save_of(DUEL, "note second"))
    assert {(each.parent, each.suffix) for each in (first, second)} == {
        (save.parent / "deleted", ".jsonl")
    }
    assert b"note first" in first.read_bytes()
    assert b"note second" in second.read_bytes()


def test_a_save_that_cannot_be_deleted_stays():
    save = save_of()
    written("", save.parent / "deleted")
    with pytest.raises(Refusal, match=f"{save.name}: .*exists"):
        delete_file(save)
    assert save.exists()
