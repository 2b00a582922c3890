"""Damage that names its types, as in `2d10+6 piercing + 1d6 fire`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tracker.errors import unknown_word

MAGICAL = "magical "  # Before a type of damage: it passes what stops only nonmagical attacks.

_TYPE = re.compile(
    rf"(?<=[0-9%)!]) +(?!plus\b|and\b)((?:{MAGICAL})?[^\W\d]{{3,}})(?: damage)?"
    r"(?: *(?:\+|,|\bplus\b|\band\b) *|$)",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def split_by_type(text: str) -> tuple[tuple[str, str], ...]:
    """Each amount with its type, which is empty where none is named."""
    *typed, rest = _TYPE.split(text)
    parts = [(amount, kind.lower()) for amount, kind in zip(typed[::2], typed[1::2], strict=True)]
    return (*parts, (rest, "")) if rest or not parts else tuple(parts)


def split_by_known_type(text: str, known: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """For damage that is typed in play, where a type may be `MAGICAL`."""
    parts = split_by_type(text)
    for _, kind in parts:
        if kind and (plain := kind.removeprefix(MAGICAL)) not in known:
            raise unknown_word("type of damage", plain, known)
    return parts
