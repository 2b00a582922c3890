"""The adapter for homebrew in the format of 5etools, whose text holds tags such as `{@hit 5}`."""

import re

from tracker.content.importing.reading.feature import Feature, Section
from tracker.content.importing.reading.wording import modifier_of, proficiency_at
from tracker.content.importing.sources.block import (
    CHALLENGE,
    CONDITION_IMMUNITIES,
    IMMUNITIES,
    RESISTANCES,
    SAVES,
    SCORES,
    SKILLS,
    VULNERABILITIES,
    Json,
    StatBlock,
)
from tracker.content.importing.sources.markup import in_words

_SECTIONS: tuple[Section, ...] = ("trait", "action", "bonus", "reaction", "legendary")
_DEFENCES = {
    "resist": RESISTANCES,
    "immune": IMMUNITIES,
    "vulnerable": VULNERABILITIES,
    "conditionImmune": CONDITION_IMMUNITIES,
}
_SIZES = {
    each[0].upper(): each for each in ("tiny", "small", "medium", "large", "huge", "gargantuan")
}
_TAG = re.compile(r"\{@(\w{1,30}) ?([^{}]{0,300})\}")
_FIXED = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
}
_WHICH_FAILURE = {"1": "First ", "2": "Second ", "3": "Third "}
_MAX_DEPTH = 5
_ORDINALS = {"1": "1st", "2": "2nd", "3": "3rd"}


def is_monster(item: Json) -> bool:
    return "_copy" in item or (isinstance(item.get("hp"), dict) and "ac" in item)


def from_monster(monster: Json) -> StatBlock:
    life, armour = monster["hp"], _first(monster["ac"])
    cells = {"name": monster["name"], "ac": armour["ac"] if isinstance(armour, dict) else armour}
    cells |= {
        "hit_points": life.get("average", life.get("special")),
        "hit_dice": life.get("formula"),
    }
    cells |= {each: monster.get(each[:3]) for each in SCORES}
    cells["size"] = _SIZES.get(str(_first(monster.get("size"))))
    speed, challenge = monster.get("speed"), monster.get("cr")
    if isinstance(speed, dict):
        hovers = speed.get("canHover") or "hover" in in_words(speed.get("fly"))
        speed = {way: at.get("number") if isinstance(at, dict) else at for way, at in speed.items()}
        speed = {way: at for way, at in speed.items() if way != "canHover"}
        speed |= {"hover": True} if hovers else {}
    cells["speed"] = speed
    cells[CHALLENGE] = challenge.get("cr") if isinstance(challenge, dict) else challenge
    cells |= {SAVES: in_words(monster.get("save")), SKILLS: in_words(monster.get("skill"))}
    cells |= {title: _defences(monster.get(key) or [], key) for key, title in _DEFENCES.items()}
    features = [
        Feature(section, _text(each.get("name")) or "Untitled", _text(each.get("entries")))
        for section in _SECTIONS
        for each in monster.get(section) or []
    ]
    features += [
        Feature("trait", _text(each.get("name")) or "Untitled", _text(each.get("entries")))
        for each in monster.get("mythic") or []
    ]
    features += map(_spellcasting, monster.get("spellcasting") or [])
    if header := _text(monster.get("legendaryHeader")):
        features.append(Feature("legendary", "Legendary actions", header))
    if group := monster.get("legendaryGroup"):
        features.append(Feature("trait", "Lair Actions", f"See {in_words(group.get('name'))}."))
    cells["legendary"] = monster.get("legendaryActions")
    cells["initiative_bonus"] = _initiative(monster, str(cells[CHALLENGE]))
    passive = [f"passive Perception {monster['passive']}"] if monster.get("passive") else []
    return StatBlock(cells, features).describe(
        type=_type(monster.get("type")),
        senses=", ".join([*_texts(monster.get("senses")), *passive]),
        languages=", ".join(_texts(monster.get("languages"))),
    )


def _initiative(monster: Json, challenge: str) -> int | None:
    """Returns the bonus, which is given outright or as so many times the proficiency bonus."""
    given = monster.get("initiative")
    if not isinstance(given, dict):
        return given
    if "initiative" in given or (modifier := modifier_of(str(monster.get("dex")))) is None:
        return given.get("initiative")
    proficiency = proficiency_at(int(challenge[:3]) if challenge.isdecimal() else 0)
    return modifier + int(given.get("proficiency") or 0) * proficiency


