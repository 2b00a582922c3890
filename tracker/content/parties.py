"""A party that goes on from one fight to the next."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tracker.content.conditions import WrittenCondition
from tracker.content.encounters import Encounter
from tracker.content.entries import Entry, entry_of, written_fields
from tracker.content.entry_reader import read_entry
from tracker.content.library import Library
from tracker.content.sources import is_save, read_encounter_file
from tracker.content.spellings import COMMON_SPELLINGS
from tracker.engine.combatant import PARTY
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import unused_path
from tracker.files.toml import read_toml
from tracker.saves.history import History
from tracker.saves.loading import load_save
from tracker.text import fold


def survivors(history: History) -> Encounter:
    """The party as it comes out of a fight, with its wounds, gear and lasting conditions."""
    fight, ruleset = history.fight, history.ruleset
    entries = [
        entry_of(who).with_basics(
            wounds=who.max_life - who.life,
            side=None if who.side == PARTY else who.side,
            conditions=tuple(
                WrittenCondition.of(each)
                for each in who.conditions
                if ruleset.outlasts_the_fight(each)
            ),
        )
        for who in fight.present()
        if who.in_party and who.status != "dead"
    ]
    return Encounter(fight.name, ruleset, fight.options, ruleset.usual_distance, entries)


def find_party(name: str) -> Path | None:
    """By the name inside the file, since a file's own name cannot hold every letter."""
    for path in paths.files_in(paths.parties_folder(), ".toml"):
        with suppress(Refusal):
            written = COMMON_SPELLINGS.by_field(read_toml(path), {}).get("name") or path.stem
            if fold(str(written)) == fold(name):
                return path
    return None


def read_party(path: Path, rules: str | None = None) -> Encounter:
    """From a file, or from the saved party of that name."""
    if not os.path.lexists(path):
        by_stem = (
            each
            for each in paths.files_in(paths.parties_folder(), ".toml")
            if fold(each.stem) == fold(str(path))
        )
        path = find_party(str(path)) or next(by_stem, path)
    found = (
        survivors(load_save(path).history) if is_save(path) else read_encounter_file(path, rules)
    )
    if not found.party():
        raise Refusal(f"{path}: It has no living member of the party.")
    members = [replace(entry, table_index=None) for entry in _off_the_map(found).party()]
    return replace(_off_the_map(found), entries=members, text="")


def _off_the_map(encounter: Encounter) -> Encounter:
    return encounter.with_map(None) if encounter.map else encounter


def with_party(encounter: Encounter, party: Encounter) -> Encounter:
    if party.ruleset.name != encounter.ruleset.name:
        raise Refusal(
            f"The party {party.name} plays {party.ruleset.name}, "
            f"and the encounter plays {encounter.ruleset.name}."
        )
    others = [entry for entry in encounter.entries if not entry.in_party]
    warnings = encounter.warnings + party.warnings
    members = members_for(party, encounter.ruleset)
    if encounter.map:
        # They take the squares of those whom they replace, and any more stand beside the last.
        squares = [entry.basics.at for entry in encounter.party()] or [None]
        members = [
            entry.with_basics(at=squares[min(index, len(squares) - 1)])
            for index, entry in enumerate(members)
        ]
    return replace(encounter, entries=members + others, warnings=warnings)


def members_for(party: Encounter, ruleset: Ruleset) -> list[Entry]:
    """They are read anew if their game's file has changed since they were stored."""
    if party.ruleset is ruleset:
        return party.entries
    library = Library(ruleset)
    return [
        read_entry(written_fields(each, party.ruleset), library, True) for each in party.entries
    ]


def write_party(party: Encounter) -> str:
    """Says where it is, and where any party that it replaces is."""
    from tracker.content.encounter_writer import write_encounter

    party = _off_the_map(party)
    path = find_party(party.name) or unused_path(paths.parties_folder(), party.name, ".toml")
    # The old file's comments stay with the members of the same names.
    text, tables = "", {}
    with suppress(Refusal):
        old = read_encounter_file(path)
        text, tables = old.text, {entry.basics.name: entry.table_index for entry in old.party()}
    entries = [
        replace(entry, table_index=tables.pop(entry.basics.name, None)) for entry in party.entries
    ]
    if earlier := write_encounter(replace(party, entries=entries, text=text), path):
        return f"The party is kept in {path}. It replaces the earlier one, which is now {earlier}"
    return f"The party is kept in {path}"
