"""What a phone may send. None of it is text for the GM's language."""

from typing import Annotated, Literal

from pydantic import Field

from tracker.files.fields import StrictModel

_Short = Annotated[str, Field(max_length=200)]


class SeatRequest(StrictModel):
    do: Literal["seat"]
    name: _Short = ""  # Empty to give up the seat.


class Answer(StrictModel):
    do: Literal["answer"]
    question: _Short
    dice: _Short = ""  # Empty to have the app roll.


class Proposal(StrictModel):
    do: Literal["propose"]
    question: _Short
    kind: Literal["attack", "use", "closer", "away", "square", "pass"]
    ability: _Short = ""
    target: _Short = ""  # A name that the players know, or a square's.


PlayerRequest = SeatRequest | Answer | Proposal
