"""A game's formulas."""

from random import Random

import pytest

from tracker.dice.damage_types import split_by_type
from tracker.dice.evaluation import plan_roll
from tracker.dice.formulas import parse_formula
from tracker.errors import Refusal


def plan(text, **values):
    formula = parse_formula(text)
    return plan_roll(formula, tuple(values[name.replace(".", "_")] for name in formula.names))


def test_dice_plus_numbers_within_bounds_are_one_roll_with_named_modifiers():
    made = plan("max(1, (might)d6 - target.soak + 2)", might=3, target_soak=4)
    assert (made.dice, made.modifiers) == (("3d6",), (("target.soak", -4), ("bonus", 2)))
    assert [made.total([rolled]) for rolled in (3, 4, 18)] == [1, 2, 16]


@pytest.mark.parametrize(
    ("text", "dice", "rolled", "total"),
    [
        ("max(1d6, 1d8) * 2", ("1d6", "1d8"), [3, 7], 14),
        ("(1d6 + n) / 2", ("1d6",), [4], 3),
        ("min(5, max(2, 1d8))", ("1d8",), [8], 5),
        ("max(6, min(2, 1d8))", ("1d8",), [8], 6),
        ("(n - 5)d6 + 1", (), [], 1),
        ("(n)d6kh4", ("3d6",), [9], 9),
        ("2D6 − d4 + N×2", ("2d6-1d4",), [5], 11),
        ("-7 / 2", (), [], -4),
    ],
)
def test_other_shapes(text, dice, rolled, total):
    assert (plan(text, n=3).dice, plan(text, n=3).total(rolled)) == (dice, total)


def test_arithmetic_agrees_with_python():
    random = Random(1)

    def expression(depth):
        if not depth:
            return str(random.randint(1, 9))
        one, other = expression(depth - 1), expression(random.randrange(depth))
        return random.choice(
            [
                "{} + {}",
                "{} - {}",
                "{} * {}",
                "({}) * -({})",
                "min({}, {})",
                "max({}, {})",
                "({} + {}) / 3",
            ]
        ).format(one, other)

    for text in (expression(3) for _ in range(300)):
        assert plan(text).total([]) == eval(text.replace("/", "//"))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("__import__('os')", "Unknown function"),
        ("2 ** 9", "Cannot read"),
        ("(1d4)d6", "cannot itself be dice"),
        ("max(1)", "two values"),
        ("(1 + 2", "never closed"),
        ("1 +", "ends where"),
        ("2000d6", "at most 1,000 dice"),
        ("1d0", "sides"),
        ("(" * 300, "at most 200 characters"),
        ("1 / (n - 3)", "divide by zero"),
        ("(n * 1000)d6", "at most 1,000 dice"),
        ("99999 * 99999 * n", "passes the limit"),
    ],
)
def test_refusals(text, why):
    with pytest.raises(Refusal, match=why):
        plan(text, n=3).total([])


def test_damage_is_split_by_type():
    assert split_by_type("2d10 + 6 Piercing plus 1d6 fire damage") == (
        ("2d10 + 6", "piercing"),
        ("1d6", "fire"),
    )
    assert split_by_type("1d8+3") == (("1d8+3", ""),)
