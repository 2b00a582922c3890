"""The form for one trigger or ability, of the encounter or of an entry."""

from collections.abc import Callable
from typing import get_args

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.trigger_editing import AbilitySlot, slots_in, with_ability
from tracker.content.encounters.triggers import (
    order_at_fault,
    read_further_trigger,
    trigger_mistakes,
)
from tracker.content.entries.abilities import read_abilities, read_ability
from tracker.content.library.library import Library
from tracker.engine.combatants.abilities import (
    FOR_GAME_FILES,
    MAX_ORDERS,
    MAX_TRIGGERS,
    ORDER_VERBS,
    Ability,
    ActionKind,
)
from tracker.engine.combatants.conditions import effect_text
from tracker.engine.combatants.when import WHEN_EXAMPLES, parse_when
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.ability_text import AbilityFields, split_ability_text
from tracker.engine.rulings.written_abilities import errors_by_field
from tracker.errors import Refusal
from tracker.files.validation import IS_MISSING, FieldErrors
from tracker.tui.builder.forms import YES_OR_NO
from tracker.tui.widgets.form import Form, FormChoice, FormField
from tracker.views.wording import value_text

_FEWEST_ORDER_ROWS = 3
_FIRST = ("name", "when", "save", "damage", "condition", "do")
_LABELS_AND_HINTS = {
    "name": ("Name", "The log shows it"),
    "when": ("When", "A name may go first: Chief drops, party enters G5"),
    "save": ("Save with", "What each target rolls; empty for no save"),
    "damage": ("Damage", "Dice or a number"),
    "condition": ("Condition", "Such as prone, flying, or a word of your own"),
    "do": ("Then do", f"A command: {', '.join(ORDER_VERBS)}"),
    "difficulty": ("Save's difficulty", ""),
    "on_save": ("Damage on a save", ""),
    "rounds": ("Condition's rounds", "Empty for no end"),
    "effects": ("Its effects", "Of the condition, as in test -2 damage +1"),
    "heal": ("Heals", "Dice or a number"),
    "on": ("Works on", "Names or a side; empty for the other party, such as the one who enters"),
    "at": ("Works at", "A square, a rectangle such as G4:H6, or a place on the line"),
    "ask": ("Asks first", "Whether you confirm it each time"),
    "range": ("Range", "Empty for those in reach; 0 for its user alone"),
    "area": ("Area", "A radius, or the length of a cone or a line"),
    "shape": ("Shape", "Empty for a round area"),
    "lasts": ("Area lasts", "Rounds for which it stays as a zone"),
    "spares": ("Area spares", ""),
    "targets": ("Most targets", ""),
    "uses": ("Uses", "How often it can go off"),
    "recharge": ("Recharge", "It is ready again on 1d6 of this or more"),
    "type": ("Type of damage", ""),
    "armour": ("Armour counts", ""),
    "helpless": ("Makes helpless", ""),
    "spell": ("Spell level", "The casting roll comes first"),
    "quick": ("Costs no turn", "A trigger never costs one"),
    "action": ("Takes", "Empty for the turn's action"),
    "costs": ("Costs", "Of its user's resources, as in slot 1 or 2 ki"),
    "higher": ("A higher slot adds", "Dice, target or attack"),
    "concentration": ("Concentration", ""),
    "attack": ("Attack roll", "Its bonus, or spell for the caster's; empty for none"),
    "times": ("Number of attacks", ""),
    "adds_bonus": ("Adds spell bonus", "To its damage or healing"),
    "magical": ("Is magical", "A spell always is"),
    "until": ("Condition until", "As in end of its next turn, or start of my next turn"),
    "ends_when": ("Or until it", "attacks, hits, is attacked, is hit, is hurt or fails a save"),
    "save_ends": ("Or until it saves", "It rolls again as each of its turns ends"),
    "secret": ("Condition is secret", "The players are not told of it"),
    "escape": ("Or until it escapes", "The difficulty of that"),
    "ends": ("Ends a condition", ""),
    "contest": ("Contest", "In place of a save, as in str against str or dex"),
    "frees": ("Breaks free", "Its contest ends what holds its user"),
    "only_if": ("Only if", "Facts such as friend beside target, or charged 20"),
    "unless": ("Unless", "Facts such as took fire or took acid"),
    "once_a_turn": ("Once a turn", ""),
    "always": ("Always in force", "Its effects are a trait of its owner's"),
    "cancels": ("Cancels its cause", "A hit, a failed save, a spell or a drop"),
    "harder": ("Harder by damage", "The save to cancel is, or by the spell's level"),
    "push": ("Pushes by", "A length; less than 0 pulls"),
    "moves": ("Then moves", "Its user closes on an enemy by up to so much"),
    "starts_as": ("Starts as", "A milder condition, until a second save is made or failed"),
    "ongoing": ("Damage each turn", "While its condition lasts, such as 1d6 fire"),
    "ongoing_at": ("Taken at turn's", "The start or the end of its bearer's"),
    "worse": ("Worse condition", "It is added if the save fails badly"),
    "worse_by": ("Badly is by", "So much or more"),
    "on_drop": ("If it drops one", "dead, or a condition that it has while stable"),
    "spits": ("Spits out at", "A turn's damage from inside, and its save: 30 con 14"),
    "replaces": ("Attacks replaced", "How many it takes, if its action is an attack"),
    "drains": ("Drains", "The damage lowers the maximum too, until a long rest"),
    "width": ("Line's width", "Empty for one square"),
    "shares": ("Shares uses with", "Another ability, whose uses or recharge it spends"),
    "waits": ("Zone waits", "It does nothing as it is laid"),
    "repeats": ("Repeats for", "Rounds in which it can be used again at no cost"),
    "roams": ("Roams by", "It has a place, which moves so far at each repeat"),
    "within": ("Inside the zone", "A condition that one has while it is in there"),
    "splits": ("Splits its dice", "Each die of its damage may go to another target"),
    "as_melee": ("Attack is melee", "Whatever its range"),
    "teleports": ("Teleports by", "Its user, by up to so much"),
    "stops": ("Stops", "An ability that sets it off too, and that its condition keeps out"),
    "not_played": ("Not played", "What it does besides, which you are reminded of"),
    "ready": ("Starts ready", "If not, it must recharge first"),
    "armed": ("Starts armed", "If not, it waits for the command arm"),
}
_CHOICES = {
    "shape": ("cone", "line"),
    "spares": ("friends",),
    "ongoing_at": ("start", "end"),
    "on_save": ("half", "none"),
    "action": get_args(ActionKind),
}
_NEED_A_USER = ("spell", "recharge", "ready", "quick", "range", "costs", "higher", *FOR_GAME_FILES)


