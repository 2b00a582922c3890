"""Rolls a parsed expression, keeping every face."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.dice.notation import MAX_DICE, Bracketed, Expression, Negated, Pool, Term
from tracker.errors import Refusal


class ExpressionResult(NamedTuple):
    working: str  # The expression with its faces; a die that is not kept is in round brackets.
    total: int
    label: str = ""

    def __str__(self) -> str:
        return f"{self.label + ': ' if self.label else ''}{self.working} = {self.total}"


def roll(expression: Expression, face: Callable[[int], int]) -> ExpressionResult:
    return ExpressionResult(*_evaluate(expression.term, face), expression.label)


def _evaluate(term: Term, face: Callable[[int], int]) -> tuple[str, int]:
    if isinstance(term, int):
        return str(term), term
    if isinstance(term, Pool):
        return _roll_pool(term, face)
    if isinstance(term, Negated | Bracketed):
        working, total = _evaluate(term.term, face)
        return (f"-{working}", -total) if isinstance(term, Negated) else (f"({working})", total)
    left_working, left = _evaluate(term.left, face)
    right_working, right = _evaluate(term.right, face)
    return f"{left_working} {term.sign} {right_working}", _calculate(left, term.sign, right)


def _calculate(left: int, sign: str, right: int) -> int:
    if sign == "/":
        if right == 0:
            raise Refusal("Cannot divide by zero.")
        return left // right
    return {"+": left + right, "-": left - right, "*": left * right}[sign]


def _roll_pool(pool: Pool, face: Callable[[int], int]) -> tuple[str, int]:
    faces: list[int] = []
    owed = pool.number
    while owed:
        faces.append(face(pool.sides))
        # The cap only bounds the loop: fair dice come nowhere near it.
        if not (pool.explodes and faces[-1] == pool.sides and len(faces) < 10 * MAX_DICE):
            owed -= 1
    best_first = sorted(range(len(faces)), key=faces.__getitem__, reverse=not pool.keep_lowest)
    kept = set(best_first[: pool.keep])
    shown = "".join(f"[{n}]" if place in kept else f"({n})" for place, n in enumerate(faces))
    return f"{pool.written} {shown}".strip(), sum(faces[place] for place in kept)
