"""One entry, read in the same way from an encounter, a roster, the library, a command or a form."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import BeforeValidator

from tracker.content.gear import read_gear
from tracker.content.library import CREATURES, Library, LibraryItem
from tracker.content.spellings import by_field, field_name
from tracker.dice.notation import parse
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Profile
from tracker.engine.values import FOES, MAX_COMBATANTS, PARTY, Nature
from tracker.errors import Refusal, quoted, unknown_word
from tracker.files import fields as types
from tracker.files.fields import Flag, Name, StrictModel, int_between
from tracker.files.validation import FieldErrors, validate_fields
from tracker.text import clean_text

# Fields of an item that may also be given beside it.
PARTS = {
    "reach": ("weapon", "reach"),
    "damage": ("weapon", "damage"),
    "ranged_damage": ("ranged", "damage"),
    "ammo": ("ranged", "ammo"),
    "protection": ("armour", "protection"),
}


def _read_life(value: object) -> int | str:
    if not isinstance(value, str) or not re.search(r"[dD]\s*[\d%]", value):
        return types.read_int(value, 1, types.MAX_LIFE)
    try:
        expression = parse(value)
        if expression.label:
            raise ValueError(f"{quoted(expression.label)} is no part of the dice")
        if re.search(r"[/÷]\s*+(?!0*[1-9]\d*+(?!\s*[dD]))", value):
            raise ValueError("may be divided only by a number above 0")
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    return clean_text(value)


def _read_side(value: object) -> str:
    name = types.read_name(value)
    return field_name(name) if field_name(name) in (PARTY, FOES) else name


class CommonFields(StrictModel):
    """The fields that every ruleset has."""

    name: Name
    count: Annotated[int, int_between(0, MAX_COMBATANTS)] = 1
    lp: Annotated[int | str, BeforeValidator(_read_life)]
    wounds: Annotated[int, int_between(0, types.MAX_LIFE)] = 0
    side: Annotated[str, BeforeValidator(_read_side)] | None = None
    player: Flag | None = None
    at: Annotated[int, BeforeValidator(types.read_metres)] | None = None
    nature: Annotated[Nature, BeforeValidator(types.one_of(*get_args(Nature)))] = "sentient"
    flees_below: Annotated[int, int_between(0, 7)] = 4
    hidden: Flag = False
    appears: Annotated[int, int_between(1, 9_999)] | None = None
    holds: Flag = False
    cornered: Flag = False
    notes: Annotated[str, BeforeValidator(lambda v: types.read_text_field(v, types.MAX_NOTES))] = ""


class Entry(NamedTuple):
    basics: CommonFields
    sheet: StrictModel
    in_party: bool  # It stands under [[party]].

    @property
    def side(self) -> str:
        return self.basics.side or (PARTY if self.in_party else FOES)

    @property
    def player(self) -> bool:
        return self.in_party if self.basics.player is None else self.basics.player

    def place(self, foes_start: int) -> int:
        usual = 0 if self.in_party or self.side == PARTY else foes_start
        return usual if self.basics.at is None else self.basics.at


def entry_fields(ruleset: Ruleset) -> list[str]:
    return [*CommonFields.model_fields, *ruleset.sheet.model_fields, "from", *parts_of(ruleset)]


def parts_of(ruleset: Ruleset) -> dict[str, tuple[str, str]]:
    return {
        written: (slot, field)
        for written, (slot, field) in PARTS.items()
        if slot in ruleset.gear and field in ruleset.gear[slot].model_fields
    }


def read_entry(given: Mapping[str, Any], library: Library, in_party: bool = False) -> Entry:
    ruleset = library.ruleset
    errors: dict[str, str] = {}
    values = by_field(given, errors)
    try:
        values, origins = _inherit(values, library)
    except Refusal as refusal:
        raise FieldErrors({"from": f"from: {refusal}"}) from None
    known = entry_fields(ruleset)
    for field in values.keys() - set(known):
        errors[field] = str(unknown_word("field", field, known))
    for slot, kind in ruleset.gear.items():
        parts = {
            field: values[written]
            for written, (owner, field) in parts_of(ruleset).items()
            if owner == slot and written in values
        }
        try:
            values[slot] = read_gear(values.get(slot), parts, kind, library)
        except Refusal as refusal:
            errors[slot], values[slot] = f"{slot}: {refusal}", None
    basics = validate_fields(CommonFields, _only(values, CommonFields), errors)
    sheet = validate_fields(ruleset.sheet, _only(values, ruleset.sheet), errors)
    if basics and isinstance(basics.lp, int) and basics.wounds > basics.lp:
        errors["wounds"] = f"wounds: {basics.wounds} is more than its {basics.lp} life."
    if "lp" in errors:
        errors["lp"] = errors["lp"].replace("lp", ruleset.life_unit.lower(), 1)
    for field in errors.keys() & origins.keys():
        errors[field] += f" It comes from the library, in {origins[field]}."
    if errors or not (basics and sheet):
        raise FieldErrors(errors)
    return Entry(basics, sheet, in_party)


def _only(values: dict[str, Any], model: type[StrictModel]) -> dict[str, Any]:
    return {field: values[field] for field in model.model_fields if values.get(field) is not None}


def _inherit(values: dict[str, Any], library: Library) -> tuple[dict[str, Any], dict[str, Path]]:
    """The values with those that they start from, and the file of each that was not given."""
    used: list[LibraryItem] = []
    origins: dict[str, Path] = {}
    while "from" in values:
        item: LibraryItem | None = library.find(CREATURES, str(values.pop("from")))
        # A GM's entry may start from the one of the same name that it replaces.
        while item and any(item is earlier for earlier in used):
            item = item.replaces
        if not item or len(used) > 50:
            raise Refusal("The library's entries start from each other in a circle.")
        used.append(item)
        overridden = {written for written, (slot, _) in PARTS.items() if slot in values}
        origins |= dict.fromkeys(item.fields.keys() - values.keys(), item.path)
        values = {k: v for k, v in item.fields.items() if k not in overridden} | values
    return values, origins


def written_fields(entry: Entry, ruleset: Ruleset) -> dict[str, Any]:
    """The entry as a person would write it: the name first, and no defaults."""
    basics = entry.basics.model_dump(exclude_defaults=True)
    sheet = entry.sheet.model_dump(exclude_defaults=True)
    for slot in ruleset.gear.keys() & sheet.keys():
        sheet[slot] = getattr(entry.sheet, slot).model_dump(exclude_none=True)
    first = {field: basics.pop(field) for field in ("name", "count") if field in basics}
    numbers = {field: value for field, value in sheet.items() if field not in ruleset.gear}
    return first | numbers | {ruleset.life_unit.lower(): basics.pop("lp")} | sheet | basics


def entry_of(who: Profile, **basics: Any) -> Entry:
    """What lasts of a combatant from one fight to the next, and whatever else is asked for."""
    in_party = who.in_party
    lasting: dict[str, Any] = {
        "name": who.name,
        "lp": who.max_life,
        "player": None if who.player == in_party else who.player,
        "nature": who.nature,
        "flees_below": who.flees_below,
        "holds": who.holds,
        "notes": who.notes,
    }
    return Entry(CommonFields.model_construct(**(lasting | basics)), who.sheet, in_party)
