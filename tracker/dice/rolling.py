"""Rolls a parsed expression, keeping every face."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from tracker.dice.notation import (
    MAX_DICE,
    Bracketed,
    Expression,
    Labelled,
    Negated,
    Operation,
    Pool,
    Term,
    parse,
)
from tracker.errors import Refusal

FaceSource = Callable[[int], int]
"""Given a die's number of sides, gives the face that it shows."""


class ExpressionResult(NamedTuple):
    breakdown: str  # The expression with its faces; a die that is not kept is in round brackets.
    total: int
    label: str = ""

    def __str__(self) -> str:
        result = f"{self.breakdown} = {self.total}"
        return f"{self.label}: {result}" if self.label else result


def roll(expression: Expression, next_face: FaceSource) -> ExpressionResult:
    return ExpressionResult(*_evaluate(expression.term, next_face), expression.label)


def fixed_total(expression: Expression) -> int:
    """Returns the total of an expression that has no dice."""
    return roll(expression, lambda sides: 1).total


@lru_cache(maxsize=512)
def typical_total(dice: str) -> float:
    """With every die in its middle: the mean of a plain sum, and a quick guess at any other."""
    expression = parse(dice)
    if _counts_successes(expression.term):
        return _typical_count(expression.term)
    low = roll(expression, lambda sides: (sides + 1) // 2)
    high = roll(expression, lambda sides: sides // 2 + 1 if sides > 2 else 1)
    return (low.total + high.total) / 2


def _counts_successes(term: Term) -> bool:
    if isinstance(term, Operation):
        return _counts_successes(term.left) or _counts_successes(term.right)
    if isinstance(term, Pool):
        return term.successes is not None
    return not isinstance(term, int) and _counts_successes(term.term)


def _typical_count(term: Term) -> float:
    """Guesses a total that counts successes, of which a die's middle face says nothing."""
    if isinstance(term, int):
        return term
    if isinstance(term, Pool):
        if (good := term.successes) is None:
            return typical_total(term.notation)
        faces = range(max(good.start, term.face(1)), min(good.stop, term.face(term.sides) + 1))
        return (term.keep or term.number) * len(faces) / term.sides
    if not isinstance(term, Operation):
        return _typical_count(term.term) * (-1 if isinstance(term, Negated) else 1)
    left, right = _typical_count(term.left), _typical_count(term.right)
    by_sign = {"+": left + right, "-": left - right, "*": left * right}
    return by_sign.get(term.sign, left / (right or 1))


def _evaluate(term: Term, next_face: FaceSource) -> tuple[str, int]:
    if isinstance(term, int):
        return str(term), term
    if isinstance(term, Pool):
        return _roll_pool(term, next_face)
    if isinstance(term, Labelled):
        breakdown, total = _evaluate(term.term, next_face)
        return f"{breakdown} {term.label}", total
    if isinstance(term, Negated | Bracketed):
        breakdown, total = _evaluate(term.term, next_face)
        return (f"-{breakdown}", -total) if isinstance(term, Negated) else (f"({breakdown})", total)
    left_breakdown, left = _evaluate(term.left, next_face)
    right_breakdown, right = _evaluate(term.right, next_face)
    return f"{left_breakdown} {term.sign} {right_breakdown}", calculate(left, term.sign, right)


def calculate(left: int, sign: str, right: int) -> int:
    if sign == "/":
        if right == 0:
            raise Refusal("Cannot divide by zero.")
        return left // right
    if sign == "*":
        return left * right
    return left + right if sign == "+" else left - right


def _roll_pool(pool: Pool, next_face: FaceSource) -> tuple[str, int]:
    faces: list[int] = []
    left_to_roll = pool.number
    while left_to_roll:
        faces.append(next_face(pool.sides))
        # The cap only bounds the loop: fair dice come nowhere near it.
        if not (pool.explodes and faces[-1] == pool.sides and len(faces) < 10 * MAX_DICE):
            left_to_roll -= 1
    best_first = sorted(range(len(faces)), key=faces.__getitem__, reverse=not pool.keep_lowest)
    kept = set(best_first[: pool.keep])
    shown = "".join(
        f"[{n}]" if index in kept else f"({n})" for index, n in enumerate(map(pool.face, faces))
    )
    return f"{pool.notation} {shown}".strip(), sum(pool.worth(faces[index]) for index in kept)
