"""Two programs that change one file at once lose nothing, and a crash leaves no litter."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import DUEL, Table, encounter, foe, pc, written
from tracker.config.settings import read_settings, save_setting
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import
from tracker.content.library.imported import read_creatures
from tracker.content.library.library import CREATURES, Library
from tracker.content.parties.survivors import read_party
from tracker.errors import Refusal
from tracker.files import paths, writing
from tracker.files.writing import folder_lock, write_atomically


def at_once(work, items):
    """Threads take the lock as processes do, each by a descriptor of its own."""
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(work, items))


def bestiary(name, *creatures):
    path = written("name,hp,ac\n" + "".join(f"{each},5,10\n" for each in creatures), name)
    return plan_import(path, find_ruleset("d20", Path()), [], False)


def test_imports():
    plans = [bestiary(f"{n}.csv", f"Imp {n}", "Rat") for n in range(4)]
    at_once(lambda plan: plan.write(), plans)
    names = [each["name"] for each in read_creatures("d20").values()]
    assert sorted(names) == ["Imp 0", "Imp 1", "Imp 2", "Imp 3", "Rat"]
    assert sorted(len(plan.added) for plan in plans) == [1, 1, 1, 2]


def test_keeping():
    tables = [Table(encounter(pc(f"Hero{letter}"), foe("Rat"))) for letter in "abcd"]
    at_once(lambda table: table.say("keep #1"), tables)
    names = Library(tables[0].session.ruleset).names(CREATURES)
    assert {f"Hero{letter}" for letter in "abcd"} <= set(names)


def test_writing_a_party_back():
    Table(DUEL).say("party Band")
    tables = [Table('party = "Band"\n' + encounter(foe("Rat"))) for _ in range(3)]
    at_once(lambda n: tables[n].say(f"damage Warrior {(1, 2, 5)[n]}", "party"), range(3))
    assert read_party(Path("Band")).entries[0].basics.wounds == 8


def test_settings():
    wanted = {"theme": "light", "dice": "table", "forecast": False, "post": "plain"}
    at_once(lambda item: save_setting(*item), wanted.items())
    assert {name: getattr(read_settings(), name) for name in wanted} == wanted


def test_new_fights_of_one_name_get_a_save_each():
    assert len({each.session.journal.path for each in at_once(Table, [DUEL] * 4)}) == 4


def test_a_lock_that_is_never_let_go_is_named(monkeypatch):
    monkeypatch.setattr(writing, "_LOCK_WAIT_SECONDS", 0)
    with folder_lock(paths.config_folder()), pytest.raises(Refusal, match="Another tracker"):
        at_once(lambda name: save_setting("theme", name), ["light"])


def test_the_next_write_clears_what_a_crash_has_left_and_nothing_else():
    ours = [".tracker-draft.tmp", ".tracker-folder.lock", ".a[1].toml.4242.tmp"]
    for name in (*ours, ".b.toml.7.tmp", "notes.tmp"):
        written("half", f"folder/{name}")
    write_atomically(Path("folder/a[1].toml"), b"whole")
    left = sorted(each.name for each in Path("folder").iterdir())
    assert left == [".b.toml.7.tmp", "a[1].toml", "notes.tmp"]
