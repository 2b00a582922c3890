"""The forms for a sheet and for an encounter's set-up."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from tracker.content.encounters import Encounter, EncounterHeader
from tracker.content.entries import CommonFields, Entry, read_entry
from tracker.content.gear import gear_words, read_gear
from tracker.content.library import Library
from tracker.engine.values import Nature
from tracker.errors import Refusal
from tracker.files.fields import Gear
from tracker.files.validation import FieldErrors, validate_fields
from tracker.tui.widgets.dialogs import Field, Form

_HINTS = {
    "lp": "The maximum: a number, or dice such as 2d6+2",
    "wounds": "What it has lost already",
    "count": "How many like it",
    "side": "party, foes or any other name; empty for the usual",
    "player": "yes for a PC; empty for the usual",
    "at": "Its place on the line in metres; empty for the usual",
    "move": "Metres a turn; empty for DEX/3",
    "nature": "sentient, carnivore or herbivore",
    "flees_below": "It breaks on 1d6 below this; at 0 it never checks",
    "hidden": "yes if it lies in wait",
    "appears": "The round in which it comes out of hiding",
    "holds": "yes if it stays where it is",
    "cornered": "yes if it cannot flee",
    "notes": "Only you see them",
}
_ON_THE_GROUND = ("at", "holds")


def _shown(value: object) -> str:
    return "" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _gear_text(item: Gear | None, library: Library) -> str:
    if not item:
        return ""
    try:
        is_as_shelved = read_gear(item.name, {}, type(item), library) == item
    except Refusal:
        is_as_shelved = False
    return item.name if is_as_shelved else gear_words(item)


def sheet_form(
    entry: Entry | None, in_party: bool, library: Library, then: Callable[[Entry], object]
) -> Form[Entry]:
    ruleset = library.ruleset
    declared = CommonFields.model_fields | ruleset.sheet.model_fields
    values = {key: field.default for key, field in declared.items() if not field.is_required()}
    values |= dict(entry.basics) | dict(entry.sheet) if entry else {}
    numbers = [key for key in ruleset.sheet.model_fields if key not in ruleset.gear]
    others = [key for key in CommonFields.model_fields if key not in ("name", "lp", "wounds")]
    fields = []
    for key in ("name", *numbers, "lp", "wounds", *ruleset.gear, *others):
        if kind := ruleset.gear.get(key):
            names = [item.name for item in library.section(kind.section).values()]
            own = " ".join(f"{field} 1" for field in kind.model_fields if field != "name")
            hint = f"From the library ({', '.join(names[:3])}…), or your own: NAME {own}"
            fields.append(Field(key, _gear_text(values.get(key), library), hint, names))
        elif ruleset.ground or key not in _ON_THE_GROUND:
            label = ruleset.life_unit.lower() if key == "lp" else key
            offers = get_args(Nature) if key == "nature" else ()
            fields.append(Field(label, _shown(values.get(key)), _HINTS.get(key, ""), offers))
    title = entry.basics.name if entry else "A new sheet"
    return Form(title, fields, lambda given: read_entry(given, library, in_party), then)


def setup_form(encounter: Encounter, then: Callable[[Encounter], object]) -> Form[Encounter]:
    options = encounter.ruleset.options
    fields = [Field("name", encounter.name)]
    if encounter.ruleset.ground:
        fields.append(Field("distance", str(encounter.distance), "Where the foes start, in metres"))
    fields += [
        Field(key, _shown(getattr(encounter.options, key)), f"House rule. {field.description}")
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

    return Form("Name and house rules", fields, read, then)