def ability_form(
    encounter: Encounter,
    slot: AbilitySlot,
    library: Library,
    on_result: Callable[[Encounter], object],
) -> Form[Encounter]:
    old, ruleset = slots_in(encounter).get(slot), encounter.ruleset
    values = dict(old or Ability(name="New"))
    if not old or (slot.owner is None and not old.has_own_name):
        values["name"] = ""
    values["effects"] = " ".join(
        f"{name} {effect_text(by).replace('−', '-')}" for name, by in values["effects"].items()
    )
    orders = values["do"]
    row_count = min(MAX_ORDERS, max(_FEWEST_ORDER_ROWS, len(orders) + 1))
    order_keys = [f"do {row}" for row in range(row_count)]
    unused = _unused_fields(ruleset, slot.owner) - (
        old.model_dump(exclude_defaults=True).keys() if old else set()
    )
    fields = []
    for key, (label, hint) in _LABELS_AND_HINTS.items():
        if key == "do":
            fields += [
                FormField(each, "".join(orders[row : row + 1]), hint, label="and" if row else label)
                for row, each in enumerate(order_keys)
            ]
        elif key not in unused:
            choices, is_folded = _choices(key, encounter), key not in _FIRST
            field = FormField(key, value_text(values[key]), hint, choices, label)
            fields.append(field._replace(is_folded=is_folded, has_examples=key == "when"))

    def read(given: dict[str, str]) -> Encounter:
        filled = [key for key in order_keys if key in given]
        lines = [given.pop(key) for key in filled]
        try:
            return _with_fields(encounter, slot, library, {**given, "do": lines})
        except Refusal as refusal:
            errors = errors_by_field(refusal)
        if "do" in errors:
            error = errors.pop("do")
            errors[(filled or order_keys)[order_at_fault(lines, error)]] = error
        raise FieldErrors({key: _without_name(key, error) for key, error in errors.items()})

    whose = "The encounter" if slot.owner is None else encounter.entries[slot.owner].basics.name
    new = "a new trigger" if slot.owner is None else "a new trigger or ability"
    return Form(f"{whose}: {old.name if old else new}", fields, read, on_result)


