"""Field types that hold a number or dice."""

import re

from pydantic import BeforeValidator

from tracker.dice.notation import parse
from tracker.errors import Refusal
from tracker.files.fields import read_int, without_remark
from tracker.text import clean_text, quoted

_HAS_DICE = re.compile(r"[dD]\s*[\d%]|(?<![^\W\d])[dD][fF]\b")
_UNSAFE_DIVISION = re.compile(r"[/÷]\s*+(?!0*[1-9]\d*+(?!\s*[dD]))")


def read_number_or_dice(
    value: object, lowest: int, highest: int, may_have_label: bool = False
) -> int | str:
    text = without_remark(clean_text(value)) if isinstance(value, str) else ""
    if not _HAS_DICE.search(text):
        return read_int(value, lowest, highest)
    try:
        label = parse(text).label
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    if label and not may_have_label:
        raise ValueError(f"{quoted(label)} is no part of the dice")
    if _UNSAFE_DIVISION.search(text):
        raise ValueError("may be divided only by a number above 0")
    return text


def number_or_dice(lowest: int, highest: int, may_have_label: bool = False) -> BeforeValidator:
    return BeforeValidator(
        lambda value: read_number_or_dice(value, lowest, highest, may_have_label)
    )
