"""Writes an encounter as a person would, into a new file or into the GM's own."""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from tracker.content.encounter_reader import read_encounter
from tracker.content.encounters import Encounter
from tracker.content.entries import Entry, written_fields
from tracker.content.spellings import COMMON_SPELLINGS
from tracker.engine.combatant import FOES, PARTY
from tracker.files.toml_editing import editing_toml, toml_table, update_table
from tracker.files.writing import back_up


def write_encounter(encounter: Encounter, path: Path) -> None:
    """Entries that are unchanged stay as they were written, and comments stay with the rest."""
    before = read_encounter(path).entries if path.exists() else []
    if path.exists():
        back_up(path)
    with editing_toml(path) as document:
        keys = {COMMON_SPELLINGS.field_name(key): key for key in document}
        top: dict[str, Any] = {"name": encounter.name, "rules": encounter.ruleset.name}
        if encounter.battlefield.has_distances and len(encounter.party()) < len(encounter.entries):
            top["distance"] = encounter.distance
        document.update({keys.get(field, field): value for field, value in top.items()})
        options = encounter.options.model_dump(exclude_defaults=True)
        if options or "options" in keys:
            update_table(document.setdefault(keys.get("options", "options"), {}), options)
        for side in (PARTY, FOES):
            key = keys.get(side, side)
            old = [entry for entry in before if entry.in_party == (side == PARTY)]
            if not isinstance(document.get(key), AoT):
                document.pop(key, None)
                document[key], old = tomlkit.aot(), []
            new = [entry for entry in encounter.entries if entry.in_party == (side == PARTY)]
            _update_entries(document[key], old, new, encounter)


def _update_entries(tables: Any, old: list[Entry], new: list[Entry], encounter: Encounter) -> None:
    waiting, gone = list(new), []
    for index, earlier in enumerate(old):
        later_names = {entry.basics.name for entry in old[index + 1 :]} - {earlier.basics.name}
        if not waiting or waiting[0].basics.name in later_names:
            gone.append(index)
        elif (entry := waiting.pop(0)) != earlier:
            update_table(tables[index], written_fields(entry, encounter.ruleset))
    for index in reversed(gone):
        del tables[index]
    for entry in waiting:
        tables.append(toml_table(written_fields(entry, encounter.ruleset)))
