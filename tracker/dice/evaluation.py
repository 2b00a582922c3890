"""Puts numbers into a formula, and sorts it into the dice to roll and what is added to them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import inf
from operator import mul
from typing import NamedTuple

from tracker.dice.formulas import (
    TARGET,
    Call,
    Dice,
    Formula,
    Name,
    Node,
    Operation,
    Value,
    has_dice,
    nodes_of,
)
from tracker.dice.notation import parse
from tracker.dice.rolling import calculate, typical_total
from tracker.errors import Refusal
from tracker.text import quoted

MAX_VALUE = 10**9
MAX_PARTS = 300
MAX_SEPARATE_ROLLS = 10

_SELECTION = re.compile(r"([kd])[hl]([0-9]*)")


class TooManyRolls(Refusal):
    """A formula needs more separate rolls than the limit."""


class RollPlan(NamedTuple):
    """Most formulas are dice plus numbers, perhaps within bounds. Those are one roll."""

    dice: tuple[str, ...]  # Each is asked for on its own.
    modifiers: tuple[tuple[str, int], ...] = ()
    bonus: int = 0  # Their sum.
    lowest: float = -inf
    highest: float = inf
    tree: Node | None = None  # If it is no plain sum.
    formula: str = ""  # As it is written, for errors.
    signs: tuple[int, ...] = ()  # Of each of `dice`, in a sum whose pools are asked for one by one.
    of_target: tuple[int, ...] = ()  # The indices of the dice that the target rolls.

    def total(self, rolled: list[int]) -> int:
        if self.tree is not None:
            try:
                return _evaluate(self.tree, iter(rolled))
            except Refusal as refusal:
                raise _naming(self.formula, refusal) from None
        shown = sum(map(mul, self.signs, rolled)) if self.signs else sum(rolled)
        return int(max(self.lowest, min(shown + self.bonus, self.highest)))

    @property
    def typical(self) -> int:
        return self.total([round(typical_total(dice)) for dice in self.dice])

    def working(self, rolled: list[int]) -> str:
        """For one that is no plain sum: the formula with its numbers."""
        return "" if self.tree is None else _text(self.tree, iter(rolled))


@lru_cache(maxsize=8192)
def plan_roll(formula: Formula, values: tuple[Node, ...], dice_times: int = 1) -> RollPlan:
    """`values` are those of the formula's names. `dice_times` multiplies the number of all dice."""
    try:
        filled = _fill_in(formula.tree, dict(zip(formula.names, values, strict=True)), dice_times)
        return _plan(filled)._replace(formula=formula.text)
    except Refusal as refusal:
        raise _naming(formula.text, refusal) from None


def _naming(formula: str, refusal: Refusal) -> Refusal:
    return type(refusal)(f"In {quoted(formula)}: {refusal}")


def value_of(formula: Formula, values: tuple[Node, ...]) -> Node:
    """A number, or if it has dice, the formula with its names filled in."""
    plan = plan_roll(formula, values)
    if not plan.dice:
        return plan.total([])
    return _fill_in(formula.tree, dict(zip(formula.names, values, strict=True)), 1)


def _fill_in(
    node: Node, values: dict[str, Node], dice_times: int, sign: int = 1, is_targets: bool = False
) -> Node:
    match node:
        case Name(name):
            if isinstance(value := values[name], int):
                return Value(name, value)
            return _fill_in(value, {}, dice_times, sign, name.startswith(TARGET))
        case Dice(number, sides, mark):
            filled = _fill_in(number, values, 1)
            if has_dice(filled):
                raise Refusal("The number of dice cannot itself be dice.")
            if mark is not None:
                if has_dice(mark := _fill_in(mark, values, 1)):
                    raise Refusal("What dice are compared with cannot itself be dice.")
                sides += str(max(0, _evaluate(mark, iter(()))))
            dice = _so_many_dice(dice_times * _evaluate(filled, iter(())), sides)
            # Dice that are summed stay with the roller, whom released scripts expect to be asked.
            if isinstance(dice, Dice) and dice.counts_successes:
                return dice._replace(is_targets=is_targets or _is_targets(node, sign))
            return dice
        case Call(function, arguments):
            parts = (_fill_in(each, values, dice_times, sign, is_targets) for each in arguments)
            return Call(function, tuple(parts))
        case Operation(left, operator, right):
            return Operation(
                _fill_in(left, values, dice_times, sign, is_targets),
                operator,
                _fill_in(right, values, dice_times, -sign if operator == "-" else sign, is_targets),
            )
    return node


