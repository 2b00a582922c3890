"""Reads an entry. Encounters, rosters, the library, `add` and forms all do it in this one way."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tracker.content.entries.abilities import read_abilities
from tracker.content.entries.entry import PROFILE_FIELDS, BasicFields, Entry, entry_fields
from tracker.content.entries.gear import read_gear
from tracker.content.library.library import CREATURES, Library, LibraryItem
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import StrictModel, read_name, read_notes
from tracker.files.validation import FieldErrors, validate_fields

MAX_FURTHER_FIELDS = 200
_MAX_INHERITANCE = 50


def read_entry(given: Mapping[str, Any], library: Library, in_party: bool = False) -> Entry:
    ruleset = library.ruleset
    errors: dict[str, str] = {}
    try:
        values, inherited_from = _inherit(library.spellings.by_field(given, errors), library)
    except Refusal as refusal:
        raise FieldErrors({"from": f"from: {refusal}"}) from None
    notices = _read_modifiers(values, ruleset)
    known = entry_fields(ruleset)
    further = {field: values[field] for field in values if field not in known}
    if not ruleset.sheet.takes_further_fields:
        errors |= {field: str(unknown_word("field", field, known)) for field in further}
    if "at" in values:
        values["at"] = ruleset.unit.converted(values["at"])
    _read_gear_slots(values, library, errors)
    try:
        values["abilities"] = read_abilities(values.get("abilities", ()), library)
    except Refusal as refusal:
        errors["abilities"], values["abilities"] = f"abilities: {refusal}", ()
    basics = validate_fields(BasicFields, _values_for(BasicFields, values), errors)
    own = {field: value for field, value in values.items() if field not in further}
    sheet = validate_fields(ruleset.sheet, _values_for(ruleset.sheet, own), errors)
    if sheet and further and ruleset.sheet.takes_further_fields:
        titles = {library.spellings.field_name(title): title for title in given}
        sheet = sheet.with_further_fields(_read_further(further, titles, errors))
    if basics and isinstance(basics.lp, int) and basics.wounds > basics.lp:
        errors["wounds"] = f"wounds: {basics.wounds} is more than its {basics.lp} life."
    for condition in basics.conditions if basics else ():
        try:
            condition.resolve(ruleset)
        except Refusal as refusal:
            errors["conditions"] = f"conditions: {refusal}"
    if "lp" in errors:
        errors["lp"] = errors["lp"].replace("lp", ruleset.life_unit.lower(), 1)
    for field in errors.keys() & PROFILE_FIELDS.keys():
        errors[field] = errors[field].replace(field, PROFILE_FIELDS[field], 1)
    for field in errors.keys() & inherited_from.keys():
        errors[field] += f" It comes from the library, in {inherited_from[field]}."
    if errors or basics is None or sheet is None:
        raise FieldErrors(errors)
    return Entry(basics, sheet, in_party, notices=notices)


def _read_modifiers(values: dict[str, Any], ruleset: Ruleset) -> tuple[str, ...]:
    """Reads a signed score or initiative as a roster would, and returns notices that say so."""
    signed = {
        field: value
        for field, value in values.items()
        if isinstance(value, str) and value.startswith(("+", "-", "−"))
    }
    if not signed:
        return ()
    from tracker.content.modifiers.initiative import INITIATIVE, bonus_stat
    from tracker.content.modifiers.scores import ScoreColumns

    scores = ScoreColumns(ruleset, [signed], ()).as_scores(signed)
    values |= scores
    notices = [
        f"{stat.upper()} {signed[stat]} is read as a modifier: a score of {score}."
        for stat, score in scores.items()
    ]
    stat = bonus_stat(ruleset)
    if stat and stat not in values and signed.get(INITIATIVE, "").startswith("+"):
        values[stat] = values.pop(INITIATIVE)
        notices.append(f"Initiative {values[stat]} is read as a bonus to the roll.")
    return tuple(notices)


def _read_further(
    values: dict[str, Any], titles: dict[str, str], errors: dict[str, str]
) -> dict[str, str]:
    further = {}
    for field, value in values.items():
        try:
            further[read_name(titles.get(field, field))] = read_notes(
                ("yes" if value else "no") if isinstance(value, bool) else value
            )
        except ValueError as error:
            errors[field] = f"{field[:40]}: {error}."
    if len(further) > MAX_FURTHER_FIELDS:
        errors[field] = f"It has more than the limit of {MAX_FURTHER_FIELDS} further fields."
    return further


def check_start(entry: Entry, battlefield: Battlefield) -> None:
    try:
        if entry.basics.at is not None:
            battlefield.read_place(entry.basics.at, entry.body)
    except Refusal as refusal:
        raise FieldErrors({"at": f"at: {refusal}"}) from None


def _values_for(model: type[StrictModel], values: dict[str, Any]) -> dict[str, Any]:
    return {field: values[field] for field in model.model_fields if values.get(field) is not None}


def _read_gear_slots(values: dict[str, Any], library: Library, errors: dict[str, str]) -> None:
    """Replaces what is written for each slot with the item itself."""
    ruleset = library.ruleset
    for slot, kind in ruleset.gear.items():
        beside = {
            gear_field.field: values[name]
            for name, gear_field in ruleset.gear_fields.items()
            if gear_field.slot == slot and name in values
        }
        try:
            values[slot] = read_gear(values.get(slot), beside, kind, library)
        except Refusal as refusal:
            errors[slot], values[slot] = f"{slot}: {refusal}", None


def _inherit(values: dict[str, Any], library: Library) -> tuple[dict[str, Any], dict[str, Path]]:
    """Returns the values with those that `from` brings, and the file of each inherited one."""
    used: list[LibraryItem] = []
    inherited_from: dict[str, Path] = {}
    while "from" in values:
        item: LibraryItem | None = library.find(CREATURES, str(values.pop("from")))
        # A GM's entry may start from the one of the same name that it replaces.
        while item and any(item is earlier for earlier in used):
            item = item.replaces
        if not item or len(used) > _MAX_INHERITANCE:
            raise Refusal("The library's entries start from each other in a circle.")
        used.append(item)
        # With a bow of its own, it does not inherit the `ammo` of the library's.
        replaced = {
            name for name, each in library.ruleset.gear_fields.items() if each.slot in values
        }
        inherited_from |= dict.fromkeys(item.fields.keys() - values.keys(), item.path)
        values = {
            name: value for name, value in item.fields.items() if name not in replaced
        } | values
    return values, inherited_from
