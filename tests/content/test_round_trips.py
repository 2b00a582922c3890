"""Whatever is written can be read back, whole."""

from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from tests.random_commands import random_line
from tests.support import DUEL, MELEE, SKIRMISH, Table, encounter, foe, pc, written
from tracker.content.entries.entry import entry_of
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import Library
from tracker.content.parties.survivors import read_party, survivors
from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves.loading import load_save
from tracker.text import split_number

ODD = [
    "W" * 80,
    "a\\b",
    'say "hi"',
    "'''",
    "[[party]]",
    "# 1",
    "竜 🐉",
    "É ÀÉÎ",
    "none",
    "0",
    "a." * 30,
    "True",
    "x = “y”",
]
LINES = [
    "add '{}' x2 side party str 3 dex 3 lp 9",
    "add '{}' x2 side party str 3 agl 3 lp 9",
    "set #1 name {}",
    "set #2 notes {}",
    "set #1 side {}",
    "set #2 weapon {} damage 0",
    "set #1 weapon damage 0",
    "set #1 ranged damage 0",
    "set #2 protection 0",
    "condition #1 {} test +1",
    "condition #2 {} helpless",
]


@pytest.mark.parametrize("text", [SKIRMISH, MELEE], ids=["adventure", "pool"])
@pytest.mark.parametrize("seed", range(12))
def test_saves_parties_and_the_library(text, seed):
    random, table = Random(seed), Table(text, "app", seed)
    for _ in range(30):
        with suppress(Refusal):
            table.say(
                random.choice(
                    [random_line(random), random.choice(LINES).format(random.choice(ODD))]
                )
            )
    history = table.session.history
    assert load_save(table.session.journal.path).history.fight == table.fight

    name = random.choice(ODD)
    table.say("add guard side party" if text is SKIRMISH else "add Cy side party str 1 agl 1 hp 1")
    table.say(f"party '{name}'")
    assert read_party(Path(name)).entries == survivors(history).entries

    library = Library(table.say("keep all").session.ruleset)
    for kind, who in {split_number(who.name)[0]: who for who in table.fight.present()}.items():
        kept = read_entry({"from": kind}, library)
        assert (kept.basics, kept.sheet) == (
            entry_of(who).with_basics(name=kind, player=None).basics,
            who.sheet,
        )
    assert library.warnings == []


def test_a_library_is_never_taken_past_its_limit():
    path = written(
        'rules = "adventure"\n' + "#" * (2**20 - 40) + "\n",
        paths.library_folder() / "adventure.toml",
    )
    before = path.read_bytes()
    Table(DUEL).refuses("keep Kobold", "limit of 1 MB")
    assert path.read_bytes() == before


def test_a_party_is_never_written_past_the_limit():
    table = Table(encounter(pc("A", count=400, notes="竜" * 1_000), foe("G")))
    table.refuses("party Big", "limit of 1 MB")
    assert paths.files_in(paths.parties_folder(), ".toml") == []


def test_keeping_many_makes_one_backup():
    table = Table(encounter(*[foe(f"Imp {letter}") for letter in "abcdefgh"])).say(
        "keep all", "keep all"
    )
    assert len(list((paths.library_folder() / "earlier").iterdir())) == 1
    assert table.say("add imp h")["Imp h 2"].life == 20
