"""The adapter for Improved Initiative: one creature, a list, or its whole export."""

import json
from contextlib import suppress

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
from tracker.content.importing.sources.markup import in_words

_KEYS: dict[str, Section] = {
    "Traits": "trait",
    "Actions": "action",
    "BonusActions": "bonus",
    "Reactions": "reaction",
    "LegendaryActions": "legendary",
    "MythicActions": "trait",  # They need their moment, which is the GM's to call.
}
_EXPORTED = ("ImprovedInitiative.Creatures.", "Creatures.")


def creatures_in_export(export: Json) -> list[object]:
    """Returns the creatures of a whole export, which may hold each as JSON in a string."""
    creatures = [value for key, value in export.items() if key.startswith(_EXPORTED)]
    for index, each in enumerate(creatures):
        with suppress(ValueError, TypeError, RecursionError):
            creatures[index] = json.loads(each)
    return creatures


def is_creature(item: Json) -> bool:
    return "Name" in item and isinstance(item.get("HP"), dict)


def from_creature(creature: Json) -> StatBlock:
    scores = creature.get("Abilities") or {}
    cells = {"name": creature["Name"], "ac": creature["AC"]["Value"]}
    cells |= {"hit_points": creature["HP"]["Value"], CHALLENGE: creature.get("Challenge")}
    cells["hit_dice"] = in_words(creature["HP"].get("Notes")).strip("()")
    cells |= {each: scores.get(each[:3].title()) for each in SCORES}
    cells["speed"] = ", ".join(creature.get("Speed") or [])
    cells["size"] = in_words(creature.get("Type")).partition(" ")[0]
    if more := creature.get("InitiativeModifier"):  # It comes on top of that for dexterity.
        cells["initiative_bonus"] = int(more) + (int(scores.get("Dex", 10)) - 10) // 2
    for title, key in ((SAVES, "Saves"), (SKILLS, "Skills")):
        listed = creature.get(key) or []
        cells[title] = bonuses_in_words({each["Name"]: each["Modifier"] for each in listed})
    for title in DEFENCES:
        cells[title] = ", ".join(creature.get(title.title().replace("_", "")) or [])
    features = [
        Feature(section, _title(each), in_words(each.get("Content")))
        for key, section in _KEYS.items()
        for each in creature.get(key) or []
    ]
    if creature.get("InitiativeAdvantage"):
        features.append(Feature("trait", "Advantage on Initiative", ""))
    lines = {key.lower(): in_words(creature.get(key)) for key in ("Type", "Senses", "Languages")}
    return StatBlock(cells, features).describe(**lines)


def _title(power: Json) -> str:
    name, usage = in_words(power.get("Name")) or "Untitled", in_words(power.get("Usage"))
    return f"{name} ({usage.strip('()')})" if usage else name
