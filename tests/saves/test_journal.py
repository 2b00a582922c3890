import errno
import json
import os
from queue import SimpleQueue

import pytest

from tests.support import DUEL, FIXTURES, Table, encounter, foe, pc, written
from tracker.commands.parser import run_line
from tracker.content.encounters.files import read_encounter_file
from tracker.errors import Refusal
from tracker.saves import records
from tracker.saves.catalog import copy_save, delete_file, saved_fights
from tracker.saves.loading import DamagedSave, load_save
from tracker.session.session import Session


@pytest.fixture
def save():
    table = Table(DUEL).say("damage Warrior 1", "damage Warrior 2", "damage Warrior 3")
    table.session.close()
    return table.session.journal.path


def life_in(path):
    return load_save(path).history.fight.combatants[1].life


def test_a_torn_last_line_opens_with_a_notice_and_play_goes_on(save):
    save.write_bytes(torn := save.read_bytes()[:-20])
    session = Session.resume(save)
    assert "cut short" in session.notices[0]
    assert save.read_bytes() == torn
    run_line(session, "damage Warrior 4")
    assert (life_in(save), load_save(save).notices) == (12 - 1 - 2 - 4, [])


@pytest.mark.parametrize(
    "harm", [lambda line: line.replace(b'"amount":2', b'"amount":3'), lambda line: b""]
)
def test_a_damaged_or_missing_line_is_named_and_a_copy_offered(save, tmp_path, harm):
    lines = save.read_bytes().splitlines(keepends=True)
    save.write_bytes(damaged := b"".join([*lines[:3], harm(lines[3]), *lines[4:]]))
    with pytest.raises(DamagedSave, match=r"Line 4 is damaged.*--save COPY"):
        Session.resume(save)
    run_line(Session.resume_copy(save, tmp_path / "copy.jsonl"), "damage Warrior 5")
    assert (life_in(tmp_path / "copy.jsonl"), save.read_bytes()) == (12 - 1 - 5, damaged)


def test_a_newer_format_is_named_and_left_alone(save):
    save.write_bytes(newer := save.read_bytes().replace(b'"version":3', b'"version":99'))
    with pytest.raises(DamagedSave, match=r"newer tracker.*format 99") as refusal:
        Session.resume(save)
    assert refusal.value.recover().history.fight.combatants[1].life == 6
    assert save.read_bytes() == newer


def test_an_older_format_is_rewritten_only_when_play_goes_on():
    old = (FIXTURES / "format-1" / "pool.jsonl").read_bytes()
    session = Session.resume(save := written(old, "old.jsonl"))
    assert save.read_bytes() == old
    run_line(session, "note on")
    assert json.loads(save.read_bytes().splitlines()[0])["version"] == 3
    assert load_save(save).history.fight == session.fight


def test_a_save_whose_line_ends_were_changed_still_plays(save):
    save.write_bytes(b"\xef\xbb\xbf" + save.read_bytes().replace(b"\n", b"\r\n"))
    run_line(Session.resume(save), "damage Warrior 1")
    assert life_in(save) == 5


def test_a_byte_order_mark_alone_does_not_shift_what_is_appended(save):
    save.write_bytes(b"\xef\xbb\xbf" + save.read_bytes())
    run_line(Session.resume(save), "damage Warrior 1")
    assert life_in(save) == 5


def test_the_second_writer_is_refused_until_the_first_has_gone(save):
    first = Session.resume(save)
    with pytest.raises(Refusal, match="Another tracker"):
        Session.resume(save)
    with pytest.raises(Refusal, match="Another tracker"):
        delete_file(save)
    first.close()
    Session.resume(save).close()
    assert list(save.parent.iterdir()) == [save]


def test_a_new_fight_keeps_the_old_one(save):
    assert Table(DUEL).session.journal.path != save
    with pytest.raises(Refusal, match="never overwrites"):
        Session.start(read_encounter_file(written(DUEL)), save)
    assert life_in(save) == 6


