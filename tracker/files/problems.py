"""Gathers all that is wrong with a file, so that it is reported at once and by line."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from tracker.errors import Refusal, unknown_word
from tracker.text import keyword

MOST_SHOWN = 100
MISSING = " is missing."
Model = TypeVar("Model", bound=BaseModel)


class FieldErrors(Refusal):
    """Causes by the field that they concern."""

    def __init__(self, causes: Mapping[str, str]) -> None:
        super().__init__(" ".join(causes.values()))
        self.causes = dict(causes)


def validate_fields(
    model: type[Model], values: Mapping[str, Any], causes: dict[str, str]
) -> Model | None:
    """The model, or None with `causes` filled in."""
    try:
        return model.model_validate(values)
    except ValidationError as invalid:
        for error in invalid.errors():
            field = str(error["loc"][0])
            if error["type"] == "extra_forbidden":
                cause = str(unknown_word("field", field, model.model_fields))
            elif error["type"] == "missing":
                cause = field + MISSING
            else:
                cause = f"{field}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."
            causes.setdefault(field, cause)
        return None


def validate_or_refuse(model: type[Model], values: Mapping[str, Any]) -> Model:
    causes: dict[str, str] = {}
    if not (found := validate_fields(model, values, causes)):
        raise FieldErrors(causes)
    return found


class Problems:
    def __init__(self, source: object) -> None:
        self.source = source
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def error(self, line: int | None, cause: object) -> None:
        self.errors.append(self._placed(line, cause))

    def warn(self, line: int | None, cause: object) -> None:
        self.warnings.append(self._placed(line, cause))

    def refuse_if_any(self) -> None:
        if self.errors:
            more = len(self.errors) - MOST_SHOWN
            tail = [f"{self.source}: And {more:,} more."] if more > 0 else []
            raise Refusal("\n".join(self.errors[:MOST_SHOWN] + tail))

    def _placed(self, line: int | None, cause: object) -> str:
        return f"{self.source}{f', line {line}' if line else ''}: {cause}"


class TomlLines:
    """Finds the line of a key, which the TOML parser does not keep."""

    _HEADER = re.compile(r"\s*\[\[?([^\[\]=]*)\]")
    _KEY = re.compile(r"""\s*["']?([^="'.#]{1,80})["']?\s*[=.]""")

    def __init__(self, text: str) -> None:
        self._lines: dict[tuple[str, int, str], int] = {}
        seen: dict[str, int] = {}
        table = ""
        for number, line in enumerate(text.split("\n"), start=1):
            key = self._KEY.match(line[:200])
            if (header := self._HEADER.match(line[:200])) and "." not in header[1]:
                table = keyword(header[1])
                seen[table] = seen.get(table, -1) + 1
                self._lines[table, seen[table], ""] = number
                self._lines.setdefault(("", 0, table), number)
            elif key:
                self._lines[table, seen.get(table, 0), keyword(key[1])] = number

    def of(self, key: str, table: str = "", index: int = 0) -> int | None:
        table = keyword(table)
        places = ((table, index, keyword(key)), (table, index, ""), ("", 0, table))
        return next((self._lines[place] for place in places if place in self._lines), None)
