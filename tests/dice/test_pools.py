"""Dice that count successes, and Fate dice."""

from fractions import Fraction

import icepool
import pytest

from tracker.dice.distribution import count_totals
from tracker.dice.evaluation import plan_roll
from tracker.dice.fields import read_number_or_dice
from tracker.dice.formulas import parse_formula
from tracker.dice.notation import parse
from tracker.dice.results import read_typed_dice, roll_dice
from tracker.dice.rolling import typical_total
from tracker.errors import Refusal

FATE = icepool.Die([-1, 0, 1])


def one_for(die, counts):
    return die.map(lambda face: int(counts(face)))


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("6d6>=5", 6 @ one_for(icepool.d6, lambda face: face >= 5)),
        ("5d20<=7 + 1", 5 @ one_for(icepool.d20, lambda face: face <= 7) + 1),
        ("3d6≥7", icepool.Die([0])),
        ("4dF", 4 @ FATE),
        ("4df + 2 - 4DF", 4 @ FATE + 2 - 4 @ FATE),
        ("5dFkh4", FATE.highest(5, 4)),
        ("4d6kl2>=4", one_for(icepool.d6, lambda face: face >= 4).lowest(4, 2)),
    ],
)
def test_the_odds_are_those_of_icepool(dice, expected):
    counts = count_totals(dice)
    assert {total: Fraction(n, sum(counts.values())) for total, n in counts.items()} == {
        total: expected.probability(total) for total in expected
    }


def test_a_die_that_explodes_can_succeed_again():
    counts = count_totals("1d10!>=8")
    # An 8 or a 9, or a 10 and then one of seven failures.
    assert Fraction(counts[1], sum(counts.values())) == Fraction(2, 10) + Fraction(7, 100)


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [
        ("4d6>=5", "2", 2),
        ("4d6>=5", "6 5 4 5", 3),
        ("-2d6>=6", "1", -1),
        ("-2d6>=6", "6 6", -2),
        ("4dF", "-3", -3),
        ("4dF", "0", 0),
        ("4dF", "+ - 0 +", 1),
        ("4dF", "--0-", -3),
        ("4dF", "1 1 0 -1", 1),
    ],
)
def test_the_table_types_the_count_or_the_faces(dice, typed, total):
    assert read_typed_dice(typed, dice).total == total


@pytest.mark.parametrize(
    ("dice", "typed", "why"),
    [("4d6>=5", "5", "0 to 4"), ("4dF", "1 2 0 0", "dF cannot show 2"), ("4dF", "++", "2 faces")],
)
def test_what_the_dice_cannot_show_is_refused(dice, typed, why):
    with pytest.raises(Refusal, match=why):
        read_typed_dice(typed, dice)


def test_fate_dice_keep_their_own_faces():
    sides = iter([1, 2, 3, 3])
    assert roll_dice("4dF", lambda _: next(sides))[:2] == (1, (-1, 0, 1, 1))


@pytest.mark.parametrize(
    ("dice", "why"), [("4dF!", "explode"), ("6d6 >= 5", "no spaces"), ("2d6>=1000001", "up to")]
)
def test_mistakes_are_named(dice, why):
    with pytest.raises(Refusal, match=why):
        parse(dice)


def test_formulas_and_fields_take_them():
    assert plan_roll(parse_formula("(n)d6>=skill + 1"), (3, 4)).dice == ("3d6>=4",)
    assert plan_roll(parse_formula("4dF + df"), (2,))[:3] == (("4dF",), (("df", 2),), 2)
    assert read_number_or_dice("4dF+2", 0, 9) == "4dF+2"
    assert (typical_total("6d6>=5 + 1"), typical_total("4dF")) == (3, 0)
