"""What dice showed, whether the app rolled them or the table did."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tracker.dice.damage_types import split_by_known_type
from tracker.dice.distribution import TooManyOutcomes, count_totals
from tracker.dice.notation import FATE, FATE_SHIFT, parse
from tracker.dice.rolling import FaceSource, fixed_total, roll
from tracker.errors import Refusal
from tracker.text import signed

_FATE_FACES = {"-": -1, "0": 0, "+": 1}
_FATE_SIGNS = re.compile(r"[-+0](?:[ ,]*[-+0])+")
_SUBTRACTED_COUNT = re.compile(r"-\w+!?[<>]=[0-9]+")


class DiceResult(NamedTuple):
    total: int
    faces: tuple[int, ...] = ()  # Empty when only the total was typed.
    typed: bool = False
    by_type: tuple[tuple[int, str], ...] = ()  # Of damage that was called out with its types.


def roll_dice(dice: str, next_face: FaceSource) -> DiceResult:
    faces: list[int] = []

    def recorded(sides: int) -> int:
        side = next_face(sides)
        faces.append(side - FATE_SHIFT if sides is FATE else side)
        return side

    return DiceResult(roll(parse(dice), recorded).total, tuple(faces))


def looks_like_dice(text: str) -> bool:
    return re.match(r"\s*(?:[=＝]|[-+]?\d|[-+][-+0 ]*[-+0]\s*$)", text) is not None


def read_typed_dice(
    text: str,
    dice: str,
    bonus: int = 0,
    takes_any_total: bool = False,
    damage_types: Sequence[str] = (),
) -> DiceResult:
    """One number is the total of `dice`, and several are its faces. `=17` includes the bonus.

    With no `dice`, it is whatever total a player calls out, and may name `damage_types`.
    """
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    if (takes_any_total or not dice) and (called := re.fullmatch(r"=? ?(-?[0-9]{1,6})", text)):
        with suppress(Refusal):
            return _from_total(int(called[1]), dice)
        return DiceResult(int(called[1]), typed=True)
    if not dice and damage_types:
        return _from_called_damage(text.lstrip("= "), damage_types)
    if not dice:
        raise Refusal("Type one number: the total that its player calls out.")
    if text.startswith("="):
        if not re.fullmatch(r"= ?-?[0-9]{1,9}", text):
            raise Refusal("After =, type one number: the total with its modifiers.")
        return _from_total(int(text[1:]) - bonus, dice, bonus)
    if "dF" in dice.replace("df", "dF") and _FATE_SIGNS.fullmatch(text):
        return _from_faces([_FATE_FACES[sign] for sign in text if sign in _FATE_FACES], dice)
    words = re.split(r"[\s,+]+", text.strip(" ,+"))
    if not all(re.fullmatch(r"-?[0-9]{1,9}", word) for word in words):
        raise Refusal(f"Type the total of {dice}, or its faces set apart by spaces.")
    numbers = [int(word) for word in words]
    if len(numbers) == 1 and _SUBTRACTED_COUNT.fullmatch(dice):  # As armour dice are.
        return _from_total(-abs(numbers[0]), dice)
    return _from_total(numbers[0], dice) if len(numbers) == 1 else _from_faces(numbers, dice)


def _from_called_damage(text: str, known: Sequence[str]) -> DiceResult:
    by_type = []
    for written, kind in split_by_known_type(text, known):
        is_arithmetic = re.fullmatch(r"[-+*/()x×÷0-9 ]+", written) and not re.search(
            r"\d \d", written
        )
        if not is_arithmetic or not 0 <= (amount := fixed_total(parse(written))) < 10**6:
            raise Refusal(f"Type the damage that its player calls out, such as 9 or 9 {known[0]}.")
        by_type.append((amount, kind))
    return DiceResult(sum(amount for amount, _ in by_type), typed=True, by_type=tuple(by_type))


def _from_total(total: int, dice: str, bonus: int = 0) -> DiceResult:
    try:
        totals = count_totals(dice)
    except TooManyOutcomes:
        return DiceResult(total, typed=True)
    if not min(totals) <= total <= max(totals):
        raise Refusal(
            f"{dice}{signed(bonus) if bonus else ''} cannot show {total + bonus}: "
            f"its total is {min(totals) + bonus} to {max(totals) + bonus}."
        )
    is_one_die = re.fullmatch(r"1?d\d+", dice)
    return DiceResult(total, (total,) if is_one_die else (), typed=True)


def _from_faces(faces: list[int], dice: str) -> DiceResult:
    unused = faces[::-1]

    def next_face(sides: int) -> int:
        face = unused.pop() if unused else 1
        side = face + FATE_SHIFT if sides is FATE else face
        if not 1 <= side <= sides:
            raise Refusal(f"A d{'F' if sides is FATE else sides} cannot show {face}.")
        return side

    result = roll_dice(dice, next_face)
    if len(result.faces) != len(faces):
        raise Refusal(f"That is {len(faces)} faces, and {dice} shows {len(result.faces)}.")
    return result._replace(typed=True)
