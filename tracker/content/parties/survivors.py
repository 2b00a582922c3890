"""A party that goes on from one fight to the next."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.files import is_save, read_encounter_file
from tracker.content.encounters.saved_parties import as_party, find_party
from tracker.content.entries.entry import Entry, entry_of
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import Library
from tracker.engine.combatants.combatant import PARTY, Combatant, Profile
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_conditions import WrittenCondition
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import unused_path
from tracker.files.writing import folder_lock
from tracker.saves.history import History
from tracker.saves.loading import load_save
from tracker.text import fold


def is_survivor(who: Combatant) -> bool:
    return who.in_party and who.status != "dead" and not who.removed


def carried_entry(who: Profile, ruleset: Ruleset) -> Entry:
    """Returns a member as it comes out of a fight, with its wounds and lasting conditions."""
    lasting = filter(ruleset.outlasts_the_fight, who.conditions)
    return entry_of(who).with_basics(
        wounds=who.max_life - who.life,
        side=None if who.side == PARTY else who.side,
        conditions=tuple(map(WrittenCondition.of, lasting)),
    )


def survivors(history: History) -> Encounter:
    """Returns the party as it comes out of a fight."""
    fight, ruleset, name = history.fight, history.ruleset, history.header.party
    members, library = history.parties[fold(name)], Library(ruleset)
    alive = list(filter(is_survivor, fight.order))
    saved_members = {}
    for who in alive:
        with suppress(KeyError, Refusal):  # The next fight then counts from its own start.
            saved_members[fold(who.name)] = read_entry(members[who.id], library, in_party=True)
    return Encounter(
        fight.name,
        ruleset,
        fight.options,
        ruleset.usual_distance,
        [carried_entry(who, ruleset) for who in alive],
        party_name=name,
        saved_members=saved_members,
    )


def read_party(path: Path, rules: str | None = None) -> Encounter:
    """Reads a party from a file, or else the saved party of that name."""
    if not os.path.lexists(path):
        path = find_party(path.as_posix(), or_by_file=True) or path
    found = (
        survivors(load_save(path).history) if is_save(path) else read_encounter_file(path, rules)
    )
    return as_party(found, path)


def write_party(party: Encounter) -> str:
    """Saves the party, and says where it is and where any party that it replaces is kept."""
    with folder_lock(paths.parties_folder()):
        return _replace_party(party)


def _replace_party(party: Encounter) -> str:
    from tracker.content.encounters.writer import write_encounter

    party = party.with_map(None) if party.map else party
    party = replace(party, party_name="", party_at=(), triggers=(), notes="")
    path = find_party(party.name) or unused_path(paths.parties_folder(), party.name, ".toml")
    # The old file's comments stay with the members of the same names.
    text, tables = "", {}
    with suppress(Refusal):
        old = read_encounter_file(path)
        party = replace(party, notes=old.notes)
        text, tables = old.text, {entry.basics.name: entry.table_index for entry in old.party()}
    entries = [
        replace(entry, table_index=tables.pop(entry.basics.name, None)) for entry in party.entries
    ]
    if text and entries == old.entries:
        return f"The party in {path} is up to date."
    if earlier := write_encounter(replace(party, entries=entries, text=text), path):
        return f"The party is kept in {path}. It replaces the earlier one, which is now {earlier}"
    return f"The party is kept in {path}"
