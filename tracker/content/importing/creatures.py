"""Turns a bestiary's row into a library's creature. What cannot be played goes into its notes."""

import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any

from tracker.content.entries import required_stats, written_fields
from tracker.content.entry_reader import read_entry
from tracker.content.importing.columns import IGNORED, LIFE_DICE, NOTES, Columns
from tracker.content.importing.sources import SourceRow
from tracker.content.library import Library
from tracker.errors import Refusal
from tracker.files.fields import MAX_NOTES
from tracker.files.validation import FieldErrors
from tracker.text import clean_text

Fields = dict[str, Any]

_DICE_IN_BRACKETS = re.compile(r"\(([^()]*[0-9]d[0-9][^()]*)\)")
_FIRST_LENGTH = re.compile(r"[0-9]+(?: ?(?:ft|feet|m)\b)?")
_LENGTHS = ("speed", "move")


def creature_from(row: SourceRow, columns: Columns, library: Library, rolls_life: bool) -> Fields:
    if row.problem:
        raise Refusal(row.problem)
    ruleset, fields, notes = library.ruleset, Fields(), list[str]()
    titles = tuple(title for title, _ in row.cells)
    for (title, value), field in zip(row.cells, columns.fields(titles), strict=True):
        if value in ("", None, [], {}) or field == IGNORED:
            continue
        if field == NOTES:
            notes += map(str, value) if isinstance(value, list) else [str(value)]
        elif field:
            fields[field] = _tidied(field, value, notes)
        elif title and ruleset.sheet.takes_further_fields and len(str(value)) < 40:
            fields[title] = str(value)
        elif value not in ("0", 0):
            notes.append(f"{title}: {value}".removeprefix(": "))
    _choose_life(fields, rolls_life)
    try:
        entry = read_entry(fields, library)
    except FieldErrors as invalid:
        # A bad number makes a bad row. Words that we cannot play are only kept for the GM to read.
        wordy = {
            *ruleset.sheet.long_fields,
            *ruleset.gear,
            *_LENGTHS,
            "abilities",
            "nature",
            "tactics",
        }
        if invalid.errors.keys() - (wordy - set(required_stats(ruleset))):
            raise
        notes[:0] = [f"{field}: {fields.pop(field)}" for field in invalid.errors if field in fields]
        entry = read_entry(fields, library)
    return written_fields(entry.with_basics(notes=_fitted(notes)), ruleset)


def _tidied(field: str, value: Any, notes: list[str]) -> Any:
    if field == "attacks" and isinstance(value, str) and value.startswith("[["):
        with suppress(ValueError, TypeError, RecursionError):
            return _listed_attacks(json.loads(value))
    if field in _LENGTHS and isinstance(value, dict):
        value = str(value.get("walk") or next(iter(value.values())))
    if field in _LENGTHS and isinstance(value, str) and (first := _FIRST_LENGTH.search(value)):
        if value[first.end() :].strip(". ") or first.start():
            notes.append(f"{field}: {value}")
        return first[0]
    return value


def _listed_attacks(rows: list[list[Any]]) -> list[Fields]:
    """Each is its name, its bonus to hit, its bonus to damage, and the sides of each die."""
    attacks: dict[str, Fields] = {}
    for name, to_hit, bonus, *sides in rows:
        dice = "+".join(f"{count}d{each}" for each, count in Counter(sides).items() if each)
        damage = f"{dice}{bonus:+}" if dice and bonus else dice or str(bonus)
        attack = {"name": name, "bonus": to_hit, "damage": damage}
        while attack["name"] in attacks and attack | {"count": 0} != attacks[attack["name"]] | {
            "count": 0
        }:
            attack["name"] += "'"
        attacks.setdefault(attack["name"], attack | {"count": 0})["count"] += 1
    return list(attacks.values())


def _choose_life(fields: Fields, rolls_life: bool) -> None:
    dice = fields.pop(LIFE_DICE, None)
    if in_brackets := _DICE_IN_BRACKETS.search(str(fields.get("lp", ""))[:200]):
        dice = in_brackets[1]
    if "d" in str(dice).lower() and dice is not None and (rolls_life or "lp" not in fields):
        fields["lp"] = dice


def _fitted(notes: list[str]) -> str:
    """The longest are cut first, so that each is at least named."""
    notes, longest = [clean_text(each[:MAX_NOTES]) for each in notes], MAX_NOTES
    while (
        len(
            text := " · ".join(
                each if len(each) <= longest else f"{each[:longest]}…" for each in notes
            )
        )
        > MAX_NOTES
    ):
        if longest < 10:
            return text[:MAX_NOTES]
        longest = longest * 9 // 10
    return text
