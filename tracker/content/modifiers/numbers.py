"""Tells a bonus, such as `+2`, from a plain number in the cells of a table."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tracker.files.fields import with_plain_sign
from tracker.text import squeezed

MODIFIER_WORDS = ("mod", "modifier", "bonus")
USUAL_BONUS = 5  # Few bonuses are higher, and few scores or rolled totals are as low.

_HIGH_BONUS = 9
_NUMBER = re.compile(r"([-+]?)([0-9]{1,6})(?:[.,]0{1,2})?(?: ?\((.*)\))?")


class Number(NamedTuple):
    value: int
    sign: str  # As it is written, and so perhaps empty.
    remark: str = ""  # What follows in brackets.

    @property
    def in_brackets(self) -> "Number | None":
        return read_number(self.remark)

    def could_be_bonus(self, highest: int) -> bool:
        """Says whether it is signed or low. The 4 of `4 (-3)` is no bonus, since the -3 is."""
        other = self.in_brackets
        return bool(self.sign) or (self.value <= highest and not (other and other.sign))


def read_number(cell: object) -> Number | None:
    return _read_text(str(cell)[:200]) if isinstance(cell, str | int | float) else None


@lru_cache(maxsize=1024)  # A bestiary has the same few scores thousands of times.
def _read_text(text: str) -> Number | None:
    match = _NUMBER.fullmatch(with_plain_sign(text))
    return Number(int(match[1] + match[2]), match[1], match[3] or "") if match else None


def highest_plain_bonus(numbers: Iterable[Number]) -> int:
    """Returns how high a bonus with no sign may be, among numbers of which some are signed.

    A spreadsheet drops the plus of `+7`. Where one is kept, a plain 7 is hardly a bonus.
    """
    keeps_plain_numbers = any(each.sign == "+" or each.value > _HIGH_BONUS for each in numbers)
    return USUAL_BONUS if keeps_plain_numbers else _HIGH_BONUS


@lru_cache(maxsize=1024)
def says_modifier(title: str) -> bool:
    return squeezed(title).endswith(tuple(map(squeezed, MODIFIER_WORDS)))
