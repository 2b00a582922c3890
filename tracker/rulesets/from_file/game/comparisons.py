"""The `if` of an outcome or a trigger: formulas that are compared, as in `roll <= skill / 5`."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from tracker.dice.formulas import parse_formula
from tracker.dice.notation import MAX_CHARACTERS
from tracker.errors import Refusal
from tracker.text import clean_text, fold, quoted

_SIGNS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge, "≥": operator.ge, "<=": operator.le, "≤": operator.le,
    "==": operator.eq, "!=": operator.ne, "=": operator.eq, ">": operator.gt, "<": operator.lt,
}  # fmt: skip
_SIGN = re.compile(f"({'|'.join(_SIGNS)})")
_DICE = re.compile(r"(?<![^\W\d])d[0-9%]")
NO_DICE = "An if cannot have dice. It can read what was rolled, but cannot count those dice again."


class _Comparison(NamedTuple):
    left: str
    sign: str
    right: str


@lru_cache(maxsize=512)
def _parse(text: str) -> tuple[tuple[_Comparison, ...], ...]:
    groups = fold(text).split(" or ")
    return tuple(tuple(map(_parse_one, group.split(" and "))) for group in groups)


def _parse_one(text: str) -> _Comparison:
    parts = [part.strip() for part in _SIGN.split(text)]
    if len(parts) > 3 and _DICE.search(text):  # The sign of a pool looks like a comparison.
        raise Refusal(NO_DICE)
    if len(parts) > 3 or not all(parts):
        raise Refusal(f"Cannot read {quoted(text)}. Write it like: roll >= 3 and roll <= skill")
    return _Comparison(*parts) if len(parts) == 3 else _Comparison(parts[0], ">", "0")


def read_comparisons(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError('must be in quotes, such as "roll <= skill / 5"')
    if len(text := clean_text(value)) > MAX_CHARACTERS:
        raise ValueError(f"has at most {MAX_CHARACTERS} characters")
    try:
        for formula in formulas_in(text):
            parse_formula(formula)
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    return text


def formulas_in(text: str | None) -> list[str]:
    groups = _parse(text) if text else ()
    return [side for group in groups for left, _, right in group for side in (left, right)]


def is_true(text: str | None, value_of: Callable[[str], int]) -> bool:
    """Says whether the comparisons hold. Where none is written, they do."""
    return text is None or any(
        all(_SIGNS[sign](value_of(left), value_of(right)) for left, sign, right in group)
        for group in _parse(text)
    )
