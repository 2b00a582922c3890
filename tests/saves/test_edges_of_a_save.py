"""A save at its limits, in odd places, and cut or damaged at its very end."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support import DUEL, FIXTURES, Table, encounter, foe, pc, written
from tracker.commands.parser import run_line
from tracker.content.encounters.files import read_encounter_file
from tracker.errors import Refusal
from tracker.files.reading import MEGABYTE
from tracker.saves import records
from tracker.saves.loading import DamagedSave, load_save
from tracker.session.session import Session


@pytest.fixture
def save():
    table = Table(DUEL).say("damage Warrior 1")
    table.session.close()
    return table.session.journal.path


def life_in(loaded):
    return loaded.history.fight.combatants[1].life


def test_show_names_the_rules_and_a_newcomer_stands_at_the_encounters_distance():
    table = Table(encounter(pc("Ann"), distance=17)).restart().say("add Wolf")
    assert (table.json["rules"], table["Wolf"].position) == ("adventure", 17)


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps the folder of a lock that is held.")
def test_a_save_comes_back_with_its_folders():
    session = Session.start(read_encounter_file(written(DUEL)), Path("one/two/fight.jsonl"))
    shutil.rmtree("one")
    run_line(session, "damage Warrior 1")
    assert life_in(load_save(Path("one/two/fight.jsonl"))) == 11


def test_an_older_save_is_rewritten_with_a_record_on_every_line():
    save = written((FIXTURES / "format-1" / "pool.jsonl").read_bytes(), "old.jsonl")
    run_line(Session.resume(save), "note on")
    numbers = [json.loads(line)["n"] for line in save.read_bytes().splitlines()[1:]]
    assert numbers == list(range(1, 33 + 2))


@pytest.mark.parametrize("name", ["copy.toml", "copy.CSV"])
def test_a_name_under_which_it_would_not_open_is_refused(name):
    with pytest.raises(Refusal, match="would not open"):
        Session.start(read_encounter_file(written(DUEL)), Path(name))
    assert not Path(name).exists()


def test_a_move_to_where_it_cannot_be_written_is_refused():
    written("", "a-file")
    Table(DUEL).refuses("save a-file/fight", "fight.jsonl: Cannot write it")


def test_a_save_deleted_before_any_step_comes_back_on_quitting(save):
    session = Session.resume(save)
    save.unlink()
    session.close()
    assert life_in(load_save(save)) == 11


def test_a_change_near_the_start_of_the_file_is_not_written_over(save):
    session = Session.resume(save)
    run_line(session, "note x")
    save.write_bytes(theirs := save.read_bytes().replace(b"Warrior", b"Paladin", 1))
    os.utime(save, (1, 1))
    run_line(session, "note y")
    assert ("Another program" in session.journal.problem, save.read_bytes()) == (True, theirs)


def test_a_save_that_is_too_full_for_a_step_has_room_for_an_undo(save, monkeypatch):
    session = Session.resume(save)
    monkeypatch.setattr(records, "MAX_SAVE_MEGABYTES", (save.stat().st_size + 999) / MEGABYTE)
    with pytest.raises(Refusal, match="past its limit"):
        run_line(session, "note x")
    run_line(session, "undo")
    assert session.fight.combatants[1].life == 12


def test_a_copy_of_a_save_that_is_too_large_has_room_to_play_on(monkeypatch):
    table = Table(encounter(pc("Ann"), foe("Orc"))).say(*[f"note {'x' * 1_900}"] * 280)
    table.session.close()
    monkeypatch.setattr(records, "MAX_SAVE_MEGABYTES", 1)
    with pytest.raises(DamagedSave, match=r"test\.jsonl: The file is larger"):
        table.restart()
    table.session = Session.resume_copy(table.session.journal.path, Path("copy.jsonl"))
    assert table.say("damage Ann 1")["Ann"].life == 19


def test_a_save_may_be_larger_than_other_files_right_up_to_its_limit(save, monkeypatch):
    monkeypatch.setattr(records, "MAX_SAVE_MEGABYTES", 2)
    save.write_bytes(save.read_bytes().ljust(2 * MEGABYTE))
    assert life_in(load_save(save)) == 11


def test_of_a_save_that_is_too_large_and_damaged_too_the_sound_part_is_read(save, monkeypatch):
    monkeypatch.setattr(records, "MAX_SAVE_MEGABYTES", 1)
    save.write_bytes(save.read_bytes().replace(b'"amount":1', b'"amount":2').ljust(2 * MEGABYTE))
    assert Session.resume_copy(save, Path("copy.jsonl")).fight.combatants[1].life == 12


def test_an_opening_that_is_cut_short_is_named(save):
    header, opening, _ = save.read_bytes().splitlines(keepends=True)
    save.write_bytes(header + opening[:50])
    with pytest.raises(DamagedSave, match="Line 2 is damaged"):
        load_save(save)


def test_a_wrong_checksum_on_the_last_line_is_damage_and_no_torn_line(save):
    save.write_bytes(save.read_bytes().replace(b'"amount":1', b'"amount":2'))
    with pytest.raises(DamagedSave) as refusal:
        load_save(save)
    assert f"{save}: Line 3 is damaged: its checksum does not match." in str(refusal.value)
    assert life_in(refusal.value.recover()) == 12


@pytest.mark.parametrize("missing", [2, 3, 8, 11, 12])
def test_a_last_line_that_is_cut_within_its_checksum_is_torn(save, missing):
    save.write_bytes(save.read_bytes()[:-missing])
    loaded = load_save(save)
    assert (life_in(loaded), len(loaded.notices)) == (12, 1)


def test_a_changed_header_is_damage(save):
    save.write_bytes(save.read_bytes().replace(b'"Test"', b'"Best"'))
    with pytest.raises(DamagedSave, match="Line 1 is damaged: its checksum"):
        load_save(save)


def test_a_newer_saves_damaged_line_is_not_read(save):
    header, rest = save.read_bytes().split(b"\n", 1)
    header = header.replace(b'"version":', b'"version":9')
    save.write_bytes(header + b"\n" + rest.replace(b'"after":11', b'"after":10'))
    with pytest.raises(DamagedSave, match="newer tracker") as refusal:
        load_save(save)
    assert life_in(refusal.value.recover()) == 12


@pytest.mark.parametrize("text", ["{}", "[]", "[" * 100_000], ids=["object", "list", "deep"])
def test_other_json_is_no_save(text):
    with pytest.raises(Refusal, match=r"other\.jsonl: Line 1 is not the header"):
        load_save(written(text, "other.jsonl"))
