"""The trait that is being read, and the form of a pattern that reads one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tracker.content.importing.reading.feature import Fields, Played

Found = re.Match[str]


class Trait(NamedTuple):
    """Holds the feature that is being read."""

    name: str
    usual: Fields  # Its limits, and the kind of action that its section gives it.
    speed: int
    played: Played
    flies: bool = False

    def add(self, suffix: str = "", /, **fields: object) -> None:
        self.played.add(f"{self.name} {suffix}".strip(), self.usual | fields)

    def always(self, only_if: str | None = None, /, **effects: int | str) -> None:
        self.add(always=True, effects=effects, **({"only_if": only_if} if only_if else {}))


Handler = Callable[[Trait, Found], bool | None]  # False says that it is played only in part.
TYPES = r"[a-z]{3,12}(?:,? or [a-z]{3,12}|, [a-z]{3,12}){0,4}"
ABLE = "(?:isn't incapacitated|doesn't have the incapacitated condition)"


class Patterns(list[tuple[str, Handler]]):
    def add(self, pattern: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append((rf"(?:{pattern})(?:\. |$)", handler))
            return handler

        return register
