"""Checks an ability, as a file or the GM has written it, against the game."""

import re
from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

from tracker.dice.damage_types import split_by_type, type_named_in
from tracker.dice.notation import has_dice, parse
from tracker.dice.rolling import fixed_total
from tracker.engine.actions.splitting import darts_of
from tracker.engine.combatants.abilities import FOR_GAME_FILES, Ability
from tracker.engine.combatants.when import EARLIER
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.ability_text import (
    ABILITY_FLAGS,
    ABILITY_SPELLINGS,
    TRIGGER_FIELDS,
    AbilityFields,
)
from tracker.engine.rulings.written_conditions import known_effects
from tracker.errors import Refusal, unknown_word
from tracker.files.spellings import Spellings
from tracker.files.validation import FieldErrors, validate_fields
from tracker.text import clean_text, join_words, keyword

_MAX_REMEMBERED = 2_000
_checked: WeakKeyDictionary[Ruleset, dict[str, Ability]] = WeakKeyDictionary()


class AbilityErrors(FieldErrors):
    """What is wrong with an ability, by field. The whole message names the ability once."""

    def __init__(self, name: str, errors: Mapping[str, str]) -> None:
        super().__init__({field: f"{name}: {error}" for field, error in errors.items()})
        self.args = (f"{name}: {' '.join(errors.values())}",)


def errors_by_field(refusal: Refusal) -> dict[str, str]:
    return refusal.errors if isinstance(refusal, FieldErrors) else {"": str(refusal)}


def fields_of(table: Mapping[str, Any]) -> AbilityFields:
    errors: dict[str, str] = {}
    fields = ABILITY_SPELLINGS.by_field(table, errors)
    if errors:
        raise FieldErrors(errors)
    return fields


def validated_ability(given: AbilityFields, ruleset: Ruleset) -> Ability:
    """Returns the ability. A bestiary repeats the same ones, so each is checked only once."""
    known, key = _checked.setdefault(ruleset, {}), repr(given)
    if key not in known:
        if len(known) > _MAX_REMEMBERED:
            known.clear()
        known[key] = _validated(given, ruleset)
    return known[key].model_copy()  # The builder tells equal abilities apart by identity.


def _validated(given: AbilityFields, ruleset: Ruleset) -> Ability:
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
        if ability.spell is not None and not (rules.has_spells or rules.has_casters):
            raise Refusal(f"The {ruleset.name} rules have no casting roll. Leave out spell.")
        effects = {k: v for k, v in known_effects(ability.effects, ruleset).items() if v}
        has_effects = effects or ability.helpless
        condition = ability.condition or (
            ability.name if has_effects and not ability.always else None
        )
        ability = ability.changed(condition=condition)
        if ability.action == "lair" and not ability.when:
            ability = ability.changed(when="initiative 20")
        if ability.rounds and not (condition or ability.concentration):
            advice = " For an area that stays, write lasts." if ability.area is not None else ""
            raise Refusal(f"rounds is for a condition, and it sets none.{advice}")
        if not (ability.ready or ability.recharge):
            raise Refusal("It is not ready, and has no recharge.")
        if mistakes := _mistaken_for_the_game(ability, ruleset) or _mistaken_together(ability):
            raise FieldErrors(mistakes)
    except Refusal as refusal:
        name = clean_text(str(given.get("name", "One")))[:40]
        raise AbilityErrors(name, errors_by_field(refusal)) from None
    return ability.changed(save=save, effects=effects)


