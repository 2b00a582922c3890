"""Reads dice expressions such as `4d6kh3 + 2 strength`."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.errors import Refusal, quoted
from tracker.text import clean_text

MAX_CHARACTERS = 200
MAX_DICE = 1_000
MAX_SIDES = 1_000_000

_DICE = re.compile(
    r"([0-9]*) ?d ?([0-9]+|%)( ?!)?(?: ?k([hl])(?: ?([0-9]+)|(?![a-z])))?( ?!)?", re.IGNORECASE
)
_NUMBER = re.compile(r"[0-9]+")
_SIGNS = str.maketrans("−×÷", "-*/")


class Pool(NamedTuple):
    number: int
    sides: int
    explodes: bool
    keep: int | None
    keep_lowest: bool
    notation: str


class Negated(NamedTuple):
    term: "Term"


class Bracketed(NamedTuple):
    term: "Term"


class Operation(NamedTuple):
    left: "Term"
    sign: str
    right: "Term"


Term = int | Pool | Negated | Bracketed | Operation


class Expression(NamedTuple):
    term: Term
    label: str


@lru_cache(maxsize=512)
def parse(text: str) -> Expression:
    text = clean_text(text)
    if not text:
        raise Refusal("Give dice to roll, such as 2d6+1.")
    parser = _Parser(text.translate(_SIGNS))
    term = parser.sum()
    label = text[parser.index :].strip()
    stands_apart = text[parser.index - 1] == " "
    if label and (not stands_apart or label[0] in "()!%.,0123456789" or _DICE.match(label)):
        raise parser.error()
    if len(label) > MAX_CHARACTERS:
        raise Refusal(f"A roll's label has at most {MAX_CHARACTERS} characters.")
    return Expression(term, label)


class _Parser:
    """Recursive descent, whose depth the limit on characters bounds."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.index = 0
        self.dice_count = 0

    def sum(self) -> Term:
        term = self.product()
        while sign := self.take("+-"):
            term = Operation(term, sign, self.product())
        return term

    def product(self) -> Term:
        term = self.factor()
        while sign := self.take("*/"):
            term = Operation(term, sign, self.factor())
        return term

    def factor(self) -> Term:
        if sign := self.take("+-"):
            return Negated(self.factor()) if sign == "-" else self.factor()
        if self.take("("):
            inner = self.sum()
            if not self.take(")"):
                raise Refusal("A bracket is opened and never closed.")
            return Bracketed(inner)
        if match := _DICE.match(self.text, self.index):
            self.advance(match.end())
            return self.pool(match)
        if match := _NUMBER.match(self.text, self.index):
            self.advance(match.end())
            return int(match[0])
        raise self.error()

    def pool(self, match: re.Match[str]) -> Pool:
        number = int(match[1] or 1)
        sides = 100 if match[2] == "%" else int(match[2])
        explodes = bool(match[3] or match[6])
        keep = int(match[5] or 1) if match[4] else None
        self.dice_count += number
        if self.dice_count > MAX_DICE:
            raise Refusal(f"An expression has at most {MAX_DICE:,} dice.")
        if not 1 <= sides <= MAX_SIDES:
            raise Refusal(f"A die has 1 to {MAX_SIDES:,} sides.")
        if explodes and sides == 1:
            raise Refusal("A d1 would explode for ever.")
        if keep is not None and not 1 <= keep <= number:
            raise Refusal(f"Cannot keep {keep} of {number} dice.")
        notation = match[0].replace(" ", "").lower()
        return Pool(number, sides, explodes, keep, match[4] in ("l", "L"), notation)

    def take(self, signs: str) -> str:
        """The next character if it is one of `signs`. Skips a space either way."""
        if self.text.startswith(" ", self.index):
            self.index += 1
        sign = self.text[self.index : self.index + 1]
        if not sign or sign not in signs:
            return ""
        self.advance(self.index + 1)
        return sign

    def advance(self, index: int) -> None:
        if index > MAX_CHARACTERS:
            raise Refusal(f"An expression has at most {MAX_CHARACTERS} characters.")
        self.index = index

    def error(self) -> Refusal:
        if rest := self.text[self.index :]:
            return Refusal(f"Cannot read {quoted(rest)} as dice. Write them like 2d6+1.")
        return Refusal("The expression ends where dice or a number should follow.")
