"""A party that goes on from one fight to the next."""

import os
from dataclasses import replace
from pathlib import Path

from tracker.content.encounters import Encounter
from tracker.content.entries import entry_of
from tracker.content.sources import is_save, read_encounter_file
from tracker.engine.combatant import PARTY
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import file_stem
from tracker.saves.history import History
from tracker.saves.loading import load_save


def survivors(history: History) -> Encounter:
    """The party as it comes out of a fight, with its wounds, gear and ammunition."""
    fight = history.fight
    entries = [
        entry_of(who).with_basics(
            wounds=who.max_life - who.life, side=None if who.side == PARTY else who.side
        )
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
    found = survivors(load_save(path).history) if is_save(path) else read_encounter_file(path)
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
