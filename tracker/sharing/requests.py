"""What a phone may send, and what it gets back. None of it is text for the GM's language."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from tracker.files.fields import StrictModel

_Short = Annotated[str, Field(max_length=200)]


class _Request(StrictModel):
    id: _Short = ""  # The phone makes it up, and sends the same again until it has a receipt.


class SeatRequest(_Request):
    do: Literal["seat"]
    name: _Short = ""  # Empty to give up the seat.


class Answer(_Request):
    do: Literal["answer"]
    question: _Short
    dice: _Short = ""  # Empty to have the app roll.
    option: Literal["", "yes", "no", "critical"] = ""  # In place of dice.


class Proposal(_Request):
    do: Literal["propose"]
    question: _Short
    kind: Literal["attack", "use", "closer", "away", "square", "pass"]
    ability: _Short = ""  # Or the weapon.
    target: _Short = ""  # A name that the players know, a square's, or a distance.


PlayerRequest = SeatRequest | Answer | Proposal


class Receipt(NamedTuple):
    """What has become of a phone's input. A proposal is `proposed` until the GM decides."""

    state: Literal["taken", "proposed", "refused", "replaced"]
    text: str = ""
    outcome: str = ""  # What came of a roll.
    id: str = ""  # The request's.
    question: str = ""

    @property
    def is_accepted(self) -> bool:
        return self.state in ("taken", "proposed")
