"""Reads and writes abilities: library names, tables, or words such as `potion heal 2d6 uses 2`."""

from collections.abc import Mapping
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
from tracker.text import clean_text, fold, keyword, quoted, unquote

_MAX_WORDS_IN_A_NAME = 8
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
    "push",
    "moves",
    "on_drop",
    "drains",
    "within",
    "transforms",
    "combines",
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
            if fold(ability.name) in abilities:
                raise Refusal(f"{quoted(ability.name)} is given twice. For two, give it uses = 2.")
            abilities[fold(ability.name)] = ability
        except Refusal as refusal:
            refusals[index] = refusal
    if refusals:
        raise AbilityListErrors(refusals)
    return tuple(abilities.values())


def read_ability(value: object, library: Library, owned: tuple[Ability, ...] = ()) -> Ability:
    """Reads one ability. Words change the `owned` ability of that name, or else the library's."""
    if not isinstance(value, dict):
        asked = _asked_of_the_library(str(value), library)
        name, typed = asked or _split(str(value), library, owned)
        own = next((each for each in owned if fold(each.name) == fold(name)), None)
        if own and not asked:
            start = own.model_dump(exclude_defaults=True)
        elif asked or not typed or library.implied_by(ABILITIES, name):
            start = fields_of(library.find(ABILITIES, name).fields)
        else:
            start = {"name": name}
        if "effects" in typed:
            typed["effects"] = {**start.get("effects", {}), **typed["effects"]}
        return validated_ability(start | typed, library.ruleset)

    fields = fields_of(value)
    if "from" in fields:
        fields = fields_of(library.find(ABILITIES, str(fields.pop("from"))).fields) | fields
    elif not fields.keys() & set(_EFFECT_FIELDS):
        known = library.implied_by(ABILITIES, str(fields.get("name")))
        fields = fields_of(known.fields) | fields if known else fields
    return validated_ability(fields, library.ruleset)


def _asked_of_the_library(text: str, library: Library) -> tuple[str, AbilityFields] | None:
    """Splits words such as `from potion uses 2`. Before another name, `from` is part of it."""
    first, _, rest = text.strip().partition(" ")
    if keyword(first) != "from" or not rest.strip():
        return None
    words = rest.split()
    for count in range(min(len(words), _MAX_WORDS_IN_A_NAME), 0, -1):
        if item := library.get(ABILITIES, unquote(" ".join(words[:count]))):
            text = " ".join([in_quotes(item.name), *words[count:]])
            name, typed = _split(text, library, (), is_asked_for=True)
            return (name, typed) if name == item.name else None
    return None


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
        usual = None
    if usual == ability and split_ability_list(ability.name) == [ability.name]:
        return ability.name
    if usual and library.implied_by(ABILITIES, ability.name):
        return _as_words(ability, usual, library)
    whole = _as_words(ability, None, library)
    changed = f"from {_as_words(ability, usual, library, is_asked_for=True)}" if usual else whole
    return min(whole, changed, key=len)


def _as_words(
    ability: Ability, usual: Ability | None, library: Library, is_asked_for: bool = False
) -> str:
    split = partial(_split, library=library, owned=(), is_asked_for=is_asked_for)
    words = field_words(ability, usual or Ability(name=ability.name), split)
    if not (words or usual):
        words = ["damage none"]
    name = as_one_phrase("name", ability.name, split, False)
    with suppress(Refusal):
        if split(text := " ".join([name, *words]))[0] == ability.name:
            return text
    return " ".join([in_quotes(ability.name), *words])


def _split(
    text: str, library: Library, owned: tuple[Ability, ...], is_asked_for: bool = False
) -> tuple[str, AbilityFields]:
    if library.get(ABILITIES, text):  # A name may hold a field's, as `mass healing word` does.
        return clean_text(text), {}
    item_named = partial(library.get if is_asked_for else library.implied_by, ABILITIES)
    by_name = {fold(each.name): each for each in owned}

    def is_known(name: str) -> bool:
        return fold(name) in by_name or bool(item_named(name))

    def is_trigger(name: str) -> bool:
        own, item = by_name.get(fold(name)), item_named(name)
        return bool(own.when if own else item and "when" in fields_of(item.fields))

    return split_ability_text(text, library.ruleset, is_trigger, is_known)
