"""Any file that holds combatants: an encounter, a roster, a named party or a save."""

import os
from dataclasses import replace
from pathlib import Path

from tracker.content.encounters import Encounter, read_encounter
from tracker.content.entries import entry_of
from tracker.engine.values import PARTY
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import file_stem
from tracker.saves.history import History
from tracker.saves.loading import load

SAVE = ".jsonl"


def is_save(path: Path) -> bool:
    if path.suffix.lower() in (SAVE, *paths.ENCOUNTER_SUFFIXES):
        return path.suffix.lower() == SAVE
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(1) == b"{"
    except OSError:
        return False


def read_encounter_file(path: Path) -> Encounter:
    if path.suffix.lower() in paths.ROSTER_SUFFIXES:
        from tracker.content.rosters import read_roster

        return read_roster(path)
    if path.suffix.lower() != ".toml" and path.is_file():
        raise Refusal(f"{path}: Give an encounter (.toml), a roster (.csv) or a save (.jsonl).")
    return read_encounter(path)


def survivors(history: History) -> Encounter:
    """The party as it comes out of a fight, with its wounds, gear and ammunition."""
    fight = history.fight
    entries = [
        entry_of(who, wounds=who.max_life - who.life, side=None if who.side == PARTY else who.side)
        for who in fight.present()
        if who.in_party and who.status != "dead"
    ]
    return Encounter(fight.name, history.ruleset, fight.options, entries=entries)


def party_path(name: str) -> Path:
    return paths.parties_folder() / f"{file_stem(name)}.toml"


def read_party(path: Path) -> Encounter:
    """From a file, or from the saved party of that name."""
    if not os.path.lexists(path) and party_path(str(path)).exists():
        path = party_path(str(path))
    found = survivors(load(path).history) if is_save(path) else read_encounter_file(path)
    if not found.party():
        raise Refusal(f"{path}: It has no living member of the party.")
    return replace(found, entries=found.party())


def with_party(encounter: Encounter, party: Encounter) -> Encounter:
    if party.ruleset is not encounter.ruleset:
        raise Refusal(
            f"The party {party.name} plays {party.ruleset.name}, "
            f"and the encounter plays {encounter.ruleset.name}."
        )
    others = [entry for entry in encounter.entries if not entry.in_party]
    warnings = encounter.warnings + party.warnings
    return replace(encounter, entries=party.entries + others, warnings=warnings)


def write_party(party: Encounter) -> Path:
    from tracker.content.encounter_writer import write_encounter

    write_encounter(party, party_path(party.name))
    return party_path(party.name)


def examples() -> list[Path]:
    return paths.files_in(paths.BUILT_IN / "examples", ".toml")
