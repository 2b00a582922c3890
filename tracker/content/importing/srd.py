"""Turns a monster of the 5e-bits database into a row of plain fields."""

import re

from tracker.content.importing.actions import attacks_of, damage_parts, is_attack
from tracker.content.importing.multiattack import Json
from tracker.engine.combatants.abilities import MAX_ABILITIES

_SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_DEFENCES = ("damage_resistances", "damage_immunities", "damage_vulnerabilities")
_SECTIONS = {
    "special_abilities": "",
    "actions": "",
    "reactions": "Reaction",
    "legendary_actions": "Legendary",
}
_LEGENDARY_USES = 3  # The data does not say how many, and nearly all have three.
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
    row["speed"] = monster.get("speed") or 0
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
                is_attack(each)
                and _ONLY_HIT_DAMAGE.search(each["desc"])
                and "must" not in each["desc"]
            )
        ]
    return row | {"notes": notes}


def _attacks(monster: Json) -> list[Json]:
    free = " ".join(
        each["name"].lower()
        for each in monster.get("legendary_actions", [])
        if "Costs" not in each["name"]
    )
    traits = " ".join(each["desc"] for each in monster.get("special_abilities", []))
    return attacks_of(monster.get("actions", []), traits, free)


def _abilities(actions: list[Json]) -> list[Json]:
    """Returns the actions, such as breath, that have limited uses and do damage against a save."""
    abilities = []
    for action in actions:
        usage = action.get("usage", {})
        for each in action.get("options", {}).get("from", {}).get("options", [action]):
            if (
                usage
                and "dc" in each
                and "attack_bonus" not in each
                and (parts := damage_parts(each))
            ):
                limit = (
                    {"recharge": usage["min_value"]}
                    if "min_value" in usage
                    else {"uses": usage.get("times", 1)}
                )
                # The data has slips in `success_type`, which the text does not have.
                halves = each["dc"]["success_type"] == "half" or "half as much" in action["desc"]
                save = {
                    "save": each["dc"]["dc_type"]["index"],
                    "difficulty": each["dc"]["dc_value"],
                    "on_save": "half" if halves else "none",
                }
                abilities.append(
                    {"name": each["name"].lower(), "damage": parts[0]}
                    | _extent(action["desc"])
                    | save
                    | limit
                )
    return abilities[:MAX_ABILITIES]


def _extent(description: str) -> Json:
    """Reads range and area. A cone becomes a circle of half its length, to catch about as many."""
    within = _WITHIN.search(description)
    if not (shape := _SHAPE.search(description)):
        return {"range": int(within[1])} if within else {}
    length = int(shape[1] or shape[3])
    if shape[2] == "radius":
        return {"range": int(within[1]) if within else 0, "area": length}
    return {
        "range": length,
        "area": max(5, length // 10 * 5) if shape[2] == "cone" else _AREA_OF_A_LINE,
    }
