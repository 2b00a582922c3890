"""The forms for a sheet and for an encounter's set-up."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from tracker.content.abilities import ability_as_text
from tracker.content.encounters import Encounter, EncounterHeader
from tracker.content.entries import TRAITS, BasicFields, Entry
from tracker.content.entry_reader import read_entry
from tracker.content.gear import gear_as_text, read_gear
from tracker.content.library import ABILITIES, Library
from tracker.engine.combatant import Nature, Tactics
from tracker.engine.sheet import Gear
from tracker.errors import Refusal
from tracker.files.validation import FieldErrors, validate_fields
from tracker.tui.widgets.form import Form, FormField
from tracker.views.wording import value_text


def _gear_text(item: Gear | None, library: Library) -> str:
    if not item:
        return ""
    try:
        is_as_in_library = read_gear(item.name, {}, type(item), library) == item
    except Refusal:
        is_as_in_library = False
    return item.name if is_as_in_library else gear_as_text(item)


def _gear_field(slot: str, item: Gear | None, library: Library) -> FormField:
    kind = library.ruleset.gear[slot]
    names = library.names(kind.section)
    own = " ".join(f"{field} 1" for field in kind.model_fields if field != "name")
    hint = f"From the library ({', '.join(names[:3])}…), or your own: NAME {own}"
    return FormField(slot, _gear_text(item, library), hint, names)


def sheet_form(
    entry: Entry | None, in_party: bool, library: Library, on_result: Callable[[Entry], object]
) -> Form[Entry]:
    ruleset = library.ruleset
    declared = BasicFields.model_fields | ruleset.sheet.written_fields()
    values = {key: field.default for key, field in declared.items() if not field.is_required()}
    if entry:
        values |= dict(entry.basics) | dict(entry.sheet)

    unused = {*TRAITS, "conditions"} - set(ruleset.traits)
    if not ruleset.ranges:
        unused.add("at")
    stats = [key for key in ruleset.sheet.written_fields() if key not in ruleset.gear]
    keys = dict.fromkeys(("name", *stats, "lp", "wounds", *ruleset.gear, *BasicFields.model_fields))
    fields = []
    for key in keys:
        if key in ruleset.gear:
            fields.append(_gear_field(key, values.get(key), library))
        elif key == "abilities" and key not in unused:
            text = ", ".join(ability_as_text(each, library) for each in values[key])
            hint = "From the library, with commas between, or your own: NAME damage 2d6 range 10"
            fields.append(FormField(key, text, hint, sorted(library.names(ABILITIES))))
        elif key not in unused:
            label = ruleset.life_unit.lower() if key == "lp" else key
            completions = {"nature": get_args(Nature), "tactics": get_args(Tactics)}.get(key, ())
            hint = declared[key].description or ""
            fields.append(FormField(key, value_text(values.get(key)), hint, completions, label))
    title = entry.basics.name if entry else "A new sheet"

    def read(given: dict[str, str]) -> Entry:
        new = read_entry(given, library, in_party)
        if not entry:
            return new
        kept = {key: getattr(entry.basics, key) for key in unused}
        return replace(new.with_basics(**kept), table_index=entry.table_index)

    return Form(title, fields, read, on_result)


def setup_form(encounter: Encounter, on_result: Callable[[Encounter], object]) -> Form[Encounter]:
    options = encounter.ruleset.options
    fields = [FormField("name", encounter.name)]
    if encounter.battlefield.has_distances:
        fields.append(
            FormField("distance", str(encounter.distance), "Where the foes start, in metres")
        )
    fields += [
        FormField(
            key, value_text(getattr(encounter.options, key)), f"House rule. {field.description}"
        )
        for key, field in options.model_fields.items()
    ]

    def read(given: dict[str, str]) -> Encounter:
        errors: dict[str, str] = {}
        rules = {key: given.pop(key) for key in options.model_fields if key in given}
        heading, house_rules = (
            validate_fields(EncounterHeader, given, errors),
            validate_fields(options, rules, errors),
        )
        if not (heading and house_rules):
            raise FieldErrors(errors)
        return replace(encounter, name=heading.name, distance=heading.distance, options=house_rules)

    return Form("Name and house rules", fields, read, on_result)
