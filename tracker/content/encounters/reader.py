"""Reads an encounter's TOML file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tracker.content.encounters.encounter import (
    Encounter,
    EncounterHeader,
    check_size,
    default_name,
    identify_ruleset,
    rulesets_identified_by,
    usual_distance,
)
from tracker.content.encounters.maps import dungeon_named, read_map
from tracker.content.encounters.triggers import (
    ability_lines,
    check_triggers,
    order_at_fault,
    read_further_trigger,
)
from tracker.content.entries.abilities import AbilityListErrors, read_abilities
from tracker.content.entries.entry import Entry, read_at
from tracker.content.entries.reader import check_start, read_entry
from tracker.content.games import find_ruleset
from tracker.content.library.library import Library
from tracker.content.spellings import COMMON_SPELLINGS, spellings_of, spellings_of_all_games
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.battlefield.squares import square_name
from tracker.engine.battlefield.terrain import Terrain
from tracker.engine.combatants.abilities import MAX_TRIGGERS, Ability
from tracker.engine.combatants.combatant import FOES, MAX_COMBATANTS, PARTY
from tracker.engine.combatants.sheet import Options
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.written_abilities import errors_by_field
from tracker.errors import Refusal, unknown_word
from tracker.files.problems import Problems
from tracker.files.reading import read_text
from tracker.files.toml.layout import TomlLines
from tracker.files.toml.parsing import parse_toml
from tracker.files.toml.value_lines import ValueLines
from tracker.files.validation import FieldErrors, validate_fields
from tracker.rulesets.registry import (
    DEFAULT_GAME,
    game_file_keys,
    ruleset_named,
)
from tracker.text import clean_text, keyword

_TOP_LEVEL_KEYS = (
    "name",
    "rules",
    "distance",
    "map",
    "options",
    PARTY,
    "party_at",
    FOES,
    "notes",
    "triggers",
    "explore",
    "entrance",
)

_Table = dict[str, Any]


def read_encounter(path: Path, chosen: Ruleset | None = None) -> Encounter:
    warnings: list[str] = []
    encounter = parse_encounter(read_text(path, warnings), path, chosen)
    return replace(encounter, warnings=warnings + encounter.warnings)


def parse_encounter(text: str, path: Path, chosen: Ruleset | None = None) -> Encounter:
    document, lines, problems = parse_toml(text, path), TomlLines(text), Problems(path)
    if not document:
        raise Refusal(f"{path}: The file is empty.")
    as_written = {COMMON_SPELLINGS.field_name(key): key for key in document}

    errors: dict[str, str] = {}
    top = COMMON_SPELLINGS.by_field(document, errors)
    if _is_a_game(document, top):
        raise Refusal(
            f"{path}: This is a game, not an encounter. To play it, give an encounter the line "
            f'rules = "{path.name}", or open a roster with --rules {path.name}'
        )
    for key in top:
        if key not in _TOP_LEVEL_KEYS:
            errors[key] = str(unknown_word("field", key, _TOP_LEVEL_KEYS))
    given = {key: top[key] for key in EncounterHeader.model_fields if top.get(key, "") != ""}
    terrain = _read_map(top.get("map", ""), path.parent, errors)
    party_name = clean_text(top.pop(PARTY)) if isinstance(top.get(PARTY), str) else ""
    tables = {side: _entry_tables(top, side, errors) for side in (PARTY, FOES) if side in top}
    trigger_tables = _entry_tables(top, "triggers", errors) if "triggers" in top else []
    all_tables = [table for each in tables.values() for table in each]
    ruleset = chosen or _find_ruleset(top, all_tables, path.parent, errors)
    if ruleset and "distance" in given:
        given["distance"] = ruleset.unit.converted(given["distance"])
    header = validate_fields(EncounterHeader, {"name": default_name(path)} | given, errors)
    if header and header.explore and not (terrain or "map" in errors):
        errors["explore"] = "explore: It needs a map to walk on."
    dungeon = None
    battlefield = None
    try:
        if header and header.explore and terrain:
            dungeon = dungeon_named(top["map"], path.parent)
            terrain = dungeon.terrain if dungeon else terrain
        if ruleset and "map" not in errors:
            battlefield = ruleset.new_battlefield(0, terrain)
    except Refusal as refusal:
        errors["map"] = f"map: {refusal}"
    party_at = _read_party_at(top.get("party_at", []), party_name, battlefield, errors)
    entrance = _read_entrance(top.get("entrance", ""), terrain, errors)
    for key, error in errors.items():
        problems.error(lines.of(as_written.get(key, key)), error)
    if not ruleset:
        raise problems.refusal()

    options = _read_options(top.get("options", {}), ruleset, lines, problems)
    library, entries, values = Library(ruleset), [], ability_lines(text)
    for side, side_tables in tables.items():
        entries += _read_entries(side_tables, side, library, battlefield, values, problems)
    check_size(entries, problems)
    triggers = _read_triggers(trigger_tables, library, values, problems)
    if problems.errors or header is None or options is None:
        raise problems.refusal()
    distance = header.distance if "distance" in given else usual_distance(ruleset, terrain, entries)
    encounter = Encounter(
        header.name,
        ruleset,
        options,
        distance,
        entries,
        library.warnings,
        text,
        terrain,
        party_name,
        party_at,
        triggers=triggers,
        notes=header.notes,
        explore=header.explore,
        entrance=entrance,
    )
    if not party_name:  # Or else its names are not known yet.
        check_triggers(encounter, problems)
    try:
        if dungeon:
            from tracker.content.encounters.rooms import with_rooms

            encounter = with_rooms(encounter, dungeon, is_named="name" in given)
        encounter.starting_places()
    except Refusal as refusal:
        problems.error(lines.of(as_written.get("map", "map")), f"map: {refusal}")
    problems.refuse_if_any()
    return encounter


def _is_a_game(document: _Table, top: _Table) -> bool:
    if top.keys() & set(_TOP_LEVEL_KEYS) - {"name", "notes"}:
        return False
    return any(keyword(key) in game_file_keys() - {"name"} for key in document)


def _read_party_at(
    value: object, party_name: str, battlefield: Battlefield | None, errors: dict[str, str]
) -> tuple[int | str, ...]:
    written = value if isinstance(value, list) else [value]
    if not battlefield:
        return ()
    try:
        if written and not party_name:
            raise Refusal('It goes with party = "NAME". Give each [[party]] its own at.')
        places = tuple(read_at(battlefield.unit.converted(each)) for each in written)
        for place in places:
            battlefield.read_place(place)
    except (Refusal, ValueError) as problem:
        errors["party_at"] = f"party_at: {problem}"
        return ()
    return places


def _read_entrance(value: object, terrain: Terrain | None, errors: dict[str, str]) -> str:
    if value == "" or "map" in errors:
        return ""
    try:
        if not terrain:
            raise Refusal("It needs a map.")
        return square_name(terrain.check_standable(terrain.find_square(clean_text(str(value)))))
    except Refusal as refusal:
        errors["entrance"] = f"entrance: {refusal}"
        return ""


def _read_map(value: object, folder: Path, errors: dict[str, str]) -> Terrain | None:
    try:
        return None if value in ("", "none") else read_map(value, folder)
    except Refusal as refusal:
        errors["map"] = f"map: {refusal}"
        return None


def _entry_tables(top: _Table, side: str, errors: dict[str, str]) -> list[_Table]:
    tables = top[side] if isinstance(top[side], list) else [top[side]]
    if all(isinstance(table, dict) for table in tables):
        return tables
    errors[side] = f"Write each entry of {side} under a line [[{side}]]."
    return []


def _find_ruleset(
    top: _Table, tables: list[_Table], folder: Path, errors: dict[str, str]
) -> Ruleset | None:
    try:
        if "rules" in top:
            return find_ruleset(str(top["rules"]), folder)
        spellings = spellings_of_all_games()
        fields = {spellings.field_name(key) for table in tables for key in table}
        return (
            identify_ruleset(fields)
            if rulesets_identified_by(fields)
            else ruleset_named(DEFAULT_GAME)
        )
    except Refusal as refusal:
        errors["rules"] = f"rules: {refusal}"
        return None


def _read_options(
    given: object, ruleset: Ruleset, lines: TomlLines, problems: Problems
) -> Options | None:
    if not isinstance(given, dict):
        problems.error(lines.of("options"), "Write the house rules under a line [options].")
        return None
    errors: dict[str, str] = {}
    options: Options | None = validate_fields(
        ruleset.options, spellings_of(ruleset).by_field(given, errors), errors
    )
    for key, error in errors.items():
        problems.error(lines.of(key, "options"), f"options: {error}")
    return options


def _read_entries(
    tables: list[_Table],
    side: str,
    library: Library,
    battlefield: Battlefield | None,
    lines: ValueLines,
    problems: Problems,
) -> list[Entry]:
    entries = []
    for index, table in enumerate(tables[: MAX_COMBATANTS + 1]):
        try:
            entry = read_entry(table, library, in_party=side == PARTY)
            if battlefield:
                check_start(entry, battlefield)
            entries.append(replace(entry, table_index=index))
        except FieldErrors as invalid:
            as_written = {library.spellings.field_name(key): key for key in table}
            name = (
                table[as_written["name"]] if "name" in as_written else f"{side} entry {index + 1}"
            )
            for field, error in invalid.errors.items():
                key = as_written.get(field, field)
                located = (
                    _ability_errors(table.get(key, ()), library) if field == "abilities" else []
                )
                for within, text in located or [((), error)]:
                    line = lines.of(side, index, key, *within)
                    problems.error(line, f"{clean_text(str(name))[:40]}: {text}")
    return entries


def _ability_errors(written: object, library: Library) -> list[tuple[tuple[str | int, ...], str]]:
    """Returns each error in an entry's abilities, after the keys that lead to it in the list."""
    try:
        read_abilities(written, library)
    except AbilityListErrors as invalid:
        items = dict(enumerate(written if isinstance(written, list) else [written]))
        return [
            ((index, *_keys_to(items.get(index), field, error)), f"abilities: {error}")
            for index, field, error in invalid.errors
        ]
    except Refusal:
        pass  # It is about the list as a whole.
    return []


def _keys_to(ability: object, field: str, error: str) -> tuple[str, int]:
    fields = (
        {keyword(key): each for key, each in ability.items()} if isinstance(ability, dict) else {}
    )
    return field, order_at_fault(fields.get("do"), error)


def _read_triggers(
    tables: list[_Table], library: Library, lines: ValueLines, problems: Problems
) -> tuple[Ability, ...]:
    triggers = tuple[Ability, ...]()
    if len(tables) > MAX_TRIGGERS:
        problems.error(
            lines.of("triggers"), f"There are more than the limit of {MAX_TRIGGERS} triggers."
        )
    for index, table in enumerate(tables[:MAX_TRIGGERS]):
        try:
            triggers += (read_further_trigger(table, library, triggers),)
        except Refusal as refusal:
            for field, error in errors_by_field(refusal).items():
                problems.error(lines.of("triggers", index, *_keys_to(table, field, error)), error)
    return triggers
