"""Checks values against a pydantic model, and words what is wrong for the GM."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tracker.errors import Refusal, unknown_word

IS_MISSING = " is missing."
Model = TypeVar("Model", bound=BaseModel)


class FieldErrors(Refusal):
    """What is wrong, by the name of the field."""

    def __init__(self, errors: Mapping[str, str]) -> None:
        super().__init__(" ".join(errors.values()))
        self.errors = dict(errors)


class NestedErrors(Refusal):
    """What is wrong, each with the keys that lead to it."""

    def __init__(self, errors: Iterable[tuple[tuple[str, ...], str]]) -> None:
        self.errors = [(keys, f"{'.'.join(keys)}: {message}") for keys, message in errors]
        super().__init__(" ".join(message for _, message in self.errors))


def validate_fields(
    model: type[Model], values: Mapping[str, object], errors: dict[str, str]
) -> Model | None:
    """The model, or None with what is wrong added to `errors`."""
    try:
        return model.model_validate(values)
    except ValidationError as invalid:
        for error in invalid.errors():
            field = str(error["loc"][0])
            if error["type"] == "extra_forbidden":
                message = str(unknown_word("field", field, model.model_fields))
            elif error["type"] == "missing":
                message = field + IS_MISSING
            else:
                message = f"{field}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."
            errors.setdefault(field, message)
        return None


def validate_or_refuse(model: type[Model], values: Mapping[str, object]) -> Model:
    errors: dict[str, str] = {}
    validated = validate_fields(model, values, errors)
    if validated is None:
        raise FieldErrors(errors)
    return validated
