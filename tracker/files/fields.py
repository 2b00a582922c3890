"""Field types that read values as people write them, and refuse the rest by name."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict

from tracker.caching import cached_by_identity
from tracker.errors import Refusal
from tracker.text import clean_text, join_words, keyword, quoted, split_number

MAX_NAME = 80
MAX_NOTES = 2_000
MAX_LIFE = 1_000_000
MAX_METRES = 100_000

_DECIMAL = re.compile(r"[-+]?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_SIGN = re.compile(r"([-+‐‒–—]|±(?=0$)) ?(?=[0-9])")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_REMARK = re.compile(r"(?<=[0-9.']) ?\([^()]*\)$|(?<=[a-z]) \([^()]*\)$")  # As in `18 (+4)`.
_LENGTH = re.compile(r"(.*[0-9]) ?(m|metres?|meters?|ft|feet|foot|['’′])\.?", re.IGNORECASE)
METRES_IN_A_FOOT = Decimal("0.3")  # As games convert it: 5 ft is 1.5 m.
# With TRUE and FALSE as spreadsheets write them in other languages.
_YES = """true yes y t on 1 x ✓ ✔ ja oui si sí sì sim wahr vrai verdadero verdadeiro vero waar sant
    sand sann tosi prawda pravda igaz doğru истина"""
_NO = """false no n f off 0 nein non nee nej não falsch faux falso onwaar falskt falsk usann epätosi
    fałsz nepravda hamis yanlış yanliş ложь"""
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def without_remark(text: str) -> str:
    """Stat blocks explain a number in brackets: `22 (4d8 + 4)` is 22."""
    return _REMARK.sub("", text) if len(text) < 200 else text


def with_plain_sign(text: str) -> str:
    """Returns a number as a program would write it: `– 1`, from a book, is `-1`."""
    text = unicodedata.normalize("NFKC", clean_text(text)).replace("−", "-")
    if not (sign := _SIGN.match(text)):
        return text
    return ("+" if sign[1] in "+±" else "-") + text[sign.end() :]


def read_int(value: object, lowest: int, highest: int) -> int:
    if type(value) is not int:
        text = without_remark(with_plain_sign(str(value)))
        if isinstance(value, str) and _THOUSANDS.fullmatch(text):
            raise ValueError(f"{quoted(text)} could be thousands or a decimal; write digits only")
        number = Decimal(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None
        if number is None or number != number.to_integral_value():
            raise ValueError(f"{quoted(text)} is not a whole number")
        value = int(number)
    if not lowest <= value <= highest:
        raise ValueError(f"must be from {lowest:,} to {highest:,}")
    return value


def read_number(what: str, typed: str, lowest: int, highest: int) -> int:
    try:
        return read_int(typed, lowest, highest)
    except ValueError as error:
        raise Refusal(f"{what}: {error}.") from None


def int_between(lowest: int, highest: int) -> BeforeValidator:
    return BeforeValidator(lambda value: read_int(value, lowest, highest))


def read_metres(value: object, lowest: int = -MAX_METRES, highest: int = MAX_METRES) -> int:
    """Feet are converted, to the nearest metre."""
    if isinstance(value, str) and (length := _LENGTH.fullmatch(without_remark(clean_text(value)))):
        value = length[1]
        if not length[2].lower().startswith("m"):
            metres = read_int(value, 4 * lowest, 4 * highest) * METRES_IN_A_FOOT
            value = int(metres.to_integral_value(ROUND_HALF_UP))
    return read_int(value, lowest, highest)


def read_flag(value: object) -> bool:
    word = re.sub(r"^([01])[.,]0+$", r"\1", keyword(str(value)))
    if word not in _FLAGS:
        raise ValueError(f"{quoted(value)} is neither yes nor no")
    return _FLAGS[word]


def one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := keyword(str(value))) not in choices:
            raise ValueError(f"{quoted(value)} is not {join_words(choices, 'or')}")
        return word

    return read


def _read_text(value: object) -> str:
    if isinstance(value, dict | list | bool):
        raise ValueError("must be text")
    return clean_text(str(value))


def read_notes(value: object) -> str:
    if len(text := _read_text(value)) > MAX_NOTES:
        raise ValueError(f"has at most {MAX_NOTES:,} characters")
    return text


def read_name(value: object) -> str:
    """The number of `Goblin 12` does not count toward the limit, since we add it."""
    name = _read_text(value)
    if not name:
        raise ValueError("is empty")
    if len(split_number(name)[0]) > MAX_NAME:
        raise ValueError(f"has at most {MAX_NAME} characters")
    return name


Flag = Annotated[bool, BeforeValidator(read_flag)]
Name = Annotated[str, BeforeValidator(read_name)]
Notes = Annotated[str, BeforeValidator(read_notes)]
Metres = Annotated[int, BeforeValidator(lambda value: read_metres(value))]
Length = Annotated[int, BeforeValidator(lambda value: read_metres(value, 0, 9_999))]
Bonus = Annotated[int, int_between(-999, 999)]
Amount = Annotated[int, int_between(0, 9_999)]


class StrictModel(BaseModel):
    """Immutable, and an unknown field is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    # For forms: by field, each value that it may have, in plain words.
    choices: ClassVar[Mapping[str, Mapping[str, str]]] = {}

    def changed(self, **fields: object) -> Self:
        """Returns a copy with other values, which are not validated."""
        return cast(Self, _changed(self, *fields, *fields.values()))


# The forecast spends the same arrows and uses in every fight, and other caches go by identity.
@cached_by_identity
def _changed(model: StrictModel, *names_and_values: Any) -> StrictModel:
    half = len(names_and_values) // 2
    fields = dict(zip(names_and_values[:half], names_and_values[half:], strict=True))
    assert fields.keys() <= model.__dict__.keys()
    return model.model_copy(update=fields)
