"""What the GM can do to a party between fights."""

from dataclasses import replace

from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.abilities import ability_as_table, read_ability
from tracker.content.entries.entry import Entry, written_fields
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import ABILITIES, Library
from tracker.content.parties.survivors import survivors
from tracker.dice.seeded import fresh_seed
from tracker.session.start import can_rest, opening_history
from tracker.text import fold


def rested(entry: Entry, encounter: Encounter) -> Entry:
    """By the game's rule for a night's rest. In a game without one, all wounds heal."""
    if not can_rest(encounter.ruleset):
        return entry.healed()
    alone = replace(encounter, entries=[entry.with_basics(count=1, at=None)], map=None)
    if not (after := survivors(opening_history(alone, fresh_seed(), rested=True)).entries):
        return entry
    basics, entry = after[0].basics, entry if after[0].basics.wounds else entry.healed()
    return entry.with_basics(wounds=basics.wounds, conditions=basics.conditions, pools=basics.pools)


def has_levels(encounter: Encounter) -> bool:
    return "level" in encounter.ruleset.sheet.written_fields()


def with_fields(entry: Entry, library: Library, **fields: object) -> Entry:
    written = library.spellings.by_field(written_fields(entry, library.ruleset), {})
    return replace(
        read_entry(written | fields, library, entry.in_party), table_index=entry.table_index
    )


def with_loot(entry: Entry, library: Library, field: str, name: str) -> Entry:
    """`field` is a slot for gear, or the library's section of abilities, whose uses add up."""
    if field != ABILITIES:
        return with_fields(entry, library, **{field: name})
    new = read_ability({"from": name}, library)
    abilities = {fold(each.name): each for each in entry.basics.abilities}
    if old := abilities.get(fold(new.name)):
        new = old if old.uses is None or new.uses is None else old.changed(uses=old.uses + new.uses)
    tables = [ability_as_table(each) for each in (abilities | {fold(new.name): new}).values()]
    return with_fields(entry, library, abilities=tables)
