"""Writes an encounter as a person would, keeping all that it can of the file that it came from."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from tracker.content.encounters.ability_writing import trigger_parts, update_abilities
from tracker.content.encounters.encounter import Encounter, usual_distance
from tracker.content.encounters.maps import dungeon_named, map_as_written, read_map
from tracker.content.encounters.reader import parse_encounter
from tracker.content.encounters.saved_parties import members_for, saved_party
from tracker.content.encounters.triggers import mistakes_of_its_file
from tracker.content.entries.entry import Entry, written_fields
from tracker.content.entries.reader import read_entry
from tracker.content.games import name_to_write
from tracker.content.library.library import Library
from tracker.content.spellings import COMMON_SPELLINGS
from tracker.engine.battlefield.squares import square_name
from tracker.engine.combatants.combatant import FOES, PARTY
from tracker.errors import Refusal
from tracker.files.toml.editing import (
    check_can_be_read_back,
    editable_text,
    toml_value,
    update_table,
    write_toml,
)
from tracker.files.toml.layout import Block, comments_below, split_into_blocks
from tracker.files.writing import back_up, folder_lock
from tracker.text import clean_text

_field_name = COMMON_SPELLINGS.field_name


def write_encounter(encounter: Encounter, path: Path) -> Path | None:
    """Writes the encounter, and returns the backup of the file that it replaces, if any."""
    whole, encounter = encounter, _with_party_by_name(encounter)
    if mistakes := mistakes_of_its_file(replace(whole, party_name=encounter.party_name)):
        raise Refusal(f"Not saved, since it would not open again. {mistakes[0].text}")
    text = _as_text(encounter, path)
    check_can_be_read_back(path, text)
    read_back = parse_encounter(text, path, encounter.ruleset)
    entries = sorted(encounter.entries, key=lambda entry: not entry.in_party)
    wanted = entries, encounter.map, encounter.triggers
    if (read_back.entries, read_back.map, read_back.triggers) != wanted:
        raise Refusal(f"{path} is left as it was, since it would not read back the same.")
    with folder_lock(path.parent):
        earlier = back_up(path) if path.exists() else None
        write_toml(path, text)
    return earlier


def _with_party_by_name(encounter: Encounter) -> Encounter:
    """Replaces a saved party's members by its name, unless this encounter has changed them."""
    members = encounter.party()
    with suppress(Refusal):
        saved = (
            members_for(saved_party(encounter.party_name), encounter.ruleset)
            if encounter.party_name
            else []
        )
        if saved and [each.with_basics(at=None) for each in saved] == [
            each.with_basics(at=None) for each in members
        ]:
            places = [each.basics.at for each in members]
            usual = [None if encounter.map else each.basics.at for each in saved]
            starts = zip(encounter.entries, encounter.starting_places(), strict=True)
            party_at = [
                square_name(at[0]) if encounter.map else at[0]
                for each, at in starts
                if each.in_party and at
            ]
            foes = [each for each in encounter.entries if not each.in_party]
            return replace(
                encounter, entries=foes, party_at=() if places == usual else tuple(party_at)
            )
    return replace(encounter, party_name="", party_at=())


def _as_text(encounter: Encounter, path: Path) -> str:
    top, *blocks = split_into_blocks(editable_text(encounter.text, path))
    options = [block for block in blocks if _field_name(block.table).startswith("options")]
    parts = [_top_text("".join(block.text for block in (top, *options)), encounter, path.parent)]
    library = Library(encounter.ruleset)
    old = [block for block in blocks if _field_name(block.table) == "triggers"]
    texts = [Block(each.table, _under_header(each.text, "triggers"), {}) for each in old]
    triggers = trigger_parts(encounter.triggers, texts, library)
    come_last = bool(old) and old[-1] is blocks[-1] and len(old) + len(options) < len(blocks)
    parts += [] if come_last else triggers
    for side in (PARTY, FOES):
        old = [block for block in blocks if _field_name(block.table) == side]
        entries = [entry for entry in encounter.entries if entry.in_party == (side == PARTY)]
        parts += _side_parts(entries, side, old, library)
    parts += triggers if come_last else []
    return "\n".join(f"{part.strip()}\n" for part in parts if part.strip())


def _side_parts(entries: list[Entry], side: str, old: list[Block], library: Library) -> list[str]:
    """Returns a side's entries as text, keeping comments that stood apart below removed ones."""
    kept = {entry.table_index for entry in entries}
    left_over = {
        index: comments_below(block) for index, block in enumerate(old) if index not in kept
    }
    parts = []
    for entry in entries:
        index = len(old) if entry.table_index is None else entry.table_index
        parts += [left_over.pop(each) for each in list(left_over) if each < index]
        parts.append(_entry_text(entry, side, old[index] if index < len(old) else None, library))
    return [*parts, *left_over.values()]