def _is_targets(dice: Dice, sign: int) -> bool:
    """Says whether the pool's size starts with a stat of the target's, or is taken off with one."""
    leaves = [each for each in nodes_of(dice.number) if isinstance(each, Name | int)]
    telling = leaves if sign < 0 else leaves[:1]
    return dice.is_targets or any(
        isinstance(each, Name) and each.name.startswith(TARGET) for each in telling
    )


def _so_many_dice(number: int, sides: str) -> Node:
    """Of too few dice, all are kept, or all are dropped."""
    if (selection := _SELECTION.search(sides)) and int(selection[2] or 1) >= number:
        number, sides = number if selection[1] == "k" else 0, _SELECTION.sub("", sides)
    return Dice(number, sides) if number > 0 else 0


def _plan(tree: Node) -> RollPlan:
    if len(nodes := nodes_of(tree)) > MAX_PARTS:
        raise Refusal(f"Written out, it has more than {MAX_PARTS} parts.")
    inner, lowest, highest = tree, -inf, inf
    while isinstance(inner, Call) and len(with_dice := [*filter(has_dice, inner.arguments)]) == 1:
        fixed = [_evaluate(each, iter(())) for each in inner.arguments if not has_dice(each)]
        if inner.function == "max":
            lowest = max(lowest, min(max(fixed), highest))
        else:
            highest = min(highest, max(min(fixed), lowest))
        inner = with_dice[0]
    terms = list(_terms(inner, 1))
    pools = [each for each in nodes if isinstance(each, Dice)]
    of_target = tuple(at for at, each in enumerate(pools) if each.is_targets)
    if any(has_dice(term) and not isinstance(term, Dice) for _, term in terms):
        return RollPlan(_one_by_one(pools), tree=tree, of_target=of_target)
    amounts = [
        (_label(term), sign * _evaluate(term, iter(())))
        for sign, term in terms
        if not has_dice(term)
    ]
    modifiers = tuple((label, amount) for label, amount in amounts if amount)
    plan = RollPlan((), modifiers, sum(amount for _, amount in modifiers), lowest, highest)
    summed = [(sign, term) for sign, term in terms if isinstance(term, Dice)]
    if of_target or any(sign < 0 and term.counts_successes for sign, term in summed):
        signs = tuple(sign for sign, _ in summed)
        return plan._replace(dice=_one_by_one(pools), signs=signs, of_target=of_target)
    joined = "".join(f"{'+' if sign > 0 else '-'}{_notation(term)}" for sign, term in summed)
    if joined := joined.removeprefix("+"):
        parse(joined)  # Refuses too many dice.
    return plan._replace(dice=(joined,) if joined else ())


def _one_by_one(pools: list[Dice]) -> tuple[str, ...]:
    dice = tuple(map(_notation, pools))
    if len(dice) > MAX_SEPARATE_ROLLS:
        raise TooManyRolls(f"It needs more than {MAX_SEPARATE_ROLLS} separate rolls.")
    return dice


def _terms(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    if isinstance(node, Operation) and node.sign in "+-":
        yield from _terms(node.left, sign)
        yield from _terms(node.right, sign if node.sign == "+" else -sign)
    else:
        yield sign, node


def _notation(dice: Dice) -> str:
    parse(notation := f"{dice.number}{dice.sides}")
    return notation


def _label(node: Node) -> str:
    return "bonus" if isinstance(node, int) else _text(node, None)


def _evaluate(node: Node, rolled: Iterator[int]) -> int:
    match node:
        case int(amount) | Value(_, amount):
            pass
        case Dice():
            amount = next(rolled)
        case Call(function, arguments):
            amount = (min if function == "min" else max)(
                _evaluate(each, rolled) for each in arguments
            )
        case Operation(left, sign, right):
            amount = calculate(_evaluate(left, rolled), sign, _evaluate(right, rolled))
    if abs(amount) > MAX_VALUE:
        raise Refusal(f"A number passes the limit of {MAX_VALUE:,}.")
    return amount


def _text(node: Node, rolled: Iterator[int] | None) -> str:
    """With numbers for its dice and names or, without `rolled`, with its names."""
    match node:
        case Value(name, amount):
            return str(amount) if rolled else name
        case Dice():
            return str(next(rolled)) if rolled else _notation(node)
        case Call(function, arguments):
            return f"{function}({', '.join(_text(each, rolled) for each in arguments)})"
        case Operation(left, sign, right):
            one, other = (
                f"({_text(each, rolled)})" if isinstance(each, Operation) else _text(each, rolled)
                for each in (left, right)
            )
            return f"{one} {sign} {other}"
    return str(node)
