"""Works out which field each column of a roster holds."""

import re
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tracker.content.encounters.encounter import identify_ruleset, rulesets_identified_by
from tracker.content.entries.entry import PROFILE_FIELDS, entry_fields, required_stats
from tracker.content.games import ANY_GAME, find_ruleset
from tracker.content.modifiers.scores import score_scales
from tracker.content.spellings import spellings_of, spellings_of_all_games
from tracker.content.spreadsheets.headings import LIFE_LEFT, Heading, Headings, says_maximum
from tracker.content.spreadsheets.table import MAX_COLUMNS, Row
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files.problems import Problems
from tracker.files.spellings import Spellings
from tracker.rulesets.registry import built_in_rulesets
from tracker.text import clean_text, quoted, squeezed

_IN_FEET = re.compile(r"[(\[]\s*(?:in )?(?:ft|feet)\.?\s*[)\]]", re.IGNORECASE)
_LENGTHS = ("move", "at")
_ARMOUR_CLASS = tuple(map(squeezed, ("ac", "armor class", "armour class")))


class Column(NamedTuple):
    field: str
    title: str
    is_exact: bool = True  # If not, its title may mean something else.

    def value(self, cell: str) -> str:
        """Returns the cell with the unit that the title gives, as in `Move (ft)`."""
        is_in_feet = self.field in _LENGTHS and _IN_FEET.search(self.title)
        return f"{cell} ft" if is_in_feet and cell[-1].isdigit() else cell


def _fields_of(chosen: Ruleset | None) -> set[str]:
    rulesets = [chosen] if chosen else built_in_rulesets()
    return {field for ruleset in rulesets for field in entry_fields(ruleset)}


def _spellings_of(chosen: Ruleset | None) -> Spellings:
    return spellings_of(chosen) if chosen else spellings_of_all_games()


@cache
def _headings_of(chosen: Ruleset | None) -> Headings:
    return Headings(
        _spellings_of(chosen), _fields_of(chosen), score_scales(chosen) if chosen else ()
    )


def _field_names(chosen: Ruleset | None, titles: list[str]) -> list[str]:
    return [heading.field for heading in _headings_of(chosen).match(titles[:MAX_COLUMNS])]


def count_known_titles(chosen: Ruleset | None, titles: list[str]) -> int:
    return len(set(_field_names(chosen, titles)) & _fields_of(chosen))


def _match_header(ruleset: Ruleset, titles: list[str]) -> list[Heading]:
    """Matches titles to fields. Beside `Max HP`, a column `HP` is the life that is left."""
    headings = _headings_of(ruleset)
    found = headings.match(titles)
    lives = [index for index, title in enumerate(titles) if headings.field_meant_by(title) == "lp"]
    maxima = [index for index in lives if says_maximum(titles[index])]
    if len(lives) == 2 and len(maxima) == 1:
        for index in lives:
            found[index] = Heading("lp" if index in maxima else LIFE_LEFT, index in maxima)
    return found


def _ruleset_for(header: Row, problems: Problems) -> Ruleset:
    """Tells the game from the columns. A misspelt `dex` counts, so that the slip is pointed out."""
    names = _field_names(None, header.cells)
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
    headings = _match_header(ruleset, header.cells[:MAX_COLUMNS])
    names = [heading.field for heading in headings]
    meant = {name: _misspelling_of(among, name, names) for name in names}
    known = [*entry_fields(ruleset), LIFE_LEFT]
    required = () if "from" in names else ("name", "lp", *required_stats(ruleset))
    columns: dict[int, Column] = {}
    for index, name in enumerate(names):
        title = quoted(written := clean_text(header.cells[index]))
        advice = f' Did you mean "{meant[name]}"?' if meant[name] in known else ""
        is_further = (
            bool(name) and ruleset.sheet.takes_further_fields and meant[name] not in required
        )
        if squeezed(name) in _ARMOUR_CLASS and not chosen:
            advice = " To play the roster by other rules, add --rules d20 or --rules basic."
        if (name in known or is_further) and name in names[:index]:
            problems.error(header.line, f"The column {title} gives {name} a second time.")
        elif name in known:
            # A column of sizes or fronts may be the GM's own, and hold anything.
            is_exact = headings[index].is_exact and name not in PROFILE_FIELDS
            columns[index] = Column(name, written, is_exact)
        elif is_further:
            columns[index] = Column(written, written)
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
