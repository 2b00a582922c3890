import json
from pathlib import Path

import pytest

from tests.support import DUEL, Table, encounter, foe, pc, trigger, written
from tracker.balancing import ladders
from tracker.content.encounters.files import read_encounter_file

QUICK = ("--seed", 1, "--cores", 1, "--seconds", 0)


def read(*entries):
    return read_encounter_file(written(encounter(*entries)))


def test_the_file_that_it_writes_has_the_chance_on_another_seed(tracker):
    text = encounter(pc("A", lp=12), foe("B", lp=5), trigger("B drops", do=["note Gone."]))
    flags = ("--chance", 60, "-o", "tuned.toml", "--json", *QUICK)
    result = json.loads(tracker("balance", written(f"# Mine.\n{text}"), *flags))
    assert result["now"]["chance"] > 0.7
    (way,) = result["ways"]
    assert way["pc_drops"] == pytest.approx(1 - way["chance"])  # A is the whole party.
    again = tracker("simulate", "tuned.toml", "--seed", 2, "--cores", 1, "--fights", 3000, "--json")
    assert json.loads(again)["wins"]["party"] == pytest.approx(0.6, abs=0.05)
    assert Path("tuned.toml").read_text().startswith("# Mine.")


def test_it_says_so_and_writes_nothing_if_nothing_reaches_the_aim(tracker):
    path = written(encounter(pc("A", lp=1), foe("B", lp=1, dex=99)))
    assert "Nothing that was tried reaches 75%" in tracker("balance", path, *QUICK)
    assert "is not written" in tracker("balance", path, "-o", "tuned.toml", *QUICK, status=1)
    assert not Path("tuned.toml").exists()


def test_what_cannot_be_balanced_is_refused(tracker):
    assert "a party and foes" in tracker("balance", written(encounter(pc("A"))), status=1)
    assert "not a save" in tracker("balance", Table(DUEL).session.journal.path, status=1)
    assert "must end in .toml" in tracker("balance", written(DUEL), "-o", "a.csv", status=1)


def test_groups_grow_and_shrink_in_proportion_and_a_chief_stays_alone():
    fight = read(pc("A"), foe("Rat", count=4, lp=2), foe("Dog", count=2, lp=5), foe("Chief"))
    easier, harder = (
        [[entry.basics.count for entry in rung.entries[1:]] for rung in side]
        for side in ladders.by_count(fight)
    )
    assert (harder[2], harder[5]) == ([6, 3, 1], [8, 4, 1])
    assert easier[2:] == [[2, 1, 1], [1, 1, 1], [0, 1, 1], [0, 0, 1]]


def test_life_runs_from_half_to_double_for_dice_too_and_never_below_the_wounds():
    fight = read(pc("A"), foe("B", lp="2d6+3"), foe("C", lp=10, wounds=7), foe("D", side="party"))
    easier, harder = ladders.by_life(fight)
    assert [entry.basics.lp for entry in easier[-1].entries] == [20, "2d6-2", 8, 20]
    assert [entry.basics.lp for entry in harder[-1].entries] == [20, "2d6+13", 20, 20]


def test_balancing_again_changes_the_edge_and_does_not_stack_another():
    tough = ladders.by_edge(read(pc("A"), foe("B", conditions=["flying"]))).harder[1]
    rungs = ladders.by_edge(tough).easier
    assert [
        [each.as_written() for each in rung.entries[1].basics.conditions] for rung in rungs[1:3]
    ] == [
        ["flying"],
        ["flying", {"name": "weak", "effects": {"test": -1, "damage": -1}}],
    ]


def test_simulate_names_what_is_not_played(tracker):
    path = written(encounter(pc("A"), foe("Imp", count=2, not_played=["Gloom", "Wings"])))
    assert "not in the forecast. Imp: Gloom, Wings.\n" in tracker("simulate", path, "--fights", 2)
