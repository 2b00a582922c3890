"""Field types that read values as people write them, and refuse the rest by name."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict

from tracker.errors import join_words, quoted
from tracker.text import clean_text, keyword

MAX_NAME = 80
MAX_NOTES = 2_000
MAX_LIFE = 1_000_000
MAX_METRES = 100_000

_DECIMAL = re.compile(r"[-+]?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_YES = {"true", "yes", "y", "t", "on", "1", "x", "✓", "✔", "wahr", "ja", "vrai", "oui", "verdadero"}
_NO = {"false", "no", "n", "f", "off", "0", "falsch", "nein", "faux", "non", "falso"}


def read_int(value: object, lowest: int, highest: int) -> int:
    if type(value) is not int:
        text = unicodedata.normalize("NFKC", clean_text(str(value))).replace("−", "-")
        if isinstance(value, str) and _THOUSANDS.fullmatch(text):
            raise ValueError(f"{quoted(text)} could be thousands or a decimal; write digits only")
        number = Decimal(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None
        if number is None or number != number.to_integral_value():
            raise ValueError(f"{quoted(text)} is not a whole number")
        value = int(number)
    if not lowest <= value <= highest:
        raise ValueError(f"must be from {lowest:,} to {highest:,}")
    return value


def int_between(lowest: int, highest: int) -> BeforeValidator:
    return BeforeValidator(lambda value: read_int(value, lowest, highest))


def read_metres(value: object) -> int:
    bare = re.sub(r"(?<=\d) ?m$", "", value.strip()) if isinstance(value, str) else value
    return read_int(bare, -MAX_METRES, MAX_METRES)


def read_flag(value: object) -> bool:
    word = re.sub(r"^([01])[.,]0+$", r"\1", keyword(str(value)))
    if word not in _YES and word not in _NO:
        raise ValueError(f"{quoted(value)} is neither yes nor no")
    return word in _YES


def one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := keyword(str(value))) not in choices:
            raise ValueError(f"{quoted(value)} is not {join_words(choices, 'or')}")
        return word

    return read


def read_text_field(value: object, longest: int) -> str:
    if isinstance(value, dict | list | bool):
        raise ValueError("must be text")
    if len(text := clean_text(str(value))) > longest:
        raise ValueError(f"has at most {longest:,} characters")
    return text


def read_name(value: object) -> str:
    if not (name := read_text_field(value, MAX_NAME)):
        raise ValueError("is empty")
    return name


Flag = Annotated[bool, BeforeValidator(read_flag)]
Name = Annotated[str, BeforeValidator(read_name)]
Notes = Annotated[str, BeforeValidator(lambda value: read_text_field(value, MAX_NOTES))]
Metres = Annotated[int, BeforeValidator(read_metres)]
Bonus = Annotated[int, int_between(-999, 999)]
Amount = Annotated[int, int_between(0, 9_999)]


class StrictModel(BaseModel):
    """Immutable, and an unknown field is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def changed(self, **fields: object) -> Self:
        """A copy with other values, which are not validated."""
        assert fields.keys() <= type(self).model_fields.keys()
        return self.model_copy(update=fields)
