"""How an event class is declared."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform()
def event(cls: type[T]) -> type[T]:
    # Not frozen, though never changed: a frozen dataclass takes three times as long to make.
    # Writing a docstring, `__eq__` and `__repr__` for each class would slow the start by 4%.
    cls.__doc__ = cls.__doc__ or cls.__name__
    for name, method in (("__eq__", _equals), ("__repr__", _describe), ("__hash__", None)):
        setattr(cls, name, method)
    return dataclass(slots=True, eq=False, repr=False)(cls)


def _values(event: Any) -> dict[str, object]:
    return {each.name: getattr(event, each.name) for each in fields(event)}


def _equals(event: object, other: object) -> bool:
    return type(event) is type(other) and _values(event) == _values(other)


def _describe(event: object) -> str:
    values = ", ".join(f"{name}={value!r}" for name, value in _values(event).items())
    return f"{type(event).__name__}({values})"
