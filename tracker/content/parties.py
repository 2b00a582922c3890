"""A party that goes on from one fight to the next."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tracker.content.conditions import WrittenCondition
from tracker.content.encounter_files import is_save, read_encounter_file
from tracker.content.encounters import Encounter
from tracker.content.entries import entry_of
from tracker.content.saved_parties import as_party, find_party, members_for, saved_party
from tracker.engine.combatant import PARTY
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import unused_path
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
    return Encounter(
        fight.name,
        ruleset,
        fight.options,
        ruleset.usual_distance,
        entries,
        party_name=history.header.party,
    )


def read_party(path: Path, rules: str | None = None) -> Encounter:
    """From a file, or from the saved party of that name."""
    if not os.path.lexists(path):
        path = find_party(str(path), or_by_file=True) or path
    found = (
        survivors(load_save(path).history) if is_save(path) else read_encounter_file(path, rules)
    )
    return as_party(found, path)


def write_back(history: History, name: str) -> str:
    """Members who were not in the fight stay as they are, and all keep their usual places."""
    party = replace(survivors(history), name=name)
    if not party.entries:
        raise Refusal("Nobody of the party is alive.")
    if fold(name) == fold(history.header.party) and find_party(name):
        before = {
            fold(each.basics.name): each for each in members_for(saved_party(name), party.ruleset)
        }
        fought = {fold(each) for who in history.fight.order for each in (who.name, who.entered_as)}
        fought |= set(map(fold, history.fight.former_names))
        places = {key: each.basics.at for key, each in before.items()}
        entries = [
            each.with_basics(at=places.get(fold(each.basics.name))) for each in party.entries
        ]
        party = replace(
            party, entries=entries + [each for key, each in before.items() if key not in fought]
        )
    return write_party(party)


def write_party(party: Encounter) -> str:
    """Says where it is, and where any party that it replaces is."""
    from tracker.content.encounter_writer import write_encounter

    party = replace(party.with_map(None) if party.map else party, party_name="", party_at=())
    path = find_party(party.name) or unused_path(paths.parties_folder(), party.name, ".toml")
    # The old file's comments stay with the members of the same names.
    text, tables = "", {}
    with suppress(Refusal):
        old = read_encounter_file(path)
        text, tables = old.text, {entry.basics.name: entry.table_index for entry in old.party()}
    entries = [
        replace(entry, table_index=tables.pop(entry.basics.name, None)) for entry in party.entries
    ]
    if text and entries == old.entries:
        return f"The party in {path} is up to date."
    if earlier := write_encounter(replace(party, entries=entries, text=text), path):
        return f"The party is kept in {path}. It replaces the earlier one, which is now {earlier}"
    return f"The party is kept in {path}"
