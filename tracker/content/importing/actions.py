"""Makes attacks of a creature's actions, from their fields or else from their text."""

import re

from tracker.content.importing.multiattack import Json, attack_counts, attack_name
from tracker.content.importing.prose import actions_in, hit_damage, in_words

_MAX_ACTIONS = 100
_TO_HIT = re.compile(r"([-+]) ?(\d{1,3}) to hit")
_REACH = re.compile(r"reach (\d+) ft")
_RANGE = re.compile(r"ranged? (\d+)(?:/\d+)? ft")


def read_actions(value: object) -> list[Json]:
    """Reads actions from objects or from prose. Each has a `name` and a `desc` in plain text."""
    actions: list[Json] = []
    for item in value[:_MAX_ACTIONS] if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            actions.append(item | {key: in_words(item.get(key)) for key in ("name", "desc")})
        else:
            actions += actions_in(str(item))
    return actions[:_MAX_ACTIONS]


def damage_parts(action: Json) -> list[str]:
    """Returns damage in parts such as `1d6+2 fire`. The text supplies what the fields leave out."""
    written = hit_damage(action.get("desc", ""))
    if listed := _listed_damage(action):
        kinds = {kind for _, kind in listed}
        parts = listed + [each for each in written[1:] if each[1] not in kinds]
    elif not written and (dice := action.get("damage_dice")):
        bonus = int(action.get("damage_bonus") or 0)
        parts = [(f"{dice}{bonus:+}" if bonus else str(dice), "")]
    else:
        parts = written
    return [f"{dice} {kind}".strip() for dice, kind in parts]


def _listed_damage(action: Json) -> list[tuple[str, str]]:
    """Returns the damage in the action's fields, except what takes a save or comes only later."""
    if not isinstance(listed := action.get("damage"), list):
        return []
    parts = [each["from"]["options"][0] if "from" in each else each for each in listed]
    on_hit = action.get("desc", "").partition("Hit:")[2].split(". ")[0].replace(" ", "")
    return [
        (each["damage_dice"], each["damage_type"]["index"])
        for index, each in enumerate(parts)
        if "damage_dice" in each
        and not (index and ("dc" in each or (on_hit and each["damage_dice"] not in on_hit)))
    ]


def _bonus(action: Json) -> object:
    """Returns the bonus to hit, or None. Some files give a bonus of 0 to all that is no attack."""
    if action.get("attack_bonus"):
        return action["attack_bonus"]
    if written := _TO_HIT.search(action["desc"].replace("−", "-")):
        return int(written[1] + written[2])
    return None if "saving throw" in action["desc"] else action.get("attack_bonus")


def is_attack(action: Json) -> bool:
    return _bonus(action) is not None and bool(damage_parts(action))


def attacks_of(actions: list[Json], traits: str = "", extra_actions: str = "") -> list[Json]:
    """Returns the attacks among the actions, marking those named in `extra_actions` as extra."""
    attacks: dict[str, Json] = {}
    for action in filter(is_attack, actions):
        name = attack_name(action["name"])
        attack = {"name": name, "bonus": _bonus(action), "damage": " + ".join(damage_parts(action))}
        reach, far = _REACH.search(action["desc"]), _RANGE.search(action["desc"])
        attack |= {"reach": int(reach[1])} if reach and (far or int(reach[1]) > 5) else {}
        attack |= {"range": int(far[1])} if far else {}
        attacks.setdefault(name, attack | ({"extra": True} if name in extra_actions else {}))
    counts = attack_counts(actions, list(attacks), traits)
    for name, attack in attacks.items():
        attack["count"] = counts.get(name, 0)
    for is_close in (True, False):  # With no multiattack, it makes one: its first.
        alike = [
            each
            for each in attacks.values()
            if ("range" not in each or "reach" in each) == is_close
        ]
        if alike and not any(each["count"] for each in alike):
            alike[0]["count"] = 1
    return list(attacks.values())
