"""Matches a field's name as a person has written it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

from tracker.text import keyword

ValueT = TypeVar("ValueT")

_UNIT_IN_BRACKETS = re.compile(r"\s*[(\[][^()\[\]]*[)\]]\s*$")


class Spellings:
    def __init__(self, *tables: Mapping[str, str]) -> None:
        """Each table gives, for a field, its other spellings set apart by spaces."""
        self.fields_by_spelling = {
            spelling: field
            for table in tables
            for field, spellings in table.items()
            for spelling in spellings.split()
        }

    def field_name(self, written: str) -> str:
        """`Hit Points (max)` is `lp`."""
        word = _as_a_word(written)
        return self.fields_by_spelling.get(word, word)

    def by_field(self, values: Mapping[str, ValueT], errors: dict[str, str]) -> dict[str, ValueT]:
        """The values under their fields' own names. A field given twice is added to `errors`."""
        found: dict[str, ValueT] = {}
        for written, value in values.items():
            if (field := self.field_name(written)) in found:
                errors[field] = f'{field} is given twice, the second time as "{written}".'
            found[field] = value
        return found


@lru_cache(maxsize=4096)
def _as_a_word(written: str) -> str:
    return keyword(_UNIT_IN_BRACKETS.sub("", written[:200]) or written)
