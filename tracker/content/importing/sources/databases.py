"""The adapters for the monsters of 5e-bits and of Open5e."""

from tracker.content.importing.reading.feature import Feature, Section
from tracker.content.importing.sources.block import (
    CHALLENGE,
    DEFENCES,
    SAVES,
    SCORES,
    SKILLS,
    Json,
    StatBlock,
    bonuses_in_words,
)
from tracker.content.importing.sources.features import features_in
from tracker.content.importing.sources.markup import in_words

_KEYS: dict[str, Section] = {
    "special_abilities": "trait",
    "traits": "trait",
    "actions": "action",
    "bonus_actions": "bonus",
    "reactions": "reaction",
    "legendary_desc": "legendary",
    "legendary_actions": "legendary",
    "lair_actions": "lair",
}
_ACTION_TYPES: dict[str, Section] = {
    "ACTION": "action",
    "BONUS_ACTION": "bonus",
    "REACTION": "reaction",
    "LEGENDARY_ACTION": "legendary",
    "LAIR_ACTION": "lair",
}
_ONLY_AT_TIMES = ("spell", "condition")  # Kinds of armour class.
_SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")


def is_of_5e_bits(item: Json) -> bool:
    return isinstance(item.get("armor_class"), list) and "hit_points" in item


def from_5e_bits(monster: Json) -> StatBlock:
    cells = _taken(monster, "name", "hit_points", "hit_points_roll", *SCORES, "size", CHALLENGE)
    first, *others = monster["armor_class"]
    worn = [each["value"] for each in others if each.get("type") not in _ONLY_AT_TIMES]
    cells["ac"], cells["speed"] = max([first["value"], *worn]), monster.get("speed") or 0
    known = {
        each["proficiency"]["index"]: each["value"] for each in monster.get("proficiencies", [])
    }
    for title, start in ((SAVES, "saving-throw-"), (SKILLS, "skill-")):
        own = {
            key.removeprefix(start): each for key, each in known.items() if key.startswith(start)
        }
        cells[title] = bonuses_in_words(own)
    for title in DEFENCES:
        listed = monster.get(title, [])
        cells[title] = "; ".join(
            each["index"] if isinstance(each, dict) else each for each in listed
        )
    at_times = [
        f"{each['value']} with {in_words(each.get(each['type'], {}).get('name')).lower()}"
        for each in others
        if each.get("type") in _ONLY_AT_TIMES
    ]
    return _described(StatBlock(cells, _features(monster)), monster).describe(
        ac=", ".join(at_times)
    )


def is_of_open5e_v1(item: Json) -> bool:
    return item.keys() >= {"slug", "armor_class", "hit_points", "strength"}


def from_open5e_v1(monster: Json) -> StatBlock:
    cells = _taken(monster, "name", "armor_class", "hit_points", "hit_dice", "speed", "size")
    cells |= _taken(monster, *SCORES, *DEFENCES, CHALLENGE)
    cells[SAVES] = bonuses_in_words({each: monster.get(f"{each}_save") for each in SCORES})
    cells[SKILLS] = bonuses_in_words(monster.get("skills") or {})
    return _described(StatBlock(cells, _features(monster)), monster)


def is_of_open5e_v2(item: Json) -> bool:
    return isinstance(item.get("ability_scores"), dict) and "hit_points" in item


def from_open5e_v2(monster: Json) -> StatBlock:
    cells = _taken(monster, "name", "armor_class", "hit_points", "hit_dice", CHALLENGE)
    cells |= _taken(monster, "initiative_bonus") | _taken(monster["ability_scores"], *SCORES)
    cells["size"] = _name_of(monster.get("size"))
    cells["speed"] = {
        key: each for key, each in (monster.get("speed") or {}).items() if key != "unit"
    }
    cells[SAVES] = bonuses_in_words(monster.get("saving_throws") or {})
    cells[SKILLS] = bonuses_in_words(monster.get("skill_bonuses") or {})
    defences = monster.get("resistances_and_immunities") or monster
    for title in DEFENCES:
        listed = ", ".join(map(_name_of, defences.get(title) or []))
        cells[title] = defences.get(f"{title}_display") or listed
    features = features_in(monster.get("traits"), "trait")
    actions = sorted(monster.get("actions") or [], key=lambda at: at.get("order_in_statblock") or 0)
    for kind, section in _ACTION_TYPES.items():
        own = [each for each in actions if (each.get("action_type") or "ACTION") == kind]
        features += features_in(own, section)
    senses = [f"{each} {far} ft." for each in _SENSES if (far := monster.get(f"{each}_range"))]
    return StatBlock(cells, features).describe(
        type=_name_of(monster.get("type")),
        senses=", ".join(senses),
        languages=in_words((monster.get("languages") or {}).get("as_string")),
    )


def _name_of(value: object) -> str:
    return in_words(value.get("name") if isinstance(value, dict) else value)


def _taken(monster: Json, *keys: str) -> Json:
    return {key: monster[key] for key in keys if key in monster}


def _features(monster: Json) -> list[Feature]:
    return [each for key, kind in _KEYS.items() for each in features_in(monster.get(key), kind)]


def _described(block: StatBlock, monster: Json) -> StatBlock:
    lines = {key: in_words(monster.get(key)) for key in ("type", "senses", "languages")}
    if subtype := in_words(monster.get("subtype")):
        lines["type"] += f" ({subtype})"
    return block.describe(**lines | {"senses": lines["senses"].replace("_", " ")})
