"""Reads and writes abilities: library names, tables, or words such as `potion heal 2d6 uses 2`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from tracker.content.entries.gear import NOTHING
from tracker.content.library.library import ABILITIES, Library
from tracker.engine.combatants.abilities import MAX_ABILITIES, Ability
from tracker.engine.rulings.ability_text import (
    AbilityFields,
    as_one_phrase,
    field_words,
    in_quotes,
    split_ability_list,
    split_ability_text,
)
from tracker.engine.rulings.written_abilities import errors_by_field, fields_of, validated_ability
from tracker.errors import Refusal
from tracker.text import fold, keyword, quoted

_EFFECT_FIELDS = (
    "damage",
    "heal",
    "condition",
    "effects",
    "helpless",
    "do",
    "ends",
    "frees",
    "cancels",
)


class AbilityListErrors(Refusal):
    """What is wrong in a list of abilities: each error after the ability's index and its field."""

    def __init__(self, refusals: Mapping[int, Refusal]) -> None:
        super().__init__(" ".join(map(str, refusals.values())))
        self.errors = [
            (index, field, error)
            for index, refusal in refusals.items()
            for field, error in errors_by_field(refusal).items()
        ]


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
        name, typed = _split(str(value), library, owned)
        own = next((each for each in owned if fold(each.name) == fold(name)), None)
        if own:
            start = own.model_dump(exclude_defaults=True)
        elif item := library.get(ABILITIES, name) or (not typed and library.find(ABILITIES, name)):
            start = fields_of(item.fields)
        else:
            start = {"name": name}
        if "effects" in typed:
            typed["effects"] = {**start.get("effects", {}), **typed["effects"]}
        return validated_ability(start | typed, library.ruleset)

    fields = fields_of(value)
    if "from" in fields:
        fields = fields_of(library.find(ABILITIES, str(fields.pop("from"))).fields) | fields
    elif not fields.keys() & set(_EFFECT_FIELDS):
        known = library.get(ABILITIES, str(fields.get("name")))
        fields = fields_of(known.fields) | fields if known else fields
    return validated_ability(fields, library.ruleset)


def _trigger_test(library: Library, owned: tuple[Ability, ...]) -> Callable[[str], bool]:
    """Returns a test of whether a name is that of a trigger which is owned or in the library."""

    def is_trigger(name: str) -> bool:
        own = next((each for each in owned if fold(each.name) == fold(name)), None)
        item = library.get(ABILITIES, name)
        return bool(own.when if own else item and "when" in fields_of(item.fields))

    return is_trigger


def ability_as_table(ability: Ability) -> AbilityFields:
    table = ability.model_dump(exclude_defaults=True)
    table |= {"do": list(ability.do)} if ability.do else {}
    # With no effect written, it would be read as the library's of that name.
    return table if table.keys() & set(_EFFECT_FIELDS) else table | {"damage": "none"}


def ability_as_text(ability: Ability, library: Library) -> str:
    """Writes an ability for `read_ability`: its name, and whatever differs from the library's."""
    try:
        usual = read_ability({"from": ability.name}, library)
    except Refusal:
        usual = Ability(name=ability.name)
    split = partial(_split, library=library, owned=())
    words = field_words(ability, usual, split)
    if not (words or library.get(ABILITIES, ability.name)):
        words = ["damage none"]
    name = as_one_phrase("name", ability.name, split, False)
    with suppress(Refusal):
        if split(text := " ".join([name, *words]))[0] == ability.name:
            return text
    return " ".join([in_quotes(ability.name), *words])


def _split(text: str, library: Library, owned: tuple[Ability, ...]) -> tuple[str, AbilityFields]:
    def is_known(name: str) -> bool:
        return any(fold(each.name) == fold(name) for each in owned) or bool(
            library.get(ABILITIES, name)
        )

    return split_ability_text(text, library.ruleset, _trigger_test(library, owned), is_known)
