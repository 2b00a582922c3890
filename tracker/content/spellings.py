"""The other ways in which people spell a field's name."""

import re
from collections.abc import Mapping
from typing import Any

from tracker.text import keyword

_OTHER_SPELLINGS = {
    "lp": "hp hit_points life_points max_lp max_hp max_life life health hitpoints",
    "str": "strength",
    "dex": "dexterity",
    "knw": "knowledge",
    "agl": "agility agi",
    "armour": "armor armours armors",
    "defense": "defence",
    "level": "lvl",
    "count": "quantity qty",
    "at": "position",
    "notes": "note",
    "ammo": "ammunition",
    "damage": "dmg weapon_damage",
    "reach": "weapon_reach",
    "player": "pc",
    "move": "movement",
    "weapon": "weapons",
    "rules": "ruleset",
    "foes": "foe",
    "creature": "creatures",
}
SPELLINGS = {other: field for field, others in _OTHER_SPELLINGS.items() for other in others.split()}


def field_name(written: str) -> str:
    word = keyword(re.sub(r"\s*[(\[][^()\[\]]*[)\]]\s*$", "", written[:200]) or written)
    return SPELLINGS.get(word, word)


def by_field(values: Mapping[str, Any], errors: dict[str, str]) -> dict[str, Any]:
    """The values under their fields' own names."""
    found: dict[str, Any] = {}
    for written, value in values.items():
        if (field := field_name(written)) in found:
            errors[field] = f'{field} is given twice, the second time as "{written}".'
        found[field] = value
    return found