def _unused_fields(ruleset: Ruleset, owner: int | None) -> set[str]:
    rules = ruleset.mechanics
    lacks = {
        ("save", "on_save"): not rules.attributes,
        ("difficulty",): not (rules.attributes and rules.has_difficulty),
        ("type",): not ruleset.damage_types,
        ("spell",): not (rules.has_spells or rules.has_casters),
        (*FOR_GAME_FILES, "costs", "higher", "not_played"): not rules.is_from_a_file,
        ("effects",): not ruleset.effects,
        ("at",): not ruleset.ranges,
        _NEED_A_USER: owner is None,
    }
    return {key for keys, is_lacking in lacks.items() if is_lacking for key in keys}


def _choices(key: str, encounter: Encounter) -> list[FormChoice]:
    if key == "when":
        return [FormChoice(each) for each in WHEN_EXAMPLES if _suits(each, encounter)]
    if key == "save":
        return [FormChoice(each) for each in encounter.ruleset.mechanics.attributes]
    is_flag = Ability.model_fields[key].annotation is bool
    return [FormChoice(each) for each in (YES_OR_NO if is_flag else _CHOICES.get(key, ()))]


def _suits(when: str, encounter: Encounter) -> bool:
    """Says whether the encounter has the kind of place that the phrase names, if it names any."""
    clause = parse_when(when)
    if clause and clause.kind == "initiative":
        return encounter.ruleset.mechanics.is_from_a_file
    if not (clause and clause.where):
        return True
    return encounter.battlefield.has_distances and clause.where[0].isalpha() == bool(encounter.map)


def _with_fields(
    encounter: Encounter, slot: AbilitySlot, library: Library, given: AbilityFields
) -> Encounter:
    """Returns the encounter with the ability that the form gives, or refuses its mistakes."""
    required = "when" if slot.owner is None else "name"
    if required not in given:
        raise FieldErrors({required: required + IS_MISSING})
    if "effects" in given:
        given["effects"] = _read_effects(given["effects"], encounter.ruleset)
    given.setdefault("damage", "none")  # Or else it would start from the library's of that name.
    if slot.owner is None:
        others = with_ability(encounter, slot).triggers
        if len(others) >= MAX_TRIGGERS:
            raise Refusal(f"An encounter has at most {MAX_TRIGGERS} triggers.")
        ability = read_further_trigger(given, library, others)
    else:
        ability = read_ability(given, library)
    changed = with_ability(encounter, slot, ability)
    owner = None if slot.owner is None else changed.entries[slot.owner]
    if owner:  # This refuses two of a name, and too many.
        read_abilities(
            [{"name": each.name, "damage": 0} for each in owner.basics.abilities], library
        )
    own = [each for each in trigger_mistakes(changed) if each.ability is ability]
    if own:
        raise FieldErrors({each.field: each.text for each in reversed(own)})
    if not (
        ability.has_effect
        or ability.do
        or ability.always
        or ability.cancels
        or slot in slots_in(encounter)
    ):
        raise FieldErrors({"": f"What it does{IS_MISSING}"})
    return changed


def _read_effects(text: str, ruleset: Ruleset) -> object:
    name, fields = split_ability_text(f"- {text.replace(',', ' ')}", ruleset)
    if name != "-" or fields.keys() != {"effects"}:
        known = ", ".join(ruleset.effects)
        raise FieldErrors({"effects": f"effects: Give each a signed number. They are {known}."})
    return fields["effects"]


def _without_name(key: str, error: str) -> str:
    """Returns the error from its field's name on, since the form is about one ability."""
    field = f"{key.partition(' ')[0]}: "
    return error[error.find(field) :] if key and field in error else error
