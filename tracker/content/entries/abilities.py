"""Reads and writes abilities: library names, tables, or words such as `potion heal 2d6 uses 2`."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from tracker.content.entries.ability_text import (
    ABILITY_FLAGS,
    ABILITY_SPELLINGS,
    TRIGGER_FIELDS,
    AbilityFields,
    split_ability_list,
    split_ability_text,
)
from tracker.content.entries.gear import NOTHING
from tracker.content.library.library import ABILITIES, Library
from tracker.dice.damage_types import split_by_type, type_named_in
from tracker.dice.notation import has_dice, parse
from tracker.dice.rolling import fixed_total
from tracker.engine.combatants.abilities import MAX_ABILITIES, Ability
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_conditions import known_effects
from tracker.errors import Refusal, unknown_word
from tracker.files.spellings import Spellings
from tracker.files.validation import FieldErrors, validate_fields
from tracker.text import clean_text, fold, keyword, quoted

_EFFECT_FIELDS = ("damage", "heal", "condition", "effects", "helpless", "do")


class AbilityErrors(FieldErrors):
    """What is wrong with an ability, by field. The whole message names the ability once."""

    def __init__(self, name: str, errors: Mapping[str, str]) -> None:
        super().__init__({field: f"{name}: {error}" for field, error in errors.items()})
        self.args = (f"{name}: {' '.join(errors.values())}",)


class AbilityListErrors(Refusal):
    """What is wrong in a list of abilities: each error after the ability's index and its field."""

    def __init__(self, refusals: Mapping[int, Refusal]) -> None:
        super().__init__(" ".join(map(str, refusals.values())))
        self.errors = [
            (index, field, error)
            for index, refusal in refusals.items()
            for field, error in errors_by_field(refusal).items()
        ]


def errors_by_field(refusal: Refusal) -> dict[str, str]:
    return refusal.errors if isinstance(refusal, FieldErrors) else {"": str(refusal)}


def read_abilities(value: object, library: Library) -> tuple[Ability, ...]:
    """Reads a list of abilities, which a spreadsheet's cell or a form separates with commas."""
    if isinstance(value, str):
        value = [] if keyword(value) in NOTHING else split_ability_list(value)
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > MAX_ABILITIES:
        raise Refusal(f"There are more than the limit of {MAX_ABILITIES}.")
    abilities: dict[str, Ability] = {}
    refusals = {}
    for index, item in enumerate(items):
        try:
            ability = read_ability(item, library)
            if abilities.setdefault(fold(ability.name), ability) is not ability:
                raise Refusal(f"{quoted(ability.name)} is given twice. For two, give it uses = 2.")
        except Refusal as refusal:
            refusals[index] = refusal
    if refusals:
        raise AbilityListErrors(refusals)
    return tuple(abilities.values())


def read_ability(value: object, library: Library, owned: tuple[Ability, ...] = ()) -> Ability:
    """Reads one ability. Words change the `owned` ability of that name, or else the library's."""
    if not isinstance(value, dict):
        name, typed = split_ability_text(str(value), library.ruleset, _trigger_test(library, owned))
        own = next((each for each in owned if fold(each.name) == fold(name)), None)
        if own:
            start = own.model_dump(exclude_defaults=True)
        elif item := library.get(ABILITIES, name) or (not typed and library.find(ABILITIES, name)):
            start = fields_of(item.fields)
        else:
            start = {"name": name}
        if "effects" in typed:
            typed["effects"] = {**start.get("effects", {}), **typed["effects"]}
        return _validate(start | typed, library.ruleset)

    fields = fields_of(value)
    if "from" in fields:
        fields = fields_of(library.find(ABILITIES, str(fields.pop("from"))).fields) | fields
    elif not fields.keys() & set(_EFFECT_FIELDS):
        known = library.get(ABILITIES, str(fields.get("name")))
        fields = fields_of(known.fields) | fields if known else fields
    return _validate(fields, library.ruleset)


