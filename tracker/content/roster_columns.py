"""Works out which field each column of a roster holds."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from tracker.content.csv_table import MAX_COLUMNS, Row
from tracker.content.encounters import identify_ruleset, rulesets_identified_by
from tracker.content.entries import entry_fields, required_stats
from tracker.content.spellings import spellings_of_all_games
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files.problems import Problems
from tracker.rulesets.registry import RULESETS
from tracker.text import clean_text, quoted

# Titles that stand for `name` in a roster that has no such column.
_NAME_TITLES = re.compile(r"(?:character|monster|creature|combatant|npc|enemy|hero)s?(?:_name)?")
_IN_FEET = re.compile(r"[(\[]\s*(?:in )?(?:ft|feet)\.?\s*[)\]]", re.IGNORECASE)
_LENGTHS = ("move", "at")


class Column(NamedTuple):
    field: str
    in_feet: bool  # Its title says so, as in `Move (ft)`.


def _fields_of_all_games() -> set[str]:
    return {field for ruleset in RULESETS.values() for field in entry_fields(ruleset)}


def _field_names(titles: list[str]) -> list[str]:
    spellings = spellings_of_all_games()
    names = [spellings.field_name(title) for title in titles[:MAX_COLUMNS]]
    stand_ins = [index for index, name in enumerate(names) if _NAME_TITLES.fullmatch(name)]
    if stand_ins and "name" not in names and "from" not in names:
        names[stand_ins[0]] = "name"
    return names


def count_known_titles(titles: list[str]) -> int:
    return len(set(_field_names(titles)) & _fields_of_all_games())


def read_header(
    header: Row, rows: list[Row], problems: Problems
) -> tuple[Ruleset, dict[int, Column]]:
    names = _field_names(header.cells)
    meant = {name: _misspelling_of(name, names) for name in names}
    try:
        is_clear = rulesets_identified_by(set(names))
        ruleset = identify_ruleset({name if is_clear else meant[name] or name for name in names})
    except Refusal as refusal:
        raise Refusal(f"{problems.source}, line {header.line}: {refusal}") from None
    known = entry_fields(ruleset)
    required = () if "from" in names else ("name", "lp", *required_stats(ruleset))
    columns: dict[int, Column] = {}
    for index, name in enumerate(names):
        title = quoted(clean_text(header.cells[index]))
        advice = f' Did you mean "{meant[name]}"?' if meant[name] in known else ""
        if name in known and name in names[:index]:
            problems.error(header.line, f"The column {title} gives {name} a second time.")
        elif name in known:
            columns[index] = Column(
                name, name in _LENGTHS and bool(_IN_FEET.search(header.cells[index]))
            )
        elif meant[name] in required:
            problems.error(header.line, f"Unknown column {title}.{advice}")
        elif name or any(clean_text("".join(row.cells[index : index + 1])) for row in rows):
            problems.warn(
                header.line, f"Column {index + 1}, {title}, is no field and is left out.{advice}"
            )
    for name in required:
        if name not in (*names, *meant.values()):
            problems.error(
                header.line,
                f"There is no column {ruleset.life_unit.lower() if name == 'lp' else name}.",
            )
    problems.refuse_if_any()
    return ruleset, columns


def _misspelling_of(name: str, present: list[str]) -> str | None:
    spellings, fields = spellings_of_all_games(), _fields_of_all_games()
    if name in fields or not name:
        return None
    for spelling in (*sorted(fields), *spellings.fields_by_spelling):
        is_near = name[0] == spelling[0] and SequenceMatcher(None, name, spelling).ratio() >= 0.8
        is_jumbled = sorted(name) == sorted(spelling)
        if (is_near or is_jumbled) and spellings.field_name(spelling) not in present:
            return spellings.field_name(spelling)
    return None
