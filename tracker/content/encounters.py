"""An encounter, and its TOML file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from tracker.content.entries import Entry, read_entry
from tracker.content.library import Library
from tracker.content.spellings import by_field, field_name
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.values import FOES, MAX_COMBATANTS, PARTY
from tracker.errors import Refusal, unknown_word
from tracker.files.fields import MAX_NAME, Name, StrictModel, read_metres
from tracker.files.problems import Problems
from tracker.files.reading import read_text
from tracker.files.toml import TomlLines, parse_toml
from tracker.files.validation import FieldErrors, validate_fields
from tracker.rulesets.registry import RULESETS, ruleset_named
from tracker.text import clean_text

DEFAULT_DISTANCE = 10
_TOP = ("name", "rules", "distance", "options", PARTY, FOES)


class EncounterHeader(StrictModel):
    name: Name
    distance: Annotated[int, BeforeValidator(read_metres)] = DEFAULT_DISTANCE


@dataclass
class Encounter:
    name: str
    ruleset: Ruleset
    options: StrictModel
    distance: int = DEFAULT_DISTANCE
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def empty_fight(self) -> Fight:
        return Fight(self.name, self.ruleset.name, self.options, self.distance)

    def party(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.in_party]


def default_name(path: Path) -> str:
    return clean_text(path.stem)[:MAX_NAME] or "Fight"


def read_encounter(path: Path) -> Encounter:
    text = read_text(path)
    document, lines, problems = parse_toml(text, path), TomlLines(text), Problems(path)
    if not document:
        raise Refusal(f"{path}: The file is empty.")
    written = {field_name(key): key for key in document}
    errors: dict[str, str] = {}
    top = by_field(document, errors)
    errors |= {key: str(unknown_word("field", key, _TOP)) for key in top if key not in _TOP}
    given = {"name": default_name(path)} | {
        k: top[k] for k in EncounterHeader.model_fields if top.get(k, "") != ""
    }
    heading = validate_fields(EncounterHeader, given, errors)
    tables = {side: _tables(top, side, errors) for side in written if side in (PARTY, FOES)}
    ruleset = _ruleset(top, [table for each in tables.values() for table in each], errors)
    for key, cause in errors.items():
        problems.error(lines.of(written.get(key, key)), cause)
    if not ruleset:
        problems.refuse_if_any()
    assert ruleset
    options = _options(top.get("options", {}), ruleset, lines, problems)
    library, entries = Library(ruleset), []
    for side in sorted(tables, key=lambda side: side != PARTY):
        for index, table in enumerate(tables[side][: MAX_COMBATANTS + 1]):
            try:
                entries.append(read_entry(table, library, in_party=side == PARTY))
            except FieldErrors as invalid:
                keys = {field_name(key): key for key in table}
                label = clean_text(str(table.get(keys.get("name"), f"{side} entry {index + 1}")))[
                    :40
                ]
                for key, cause in invalid.errors.items():
                    line = lines.of(keys.get(key, key), written[side], index)
                    problems.error(line, f"{label}: {cause}")
    check_size(entries, problems)
    problems.refuse_if_any()
    assert heading
    assert options
    return Encounter(heading.name, ruleset, options, heading.distance, entries, library.warnings)


def check_size(entries: list[Entry], problems: Problems) -> None:
    if max(len(entries), sum(entry.basics.count for entry in entries)) > MAX_COMBATANTS:
        problems.error(None, f"There are more than the limit of {MAX_COMBATANTS} combatants.")


def _tables(top: dict[str, Any], side: str, errors: dict[str, str]) -> list[dict[Any, Any]]:
    tables = top[side] if isinstance(top[side], list) else [top[side]]
    if all(isinstance(table, dict) for table in tables):
        return tables
    errors[side] = f"Write each entry of {side} under a line [[{side}]]."
    return []


def _ruleset(
    top: dict[str, Any], tables: list[dict[str, Any]], errors: dict[str, str]
) -> Ruleset | None:
    try:
        if "rules" in top:
            return ruleset_named(str(top["rules"]))
        fields = {field_name(key) for table in tables for key in table}
        is_told = any(ruleset.identifying_column in fields for ruleset in RULESETS.values())
        return ruleset_told_by(fields) if is_told else next(iter(RULESETS.values()))
    except Refusal as refusal:
        errors["rules"] = f"rules: {refusal}"
        return None


def ruleset_told_by(fields: set[str]) -> Ruleset:
    told = [ruleset for ruleset in RULESETS.values() if ruleset.identifying_column in fields]
    if len(told) != 1:
        signs = ", ".join(
            f"{each.identifying_column} means {each.name}" for each in RULESETS.values()
        )
        raise Refusal(f"Cannot tell which rules are meant ({signs}; give one and only one).")
    return told[0]


def _options(
    given: Any, ruleset: Ruleset, lines: TomlLines, problems: Problems
) -> StrictModel | None:
    if not isinstance(given, dict):
        problems.error(lines.of("options"), "Write the house rules under a line [options].")
        return None
    errors: dict[str, str] = {}
    options = validate_fields(ruleset.options, by_field(given, errors), errors)
    for key, cause in errors.items():
        problems.error(lines.of(key, "options"), f"options: {cause}")
    return options
