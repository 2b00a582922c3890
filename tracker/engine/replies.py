"""What the table may say to the open question."""

from typing import NamedTuple


class Accept(NamedTuple):
    """Take the suggestion, or have the app roll."""

    text: str = ""


class PickedOption(NamedTuple):
    text: str


class TypedDice(NamedTuple):
    """A total or the faces. At a choice, they answer the roll that its suggestion leads to."""

    text: str


Reply = Accept | PickedOption | TypedDice
