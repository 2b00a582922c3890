"""Damage that names its types, as in `2d10+6 piercing + 1d6 fire`."""

import re
from functools import lru_cache

_TYPE = re.compile(
    r"(?<=[0-9%)!]) +(?!plus\b|and\b)([^\W\d]{3,})(?: damage)?(?: *(?:\+|,|\bplus\b|\band\b) *|$)",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def split_by_type(text: str) -> tuple[tuple[str, str], ...]:
    """Each amount with its type, which is empty where none is named."""
    *typed, rest = _TYPE.split(text)
    parts = [(amount, kind.lower()) for amount, kind in zip(typed[::2], typed[1::2], strict=True)]
    return (*parts, (rest, "")) if rest or not parts else tuple(parts)
