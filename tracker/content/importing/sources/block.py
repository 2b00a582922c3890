"""The neutral stat block, into which each format is turned."""

from dataclasses import dataclass, field
from typing import Any

from tracker.content.importing.reading.feature import Feature

Json = dict[str, Any]

SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# The titles of cells that hold text as a stat block has it.
SAVES, SKILLS, CHALLENGE = "saving_throws", "skills", "challenge_rating"
RESISTANCES, IMMUNITIES = "damage_resistances", "damage_immunities"
VULNERABILITIES, CONDITION_IMMUNITIES = "damage_vulnerabilities", "condition_immunities"
DEFENCES = (RESISTANCES, IMMUNITIES, VULNERABILITIES, CONDITION_IMMUNITIES)


@dataclass
class StatBlock:
    cells: Json  # Its name and its numbers, under the titles that a spreadsheet might give them.
    features: list[Feature] = field(default_factory=list)

    def describe(self, **lines: str) -> "StatBlock":
        """Keeps lines such as the senses on the sheet. The type starts with the size."""
        size, kind = self.cells.get("size"), lines.get("type")
        if kind and isinstance(size, str) and size.lower() not in kind.lower():
            lines["type"] = f"{size.capitalize()} {kind}"
        self.features += [
            Feature("other", name.title(), text) for name, text in lines.items() if text
        ]
        return self


def bonuses_in_words(bonuses: Json) -> str:
    """Words saves or skills as a stat block does, as in `dex +4, wis +2`."""
    return ", ".join(f"{name} {int(each):+}" for name, each in bonuses.items() if each is not None)