def _top_text(text: str, encounter: Encounter, folder: Path) -> str:
    document = tomlkit.parse(text)
    as_written = {_field_name(key): key for key in document}
    written_rules = document.unwrap().get(as_written.get("rules", "rules"))
    fields: dict[str, Any] = {
        "name": encounter.name,
        "rules": name_to_write(encounter.ruleset, written_rules, folder),
    }
    if encounter.map or encounter.ruleset.definition:
        usual = usual_distance(encounter.ruleset, encounter.map, encounter.entries)
        if "distance" in as_written or encounter.distance != usual:
            fields["distance"] = encounter.distance
    elif encounter.battlefield.has_distances and len(encounter.party()) < len(encounter.entries):
        fields["distance"] = encounter.distance
    if encounter.explore or "explore" in as_written:
        fields["explore"] = encounter.explore
    if encounter.entrance:
        fields["entrance"] = encounter.entrance
    else:
        document.pop(as_written.get("entrance", "entrance"), None)
    notes_key = as_written.get("notes", "notes")
    if not encounter.notes:
        document.pop(notes_key, None)
    elif clean_text(str(document.get(notes_key, ""))) != encounter.notes:
        fields["notes"] = encounter.notes
    document.pop(as_written.get("triggers", "triggers"), None)
    for field, value in fields.items():
        if document.get(key := as_written.get(field, field)) != value:
            document[key] = value
    _set_map(document, as_written.get("map", "map"), encounter, folder)
    keeps_name = encounter.party_name and isinstance(document.get(PARTY), str)
    for side in as_written.keys() & (
        {FOES} if keeps_name else {PARTY, FOES}
    ):  # Entries in an inline list become tables.
        del document[as_written[side]]
    document.pop(as_written.get("party_at", "party_at"), None)
    if encounter.party_name:
        document[PARTY] = encounter.party_name
    if encounter.party_at:
        document["party_at"] = list(encounter.party_at)

    table = document.get(as_written.get("options", "options"), {})
    written = {_field_name(key): key for key in table}
    changed = encounter.options.model_dump(exclude_defaults=True)
    options = {
        written.get(name, name): value
        for name, value in encounter.options.model_dump().items()
        if name in changed or name in written
    }
    if options:
        update_table(document.setdefault(as_written.get("options", "options"), {}), options)
    return document.as_string()


def _set_map(document: Any, key: str, encounter: Encounter, folder: Path) -> None:
    """Sets the document's map, unless what is written there still gives this terrain.

    A dungeon that is explored is drawn out, or its file would bring back a room that was removed.
    """
    if not (terrain := encounter.map):
        document.pop(key, None)
        return
    with suppress(Refusal):
        value = document.unwrap().get(key)
        brings_rooms = encounter.explore and dungeon_named(value, folder)
        if not brings_rooms and read_map(value, folder) == terrain:
            return
    written = map_as_written(terrain)
    document[key] = tomlkit.string(f"\n{written}", multiline=True) if "\n" in written else written


def _entry_text(entry: Entry, side: str, block: Block | None, library: Library) -> str:
    document: Any = tomlkit.parse(_under_header(block.text, side) if block else f"[[{side}]]\n")
    table = document[side][0]
    if block:
        _change_only_what_differs(table, entry, library)
    if _read(table, entry, library) != entry:
        update_table(table, written_fields(entry, library.ruleset))
    return str(document.as_string())


def _under_header(text: str, side: str) -> str:
    """Respells an entry's header as `[[side]]`, as `[Foe]` and `[[foes]]` cannot stand together."""
    own_header = rf"""(?im)^([ \t]*)\[\[?[ \t"']*{side.removesuffix("s")}s?[ \t"']*"""
    text = re.sub(own_header + r"\]\]?", rf"\1[[{side}]]", text, count=1)
    return re.sub(
        rf"(?im)^([ \t]*\[\[?)[ \t]*{side.removesuffix('s')}s?(?=[ \t]*\.)", rf"\1{side}", text
    )


def _read(table: Any, entry: Entry, library: Library) -> Entry | None:
    try:
        return read_entry(table.unwrap(), library, entry.in_party)
    except Refusal:
        return None


def _change_only_what_differs(table: Any, entry: Entry, library: Library) -> None:
    """Updates only the changed fields, so `from`, gear's names and the GM's spellings stay."""
    if not (old := _read(table, entry, library)):
        return
    ruleset, field_name = library.ruleset, library.spellings.field_name
    before, after = (dict(each.basics) | dict(each.sheet) for each in (old, entry))
    all_written = written_fields(entry, ruleset)
    written = library.spellings.by_field(all_written, {})
    as_written = {field_name(key): key for key in table}
    for field, value in after.items():
        if value == before[field] or field in entry.sheet.only_in_fight:
            continue
        for name, gear_field in ruleset.gear_fields.items():
            if gear_field.slot == field and name in as_written:
                del table[as_written[name]]
        usual = next((name for name in all_written if field_name(name) == field), field)
        key = as_written.get(field, usual)
        if field == "abilities" and value and isinstance(table.get(key), list):
            update_abilities(table[key], old.basics.abilities, value, library)
        elif value is not None:
            table[key] = toml_value(written.get(field, value))
        elif field in ruleset.gear and "from" in as_written:
            table[key] = "none"
        else:
            table.pop(key, None)
