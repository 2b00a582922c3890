"""Turns a bestiary's row into a library's creature. What cannot be played goes into its notes."""

import json
import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from typing import Any

from tracker.content.entries.entry import required_stats, written_fields
from tracker.content.entries.reader import read_entry
from tracker.content.importing.actions import attacks_of, read_actions
from tracker.content.importing.bestiary_files import SourceRow
from tracker.content.importing.columns import (
    ACTIONS,
    ATTACK_BONUS,
    ATTACK_DAMAGE,
    IGNORED,
    LIFE_DICE,
    NOTES,
    Columns,
)
from tracker.content.importing.prose import best_speed, in_words, tells_of_a_hit
from tracker.content.library.library import Library
from tracker.content.spreadsheets.headings import can_be_further_field
from tracker.errors import Refusal
from tracker.files.fields import MAX_NOTES, METRES_IN_A_FOOT
from tracker.files.validation import FieldErrors
from tracker.text import clean_text

Fields = dict[str, Any]

_DICE_IN_BRACKETS = re.compile(r"\(([^()]*[0-9]d[0-9][^()]*)\)")
_DECIMAL = re.compile(r"[0-9]+[.,][0-9]+(?:e[-+]?[0-9]+)?", re.IGNORECASE)
_METRES = re.compile(r"\b([0-9]{1,6}(?:[.,][0-9]{1,2})?) ?m\b")
_LENGTHS = ("speed", "move")


def creature_from(row: SourceRow, columns: Columns, library: Library, rolls_life: bool) -> Fields:
    if row.problem:
        raise Refusal(row.problem)
    scores = columns.scores_in(row.bestiary)
    if errors := columns.fatal_errors(row):
        raise Refusal(" ".join(map(str, errors)))
    ruleset, fields, notes = library.ruleset, Fields(), list[str]()
    for (title, value), field in zip(row.cells, columns.fields(row.titles), strict=True):
        if value in ("", None, [], {}) or field == IGNORED:
            continue
        if field == NOTES:
            notes += map(in_words, value if isinstance(value, list) else [value])
        elif field:
            fields[field] = _tidied(field, value, notes)
        elif can_be_further_field(title, ruleset) and len(in_words(value)) < 40:
            fields[title] = in_words(value)
        else:
            notes.append(f"{title}: {in_words(value)}".removeprefix(": "))
    fields |= scores.as_scores(fields)
    _choose_life(fields, rolls_life)
    if "attacks" in ruleset.sheet.written_fields():
        _make_attacks(fields, notes)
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
        wordy |= {
            field
            for field in fields.keys() & ruleset.sheet.written_fields().keys()
            if not re.search("[0-9]", in_words(fields[field]))
        }
        if invalid.errors.keys() - (wordy - set(required_stats(ruleset))):
            raise
        notes[:0] = [
            f"{field}: {in_words(fields.pop(field))}" for field in invalid.errors if field in fields
        ]
        entry = read_entry(fields, library)
    return written_fields(entry.with_basics(notes=_fitted(notes)), ruleset)


def _tidied(field: str, value: Any, notes: list[str]) -> Any:
    if field == "attacks" and isinstance(value, str) and value.startswith("[["):
        with suppress(ValueError, TypeError, RecursionError):
            return _listed_attacks(json.loads(value))
    if field in _LENGTHS and isinstance(value, str | dict):
        text = in_words(value)
        if _DECIMAL.fullmatch(text):
            return text
        if speed := best_speed(_in_whole_numbers(text)):
            if text.removeprefix("walk ").strip(". ") != speed:
                notes.append(f"{field}: {text}")
            return speed
    return value


def _in_whole_numbers(speeds: str) -> str:
    """Turns a translated speed such as `7,5 m` into feet, since a length must be a whole number."""
    if not _DECIMAL.search(speeds):
        return speeds
    return _METRES.sub(
        lambda metres: f"{round(Decimal(metres[1].replace(',', '.')) / METRES_IN_A_FOOT)} ft",
        speeds,
    )


def _make_attacks(fields: Fields, notes: list[str]) -> None:
    """Makes attacks from the actions, or from a bonus and damage, unless a column lists them."""
    actions, bonus, damage = (
        fields.pop(each, None) for each in (ACTIONS, ATTACK_BONUS, ATTACK_DAMAGE)
    )
    if not actions and isinstance(text := fields.get("attacks"), str) and tells_of_a_hit(text):
        actions = fields.pop("attacks")
    if actions:
        notes += map(in_words, actions if isinstance(actions, list) else [actions])
        with suppress(AttributeError, LookupError, TypeError, ValueError):  # The notes have them.
            if "attacks" not in fields and (attacks := attacks_of(read_actions(actions))):
                fields["attacks"] = attacks
    given = {"bonus": bonus, "damage": damage}
    given = {key: each for key, each in given.items() if each is not None}
    # Beside such columns, one of attacks holds only the weapon's name, or how many are made.
    beside = in_words(fields.get("attacks", ""))
    if damage is not None and (beside.isdecimal() or not re.search("[0-9]", beside)):
        own = {"count": beside} if beside.isdecimal() else {"name": beside or "attack"}
        fields["attacks"] = [{"name": "attack"} | own | given]
    elif given:
        notes.append(f"attack: {in_words(given)}")


def _listed_attacks(rows: list[list[Any]]) -> list[Fields]:
    """Reads attacks from rows of a name, a bonus to hit, a bonus to damage and each die's sides."""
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
    """Joins the notes within the limit, cutting the longest first so that each still shows."""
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