def _mistaken_for_the_game(ability: Ability, ruleset: Ruleset) -> dict[str, str]:
    """Returns the fields for which the game has no rule, or whose words it does not know."""
    rules, given = ruleset.mechanics, ability.model_dump(exclude_defaults=True)
    clause, cost = ability.clause, ability.cost
    lacking = [] if rules.is_from_a_file else [field for field in FOR_GAME_FILES if field in given]
    lacking += ["concentration"] if ability.concentration and not rules.concentration else []
    lacking += ["attack"] if ability.attack is not None and not ruleset.lists_attacks else []
    if not rules.has_casters:
        lacking += ["adds_bonus"] if ability.adds_bonus else []
        lacking += ["attack"] if ability.attack == "spell" else []
    mistakes = {field: f"The {ruleset.name} rules have no use for {field}." for field in lacking}
    if clause and clause.kind == "initiative" and not rules.is_from_a_file:
        mistakes["when"] = f"The {ruleset.name} rules have no initiative. Write every round."
    if cost and not cost.pool and ability.action != "legendary":
        mistakes["costs"] = f"Say what it costs {cost.amount} of, as in {cost.amount} ki."
    for check in re.split(" or | against ", ability.contest) if ability.contest else ():
        if check not in rules.checks:
            mistakes.setdefault("contest", str(unknown_word("check", check, rules.checks)))
    if ability.spits and (save := ability.spits.split()[1]) not in rules.attributes:
        mistakes["spits"] = str(unknown_word("attribute to save with", save, rules.attributes))
    for kind, detail in ability.facts:
        if kind in ("took", "damage is") and detail not in ruleset.damage_types:
            field = "only_if" if detail in (ability.only_if or "") else "unless"
            mistakes[field] = str(unknown_word("type of damage", detail, ruleset.damage_types))
    return mistakes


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
    for field in ("until", "ends_when", "save_ends", "escape", "secret", "ongoing", "spits"):
        is_for_its_zone = field == "until" and ability.lasts
        if getattr(ability, field) not in (None, False) and not (
            ability.condition or is_for_its_zone
        ):
            mistakes[field] = f"{field} is for a condition, and it sets none."
    needs = {
        "save_ends": (ability.save, "a save"),
        "higher": (ability.level, "costs, such as slot 1"),
        "starts_as": (ability.save and ability.condition, "a save and a condition"),
        "worse": (ability.save and ability.condition, "a save and a condition"),
        "width": (ability.shape == "line", "shape line"),
        "waits": (ability.lasts, "lasts"),
        "within": (ability.lasts, "lasts"),
        "inert": (ability.within and not ability.waits, "within, and no waits"),
        "roams": (
            ability.repeats and ability.range and not has_area,
            "repeats and a range, and no area",
        ),
        "splits": (
            darts_of(ability) and ability.attack is None and not (has_area or ability.when),
            "damage such as 3d4+3, and no attack, area or when",
        ),
        "as_melee": (ability.attack is not None, "an attack"),
        "teleports": (ability.range == 0 and not has_area, "range 0, and no area"),
        "stops": (ability.when and ability.condition, "a when and a condition"),
        "up_to_life": (ability.condition and not ability.save, "a condition, and no save"),
        "avoided_by": (ability.ask, "a when, and ask"),
        "transforms": (ability.range == 0 and ability.is_chosen, "range 0, and no when"),
        "frees": (ability.contest, "a contest"),
        "harder": (ability.cancels and ability.save, "cancels and a save"),
        "always": (
            (ability.effects or ability.combines) and not ability.when,
            "effects, and no when",
        ),
        "combines": (ability.always, "always"),
        "cancels": (
            ability.clause and ability.clause.kind in EARLIER,
            f"a when of {join_words(EARLIER, 'or')}",
        ),
    }
    for field, (is_there, what) in needs.items():
        if getattr(ability, field) and not is_there:
            mistakes[field] = f"{field} needs {what}."
    if ability.replaces > 1 and ability.action != "attack":
        mistakes["replaces"] = "replaces needs action attack."
    if ability.action == "reaction" and not ability.when:
        mistakes["action"] = "A reaction needs a when."
    if ability.attack is not None and (ability.damage is None or has_area):
        mistakes["attack"] = "An attack needs damage, which may be 0, and has no area."
    if ability.rounds and ability.until:
        mistakes["until"] = "Give rounds or until, not both."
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
        raise Refusal(
            "For damage of several types, give dice and leave out type: 2d6 fire + 3 cold."
        )
    return min(named, default="")


def _with_known_type(ability: Ability, known: tuple[str, ...]) -> Ability:
    kinds = {kind for _, kind in split_by_type(str(ability.damage))} | {keyword(ability.type or "")}
    for kind in kinds - {"", *known}:
        raise unknown_word("type of damage", kind, known)
    for kind in {kind for _, kind in split_by_type(str(ability.ongoing))} - {"", *known}:
        raise unknown_word("type of damage", kind, known)
    if not ability.type and len(kinds - {""}) > 1:
        return ability  # It is dealt type by type.
    if not _only_type(kinds):  # A label such as `[fire]` may name it.
        return ability.changed(type=type_named_in(str(ability.damage), known) or None)
    return ability.changed(type=ability.type and keyword(ability.type))


def _is_left_out(field: str, value: object) -> bool:
    word = keyword(str(value))
    if field in ("name", *ABILITY_FLAGS) or (field == "on_save" and word == "none"):
        return False
    return word in ("", "none") or (field == "range" and word in ("reach", "touch"))
