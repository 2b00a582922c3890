"""The forms for a sheet and for an encounter's set-up."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, get_args, get_origin

from tracker.content.encounters.encounter import Encounter, EncounterHeader
from tracker.content.entries.abilities import ability_as_text, read_ability
from tracker.content.entries.entry import TRAITS, BasicFields, Entry, required_stats
from tracker.content.entries.gear import gear_as_text, gear_numbers, read_gear
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import ABILITIES, Library
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.conditions import FLYING_CONDITION
from tracker.engine.combatants.resources import resources_as_text
from tracker.engine.combatants.sheet import Gear, Options
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_conditions import WrittenCondition
from tracker.errors import Refusal
from tracker.files.fields import StrictModel
from tracker.files.validation import FieldErrors, validate_fields, validate_or_refuse
from tracker.text import keyword, split_number
from tracker.tui.widgets.form import Form, FormChoice, FormField, StepByStepForm
from tracker.views.abilities import ability_summary
from tracker.views.wording import value_text

YES_OR_NO = {"yes": "yes", "no": "no"}


def _gear_text(item: Gear | None, library: Library) -> str:
    if not item:
        return ""
    try:
        is_as_in_library = read_gear(item.name, {}, type(item), library) == item
    except Refusal:
        is_as_in_library = False
    return item.name if is_as_in_library else gear_as_text(item)


def _gear_field(slot: str, item: Gear | None, library: Library) -> FormField:
    kind, choices = library.ruleset.gear[slot], []
    for name in sorted(library.names(kind.section)):
        with suppress(Refusal):
            if known := read_gear(name, {}, kind, library):
                choices.append(FormChoice(name, gear_numbers(known)))
    own = " ".join(f"{field} 1" for field in kind.model_fields if field != "name")
    hint = f"For your own, type NAME {own}"
    if_empty = "unarmed" if slot == "weapon" else ""
    return FormField(slot, _gear_text(item, library), hint, choices, if_empty=if_empty)


def _abilities_field(abilities: Sequence[Ability], library: Library) -> FormField:
    choices = []
    for name in sorted(library.names(ABILITIES)):
        with suppress(Refusal):
            ability = read_ability({"from": name}, library)
            choices.append(FormChoice(name, ability_summary(ability, library.ruleset)))
    text = ", ".join(ability_as_text(each, library) for each in abilities)
    hint = "For your own, type NAME damage 2d6 range 10"
    return FormField("abilities", text, hint, choices, is_list=True)


def _condition_text(condition: WrittenCondition) -> str:
    return f"{condition.name} {condition.level}" if condition.level else condition.name


def _conditions_field(conditions: Sequence[WrittenCondition], ruleset: Ruleset) -> FormField:
    names = {FLYING_CONDITION, *(each.name for each in ruleset.conditions.values())}
    text, hint = ", ".join(map(_condition_text, conditions)), "What it starts with, such as flying"
    return FormField("conditions", text, hint, [*map(FormChoice, sorted(names))], is_list=True)


def _read_conditions(text: str, old: Sequence[WrittenCondition], ruleset: Ruleset) -> list[object]:
    """Reads names with commas. One that the entry had keeps the effects that its file gave it."""
    known = {_condition_text(each): each for each in old}
    if text == ", ".join(known):
        return [*old]
    found: list[object] = []
    for name in filter(None, map(str.strip, text.split(","))):
        stem, level = split_number(name)
        has_level = level and keyword(stem) in ruleset.conditions
        found.append(known.get(name) or ({"name": stem, "level": level} if has_level else name))
    return found


def _plain_field(model: type[StrictModel], key: str, value: object) -> FormField:
    info = model.model_fields[key]
    in_words = model.choices.get(key, YES_OR_NO if info.annotation is bool else {})
    if not in_words and get_origin(info.annotation) is Literal:
        in_words = {each: each for each in get_args(info.annotation)}
    choices = [FormChoice(text, value=each) for each, text in in_words.items()]
    return FormField(key, value_text(value), info.description or "", choices)


def _label(model: type[StrictModel], key: str) -> str:
    return model.model_fields[key].title or key.replace("_", " ").capitalize()


def sheet_form(
    entry: Entry | None,
    in_party: bool,
    library: Library,
    on_result: Callable[[Entry], object],
    check: Callable[[Entry], object] = lambda entry: None,
    is_new: bool = False,
    typed: Mapping[str, str] | None = None,
) -> Form[Entry]:
    """Returns the form for an entry, or for a new one that starts with the `typed` fields.

    `check` may refuse an entry that does not suit its encounter.
    """
    ruleset = library.ruleset
    models: dict[str, type[StrictModel]] = dict.fromkeys(
        ruleset.sheet.written_fields(), ruleset.sheet
    )
    models |= dict.fromkeys(BasicFields.model_fields, BasicFields)
    declared = {key: model.model_fields[key] for key, model in models.items()}
    values = {key: field.default for key, field in declared.items() if not field.is_required()}
    if entry:
        values |= dict(entry.basics) | dict(entry.sheet)
    values |= {
        key: entry.sheet.field_text(key) if entry else "" for key in ruleset.sheet.long_fields
    }
    values |= {
        "pools": resources_as_text(values["pools"]),
        "left_to_gm": ", ".join(values["left_to_gm"]),
        "carried_loot": ", ".join(values["carried_loot"]),
    }
    unused = set(TRAITS) - set(ruleset.traits) | {"named_texts"}
    if not values["carried_loot"]:
        unused.add("carried_loot")
    if not ruleset.ranges:
        unused |= {"at", "token_size"}
    if not ruleset.mechanics.is_from_a_file:
        unused |= {key for key in ("pools", "left_to_gm") if not values[key]}
    is_pc = entry.player if entry else in_party
    if is_pc:
        unused.add("flees_below")

    main_gear = [slot for slot in ("weapon", "armour") if slot in ruleset.gear]
    first = ["name", *required_stats(ruleset), *ruleset.main_fields, *main_gear, "lp"]
    fields = []
    for key in dict.fromkeys((*first, *ruleset.sheet.written_fields(), "abilities", *models)):
        if key in unused:
            continue
        if key in ruleset.gear:
            field = _gear_field(key, values.get(key), library)
        elif key == "abilities":
            field = _abilities_field(values[key], library)
        elif key == "conditions":
            field = _conditions_field(values[key], ruleset)
        else:
            field = _plain_field(models[key], key, values.get(key))
        label = f"Life ({ruleset.life_unit})" if key == "lp" else _label(models[key], key)
        value = (typed or {}).get(key, field.value)
        fields.append(field._replace(value=value, label=label, is_folded=key not in first))
    further = entry.sheet.further_fields if entry else {}
    fields += [
        FormField(title, value, is_folded=True, label=title) for title, value in further.items()
    ]

    def read(given: dict[str, str]) -> Entry:
        conditions = _read_conditions(given.get("conditions", ""), values["conditions"], ruleset)
        new = read_entry({**given, "conditions": conditions}, library, in_party)
        if entry:
            kept = {key: getattr(entry.basics, key) for key in unused}
            new = replace(new.with_basics(**kept), table_index=entry.table_index)
        check(new)
        return new

    if entry and not is_new:
        return Form(entry.basics.name, fields, read, on_result)
    return StepByStepForm("A new sheet", fields, read, on_result)


def setup_form(encounter: Encounter, on_result: Callable[[Encounter], object]) -> Form[Encounter]:
    options = encounter.ruleset.options
    fields = [FormField("name", encounter.name, label="Name")]
    if encounter.ruleset.ranges:
        hint = f"How far from the party, in {encounter.ruleset.unit.name}"
        if encounter.map:
            hint += ", unless they have squares"
        elif not encounter.ruleset.usual_distance:
            hint += ". At 0, everyone is in reach"
        fields.append(
            FormField("distance", str(encounter.distance), hint, label="The foes start at")
        )
    if encounter.map:
        explore = _plain_field(EncounterHeader, "explore", encounter.explore)
        hint = "The party walks from fight to fight, and foes sleep until they are found"
        fields.append(explore._replace(label="Explore", hint=hint))
    fields.append(_notes_field(encounter))
    usual = dict(encounter.ruleset.recommended_options())
    house_rules = [
        _plain_field(options, key, value)._replace(
            label=_label(options, key), is_folded=value == usual[key]
        )
        for key, value in sorted(
            encounter.options, key=lambda each: each[0] in Options.model_fields
        )
    ]
    fields += sorted(house_rules, key=lambda each: each.is_folded)

    def read(given: dict[str, str]) -> Encounter:
        errors: dict[str, str] = {}
        rules = {key: given.pop(key) for key in options.model_fields if key in given}
        given |= {
            key: str(encounter.ruleset.unit.converted(given[key]))
            for key in given
            if key == "distance"
        }
        heading = validate_fields(EncounterHeader, given, errors)
        house_rules = validate_fields(options, rules, errors)
        if not (heading and house_rules):
            raise FieldErrors(errors)
        return replace(encounter, options=house_rules, **dict(heading))

    return Form("Name, notes and house rules", fields, read, on_result)


def notes_form(encounter: Encounter, on_result: Callable[[Encounter], object]) -> Form[Encounter]:
    def read(given: dict[str, str]) -> Encounter:
        heading = validate_or_refuse(EncounterHeader, given | {"name": encounter.name})
        return replace(encounter, notes=heading.notes)

    return Form(encounter.name, [_notes_field(encounter)], read, on_result)


def _notes_field(encounter: Encounter) -> FormField:
    return FormField("notes", encounter.notes, "Only you see them, as it starts", label="Notes")
