"""Turns a monster of the 5e-bits database into a row of plain fields."""

import re
from typing import Any

from tracker.engine.abilities import MAX_ABILITIES

Json = dict[str, Any]

_SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_DEFENCES = ("damage_resistances", "damage_immunities", "damage_vulnerabilities")
_SECTIONS = {
    "special_abilities": "",
    "actions": "",
    "reactions": "Reaction",
    "legendary_actions": "Legendary",
}
_LEGENDARY_USES = 3  # The data does not say how many, and nearly all have three.
_REACH = re.compile(r"reach (\d+) ft")
_RANGE = re.compile(r"ranged? (\d+)(?:/\d+)? ft")
_SHAPE = re.compile(
    r"(\d+)[- ](?:foot|ft\.?)[- ](cone|line|radius)|line (?:of \w+ )?that is (\d+) f"
)
_WITHIN = re.compile(r"within (\d+) f")
_AREA_OF_A_LINE = 5
_ONLY_HIT_DAMAGE = re.compile(r"Hit: [^.]*damage[^.]*\.$")


def is_srd_monster(item: Json) -> bool:
    return isinstance(item.get("armor_class"), list) and "hit_points" in item


def as_row(monster: Json) -> Json:
    row = {
        name: monster[name]
        for name in ("name", "hit_points", "hit_points_roll", *_SCORES)
        if name in monster
    }
    row["ac"] = monster["armor_class"][0]["value"]
    row["speed"] = _speed(monster.get("speed", {}))
    for each in monster.get("proficiencies", []):
        if (index := each["proficiency"]["index"]).startswith("saving-throw-"):
            row[f"{index.removeprefix('saving-throw-')}_save"] = each["value"]
    notes = [f"CR {monster.get('challenge_rating', '?')}"]
    for name in _DEFENCES:
        plain = [
            each for each in monster.get(name, []) if " " not in each or "from nonmagical" in each
        ]
        row[name] = plain
        notes += [
            f"{name.replace('_', ' ')}: {each}" for each in monster.get(name, []) if " " in each
        ]
    if immunities := [each["index"] for each in monster.get("condition_immunities", [])]:
        notes.append(f"cannot be {', '.join(immunities)}")
    actions = monster.get("actions", [])
    row["attacks"], row["abilities"] = _attacks(monster), _abilities(actions)
    if monster.get("legendary_actions"):
        row["legendary"] = _LEGENDARY_USES
    for section, label in _SECTIONS.items():
        notes += [
            f"{label} {each['name']}: {each['desc']}".strip()
            for each in monster.get(section, [])
            if not (
                _is_attack(each)
                and _ONLY_HIT_DAMAGE.search(each["desc"])
                and "must" not in each["desc"]
            )
        ]
    return row | {"notes": notes}


def _speed(speeds: Json) -> int:
    """On foot, or if it does not walk, its fastest."""
    feet = {way: int(text.split()[0]) for way, text in speeds.items() if isinstance(text, str)}
    return feet.get("walk") or max(feet.values(), default=0)


def _first_option(choice: Json) -> Json:
    return dict(choice["from"]["options"][0])


def _damage_parts(action: Json) -> list[str]:
    """Without what takes a save of its own, or comes only later."""
    parts = [_first_option(each) if "from" in each else each for each in action.get("damage", [])]
    on_hit = action.get("desc", "").partition("Hit:")[2].split(". ")[0].replace(" ", "")
    parts = [
        each
        for index, each in enumerate(parts)
        if "damage_dice" in each
        and not (index and ("dc" in each or (on_hit and each["damage_dice"] not in on_hit)))
    ]
    return [f"{each['damage_dice']} {each['damage_type']['index']}" for each in parts]


def _is_attack(action: Json) -> bool:
    return "attack_bonus" in action and bool(_damage_parts(action))


def _counts(actions: list[Json]) -> dict[str, int]:
    """By name, from its multiattack. Of several ways, the first of each kind counts."""
    counts: dict[str, int] = {}
    for action in actions:
        options = action.get("action_options", {}).get("from", {}).get("options", [])
        routines = [each.get("items", [each]) for each in options] or [action.get("actions", [])]
        kinds: set[str] = set()
        for routine in routines:
            if not kinds & (own := {each.get("type", "melee") for each in routine} - {"ability"}):
                kinds |= own
                for each in routine:
                    count = str(each["count"])
                    counts.setdefault(
                        each["action_name"].lower(), int(count) if count.isdigit() else 1
                    )
    return counts


def _attacks(monster: Json) -> list[Json]:
    actions = monster.get("actions", [])
    counts = _counts(actions)
    free = " ".join(
        each["name"].lower()
        for each in monster.get("legendary_actions", [])
        if "Costs" not in each["name"]
    )
    attacks: dict[str, Json] = {}
    for action in filter(_is_attack, actions):
        name = action["name"].lower().partition(" (")[0]
        attack = {
            "name": name,
            "bonus": action["attack_bonus"],
            "damage": " + ".join(_damage_parts(action)),
        }
        reach, far = _REACH.search(action["desc"]), _RANGE.search(action["desc"])
        attack |= {"reach": int(reach[1])} if reach and (far or int(reach[1]) > 5) else {}
        attack |= {"range": int(far[1])} if far else {}
        attack["count"] = (
            counts.get(name) or counts.get(action["name"].lower()) or counts.get(f"{name}s") or 0
        )
        attacks.setdefault(name, attack | ({"extra": True} if name in free else {}))
    for is_close in (True, False):  # With no multiattack, it makes one: its first.
        alike = [
            each
            for each in attacks.values()
            if ("range" not in each or "reach" in each) == is_close
        ]
        if alike and not any(each["count"] for each in alike):
            alike[0]["count"] = 1
    return list(attacks.values())


def _abilities(actions: list[Json]) -> list[Json]:
    """Breath, and whatever else is limited in its uses and does damage against a save."""
    abilities = []
    for action in actions:
        usage = action.get("usage", {})
        for each in action.get("options", {}).get("from", {}).get("options", [action]):
            if (
                usage
                and "dc" in each
                and "attack_bonus" not in each
                and (parts := _damage_parts(each))
            ):
                limit = (
                    {"recharge": usage["min_value"]}
                    if "min_value" in usage
                    else {"uses": usage.get("times", 1)}
                )
                save = {
                    "save": each["dc"]["dc_type"]["index"],
                    "difficulty": each["dc"]["dc_value"],
                    "on_save": "half" if each["dc"]["success_type"] == "half" else "none",
                }
                abilities.append(
                    {"name": each["name"].lower(), "damage": parts[0]}
                    | _extent(action["desc"])
                    | save
                    | limit
                )
    return abilities[:MAX_ABILITIES]


def _extent(description: str) -> Json:
    """An area is a circle round its target. One of half a cone's length catches about as many."""
    if not (shape := _SHAPE.search(description)):
        within = _WITHIN.search(description)
        return {"range": int(within[1])} if within else {}
    length = int(shape[1] or shape[3])
    if shape[2] == "radius":
        return {
            "range": int(within[1]) if (within := _WITHIN.search(description)) else 0,
            "area": length,
        }
    return {
        "range": length,
        "area": max(5, length // 10 * 5) if shape[2] == "cone" else _AREA_OF_A_LINE,
    }
