"""Works out which field each column of a roster holds."""

import re
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from tracker.content.csv_table import MAX_COLUMNS, Row
from tracker.content.encounters import identify_ruleset, rulesets_identified_by
from tracker.content.entries import entry_fields, required_stats
from tracker.content.games import ANY_GAME, find_ruleset
from tracker.content.spellings import spellings_of, spellings_of_all_games
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files.problems import Problems
from tracker.files.spellings import Spellings
from tracker.rulesets.registry import RULESETS
from tracker.text import clean_text, quoted

# Titles that stand for `name` in a roster that has no such column.
_NAME_TITLES = re.compile(r"(?:character|monster|creature|combatant|npc|enemy|hero)s?(?:_name)?")
_IN_FEET = re.compile(r"[(\[]\s*(?:in )?(?:ft|feet)\.?\s*[)\]]", re.IGNORECASE)
_LENGTHS = ("move", "at")


class Column(NamedTuple):
    field: str
    in_feet: bool  # Its title says so, as in `Move (ft)`.


def _fields_of(chosen: Ruleset | None) -> set[str]:
    rulesets = [chosen] if chosen else RULESETS.values()
    return {field for ruleset in rulesets for field in entry_fields(ruleset)}


def _spellings_of(chosen: Ruleset | None) -> Spellings:
    return spellings_of(chosen) if chosen else spellings_of_all_games()


def field_names(chosen: Ruleset | None, titles: list[str]) -> list[str]:
    spellings = _spellings_of(chosen)
    names = [spellings.field_name(title) for title in titles[:MAX_COLUMNS]]
    stand_ins = [index for index, name in enumerate(names) if _NAME_TITLES.fullmatch(name)]
    if stand_ins and "name" not in names and "from" not in names:
        names[stand_ins[0]] = "name"
    return names


def count_known_titles(chosen: Ruleset | None, titles: list[str]) -> int:
    return len(set(field_names(chosen, titles)) & _fields_of(chosen))


def _ruleset_for(header: Row, problems: Problems) -> Ruleset:
    """A column that is nearly `dex` counts as that, so that the slip is pointed out."""
    names = field_names(None, header.cells)
    meant = {_misspelling_of(None, name, names) or name for name in names}
    try:
        for fields in (set(names), meant):
            if rulesets_identified_by(fields):
                return identify_ruleset(fields)
        return find_ruleset(ANY_GAME, Path())
    except Refusal as refusal:
        raise Refusal(f"{problems.source}, line {header.line}: {refusal}") from None


def read_header(
    header: Row, rows: list[Row], chosen: Ruleset | None, problems: Problems
) -> tuple[Ruleset, dict[int, Column]]:
    ruleset = chosen or _ruleset_for(header, problems)
    among = ruleset if chosen or ruleset.definition else None
    names = field_names(among, header.cells)
    meant = {name: _misspelling_of(among, name, names) for name in names}
    known = entry_fields(ruleset)
    required = () if "from" in names else ("name", "lp", *required_stats(ruleset))
    columns: dict[int, Column] = {}
    for index, name in enumerate(names):
        title = quoted(clean_text(header.cells[index]))
        advice = f' Did you mean "{meant[name]}"?' if meant[name] in known else ""
        is_further = (
            bool(name) and ruleset.sheet.takes_further_fields and meant[name] not in required
        )
        if name in ("ac", "armor_class", "armour_class") and not chosen:
            advice = " To play the roster by other rules, add --rules d20 or --rules basic."
        if (name in known or is_further) and name in names[:index]:
            problems.error(header.line, f"The column {title} gives {name} a second time.")
        elif name in known:
            columns[index] = Column(
                name, name in _LENGTHS and bool(_IN_FEET.search(header.cells[index]))
            )
        elif is_further:
            columns[index] = Column(clean_text(header.cells[index]), in_feet=False)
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


def _misspelling_of(chosen: Ruleset | None, name: str, present: list[str]) -> str | None:
    spellings, fields = _spellings_of(chosen), _fields_of(chosen)
    if name in fields or not name:
        return None
    for spelling in (*sorted(fields), *spellings.fields_by_spelling):
        is_near = name[0] == spelling[0] and SequenceMatcher(None, name, spelling).ratio() >= 0.8
        is_jumbled = sorted(name) == sorted(spelling)
        if (is_near or is_jumbled) and spellings.field_name(spelling) not in present:
            return spellings.field_name(spelling)
    return None
