"""The parties that the GM has saved, and putting a party into an encounter."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.reader import read_encounter
from tracker.content.entries.entry import Entry, by_name, written_fields
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import Library
from tracker.content.spellings import COMMON_SPELLINGS
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.toml.parsing import read_toml
from tracker.text import fold


def saved_parties() -> dict[str, Path]:
    """Returns each party's file by the name inside it, as a file name cannot hold every letter."""
    found: dict[str, Path] = {}
    for path in paths.files_in(paths.parties_folder(), ".toml"):
        with suppress(Refusal):
            found.setdefault(
                str(COMMON_SPELLINGS.by_field(read_toml(path), {}).get("name") or path.stem), path
            )
    return found


def unreadable_parties() -> list[str]:
    """Says why each unreadable party file fails, since the name sought may be in any of them."""
    causes = []
    for path in paths.files_in(paths.parties_folder(), ".toml"):
        try:
            if not read_toml(path):
                causes.append(f"{path}: The file is empty.")
        except Refusal as refusal:
            causes.append(str(refusal))
    return causes


def find_party(name: str, or_by_file: bool = False) -> Path | None:
    named = [path for each, path in saved_parties().items() if fold(each) == fold(name)]
    files = paths.files_in(paths.parties_folder(), ".toml") if or_by_file else []
    return next(iter(named + [path for path in files if fold(path.stem) == fold(name)]), None)


def as_party(encounter: Encounter, path: Path) -> Encounter:
    """Returns the encounter's party alone, off any map, noting whether it is a saved party."""
    if not encounter.party():
        raise Refusal(f"{path}: It has no living member of the party.")
    encounter = encounter.with_map(None) if encounter.map else encounter
    members = [replace(entry, table_index=None) for entry in encounter.party()]
    party = replace(encounter, entries=members, text="", triggers=(), notes="")
    if path.parent.resolve() != paths.parties_folder().resolve():
        return party
    return replace(party, party_name=encounter.name, saved_members=by_name(members))


def saved_party(name: str) -> Encounter:
    if not (path := find_party(name, or_by_file=True)):
        unknown = unknown_word("party", name, saved_parties())
        raise Refusal(" ".join([str(unknown), *unreadable_parties()]))
    return as_party(read_encounter(path), path)


def with_named_party(encounter: Encounter) -> Encounter:
    """Fills in the saved party that the encounter names, as that party stands now."""
    return (
        with_party(encounter, saved_party(encounter.party_name))
        if encounter.party_name
        else encounter
    )


def with_party(encounter: Encounter, party: Encounter) -> Encounter:
    if party.ruleset.name != encounter.ruleset.name:
        raise Refusal(
            f"The party {party.name} plays {party.ruleset.name}, "
            f"and the encounter plays {encounter.ruleset.name}."
        )
    others = [entry for entry in encounter.entries if not entry.in_party]
    warnings = encounter.warnings + party.warnings
    members = members_for(party, encounter.ruleset)
    if encounter.map or encounter.party_at:
        # They take the places of those whom they replace, and any more stand beside the last.
        squares = (
            [entry.basics.at for entry in encounter.party()] or list(encounter.party_at) or [None]
        )
        members = [
            entry.with_basics(at=squares[min(index, len(squares) - 1)])
            for index, entry in enumerate(members)
        ]
    return replace(
        encounter,
        entries=members + others,
        warnings=warnings,
        party_name=party.party_name,
        saved_members=party.saved_members,
    )


def members_for(party: Encounter, ruleset: Ruleset) -> list[Entry]:
    """Returns the party's entries, read anew if their game's file has changed since."""
    if party.ruleset is ruleset:
        return party.entries
    library = Library(ruleset)
    return [
        read_entry(written_fields(each, party.ruleset), library, True) for each in party.entries
    ]
