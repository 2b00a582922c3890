"""Reads a game's formulas: dice and arithmetic, with names, `min`, `max` and `(count)d6`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from tracker.dice.notation import MAX_CHARACTERS, parse
from tracker.errors import Refusal
from tracker.text import fold, quoted

FUNCTIONS = ("min", "max")
TARGET = "target."  # Starts a name that is read off the other party's sheet.

_WORD = r"[^\W\d]\w*"
_SIDES = r"d(?:[0-9]+|%)!?(?:[kd][hl][0-9]*)?!?(?!\w)"
_TOKEN = re.compile(
    rf" ?(?:(?P<dice>{_SIDES})|(?P<number>[0-9]+)|(?P<name>{_WORD}(?:\.{_WORD})?)"
    r"|(?P<compares>[<>]=)|(?P<sign>.))"
)
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<="})


class Name(NamedTuple):
    name: str  # Such as `might` or `target.guard`.


class Dice(NamedTuple):
    number: "Node"
    sides: str  # All that follows the number, as in `d6kh3`.
    mark: "Node | None" = None  # What each die is compared with, if `sides` ends in `>=` or `<=`.
    is_targets: bool = False  # Whether the target rolls them. It is known once names are filled in.

    @property
    def counts_successes(self) -> bool:
        return "=" in self.sides


class Call(NamedTuple):
    function: str
    arguments: tuple["Node", ...]


class Operation(NamedTuple):
    left: "Node"
    sign: str
    right: "Node"


class Value(NamedTuple):
    """A name, once its number is known."""

    name: str
    amount: int


Node = int | Name | Dice | Call | Operation | Value


@dataclass(frozen=True, eq=False)  # Compared by identity, so that it is quick as a cache's key.
class Formula:
    text: str
    tree: Node
    names: tuple[str, ...]


@lru_cache(maxsize=2048)
def parse_formula(text: str) -> Formula:
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"A formula has at most {MAX_CHARACTERS} characters.")
    tree = _Parser(fold(text).translate(_SIGNS)).formula()
    names = [node.name for node in nodes_of(tree) if isinstance(node, Name)]
    return Formula(text, tree, tuple(dict.fromkeys(names)))


def is_name(text: str) -> bool:
    return (
        bool(re.fullmatch(_WORD, text)) and not re.fullmatch(_SIDES, text) and text not in FUNCTIONS
    )


def nodes_of(node: Node) -> list[Node]:
    """Itself, and all that it is made of."""
    parts: tuple[Node, ...] = ()
    if isinstance(node, Operation):
        parts = node.left, node.right
    elif isinstance(node, Call):
        parts = node.arguments
    elif isinstance(node, Dice):
        parts = (node.number,) if node.mark is None else (node.number, node.mark)
    return [node, *[each for part in parts for each in nodes_of(part)]]


def has_dice(node: Node) -> bool:
    return any(isinstance(each, Dice) for each in nodes_of(node))


class _Parser:
    """Recursive descent, whose depth the limit on characters bounds."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = list(_TOKEN.finditer(text))[::-1]

    def formula(self) -> Node:
        node = self._sum()
        if self._tokens:
            raise self._error()
        return node

    def _sum(self) -> Node:
        node = self._product()
        while sign := self._take("sign", "+-"):
            node = Operation(node, sign, self._product())
        return node

    def _product(self) -> Node:
        node = self._factor()
        while sign := self._take("sign", "*/"):
            node = Operation(node, sign, self._factor())
        return node

    def _factor(self) -> Node:
        if sign := self._take("sign", "+-"):
            return Operation(0, "-", self._factor()) if sign == "-" else self._factor()
        if sides := self._take("dice"):
            return self._dice(1, sides)
        if name := self._take("name"):
            return self._call(name) if self._take("sign", "(") else Name(name)
        node: Node
        if number := self._take("number"):
            node = int(number)
        elif self._take("sign", "("):
            node = self._sum()
            self._close_bracket()
        else:
            raise self._error()
        if self._tokens and self._tokens[-1][0] == "df":  # On its own, `df` may be a stat.
            self._tokens.pop()
            return self._dice(node, "dF")
        return self._dice(node, sides) if (sides := self._take("dice")) else node

    def _dice(self, number: Node, sides: str) -> Dice:
        if has_dice(number):
            raise Refusal("The number of dice cannot itself be dice.")
        parse(f"{number}{sides}" if isinstance(number, int) else f"100{sides}")
        if not (compares := self._take("compares")):
            return Dice(number, sides)
        if has_dice(mark := self._factor()):
            raise Refusal("What dice are compared with cannot itself be dice.")
        return Dice(number, sides + compares, mark)

    def _call(self, function: str) -> Call:
        if function not in FUNCTIONS:
            raise Refusal(f"Unknown function {quoted(function)}. There are min and max.")
        arguments = [self._sum()]
        while self._take("sign", ","):
            arguments.append(self._sum())
        self._close_bracket()
        if len(arguments) < 2:
            raise Refusal(f"{function} takes two values or more, as in {function}(1, might).")
        return Call(function, tuple(arguments))

    def _close_bracket(self) -> None:
        if not self._take("sign", ")"):
            raise self._error() if self._tokens else Refusal("A bracket is never closed.")

    def _take(self, kind: str, among: str = "") -> str:
        token = self._tokens[-1][kind] if self._tokens else None
        if not token or (among and token not in among):
            return ""
        self._tokens.pop()
        return token

    def _error(self) -> Refusal:
        if not self._tokens:
            return Refusal("The formula ends where a number, a name or dice should follow.")
        rest = self._text[self._tokens[-1].start() :].strip()
        return Refusal(f"Cannot read {quoted(rest)}. A formula is written like (might)d6 + 2.")
