"""How an event class is declared."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform()
def event(cls: type[T]) -> type[T]:
    # Not frozen, though never changed: a frozen dataclass takes three times as long to make.
    return dataclass(slots=True)(cls)