def test_a_full_disk_is_a_warning_and_nothing_is_lost(save, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    session = Session.resume(save)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        run_line(session, "damage Warrior 1")
    assert session.journal.problem == "No space left on device"
    run_line(session, "damage Warrior 1")
    assert (session.journal.problem, life_in(save)) == (None, 4)


def test_where_the_folder_cannot_be_written_the_fight_can_go_elsewhere(tmp_path):
    blocked = written("", "a-file") / "fight.jsonl"
    session = Session.start(read_encounter_file(written(DUEL)), blocked)
    run_line(session, "damage Warrior 1")
    assert session.journal.problem
    run_line(session, f"save {tmp_path / 'else where'}")
    assert (session.journal.problem, life_in(tmp_path / "else where.jsonl")) == (None, 11)


def test_quitting_unsaved_puts_the_fight_where_it_can(tmp_path):
    session = Session.start(
        read_encounter_file(written(DUEL)), written("", "a-file") / "fight.jsonl"
    )
    run_line(session, "damage Warrior 1")
    assert str(tmp_path) in session.close()
    assert life_in(session.journal.path) == 11


def test_a_save_deleted_in_play_comes_back(save):
    session = Session.resume(save)
    save.unlink()
    run_line(session, "damage Warrior 1")
    assert life_in(save) == 5


def test_copying_and_deleting(save):
    copy = copy_save(save)
    assert (load_save(copy).history.fight.name, life_in(copy)) == ("Test (copy)", 6)
    assert life_in(delete_file(save)) == 6
    assert [each.path for each in saved_fights()] == [copy]


def test_what_another_program_has_added_is_never_cut_off(save, tmp_path):
    further = Session.resume_copy(save, tmp_path / "further.jsonl")
    run_line(further, "damage Warrior 5")
    session = Session.resume(save)
    save.write_bytes(further.journal.path.read_bytes())
    run_line(session, "damage Warrior 1")
    assert "Another program" in session.journal.problem
    session.close()
    assert (life_in(save), life_in(session.journal.path)) == (1, 5)


@pytest.mark.parametrize("other_steps", [["damage Warrior 5"], ["note x"], ["note x", "note y"]])
@pytest.mark.parametrize("how", ["in place", "renamed over"])
@pytest.mark.parametrize("last_step", [["damage Warrior 1"], []])
def test_a_save_replaced_by_another_history_keeps_both(save, tmp_path, other_steps, how, last_step):
    other = Session.resume_copy(save, tmp_path / "other.jsonl")
    for line in other_steps:
        run_line(other, line)
    theirs = other.journal.path.read_bytes()
    session = Session.resume(save)
    run_line(session, "damage Warrior 4")
    save.write_bytes(theirs) if how == "in place" else other.journal.path.replace(save)
    for line in last_step:
        run_line(session, line)
        assert "Another program" in session.journal.problem
    assert str(save) not in session.close()
    assert (save.read_bytes(), life_in(session.journal.path)) == (theirs, 2 - len(last_step))


def test_an_older_copy_of_the_same_history_is_simply_brought_up_to_date(save):
    older = save.read_bytes()
    session = Session.resume(save)
    run_line(session, "damage Warrior 1")
    save.write_bytes(older)
    run_line(session, "damage Warrior 1")
    assert (session.journal.problem, life_in(save)) == (None, 4)


def test_a_step_past_the_limit_is_refused_and_a_larger_save_is_recovered(tmp_path, monkeypatch):
    table = Table(encounter(pc("A", count=3, armour=99), foe("B", count=3, armour=99)), "app")
    table.say(*["auto"] * 6).session.close()
    monkeypatch.setattr(records, "MAX_SAVE_MEGABYTES", 1)
    with pytest.raises(DamagedSave, match=r"limit of 1 MB.*--save COPY"):
        table.restart()
    table.session = Session.resume_copy(table.session.journal.path, tmp_path / "copy.jsonl")
    assert table.at[0] > 1
    with pytest.raises(Refusal, match="past its limit of 1 MB"):
        table.say(*["auto"] * 6)
    assert table.say("undo").restart().fight == table.fight


def test_macos_is_asked_to_empty_the_drives_cache(save, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    session, asked = Session.resume(save), SimpleQueue()
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, request: asked.put(request))
    run_line(session, "note x")
    assert asked.get(timeout=60) == 51
