"""Knows the files of tools whose formats are not read, so that they are refused by name."""

_ADVICE = "Copy the stat block as text, and import that or paste it into the builder."
# Keys that one of the tool's creatures has.
_BY_KEYS = {
    "a Foundry VTT actor": ({"system", "items"}, {"prototypeToken"}, {"data", "items", "type"}),
    "a Roll20 character": ({"schema_version", "attribs"}, {"schema_version", "character"}),
    "a D&D Beyond export": ({"averageHitPoints", "stats"}, {"baseHitPoints", "stats"}),
    "a Tetra-cube monster": ({"strPoints", "hitDice"},),
    "a CritterDB bestiary": ({"flavor", "stats"},),
}


def refusal_of_json(item: object) -> str | None:
    for tool, shapes in _BY_KEYS.items():
        if isinstance(item, dict) and any(item.keys() >= each for each in shapes):
            return f"This is {tool}, which is not read. {_ADVICE}"
    return None


def refusal_of_markup(text: str) -> str | None:
    start = text[:2_000].lstrip()
    if "<compendium" in start and start.startswith("<"):
        return f"This is Fight Club XML, which is not read. {_ADVICE}"
    if start.startswith("<") and "<root" in start and "<npc" in text:
        return f"This is Fantasy Grounds XML, which is not read. {_ADVICE}"
    return f"This is XML, which is not read. {_ADVICE}" if start.startswith("<?xml") else None
