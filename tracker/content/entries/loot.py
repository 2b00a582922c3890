"""Works out where each item of some loot goes: into a quiver, among the abilities, or the pack."""

import re
from typing import NamedTuple

from tracker.content.entries.abilities import read_ability
from tracker.content.entries.entry import BasicFields
from tracker.content.library.library import ABILITIES, Library
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.loot import Item, Loot, heaped, read_item, with_items
from tracker.engine.combatants.sheet import Sheet
from tracker.errors import Refusal
from tracker.files.validation import validate_or_refuse
from tracker.text import fold, quoted

# By the word for some ammunition, a pattern for the names of the weapons that take it.
_TAKEN_BY = {
    "ammo": "",
    "ammunition": "",
    "arrow": "(?<!cross)bow",
    "bolt": "crossbow",
    "stone": "sling",
    "bullet": "sling|gun|pistol|rifle|musket",
}


class Belongings(NamedTuple):
    sheet: Sheet
    abilities: tuple[Ability, ...]
    loot: Loot


def read_loot(given: object) -> Loot:
    """Reads a list of items, or a text with commas between them."""
    try:
        fields = {"name": "-", "lp": 1, "carried_loot": given}
        return validate_or_refuse(BasicFields, fields).carried_loot
    except Refusal as refusal:
        raise Refusal(str(refusal).replace("carried_loot", "loot", 1)) from None


def read_found(text: str) -> list[Item]:
    items = [read_item(each) for each in read_loot(text)]
    if not items or not all(each.amount for each in items):
        raise Refusal("Say what is found, such as: 30 gold, 12 arrows, a silver key")
    return items


def with_found(holder: str, had: Belongings, items: list[Item], library: Library) -> Belongings:
    """Returns the belongings with these items. It refuses to take away more than there is."""
    for item in items:
        had = (
            _as_ammunition(holder, had, item, library)
            or _as_uses(holder, had, item, library)
            or _in_the_pack(holder, had, item)
        )
    return had


def _new_amount(holder: str, amount: int, item: Item) -> int:
    if amount + item.amount < 0:
        has = f"only {amount}" if amount else "none"
        raise Refusal(f"{holder} has {has} of {quoted(item.name)}.")
    return amount + item.amount


def _as_ammunition(holder: str, had: Belongings, item: Item, library: Library) -> Belongings | None:
    if item.key not in _TAKEN_BY or not (place := library.ruleset.gear_fields.get("ammo")):
        return None
    weapon = getattr(had.sheet, place.slot)
    left = getattr(weapon, place.field, None)
    if left is None or not re.search(_TAKEN_BY[item.key], fold(weapon.name)):
        return None
    fields = weapon.model_dump() | {place.field: _new_amount(holder, left, item)}
    filled = validate_or_refuse(type(weapon), fields)
    return had._replace(sheet=had.sheet.changed(**{place.slot: filled}))


def _as_uses(holder: str, had: Belongings, item: Item, library: Library) -> Belongings | None:
    """Adds to an ability with uses, such as a potion, that the holder or the library has."""
    if "abilities" not in library.ruleset.traits:
        return None
    own = next((each for each in had.abilities if Item(1, each.name).key == item.key), None)
    names = (name for name in library.names(ABILITIES) if Item(1, name).key == item.key)
    name = None if own else next(names, None)
    ability = read_ability({"from": name}, library) if name else own
    if not ability or ability.uses is None:
        return None
    uses = _new_amount(holder, ability.uses if own else 0, item)
    changed = validate_or_refuse(Ability, dict(ability) | {"uses": uses})
    abilities = {fold(each.name): each for each in (*had.abilities, changed)}
    return had._replace(abilities=tuple(abilities.values()))


def _in_the_pack(holder: str, had: Belongings, item: Item) -> Belongings:
    held = {each.key: each.amount for each in heaped(map(read_item, had.loot))}
    _new_amount(holder, held.get(item.key, 0), item)
    return had._replace(loot=read_loot(with_items(had.loot, [item])))
