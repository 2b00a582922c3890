"""What the saves of format 1 hold beyond their last state: rolls, conditions and marks.

The saves in `format-1-rulings` were played in the last release of format 1, from the encounter and
the lines beside them. The values below follow from those lines.
"""

import csv
import io
from pathlib import Path

import pytest

from tests.support import DUEL, FIXTURES, Table, written
from tests.views.seen import cards, story
from tracker.session.session import Session
from tracker.views.recaps.formats import FORMATS

RULINGS = Path(__file__).parent / "format-1-rulings" / "fight.jsonl"
ADVENTURE, POOL = (FIXTURES / "format-1" / f"{name}.jsonl" for name in ("adventure", "pool"))


def resumed(save, just_after=None):
    """As it was just after the first input that reads so, or else at its end."""
    lines = save.read_bytes().splitlines(keepends=True)
    if just_after:
        said = f'"said":"{just_after}'.encode()
        del lines[next(number for number, line in enumerate(lines, 1) if said in line) :]
    table = Table(DUEL)
    table.session = Session.resume(written(b"".join(lines), "old.jsonl"))
    return table


def rolls(table):
    rows = csv.DictReader(io.StringIO(FORMATS["csv"].write([table.session.history], False)))
    return [f"{row['who']} {row['purpose']} {row['dice']} = {row['total']}" for row in rows]


def test_a_condition_keeps_each_of_its_effects():
    table = resumed(RULINGS, "move 2")
    assert "Ann is raging (test +1, damage +2, protection +3, shot +4)" in table.log
    table.say(12, 2, 5, 2, 12, 7)
    assert (table["Orc"].life, table["Ann"].life) == (36 - (5 + 2), 33 - (7 - 3))


def test_a_condition_gains_no_effect():
    assert "Éowyn is blessed for 5 rounds (test +1)" in resumed(ADVENTURE).log


def test_each_roll_keeps_its_roller_its_purpose_and_its_total():
    assert rolls(resumed(RULINGS, "spell Ann 1")) == [
        f"Ann STR test 2d6 = {9 + 2}",
        f"GM resistance 2d6 = {2 + 4}",
        "Ann fall 1d6 = 3",
        "Orc fire 1d6 = 4",
        "Ann rest 1d6 = 1",
    ]


def test_the_rolls_of_a_shot_a_melee_and_a_tie():
    assert rolls(resumed(ADVENTURE))[:10] == [
        f"Archer shot 2d6 = {12 + 3 + 1}",
        f"GM resistance 2d6 = {2 + 7 + 2 + 1}",
        f"Archer damage 2d6 = {3 + 1}",
        f"Éowyn test 2d6 = {2 + 3}",
        f"Goblin 1 test 2d6 = {12 + 1}",
        f"Goblin 1 damage 2d6 = {12 - 5}",
        f"Éowyn test 2d6 = {7 + 3}",
        f"Goblin 2 test 2d6 = {9 + 1}",
        "GM tie 1d6 = 4",
        "Goblin 1 flight 1d6 = 6",
    ]


@pytest.mark.parametrize(
    ("save", "lines"),
    [
        (
            RULINGS,
            [
                "GM [2 on 2d6] +4 difficulty = 6 STR test: Ann succeeds",
                "Ann is placed: 0 m → 1 m",
                "Ann moves 1 m, to 0 m",
                "Orc moves 2 m, to 2 m",
                "Orc [5] − [2] = 3 recovery: Orc 29 → 32 LP",
            ],
        ),
        (
            ADVENTURE,
            [
                "tie die [4] nobody is hit",
                "Goblin 1 [6] flight check, breaks below 4: Goblin 1 fights on",
                "Goblin 2 fights on",
            ],
        ),
        (POOL, ["Pyro [2 on 2d3] = 2 Thug 2 escapes"]),
    ],
)
def test_the_log_reads_as_it_did(save, lines):
    assert set(lines) <= set(resumed(save).log)


def test_the_players_are_told_of_harm_and_healing_but_not_of_life_that_was_set():
    assert story(resumed(RULINGS, "spell Ann 1"))[1:] == [
        "Ann makes the STR test",
        "Ann takes 3 damage",
        "Orc takes 4 damage",
        "Ann recovers 2",
        "Ann recovers 1",
    ]


def test_a_flight_check_stays_secret():
    told = story(resumed(ADVENTURE))
    assert {"Goblin 1 hits Éowyn for 7", "Goblin 1 takes 9 damage"} <= set(told)
    assert not [line for line in told if "fights on" in line]


def test_a_hidden_foe_leaves_no_gap_in_the_players_numbers():
    table = resumed(RULINGS.with_name("hidden.jsonl"))
    assert list(cards(table))[2:] == ["Goblin 1", "Goblin 2", "Goblin 3", "Guard 7"]


def test_a_fire_that_is_half_rolled_keeps_its_die():
    table = resumed(RULINGS).say(5)
    assert (table["Ann"].life, table["Orc"].life) == (31 - 4, 32 - 5)


def test_one_who_was_freed_is_locked_again_after_its_turn():
    assert resumed(RULINGS, "free Orc").say("next", "next").pairs == {"Ann Orc"}


def test_after_a_reopening_all_recover_and_are_judged_again():
    table = resumed(RULINGS).say(5, "add Wolf at 90", "remove Wolf", "set Orc status surrendered")
    assert table.asked == "Ann recovery"
    assert table.say(1).asked == "Orc fate"


def test_one_who_was_trying_to_get_away_stops_once_its_status_is_set():
    table = resumed(POOL, "condition Pyro prone").say("set Thug 1 status active")
    assert table.say("").asked == "Thug 1 test"