def _trigger_test(library: Library, owned: tuple[Ability, ...]) -> Callable[[str], bool]:
    """Returns a test of whether a name is that of a trigger which is owned or in the library."""

    def is_trigger(name: str) -> bool:
        own = next((each for each in owned if fold(each.name) == fold(name)), None)
        item = library.get(ABILITIES, name)
        return bool(own.when if own else item and "when" in fields_of(item.fields))

    return is_trigger


def fields_of(table: Mapping[str, Any]) -> AbilityFields:
    errors: dict[str, str] = {}
    fields = ABILITY_SPELLINGS.by_field(table, errors)
    if errors:
        raise FieldErrors(errors)
    return fields


def _validate(given: AbilityFields, ruleset: Ruleset) -> Ability:
    rules = ruleset.mechanics
    if "abilities" not in ruleset.traits:
        raise Refusal(f"The {ruleset.name} rules have no abilities.")
    fields = {key: value for key, value in given.items() if not _is_left_out(key, value)}
    if keyword(str(fields.get("range"))) == "self":
        fields["range"] = 0
    fields |= {
        key: ruleset.unit.converted(fields[key]) for key in ("range", "area") if key in fields
    }
    if isinstance(effects := fields.get("effects"), dict) and "helpless" in effects:
        fields["effects"] = dict(effects)
        fields["helpless"] = fields["effects"].pop("helpless")

    errors: dict[str, str] = {}
    try:
        fields |= _fixed_amounts(fields)
        if not (ability := validate_fields(Ability, fields, errors)):
            raise FieldErrors(errors)
        save = ability.save and Spellings(ruleset.spellings).field_name(ability.save)
        if save and not rules.attributes:
            raise Refusal(f"The {ruleset.name} rules have no saves.")
        if ruleset.damage_types:
            ability = _with_known_type(ability, ruleset.damage_types)
        if save and save not in rules.attributes:
            raise unknown_word("attribute to save with", ability.save or "", rules.attributes)
        if ability.spell is not None and not rules.has_spells:
            raise Refusal(f"The {ruleset.name} rules have no casting roll. Leave out spell.")
        effects = {k: v for k, v in known_effects(ability.effects, ruleset).items() if v}
        has_effects = effects or ability.helpless
        condition = ability.condition or (ability.name if has_effects else None)
        if ability.rounds and not condition:
            raise Refusal("rounds is for a condition, and it sets none.")
        if not (ability.ready or ability.recharge):
            raise Refusal("It is not ready, and has no recharge.")
        if mistakes := _mistaken_together(ability):
            raise FieldErrors(mistakes)
    except Refusal as refusal:
        name = clean_text(str(given.get("name", "One")))[:40]
        raise AbilityErrors(name, errors_by_field(refusal)) from None
    return ability.changed(save=save, condition=condition, effects=effects)


def _mistaken_together(ability: Ability) -> dict[str, str]:
    """Returns the fields that make no sense beside the others, each with the reason."""
    has_area = ability.area is not None
    mistakes = {
        field: f"{field} is for a trigger, and it has no when."
        for field in TRIGGER_FIELDS
        if not ability.when and getattr(ability, field) != Ability.model_fields[field].default
    }
    if ability.shape and not ability.area:
        mistakes["shape"] = f"Give the {ability.shape}'s length as its area."
    elif ability.shape and ability.range:
        mistakes["range"] = f"A {ability.shape} starts at its user, so leave out range."
    if ability.lasts and not has_area:
        mistakes["lasts"] = "lasts is for an area. For a condition, write rounds."
    if ability.spares and not (has_area or ability.at):
        mistakes["spares"] = "spares is for an area, and it has none."
    if ability.at and ability.on:
        mistakes["at"] = "Give at or on, not both."
    elif ability.at and has_area and ":" in ability.at:
        mistakes["at"] = "An area lies round one square. For a rectangle, leave out area."
    return mistakes


