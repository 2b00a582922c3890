"""Reads and writes abilities: library names, tables, or words such as `potion heal 2d6 uses 2`."""

import re
from collections.abc import Mapping
from typing import Any

from tracker.content.entries.conditions import known_effects
from tracker.content.entries.gear import NOTHING
from tracker.content.library.library import ABILITIES, Library
from tracker.content.words import split_words
from tracker.dice.damage_types import split_by_type, type_named_in
from tracker.dice.notation import has_dice, parse
from tracker.dice.rolling import fixed_total
from tracker.engine.combatants.abilities import MAX_ABILITIES, Ability
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.files.spellings import Spellings
from tracker.files.validation import FieldErrors, validate_fields
from tracker.text import clean_text, fold, keyword, quoted, unquote

_SPELLINGS = Spellings(
    {
        "damage": "dmg",
        "type": "damage_type",
        "armour": "armor",
        "heal": "healing heals",
        "rounds": "duration",
        "effects": "effect",
        "area": "radius",
        "targets": "target",
        "difficulty": "dc",
        "uses": "charges",
    }
)
_FLAGS = ("armour", "helpless", "ready", "quick")
_EFFECT_FIELDS = ("damage", "heal", "condition", "effects", "helpless")
_LIST_ITEM = re.compile(r'(?:"[^"]*"|“[^”]*”|[^,;])+')
_TIMES = re.compile(r"[x×]([0-9]+)")
_NUMBER = re.compile(r"[-+−]?[0-9]")
_SIGNED = re.compile(r"[-+−][0-9]+")

_Fields = dict[str, Any]


def read_abilities(value: object, library: Library) -> tuple[Ability, ...]:
    """Reads a list of abilities, which a spreadsheet's cell or a form separates with commas."""
    if isinstance(value, str):
        value = [] if keyword(value) in NOTHING else split_ability_list(value)
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > MAX_ABILITIES:
        raise Refusal(f"There are more than the limit of {MAX_ABILITIES}.")
    abilities: dict[str, Ability] = {}
    errors = []
    for item in items:
        try:
            ability = read_ability(item, library)
            if abilities.setdefault(fold(ability.name), ability) is not ability:
                errors.append(f"{quoted(ability.name)} is given twice. For two, give it uses = 2.")
        except Refusal as refusal:
            errors.append(str(refusal))
    if errors:
        raise Refusal(" ".join(errors))
    return tuple(abilities.values())


def split_ability_list(text: str) -> list[str]:
    return [item.strip() for item in _LIST_ITEM.findall(text) if item.strip()]


def read_ability(value: object, library: Library, owned: tuple[Ability, ...] = ()) -> Ability:
    """Reads one ability. Words change the `owned` ability of that name, or else the library's."""
    if not isinstance(value, dict):
        name, typed = split_ability_text(str(value), library.ruleset)
        own = next((each for each in owned if fold(each.name) == fold(name)), None)
        if own:
            start = own.model_dump()
        elif item := library.get(ABILITIES, name) or (not typed and library.find(ABILITIES, name)):
            start = _by_field(item.fields)
        else:
            start = {"name": name}
        if "effects" in typed:
            typed["effects"] = {**start.get("effects", {}), **typed["effects"]}
        return _validate(start | typed, library.ruleset)

    fields = _by_field(value)
    if "from" in fields:
        fields = _by_field(library.find(ABILITIES, str(fields.pop("from"))).fields) | fields
    elif not fields.keys() & set(_EFFECT_FIELDS):
        known = library.get(ABILITIES, str(fields.get("name")))
        fields = _by_field(known.fields) | fields if known else fields
    return _validate(fields, library.ruleset)


def _by_field(table: Mapping[str, Any]) -> _Fields:
    errors: dict[str, str] = {}
    fields = _SPELLINGS.by_field(table, errors)
    if errors:
        raise FieldErrors(errors)
    return fields


def _validate(given: _Fields, ruleset: Ruleset) -> Ability:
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
    except Refusal as refusal:
        raise Refusal(f"{clean_text(str(given.get('name', 'One')))[:40]}: {refusal}") from None
    return ability.changed(save=save, condition=condition, effects=effects)


def _fixed_amounts(fields: _Fields) -> _Fields:
    """Returns the fields that a number with a type stands for, as in `28 fire / 2`."""
    fixed: _Fields = {}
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
    if field in ("name", *_FLAGS) or (field == "on_save" and word == "none"):
        return False
    return word in ("", "none") or (field == "range" and word in ("reach", "touch"))


def split_ability_text(text: str, ruleset: Ruleset) -> tuple[str, _Fields]:
    """Splits text into a name and fields. `damage +2` is an effect, and `damage 2` is a field."""
    words = [word for word in split_words(clean_text(text)) if word != "="]
    if len(words) > 1 and (times := _TIMES.fullmatch(words[-1])):
        words[-1:] = ["uses", times[1]]
    if not words:
        raise Refusal("Name an ability.")

    def starts_field() -> bool:
        field = _SPELLINGS.field_name(words[0])
        if field in _FLAGS:
            return True
        if field == "type" and not ruleset.damage_types:
            return False
        # In `save dex difficulty 13`, dex is no effect, though a condition may change it.
        is_effect = field in ruleset.effects and bool(_NUMBER.match("".join(words[1:2])))
        return len(words) > 1 and (field in Ability.model_fields or is_effect)

    def take_phrase() -> str:
        phrase = [words.pop(0)]
        while words and not starts_field():
            phrase.append(words.pop(0))
        return " ".join(phrase)

    name, fields = unquote(take_phrase()), _Fields()
    while words:
        field = _SPELLINGS.field_name(words.pop(0))
        if field in _FLAGS and (not words or starts_field()):
            fields[field] = True
        elif field in ruleset.effects and (
            _SIGNED.fullmatch(words[0]) or field not in Ability.model_fields
        ):
            fields.setdefault("effects", {})[field] = take_phrase()
        elif field != "effects":
            fields[field] = unquote(take_phrase())
    return name, fields


def ability_as_table(ability: Ability) -> _Fields:
    table = ability.model_dump(exclude_defaults=True)
    # With no effect written, it would be read as the library's of that name.
    return table if ability.has_effect else table | {"damage": "none"}


def ability_as_text(ability: Ability, library: Library) -> str:
    """Writes an ability for `read_ability`: its name, and whatever differs from the library's."""
    try:
        usual = read_ability({"from": ability.name}, library)
    except Refusal:
        usual = Ability(name=ability.name)
    words = [_as_one_phrase(ability.name, library.ruleset)]
    for field, value in ability:
        if field == "effects":
            effects = dict.fromkeys(usual.effects, 0) | value
            words += [f"{k} {v:+}" for k, v in effects.items() if usual.effects.get(k) != v]
        elif field in _FLAGS and value != getattr(usual, field):
            words.append(field if value else f"{field} no")
        elif field != "name" and value != getattr(usual, field):
            text = "none" if value is None else str(value)
            words.append(f"{field} {_as_one_phrase(text, library.ruleset)}")
    is_unknown = len(words) == 1 and not library.get(ABILITIES, ability.name)
    return f"{words[0]} damage none" if is_unknown else " ".join(words)


def _as_one_phrase(text: str, ruleset: Ruleset) -> str:
    is_plain = (
        not re.search("[,;]", text) and split_ability_text(f"{text} quick", ruleset)[0] == text
    )
    return text if is_plain else f'"{text}"'
