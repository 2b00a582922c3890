"""A handful of like dice, and what they showed."""

import re
import unicodedata
from typing import NamedTuple

from tracker.errors import Refusal


class Dice(NamedTuple):
    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}"


class DiceResult(NamedTuple):
    total: int
    faces: tuple[int, ...] = ()  # Empty when only the total was typed.
    typed: bool = False


ONE_D6 = Dice(1, 6)
TWO_D6 = Dice(2, 6)


def looks_like_dice(text: str) -> bool:
    return re.match(r"\s*[-+]?\d", text) is not None


def read_typed_dice(text: str, dice: Dice) -> DiceResult:
    """What the table rolled: one number is a total, and several are the faces."""
    words = re.split(r"[\s,+]+", unicodedata.normalize("NFKC", text).strip(" ,+"))
    if not all(re.fullmatch(r"[0-9]{1,9}", word) for word in words):
        raise Refusal(f"Type the total of {dice}, or its faces set apart by spaces.")
    numbers = tuple(map(int, words))
    if len(numbers) == 1:
        total, highest = numbers[0], dice.number * dice.sides
        if not dice.number <= total <= highest:
            raise Refusal(f"{dice} cannot show {total}: its total is {dice.number} to {highest}.")
        return DiceResult(total, numbers if dice.number == 1 else (), typed=True)
    if len(numbers) != dice.number:
        raise Refusal(f"That is {len(numbers)} faces, and {dice} shows {dice.number}.")
    for face in numbers:
        if not 1 <= face <= dice.sides:
            raise Refusal(f"A d{dice.sides} cannot show {face}.")
    return DiceResult(sum(numbers), numbers, typed=True)
