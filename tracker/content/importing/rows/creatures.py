"""Turns a bestiary's row into a library's creature. What cannot be played is kept as text."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tracker.content.entries.entry import (
    Entry,
    entry_fields,
    read_names,
    required_stats,
    written_fields,
)
from tracker.content.entries.reader import read_entry
from tracker.content.importing.reading.feature import Feature, Fields, Played
from tracker.content.importing.reading.reader import read_features
from tracker.content.importing.reading.spells import SpellBook
from tracker.content.importing.rows import fitting
from tracker.content.importing.rows.columns import (
    ACTIONS,
    ATTACK_BONUS,
    ATTACK_DAMAGE,
    IGNORED,
    LIFE_DICE,
    NOTES,
    SECTIONS,
    Columns,
)
from tracker.content.importing.rows.stat_lines import LENGTHS, StatLines
from tracker.content.importing.sources.features import SECTION_NAMES, features_in
from tracker.content.importing.sources.files import SourceRow
from tracker.content.importing.sources.markup import in_words
from tracker.content.library.library import Library
from tracker.content.spreadsheets.headings import can_be_further_field
from tracker.engine.combatants.combatant import FOES, Profile
from tracker.engine.combatants.forms import KIN
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files.fields import MAX_NOTES
from tracker.files.validation import FieldErrors
from tracker.text import clean_text

_DICE_IN_BRACKETS = re.compile(r"\(([^()]*[0-9]d[0-9][^()]*)\)")
_TELLS_OF_A_HIT = re.compile(r"(?i)\bhit: ?\d|attack roll:")
_MAX_FEATURES = 150
_OF_ONE_VALUE = ("name", "legendary", "token_size", "proficiency", *LENGTHS)


class Draft(NamedTuple):
    """A row whose columns are settled, so that it no longer needs the rest of its bestiary."""

    fields: Fields
    further: Fields
    notes: list[str]
    features: Sequence[Feature] | None  # If it is a stat block.


class Creature(NamedTuple):
    fields: Fields  # As the library holds them.
    not_played: list[str]
    overruled: list[str]  # The attacks whose bonus in the file's fields is not that of their text.


def draft_of(row: SourceRow, columns: Columns, ruleset: Ruleset, rolls_life: bool) -> Draft:
    if row.problem:
        raise Refusal(row.problem)
    scores = columns.scores_in(row.bestiary)
    if errors := columns.fatal_errors(row):
        raise Refusal(" ".join(map(str, errors)))
    fields, further, notes = _cells_of(row, columns, ruleset)
    fields |= scores.as_scores(fields)
    _choose_life(fields, rolls_life)
    return Draft(fields, further, notes, row.features)


def _cells_of(
    row: SourceRow, columns: Columns, ruleset: Ruleset
) -> tuple[Fields, Fields, list[str]]:
    """Returns the row's values by their fields, its further fields, and notes of the rest."""
    fields, further, notes = Fields(), Fields(), list[str]()
    for (title, value), field in zip(row.cells, columns.fields(row.titles), strict=True):
        if value in ("", None, [], {}) or field == IGNORED:
            continue
        if field == NOTES:
            notes += map(in_words, value if isinstance(value, list) else [value])
        elif field:
            fields[field] = _tidied(field, value)
        elif can_be_further_field(title, ruleset) and len(in_words(value)) < 40:
            further[title] = in_words(value)
        else:
            notes.append(f"{title}: {in_words(value)}".removeprefix(": "))
    return fields, further, notes