def _type(value: object) -> str:
    if not isinstance(value, dict):
        return in_words(value)
    tags = [each.get("tag") if isinstance(each, dict) else each for each in value.get("tags") or []]
    return in_words(value.get("type")) + (f" ({', '.join(map(in_words, tags))})" if tags else "")


def _texts(value: object) -> list[str]:
    return list(filter(None, map(_text, value if isinstance(value, list) else [value])))


def _first(value: Json | list[Json] | None) -> Json | str:
    return (value[0] if isinstance(value, list) else value) or ""


def _defences(listed: list[Json | str], key: str) -> str:
    def words(each: Json | str) -> str:
        if isinstance(each, str):
            return each
        kinds = each.get("special") or ", ".join(map(in_words, each[key]))
        return " ".join(filter(None, (each.get("preNote"), kinds, each.get("note"))))

    return _text("; ".join(map(words, listed)))


def _spellcasting(casting: Json) -> Feature:
    lists = [("At will", casting.get("will"))]
    for key in ("daily", "rest"):
        for uses, spells in (casting.get(key) or {}).items():
            lists.append((f"{uses.removesuffix('e')}/day{' each' * uses.endswith('e')}", spells))
    for level, each in (casting.get("spells") or {}).items():
        heading = f"{_ORDINALS.get(level, f'{level}th')} level ({each.get('slots', 0)} slots)"
        lists.append(("Cantrips (at will)" if level == "0" else heading, each["spells"]))
    hidden = bool(casting.get("hidden"))  # The header names them.
    texts = [
        f"{heading}: {', '.join(map(_text, spells))}"
        for heading, spells in lists
        if spells and not hidden
    ]
    footer = _text(casting.get("footerEntries"))
    text = " ".join([_text(casting.get("headerEntries")), *texts]) + (
        f". {footer}" if footer else ""
    )
    section = next((each for each in _SECTIONS if each == casting.get("displayAs")), _SECTIONS[0])
    return Feature(section, _text(casting.get("name")) or "Spellcasting", text.strip())


def _text(entries: object, depth: int = 0) -> str:
    """Returns entries, which may be nested, as plain text."""
    if depth > _MAX_DEPTH:
        return in_words(entries)
    if isinstance(entries, list):
        return " ".join(_text(each, depth + 1) for each in entries)
    if isinstance(entries, dict):
        name = _text(entries.get("name"), depth + 1).rstrip(".")
        inner = [entries[key] for key in ("entry", "entries", "items") if key in entries]
        body = _text(inner, depth + 1) if inner else in_words(entries)
        return f"{name}. {body}" if name else body
    text = "" if entries is None else str(entries)
    for _ in range(_MAX_DEPTH):
        text = _TAG.sub(_untagged, text) if "{@" in text else text
    return in_words(text)


def _untagged(tag: re.Match[str]) -> str:
    kind, (first, *more) = tag[1], tag[2].split("|")
    match kind:
        case "atk" | "atkr":
            ways = [each.strip() for each in first.split(",")]
            how = " or ".join("Ranged" if each.startswith("r") else "Melee" for each in ways)
            what = "Spell Attack" if first.endswith("s") else "Weapon Attack"
            return f"{how} {'Attack Roll' if kind == 'atkr' else what}:"
        case "hit":
            return first if first.startswith(("-", "+")) else f"+{first}"
        case "dc":
            return f"DC {first}"
        case "recharge":
            return f"(Recharge {first}-6)" if first not in ("", "6") else "(Recharge 6)"
        case "actSave":
            attribute = next((each for each in SCORES if each.startswith(first)), first)
            return f"{attribute.title()} Saving Throw:"
        case "actSaveFail":
            return f"{_WHICH_FAILURE.get(first, '')}Failure:"
        case "actSaveFailBy":
            return f"Failure by {first} or More:"
    return _FIXED.get(kind) or (more[1] if more[1:] and more[1] else first.partition(" [")[0])
