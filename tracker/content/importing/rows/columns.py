"""Which field each column of a bestiary holds."""

from collections.abc import Sequence

from tracker.content.entries.entry import entry_fields, required_stats
from tracker.content.importing.reading.feature import Section
from tracker.content.importing.sources.block import CHALLENGE, CONDITION_IMMUNITIES, SAVES, SKILLS
from tracker.content.importing.sources.files import Bestiary, SourceRow
from tracker.content.modifiers.initiative import bonus_stat
from tracker.content.modifiers.numbers import says_modifier
from tracker.content.modifiers.scores import ScoreColumns, score_scales
from tracker.content.spellings import spellings_of
from tracker.content.spreadsheets.headings import Headings
from tracker.content.spreadsheets.table import MAX_COLUMNS
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.files.workbooks.cell_errors import CellError, warnings_of
from tracker.text import join_words, keyword, nearest, quoted

LIFE_DICE = "hit_dice"
# Columns of which attacks are made, in a game that lists them.
ACTIONS, ATTACK_BONUS, ATTACK_DAMAGE = "actions", "attack_bonus", "attack_damage"
NOTES, IGNORED = "notes", "none"
SECTIONS: dict[str, Section] = {
    "traits": "trait",
    ACTIONS: "action",
    "bonus_actions": "bonus",
    "reactions": "reaction",
    "legendary_actions": "legendary",
    "lair_actions": "lair",
}
_LINES = (SAVES, SKILLS, CHALLENGE, CONDITION_IMMUNITIES)

# A bestiary's columns of these names mean something else, or nothing that a library could keep.
_OF_ONE_FIGHT = {
    "count",
    "wounds",
    "side",
    "player",
    "at",
    "hidden",
    "appears",
    "conditions",
    "from",
    "initiative",
    "temp",
    "named_texts",
}
_USUAL = {
    "attack_parameters": "attacks",
    "hit_points_roll": LIFE_DICE,
    "hp_dice": LIFE_DICE,
    "hp_formula": LIFE_DICE,
    "to_hit": ATTACK_BONUS,
    "damage": ATTACK_DAMAGE,
    "dmg": ATTACK_DAMAGE,
    "avg_hp": "lp",
    "average_hp": "lp",
    "special_abilities": "traits",
    "saves": SAVES,
    "cr": CHALLENGE,
    "challenge": CHALLENGE,
}


class Columns:
    def __init__(self, ruleset: Ruleset, settled: Sequence[str]) -> None:
        """Takes the GM's own matches of columns in `settled`, each written `THEIRS=OURS`."""
        self._ruleset = ruleset
        self._known = [
            *[each for each in entry_fields(ruleset) if each not in _OF_ONE_FIGHT],
            LIFE_DICE,
        ]
        if "attacks" in self._known:
            self._known += [ACTIONS, ATTACK_BONUS, ATTACK_DAMAGE]
            if not ruleset.sheet.takes_further_fields:
                self._known += [each for each in (*SECTIONS, *_LINES) if each not in self._known]
        usual = _USUAL | dict.fromkeys(("init", "initiative"), bonus_stat(ruleset) or "initiative")
        usual = {
            title: field
            for title, field in usual.items()
            if field in self._known or field not in (*SECTIONS, *_LINES)
        }
        self._headings = Headings(spellings_of(ruleset), self._known, score_scales(ruleset), usual)
        self._scores: dict[Bestiary, ScoreColumns] = {}
        self._settled: dict[str, str] = {}
        self._by_titles: dict[tuple[str, ...], list[str | None]] = {}
        for pair in settled:
            theirs, equals, ours = pair.rpartition("=")
            if not (equals and theirs.strip()):
                raise Refusal(
                    f"Cannot read {quoted(pair)}. Write a column as THEIRS=OURS, such as Health=hp."
                )
            field = spellings_of(ruleset).field_name(ours.strip())
            if field not in (*self._known, IGNORED):
                raise self._unknown_field(ours.strip())
            self._settled[keyword(theirs)] = field

    def _unknown_field(self, name: str) -> Refusal:
        life = keyword(self._ruleset.life_unit)
        names = [*[life if each == "lp" else each for each in self._known], IGNORED]
        advice = f'Did you mean "{match}"? ' if (match := nearest(name, names)) else ""
        return Refusal(f"Unknown field {quoted(name)}. {advice}Use {join_words(names, 'or')}.")

    def count_known(self, titles: list[str]) -> int:
        return sum(field is not None for field in self.fields(tuple(titles[:MAX_COLUMNS])))

    def fields(self, titles: tuple[str, ...]) -> list[str | None]:
        """Returns each title's field, or None for the notes. Of two for a field, the first wins."""
        if titles not in self._by_titles:
            taken, fields = set(self._settled.values()) - {NOTES}, list[str | None]()
            for title, (name, _) in zip(titles, self._headings.match(list(titles)), strict=True):
                is_free = name in self._known and name not in taken
                fields.append(self._settled.get(keyword(title), name if is_free else None))
                taken |= {name} - {NOTES} if fields[-1] == name else set()
            self._by_titles[titles] = fields
        return self._by_titles[titles]

    def fatal_errors(self, row: SourceRow) -> list[CellError]:
        """Returns the row's error values that stand in place of something it must have."""
        fields, needed = self.fields(row.titles), ("name", "lp", *required_stats(self._ruleset))
        return [error for index, error in row.errors.items() if fields[index] in needed]

    def scores_in(self, bestiary: Bestiary) -> ScoreColumns:
        """Returns how the bestiary's scores are read. The first call warns of its readings."""
        if bestiary not in self._scores:
            rows, headed, taken_as_empty = [], set[str](), list[CellError]()
            for row in bestiary.rows:
                fields = self.fields(row.titles)
                cells = {
                    field: cell for field, cell in zip(fields, row.cells, strict=True) if field
                }
                rows.append({field: value for field, (_, value) in cells.items()})
                headed |= {field for field, (title, _) in cells.items() if says_modifier(title)}
                if not self.fatal_errors(row):
                    taken_as_empty += [
                        error for index, error in row.errors.items() if fields[index] != IGNORED
                    ]
            scores = self._scores[bestiary] = ScoreColumns(self._ruleset, rows, headed)
            for warning in (*warnings_of(taken_as_empty), *scores.notices):
                bestiary.warn(warning)
        return self._scores[bestiary]

    def check_all_were_met(self, titles: set[str]) -> None:
        for theirs in self._settled.keys() - set(map(keyword, titles)):
            raise unknown_word("column", theirs, sorted(titles))
