"""Words the fields that 5e-bits and Open5e give beside an action's text.

The text outranks them. They give what it leaves out, and stand in where it cannot be read.
"""

import re
from collections import defaultdict

from tracker.content.importing.reading.feature import Feature
from tracker.content.importing.reading.wording import limits_in
from tracker.content.importing.sources.block import SCORES, Json

_DISTANCE = re.compile(r"(?:reach|range) \d{1,4}(?:/\d{1,4})?(?= ft)")
_SHAPE = re.compile(r"\d{1,3}-foot (?:cone|line|radius)")
_ATTRIBUTES = {each[:3]: each for each in SCORES}


def with_fields(feature: Feature, item: Json) -> Feature:
    title, text = feature.title, feature.text
    if (usage := item.get("usage") or item.get("usage_limits")) and not limits_in(title):
        title = f"{title} ({_usage(usage)})"
    if (cost := item.get("legendary_action_cost") or 1) > 1 and feature.section == "legendary":
        title = title if "cost" in title.lower() else f"{title} (Costs {cost} Actions)"
    if "spellcasting" in item and text.endswith(":"):
        text = f"{text} {_spell_list(item['spellcasting']['spells'])}"
    elif len(spells := item.get("spellcasting", {}).get("spells", [])) == 1:
        times = spells[0].get("usage", {}).get("times")
        title = f"{title} ({times}/Day)" if times and not limits_in(title) else title
    bonus = item.get("attack_bonus")
    return Feature(
        feature.section, title, text, _spelled(item, text), bonus if type(bonus) is int else None
    )


def _usage(usage: Json) -> str:
    kind = str(usage.get("type")).lower()
    if "rest" in kind:
        return "Recharges after a Rest"
    if "min_value" in usage or "recharge" in kind:
        least = int(usage.get("min_value") or usage["param"])
        return f"Recharge {least}{'-6' if least < 6 else ''}"
    in_lair = (
        f", or {int(usage['times_in_lair'])}/Day in Lair" if usage.get("times_in_lair") else ""
    )
    return f"{int(usage.get('times') or usage['param'])}/Day{in_lair}"


def _spell_list(spells: list[Json]) -> str:
    lists = defaultdict(list)
    for each in spells:
        times = each.get("usage", {}).get("times")
        level = f" (level {each['level']} version)" if each.get("level") else ""
        lists[f"{times}/Day Each" if times else "At Will"].append(f"{each['name']}{level}")
    return " ".join(f"{heading}: {', '.join(names)}" for heading, names in lists.items())


def _spelled(item: Json, text: str) -> str:
    """Returns the action in the reader's plain wording, as its fields have it."""
    if routine := item.get("actions"):
        made = [_made(str(each["count"]), each["action_name"]) for each in routine]
        return f"makes {' and '.join(made)}".lower()
    if not (damage := _damage(item)):
        return ""
    if item.get("attack_bonus") is not None and "saving throw" not in text[:200].split("Hit")[0]:
        distances = " or ".join(f"{each} feet" for each in _DISTANCE.findall(text[:200]))
        head = ", ".join(filter(None, (f"{int(item['attack_bonus']):+} to hit", distances)))
        return f"{head}. hit: {damage}"
    if (save := item.get("dc")) and (shape := _SHAPE.search(text)):
        halves = save.get("success_type") == "half" or "half as much" in text
        return (
            f"{_ATTRIBUTES[save['dc_type']['index']]} saving throw: dc {save['dc_value']}, each "
            f"creature in a {shape[0]}. failure: {damage}{'. success: half damage' * halves}"
        )
    return ""


def _made(count: str, attack: str) -> str:
    if limbs := count.lower().partition("number of ")[2]:
        return f"as many {attack} attacks as it has {limbs}"
    return f"{count} {attack} attacks"


def _damage(item: Json) -> str:
    if isinstance(listed := item.get("damage"), list):
        parts = [each["from"]["options"][0] if "from" in each else each for each in listed]
        return " plus ".join(
            f"{each['damage_dice'].replace(' ', '')} {each['damage_type']['index']} damage"
            for index, each in enumerate(parts)
            if "damage_dice" in each and not (index and "dc" in each)
        )
    if not (dice := item.get("damage_dice")):
        return ""
    bonus = int(item.get("damage_bonus") or 0)
    return f"{dice.replace(' ', '')}{f'{bonus:+}' if bonus else ''} damage"
