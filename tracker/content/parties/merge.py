"""Merges what a fight has changed in a party's member with what its file has changed meanwhile."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from tracker.content.entries.entry import Entry
from tracker.engine.combatants.loot import loot_changes, with_items
from tracker.text import fold

# Both changes count in these: a potion that is drunk and two that are found leave one more.
_COUNTERS = ("wounds", "uses", "ammo", "spent")
# These say how a member starts a fight. What becomes of them in one does not last.
_OF_THE_FILE = ("name", "count", "side", "player", "at", "hidden", "appears", "cornered")


def merge_entries(base: Entry, in_fight: Entry, in_file: Entry) -> tuple[Entry, list[str]]:
    """Returns the merged entry, and in words what was done with each field that both changed.

    `base` is the member as the fight and the file last had it in common.
    """
    clashes: list[str] = []
    fought = in_fight.basics.changed(**{name: getattr(base.basics, name) for name in _OF_THE_FILE})
    basics = _merge("", base.basics, fought, in_file.basics, clashes)
    sheet = _merge("", base.sheet, in_fight.sheet, in_file.sheet, clashes)
    merged = replace(in_file, basics=basics, sheet=sheet)
    if isinstance(basics.lp, int) and basics.wounds > basics.lp:
        merged = merged.with_basics(wounds=basics.lp)
    return merged, clashes


def _merge(field: str, base: Any, in_fight: Any, in_file: Any, clashes: list[str]) -> Any:
    versions = (base, in_fight, in_file)
    if in_fight == base:
        return in_file
    if in_file == base:
        return in_fight
    if field == "carried_loot" and all(isinstance(each, tuple) for each in versions):
        clashes.append("both changes to loot count")
        return with_items(in_file, loot_changes(base, in_fight))
    if field in _COUNTERS and all(isinstance(each, int) for each in versions):
        clashes.append(f"both changes to {field} count")
        return max(0, in_file + in_fight - base)
    if all(isinstance(each, BaseModel) for each in versions) and (
        not field or len(set(map(_name_of, versions))) == 1
    ):
        return in_file.model_copy(update=_merge_tables(*map(dict, versions), clashes=clashes))
    if all(isinstance(each, dict) for each in versions):
        merged = _merge_tables(*versions, clashes=clashes)
        return {key: value for key, value in merged.items() if value is not None}
    if all(isinstance(each, tuple) for each in versions):
        by_name = [{_name_of(item): item for item in items} for items in versions]
        return tuple(filter(None, _merge_tables(*by_name, clashes=clashes).values()))
    if in_fight != in_file:
        what = "maximum life" if field == "lp" else field.replace("_", " ")
        clashes.append(f"the fight's {what} is taken")
    return in_fight


def _merge_tables(*versions: dict[str, Any], clashes: list[str]) -> dict[str, Any]:
    base, in_fight, in_file = versions
    return {
        key: _merge(key, base.get(key), in_fight.get(key), in_file.get(key), clashes)
        for key in in_file | in_fight
    }


def _name_of(item: object) -> str:
    return fold(str(getattr(item, "name", item)))
