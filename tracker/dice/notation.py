"""Reads dice expressions such as `4d6kh3 + 2 strength`."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.dice.labels import DICE, check_label, label_end
from tracker.errors import Refusal
from tracker.text import clean_text, quoted

MAX_CHARACTERS = 200
MAX_DICE = 1_000
MAX_SIDES = 1_000_000

_POOL = re.compile(
    r"(?P<number>[0-9]*) ?d ?(?P<sides>[0-9]+|%|(?<=d)f(?=k[hl]|d[hl]|[^a-z]|$))(?P<explodes> ?!)?"
    r"(?: ?(?P<select>[kd][hl])(?: ?(?P<how_many>[0-9]+)|(?![a-z])))?(?P<explodes_last> ?!)?"
    r"(?:(?P<compares>[<>]=|[≤≥])(?P<mark>[0-9]+))?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[0-9]+")
_SIGNS = str.maketrans("−×÷＋－＊／０１２３４５６７８９", "-*/+-*/0123456789")
# These are signs only before a term. Elsewhere they may be part of a label.
_DASH = re.compile(rf"[‐‑‒–—](?= ?(?:[0-9(]|{DICE}))", re.IGNORECASE)
_TIMES = re.compile(r"(?<=[0-9)%!])( ?)[x·⋅✕](?= ?[0-9(])", re.IGNORECASE)


class _FateSides(int):
    """The three sides of a Fate die, which a source of faces can tell from those of a d3."""


FATE = _FateSides(3)
FATE_SHIFT = 2  # Its sides 1, 2 and 3 show −1, 0 and +1.


class Pool(NamedTuple):
    number: int
    sides: int
    explodes: bool
    keep: int | None
    keep_lowest: bool
    notation: str
    successes: range | None = None  # The faces that count 1 each, if the dice are not added up.

    def face(self, side: int) -> int:
        return side - FATE_SHIFT if self.sides is FATE else side

    def worth(self, side: int) -> int:
        """Returns what a die that has fallen on this side adds to the total."""
        face = self.face(side)
        return face if self.successes is None else int(face in self.successes)


class Negated(NamedTuple):
    term: "Term"


class Bracketed(NamedTuple):
    term: "Term"


class Labelled(NamedTuple):
    term: "Term"
    label: str


class Operation(NamedTuple):
    left: "Term"
    sign: str
    right: "Term"


Term = int | Pool | Negated | Bracketed | Labelled | Operation


class Expression(NamedTuple):
    term: Term
    label: str  # Of the whole: the words at its end, if no other term has any.


@lru_cache(maxsize=512)
def parse(text: str) -> Expression:
    text = clean_text(text)
    if not text:
        raise Refusal("Give dice to roll, such as 2d6+1.")
    return _Parser(text).expression()


def has_dice(term: Term) -> bool:
    if isinstance(term, Operation):
        return has_dice(term.left) or has_dice(term.right)
    return isinstance(term, Pool) or (not isinstance(term, int) and has_dice(term.term))


@lru_cache(maxsize=512)
def split_bonus(text: str) -> tuple[str, int]:
    """`2d6+2 fire` is `2d6` and 2, so that it can be typed like any roll with a modifier."""
    term, label = parse(text)
    dice = clean_text(text).removesuffix(label).strip()
    match = re.fullmatch(r"(.*[^-+ ]) ?[-+−] ?[0-9]+", dice)
    if match and isinstance(term, Operation) and term.sign in "+-" and isinstance(term.right, int):
        return match[1], term.right if term.sign == "+" else -term.right
    return dice, 0


class _Parser:
    """Recursive descent, whose depth the limit on characters bounds."""

    def __init__(self, typed: str) -> None:
        self._typed = typed
        # As long as what was typed, so that labels can be cut from that.
        self._text = _TIMES.sub(r"\1*", _DASH.sub("-", typed.translate(_SIGNS)))
        self._index = 0
        self._depth = self._dice_count = 0
        self._keeps_dice = self._has_labels = False
        self._last_label = ""

    def expression(self) -> Expression:
        term = self._sum()
        if self._index < len(self._text):
            raise self._error()
        return Expression(term, self._last_label)

    def _sum(self) -> Term:
        term = self._product()
        while sign := self._take("+-"):
            term = Operation(term, sign, self._product())
        return term

    def _product(self) -> Term:
        term = self._labelled()
        while sign := self._take("*/"):
            term = Operation(term, sign, self._labelled())
        return term

    def _labelled(self) -> Term:
        term, start = self._factor(), self._index
        following = self._text[start : start + 2]
        if not following.startswith((" ", "[")) or following.strip() in tuple("+-*/)"):
            return term
        end = label_end(self._text, start, in_brackets=self._depth > 0)
        label = self._typed[start:end].strip()
        check_label(label, self._keeps_dice)
        if re.match(r"\w[-/][0-9]+(?![0-9d])", self._text[end - 1 :]):
            raise Refusal(
                f"{quoted(self._typed[start:].strip())} could be a label or arithmetic. "
                "Put the label in quotes, or a space before the sign."
            )
        self._index = end
        if end == len(self._text) and not self._has_labels:
            self._last_label = label
            return term
        self._has_labels = True
        return Labelled(term, label)

    def _factor(self) -> Term:
        if sign := self._take("+-"):
            return Negated(self._factor()) if sign == "-" else self._factor()
        if self._take("("):
            self._depth += 1
            inner = self._sum()
            self._depth -= 1
            if self._take(")"):
                return Bracketed(inner)
            if self._index == len(self._text):
                raise Refusal("A bracket is opened and never closed.")
            raise self._error()
        if match := _POOL.match(self._text, self._index):
            self._advance(match.end())
            return self._pool(match)
        if match := _NUMBER.match(self._text, self._index):
            self._advance(match.end())
            return int(match[0])
        raise self._error()

    def _pool(self, match: re.Match[str]) -> Pool:
        number = int(match["number"] or 1)
        sides = {"%": 100, "f": FATE}.get(match["sides"].lower()) or int(match["sides"])
        explodes = bool(match["explodes"] or match["explodes_last"])
        self._dice_count += number
        if self._dice_count > MAX_DICE:
            raise Refusal(f"An expression has at most {MAX_DICE:,} dice.")
        if not 1 <= sides <= MAX_SIDES:
            raise Refusal(f"A die has 1 to {MAX_SIDES:,} sides.")
        if explodes and sides == 1:
            raise Refusal("A d1 would explode for ever.")
        if explodes and sides is FATE:
            raise Refusal("Fate dice do not explode.")
        keep, select = None, (match["select"] or "").lower()
        if select:
            how_many, drops = int(match["how_many"] or 1), select.startswith("d")
            keep = number - how_many if drops else how_many
            if not 1 <= keep <= number:
                raise Refusal(f"Cannot {'drop' if drops else 'keep'} {how_many} of {number} dice.")
            if drops and explodes:
                raise Refusal("Dice that explode can be kept, as in 4d6!kh3, but not dropped.")
            self._keeps_dice = True
        notation = match[0].replace(" ", "").lower().replace("df", "dF")
        successes = None
        if match["compares"]:
            if (mark := int(match["mark"])) > MAX_SIDES:
                raise Refusal(f"Dice are compared with a number up to {MAX_SIDES:,}.")
            is_high = match["compares"] in (">=", "≥")
            successes = range(mark, MAX_SIDES + 1) if is_high else range(-1, mark + 1)
        return Pool(number, sides, explodes, keep, select in ("kl", "dh"), notation, successes)

    def _take(self, signs: str) -> str:
        """The next character if it is one of `signs`. Skips a space either way."""
        if self._text.startswith(" ", self._index):
            self._index += 1
        sign = self._text[self._index : self._index + 1]
        if not sign or sign not in signs:
            return ""
        self._advance(self._index + 1)
        return sign

    def _advance(self, index: int) -> None:
        if index > MAX_CHARACTERS:
            raise Refusal(f"An expression has at most {MAX_CHARACTERS} characters.")
        self._index = index

    def _error(self) -> Refusal:
        rest = self._typed[self._index :]
        if rest.startswith(","):
            return Refusal("Dice cannot be listed with commas. Add them, or keep some: 2d6kh1.")
        if rest:
            return Refusal(f"Cannot read {quoted(rest)} as dice. Write them like 2d6+1.")
        return Refusal("The expression ends where dice or a number should follow.")
