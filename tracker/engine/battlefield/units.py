"""The unit in which a game measures. Every length that rules and views see is in it."""

import re
from typing import NamedTuple

from tracker.engine.battlefield.squares import STEP

_WITH_UNIT = re.compile(
    r"\s*([-+−]?[0-9]{1,9})\s*(?:(?P<m>m|metres?|meters?)|(?P<ft>ft|feet|foot|['’′])|sq|squares?)\.?\s*",
    re.IGNORECASE,
)


class Unit(NamedTuple):
    name: str
    square: float  # The side of a map's square.
    reach: int  # Unless the game says otherwise.

    def from_map(self, decimetres: int) -> float:
        return to_tenths(decimetres * self.square / STEP)

    def to_map(self, length: float) -> int:
        return round(length * STEP / self.square)

    def converted(self, written: object) -> object:
        """Converts a length with a unit to a number in this unit. Other values are unchanged."""
        match = _WITH_UNIT.fullmatch(written) if isinstance(written, str) else None
        if not match or self == METRES:  # The fields of files read feet as metres by themselves.
            return written
        given = METRES if match["m"] else FEET if match["ft"] else SQUARES
        return round(int(match[1].replace("−", "-")) * self.square / given.square)


METRES, FEET, SQUARES = Unit("m", 1.5, 2), Unit("ft", 5, 5), Unit("squares", 1, 1)


def to_tenths(length: float) -> float:
    """Rounds to tenths. A whole number becomes an int, so that it prints as `3`, not `3.0`."""
    tenths = round(length * 10)
    return tenths / 10 if tenths % 10 else tenths // 10
