"""What dice showed, whether the app rolled them or the table did."""

import re
import unicodedata
from typing import NamedTuple

from tracker.dice.distribution import TooManyOutcomes, count_totals
from tracker.dice.notation import parse
from tracker.dice.rolling import FaceSource, roll
from tracker.errors import Refusal


class DiceResult(NamedTuple):
    total: int
    faces: tuple[int, ...] = ()  # Empty when only the total was typed.
    typed: bool = False


def roll_dice(dice: str, next_face: FaceSource) -> DiceResult:
    faces: list[int] = []

    def recorded(sides: int) -> int:
        faces.append(next_face(sides))
        return faces[-1]

    return DiceResult(roll(parse(dice), recorded).total, tuple(faces))


def looks_like_dice(text: str) -> bool:
    return re.match(r"\s*[-+]?\d", text) is not None


def read_typed_dice(text: str, dice: str) -> DiceResult:
    """One number is the total of `dice`, and several are its faces."""
    words = re.split(r"[\s,+]+", unicodedata.normalize("NFKC", text).strip(" ,+"))
    if not all(re.fullmatch(r"-?[0-9]{1,9}", word) for word in words):
        raise Refusal(f"Type the total of {dice}, or its faces set apart by spaces.")
    numbers = [int(word) for word in words]
    return _from_total(numbers[0], dice) if len(numbers) == 1 else _from_faces(numbers, dice)


def _from_total(total: int, dice: str) -> DiceResult:
    try:
        totals = count_totals(dice)
    except TooManyOutcomes:
        return DiceResult(total, typed=True)
    if not min(totals) <= total <= max(totals):
        raise Refusal(f"{dice} cannot show {total}: its total is {min(totals)} to {max(totals)}.")
    is_one_die = re.fullmatch(r"1?d\d+", dice)
    return DiceResult(total, (total,) if is_one_die else (), typed=True)


def _from_faces(faces: list[int], dice: str) -> DiceResult:
    unused = faces[::-1]

    def next_face(sides: int) -> int:
        face = unused.pop() if unused else 1
        if not 1 <= face <= sides:
            raise Refusal(f"A d{sides} cannot show {face}.")
        return face

    result = roll_dice(dice, next_face)
    if len(result.faces) != len(faces):
        raise Refusal(f"That is {len(faces)} faces, and {dice} shows {len(result.faces)}.")
    return result._replace(typed=True)
