from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from icepool import d

from tracker.dice.distribution import TooManyOutcomes, count_totals
from tracker.dice.notation import parse
from tracker.dice.results import read_typed_dice
from tracker.dice.rolling import roll
from tracker.dice.seeded import SeededDice
from tracker.errors import Refusal


def rolled(text, *faces):
    left = list(faces)
    result = roll(parse(text), lambda sides: left.pop(0))
    assert not left
    return result


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("2d6+1", (4, 5), 10),
        (" 2 D 6 - 1 ", (4, 5), 8),
        ("d20", (17,), 17),
        ("d%", (100,), 100),
        ("4d6kh3", (1, 6, 3, 4), 13),
        ("2d20KL1", (15, 4), 4),
        ("3d6!", (6, 2, 6, 6, 1, 3), 24),
        ("2+3*4", (), 14),
        ("(2+3)*4", (), 20),
        ("-d4+-2", (3,), -5),
        ("10-3-2", (), 5),
        ("7/2", (), 3),
    ],
)
def test_expressions(text, faces, total):
    assert rolled(text, *faces).total == total


def test_faces_and_label_show_and_the_total_ends_the_line():
    assert str(rolled("4d6kh3 + 1 dragon fire", 1, 6, 3, 4)) == (
        "dragon fire: 4d6kh3 (1)[6][3][4] + 1 = 14"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("999999999d6", "1,000 dice"),
        ("600d6+401d6", "1,000 dice"),
        ("d1!", "for ever"),
        ("(" * 500 + "1" + ")" * 500, "200 characters"),
        ("1/0", "zero"),
        ("d0", "sides"),
        ("2d6kh3", "keep 3 of 2"),
        ("(1", "never closed"),
        ("2d6+", "ends"),
        ("1.5", "Cannot read"),
        ("", "Give dice"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        roll(parse(text), lambda sides: 1)


@pytest.mark.parametrize("text", ["9", "4 5", "4,5", "4+5", " 4 , 5 "])
def test_a_total_or_the_faces(text):
    assert read_typed_dice(text, "2d6").total == 9


def test_one_number_is_always_a_total():
    assert read_typed_dice("11", "2d6").total == 11


@pytest.mark.parametrize("text", ["45", "13", "1", "7 1", "1 2 3", "0 4", "-3", "4.5"])
def test_what_the_dice_cannot_show(text):
    with pytest.raises(Refusal):
        read_typed_dice(text, "2d6")


def test_ways_agree_with_brute_force():
    assert count_totals("4d3") == Counter(map(sum, product(range(1, 4), repeat=4)))


def test_seeded_dice_are_fair_and_go_on_where_they_stopped():
    dice = SeededDice(7)
    faces = [dice.face(6) for _ in range(6_000)]
    assert all(880 < faces.count(face) < 1_120 for face in range(1, 7))  # Four deviations.
    resumed = SeededDice(7, rolled=100)
    assert [resumed.face(6) for _ in range(20)] == faces[100:120]


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("4d6kh3", d(6).highest(4, 3)),
        ("3d8kl2 - d4", d(8).lowest(3, 2) - d(4)),
        ("(d6 + 1) * 2 / -d3", (d(6) + 1) * 2 // -d(3)),
        ("2d6!", 2 @ d(6).explode(depth=11)),
    ],
)
def test_the_totals_of_any_expression_agree_with_icepool(dice, expected):
    counts = count_totals(dice)
    assert {total: Fraction(ways, sum(counts.values())) for total, ways in counts.items()} == dict(
        zip(expected.outcomes(), expected.probabilities(), strict=True)
    )


@pytest.mark.parametrize("dice", ["1000d1000", "d1000000 * d1000000", "900d20kh500", "4d6!kh3"])
def test_too_many_outcomes_are_refused(dice):
    with pytest.raises(TooManyOutcomes):
        count_totals(dice)


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [("4d6kh3", "1 6 3 4", 13), ("d8+2d6", "8 1 2", 11), ("d6!", "6 6 2", 14), ("d4-d6", "-2", -2)],
)
def test_typed_dice_for_any_expression(dice, typed, total):
    assert read_typed_dice(typed, dice).total == total


@pytest.mark.parametrize(
    ("text", "faces", "line"),
    [
        ("1d8+3 slashing + 2d6 fire", (5, 1, 2), "1d8 [5] + 3 slashing + 2d6 [1][2] fire = 11"),
        ("1d8 slashing+2d6", (5, 1, 2), "1d8 [5] slashing + 2d6 [1][2] = 8"),
        ("1d8[cold] - d4 [ward]", (5, 1), "1d8 [5] [cold] - d4 [1] [ward] = 4"),
        ("(d6 fire + 2) * 2", (3,), "(d6 [3] fire + 2) * 2 = 10"),
        ("1d20 attack +5", (7,), "1d20 [7] attack + 5 = 12"),
        ("1d6 – 1", (4,), "1d6 [4] - 1 = 3"),
        ("1d6—1", (4,), "1d6 [4] - 1 = 3"),
        ("3d6 x 10", (1, 2, 3), "3d6 [1][2][3] * 10 = 60"),
        ("3d6X10 gold", (1, 2, 3), "gold: 3d6 [1][2][3] * 10 = 60"),
        ("4d6 dl1", (1, 6, 3, 4), "4d6dl1 (1)[6][3][4] = 13"),
        ("2d20dh", (9, 4), "2d20dh (9)[4] = 4"),
    ],
)
def test_every_term_counts(text, faces, line):
    assert str(rolled(text, *faces)) == line


@pytest.mark.parametrize(
    "label",
    [
        "half-orc",
        "STR/DEX",
        "for Goblin 2",
        "vs. AC 15",
        "— fire",
        "fire (close (very)) :)",
        "xp",
        "drop off",
        '"a + 2 >= 1"',
        "# +2 d6",
    ],
)
def test_a_label_that_is_no_operation_stays_a_label(label):
    assert rolled(f"1d6 {label}", 4)[1:] == (4, label)


@pytest.mark.parametrize(
    "rest",
    [">= 12", "> 3", "vs AC>=12", "fire 1d6", "and d4", "r1", "ro<2", "k3", "min 2", "plus 3",
     "fire x2", "^2", "\\ 2", "drop lowest", "advantage", "orc-2", "attack (+5)"],
)  # fmt: skip
def test_what_looks_like_an_operation_is_never_a_label(rest):
    with pytest.raises(Refusal):
        parse(f"4d6 {rest}")


def test_a_list_of_dice_is_refused_for_its_comma():
    with pytest.raises(Refusal, match="commas"):
        parse("(1d6, 1d6)kh1")


@pytest.mark.parametrize(
    "rest",
    [
        *["slashing + STR", "with advantage", "stealth disadvantage", "attack kh1", "stats dl1"],
        *["str drop lowest", "damage r1", "fire reroll 1s", "half", "minus one"],
    ],
)
def test_nor_is_an_operation_after_a_word(rest):
    with pytest.raises(Refusal, match="Cannot read"):
        parse(f"4d6 {rest}")


@pytest.mark.parametrize("text", ["1d6 #fire + 1d4 #acid", "1d6 (fire) + 1d4 (acid)"])
def test_other_ways_to_write_a_label(text):
    assert rolled(text, 5, 3).total == 8
