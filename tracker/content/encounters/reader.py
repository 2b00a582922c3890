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
from tracker.content.encounters.maps import read_map
from tracker.content.encounters.triggers import (
    check_triggers,
    read_encounter_trigger,
)
from tracker.content.entries.entry import Entry, read_at
from tracker.content.entries.reader import check_start, read_entry
from tracker.content.games import find_ruleset
from tracker.content.library.library import Library
from tracker.content.spellings import COMMON_SPELLINGS, spellings_of, spellings_of_all_games
from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.battlefield.terrain import Terrain
from tracker.engine.combatants.abilities import MAX_TRIGGERS, Ability
from tracker.engine.combatants.combatant import FOES, MAX_COMBATANTS, PARTY
from tracker.engine.combatants.sheet import Options
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.files.problems import Problems
from tracker.files.reading import read_text
from tracker.files.toml import parse_toml
from tracker.files.toml_layout import TomlLines
from tracker.files.validation import FieldErrors, validate_fields
from tracker.rulesets.registry import DEFAULT_RULESET, game_file_keys
from tracker.text import clean_text, fold, keyword, quoted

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
    battlefield = None
    try:
        if ruleset and "map" not in errors:
            battlefield = ruleset.new_battlefield(0, terrain)
    except Refusal as refusal:
        errors["map"] = f"map: {refusal}"
    party_at = _read_party_at(top.get("party_at", []), party_name, battlefield, errors)
    for key, error in errors.items():
        problems.error(lines.of(as_written.get(key, key)), error)
    if not ruleset:
        raise problems.refusal()

    options = _read_options(top.get("options", {}), ruleset, lines, problems)
    library, entries = Library(ruleset), []
    for side, side_tables in tables.items():
        entries += _read_entries(
            side_tables, side, as_written[side], library, battlefield, lines, problems
        )
    check_size(entries, problems)
    triggers = _read_triggers(trigger_tables, as_written, library, lines, problems)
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
    )
    if not party_name:  # Or else its names are not known yet.
        check_triggers(encounter, problems)
    try:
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
        return identify_ruleset(fields) if rulesets_identified_by(fields) else DEFAULT_RULESET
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
    header: str,
    library: Library,
    battlefield: Battlefield | None,
    lines: TomlLines,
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
                line = lines.of(as_written.get(field, field), header, index)
                if field == "abilities":  # The error goes on with the name of the ability.
                    line = lines.of_text(error.split(": ")[1], line)
                problems.error(line, f"{clean_text(str(name))[:40]}: {error}")
    return entries


def _read_triggers(
    tables: list[_Table],
    as_written: dict[str, str],
    library: Library,
    lines: TomlLines,
    problems: Problems,
) -> tuple[Ability, ...]:
    header, triggers = as_written.get("triggers", ""), tuple[Ability, ...]()
    if len(tables) > MAX_TRIGGERS:
        problems.error(
            lines.of(header), f"There are more than the limit of {MAX_TRIGGERS} triggers."
        )
    for index, table in enumerate(tables[:MAX_TRIGGERS]):
        try:
            trigger = read_encounter_trigger(table, library, triggers)
            if any(fold(each.name) == fold(trigger.name) for each in triggers):
                raise FieldErrors({"name": f"Two triggers are called {quoted(trigger.name)}."})
            triggers += (trigger,)
        except Refusal as refusal:
            errors = refusal.errors if isinstance(refusal, FieldErrors) else {"": str(refusal)}
            for field, error in errors.items():
                problems.error(lines.of(field, header, index), error)
    return triggers