class CreatureMaker:
    def __init__(self, library: Library) -> None:
        self._library, self._ruleset, self._book = library, library.ruleset, SpellBook(library)
        self._known = set(entry_fields(self._ruleset))
        self._stats = set(self._ruleset.sheet.written_fields())

    def make(self, draft: Draft) -> Creature:
        fields, further, notes, of_the_block = draft
        features = [*(of_the_block or ()), *self._features_in(fields, notes)]
        if len(features) > _MAX_FEATURES:
            raise Refusal(f"It has more than the limit of {_MAX_FEATURES} traits and actions.")
        lines = StatLines(fields, self._ruleset, self._stats)
        lines.read(is_a_stat_block=of_the_block is not None)
        notes += lines.notes
        played = Played()
        if features:
            name = in_words(fields.get("name"))
            played = read_features(name, features, fields, lines.speed, lines.level, self._book)
        played.not_played += lines.not_played
        if lines.hovers and "hovers" in self._ruleset.effects:
            played.add("hover", {"always": True, "effects": {"hovers": 1}})
        if "attacks" in self._stats:
            _attack_from_columns(fields, notes)
        kin, comma, _ = in_words(fields.get("name")).partition(",")
        if comma and any("transforms" in each for each in played.abilities.values()):
            lines.texts.append(Feature("other", KIN, kin))
        if texts := fitting.texts_of([*features, *lines.texts]):
            fields["named_texts"] = texts
        entry = self._entry(further | fields, played, notes)
        entry = entry.with_basics(notes=_fitted(notes)) if notes else entry
        basics = entry.basics
        profile = Profile(basics.name, FOES, False, 1, 1, entry.sheet)
        profile.abilities, profile.not_played = basics.abilities, basics.left_to_gm
        not_played = self._ruleset.abilities.not_played(profile)
        return Creature(written_fields(entry, self._ruleset), not_played, played.overruled)

    def _features_in(self, fields: Fields, notes: list[str]) -> list[Feature]:
        """Takes the traits and actions out of the fields. Mere words go into the notes."""
        attacks, features = fields.get("attacks"), list[Feature]()
        if ACTIONS not in fields and isinstance(attacks, str) and _TELLS_OF_A_HIT.search(attacks):
            fields[ACTIONS] = fields.pop("attacks")
        for column, section in SECTIONS.items():
            if column not in fields or column in self._stats:
                continue
            found = features_in(value := fields.pop(column), section)
            is_untitled = [each.title for each in found] == [SECTION_NAMES[section]]
            if section == "legendary" and str(value).isdecimal() and "legendary" in self._stats:
                fields.setdefault("legendary", value)
            elif is_untitled and not _TELLS_OF_A_HIT.search(found[0].text):
                notes.append(f"{column.replace('_', ' ')}: {in_words(value)}")
            else:
                features += found
        return features

    def _entry(self, fields: Fields, played: Played, notes: list[str]) -> Entry:
        try:
            return read_entry(self._with(fields, played), self._library)
        except FieldErrors:
            fitting.drop_the_unplayable(played, self._ruleset)
        try:
            return read_entry(self._with(fields, played), self._library)
        except FieldErrors as invalid:
            # A bad number makes a bad row. Words that we cannot play are kept for the GM to read.
            if invalid.errors.keys() - self._wordy(fields):
                raise
            notes[:0] = [
                f"{field}: {in_words(fields.pop(field))}"
                for field in invalid.errors
                if field in fields
            ]
        return read_entry(self._with(fields, played), self._library)

    def _with(self, fields: Fields, played: Played) -> Fields:
        """Returns the fields with what the text gives. A column outranks the text."""
        made = fitting.played_fields(played, self._known)
        if "abilities" in fields:
            played.not_played += played.abilities
        given = read_names(fields.get("left_to_gm", ()))
        left = fitting.names_not_played([*map(in_words, given), *played.not_played])
        return made | fields | ({"left_to_gm": left} if left else {})

    def _wordy(self, fields: Fields) -> set[str]:
        ruleset = self._ruleset
        wordy = {*ruleset.sheet.long_fields, *ruleset.gear, *LENGTHS}
        wordy |= {"abilities", "nature", "tactics"}
        wordy |= {
            field
            for field in fields.keys() & self._stats
            if not re.search("[0-9]", in_words(fields[field]))
        }
        return wordy - set(required_stats(ruleset))


def _tidied(field: str, value: Any) -> Any:
    if field == "attacks" and isinstance(value, str) and value.startswith("[["):
        with suppress(ValueError, TypeError, RecursionError):
            return _listed_attacks(json.loads(value))
    is_one_value = field in _OF_ONE_VALUE or len(field) <= 3 or field.endswith(("_save", "_bonus"))
    # A message about it would else show it as Python writes it.
    return in_words(value) if is_one_value and isinstance(value, list | dict | bool) else value


def _attack_from_columns(fields: Fields, notes: list[str]) -> None:
    """Makes an attack from columns for a bonus and for damage."""
    bonus, damage = (fields.pop(each, None) for each in (ATTACK_BONUS, ATTACK_DAMAGE))
    given = {"bonus": bonus, "damage": damage}
    if not (given := {key: each for key, each in given.items() if each is not None}):
        return
    # Beside such columns, one of attacks holds only the weapon's name, or how many are made.
    beside = in_words(fields.get("attacks", ""))
    if damage is not None and (beside.isdecimal() or not re.search("[0-9]", beside)):
        own = {"count": beside} if beside.isdecimal() else {"name": beside or "attack"}
        fields["attacks"] = [{"name": "attack"} | own | given]
    else:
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