def _fixed_amounts(fields: AbilityFields) -> AbilityFields:
    """Returns the fields that a number with a type stands for, as in `28 fire / 2`."""
    fixed: AbilityFields = {}
    for field in fields.keys() & {"damage", "heal"}:
        parts = split_by_type(clean_text(str(fields[field])))
        kinds = {kind for _, kind in parts}
        if kinds == {""} or any(has_dice(parse(amount).term) for amount, _ in parts):
            continue
        fixed[field] = sum(fixed_total(parse(amount)) for amount, _ in parts)
        if field == "damage":
            fixed["type"] = _only_type({*kinds, keyword(str(fields.get("type", "")))})
    return fixed


def _only_type(kinds: set[str]) -> str:
    if len(named := kinds - {""}) > 1:
        raise Refusal("An ability's damage has one type. For another, add a quick ability.")
    return min(named, default="")


def _with_known_type(ability: Ability, known: tuple[str, ...]) -> Ability:
    kinds = {kind for _, kind in split_by_type(str(ability.damage))} | {keyword(ability.type or "")}
    for kind in kinds - {"", *known}:
        raise unknown_word("type of damage", kind, known)
    if not _only_type(kinds):  # A label such as `[fire]` may name it.
        return ability.changed(type=type_named_in(str(ability.damage), known) or None)
    return ability.changed(type=ability.type and keyword(ability.type))


def _is_left_out(field: str, value: object) -> bool:
    word = keyword(str(value))
    if field in ("name", *ABILITY_FLAGS) or (field == "on_save" and word == "none"):
        return False
    return word in ("", "none") or (field == "range" and word in ("reach", "touch"))


def ability_as_table(ability: Ability) -> AbilityFields:
    table = ability.model_dump(exclude_defaults=True)
    table |= {"do": list(ability.do)} if ability.do else {}
    # With no effect written, it would be read as the library's of that name.
    return table if ability.has_effect or ability.do else table | {"damage": "none"}


def ability_as_text(ability: Ability, library: Library) -> str:
    """Writes an ability for `read_ability`: its name, and whatever differs from the library's."""
    try:
        usual = read_ability({"from": ability.name}, library)
    except Refusal:
        usual = Ability(name=ability.name)
    words = [_as_one_phrase("name", ability.name, library, False)]
    # `when` goes first, since the fields of a trigger are known as such only after it.
    for field, value in sorted(ability, key=lambda each: each[0] != "when"):
        if field == "do" and value != usual.do:
            words += [f"do {_in_quotes(line)}" for line in value] or ["do none"]
        elif field == "when" and value != usual.when:
            words.append(f"when {_in_quotes(value) if ',' in (value or '') else value or 'none'}")
        elif field == "effects":
            effects = dict.fromkeys(usual.effects, 0) | value
            words += [f"{k} {v:+}" for k, v in effects.items() if usual.effects.get(k) != v]
        elif field in ABILITY_FLAGS and value != getattr(usual, field):
            words.append(field if value else f"{field} no")
        elif field != "name" and value != getattr(usual, field):
            text = "none" if value is None else str(value)
            is_trigger = bool(ability.when or usual.when)
            words.append(f"{field} {_as_one_phrase(field, text, library, is_trigger)}")
    is_unknown = len(words) == 1 and not library.get(ABILITIES, ability.name)
    return f"{words[0]} damage none" if is_unknown else " ".join(words)


def _as_one_phrase(field: str, text: str, library: Library, is_trigger: bool) -> str:
    """Returns the field's text, in quotes if a word of it would be read as another field."""
    start = "" if field == "name" else f"- {'when hits ' if is_trigger else ''}{field} "
    try:
        name, fields = split_ability_text(
            f"{start}{text} quick", library.ruleset, _trigger_test(library, ())
        )
    except Refusal:
        return _in_quotes(text)
    is_plain = not re.search("[,;]", text) and ({"name": name} | fields).get(field) == text
    return text if is_plain else _in_quotes(text)


def _in_quotes(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'
