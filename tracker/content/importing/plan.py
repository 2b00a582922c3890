"""Works out what an import would do, and then does it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tracker.content.entries.entry import PROFILE_FIELDS
from tracker.content.importing.reading.feature import Fields
from tracker.content.importing.rows.columns import IGNORED, NOTES, Columns
from tracker.content.importing.rows.creatures import Creature, Draft, draft_of
from tracker.content.importing.rows.making import ROWS_FOR_A_PROCESS, make_all
from tracker.content.importing.sources.files import SourceRow, read_rows, rows_in_text
from tracker.content.importing.sources.markup import in_words
from tracker.content.library import imported
from tracker.content.library.library import CREATURES, Library
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.writing import folder_lock
from tracker.text import fold, join_words, pluralize

_MAX_NAMED = 5


@dataclass
class ImportPlan:
    ruleset: Ruleset
    bestiary: Path
    made: list[Creature] = field(default_factory=list)  # All that the bestiary gives.
    added: list[Fields] = field(default_factory=list)
    updated: list[Fields] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # The GM has its own version of these.
    taken: list[str] = field(default_factory=list)  # Another bestiary has given these names.
    warnings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    matched: dict[str, str] = field(default_factory=dict)  # Fields, by their columns' titles.
    in_notes: list[str] = field(default_factory=list)
    has_columns: bool = True  # It is a table, and not a list of stat blocks.

    @property
    def creatures(self) -> list[Fields]:
        return [each.fields for each in self.made]

    def summary(self) -> list[str]:
        counts = {
            "updated": len(self.updated),
            "there already": len(self.unchanged),
            "kept from another file": len(self.taken),
            "skipped": len(self.skipped),
        }
        others = [f"{count:,} {label}" for label, count in counts.items() if count]
        tally = ", ".join([pluralize(len(self.added), "new creature"), *others])
        lines = [f"{tally}, for {self.ruleset.name}."]
        if self.added:
            lines.append(f"New: {_some([each['name'] for each in self.added])}.")
        if self.kept:
            lines.append(f"Your own version stays of {_some(self.kept)}.")
        if self.taken:
            lines.append(f"The version from another file stays of {_some(self.taken)}.")
        if "attacks" in self.ruleset.sheet.written_fields() and (
            unarmed := [
                each["name"] for each in self.added + self.updated if not each.get("attacks")
            ]
        ):
            verb = "has" if len(unarmed) == 1 else "have"
            lines.append(f"{len(unarmed):,} {verb} no attack: {_some(unarmed)}.")
        lines += self._how_much_is_played()
        if not self.has_columns:
            return lines + (
                [f"Into the notes: {_some(self.in_notes, 12)}."] if self.in_notes else []
            )
        usual = PROFILE_FIELDS | {"lp": self.ruleset.life_unit.lower()}
        matched = {title: usual.get(name, name) for title, name in self.matched.items()}
        used = [
            title if fold(title) == name else f"{title} as {name}"
            for title, name in matched.items()
        ]
        lines.append(f"Columns: {', '.join(used)}.")
        return [*lines, f"Into the notes: {_some(self.in_notes, 12)}."] if self.in_notes else lines

    def _how_much_is_played(self) -> list[str]:
        partial = [each for each in self.made if each.not_played]
        left = [name for each in partial for name in each.not_played]
        lines = []
        if partial or not self.has_columns:
            whole = len(self.made) - len(partial)
            lines.append(f"Played in full: {whole:,} of {len(self.made):,}.")
        if partial:
            commonest = _some([name for name, _ in Counter(left).most_common()])
            whose = pluralize(len(partial), "creature")
            lines.append(f"Not played: {pluralize(len(left), 'thing')} of {whose}: {commonest}.")
        if overruled := [
            f"{each.fields['name']}'s {name}" for each in self.made for name in each.overruled
        ]:
            lines.append(f"The text outranks the file's attack_bonus for {_some(overruled)}.")
        return lines

    def as_json(self) -> dict[str, object]:
        return {
            "rules": self.ruleset.name,
            "added": len(self.added),
            "updated": len(self.updated),
            "unchanged": len(self.unchanged),
            "kept": [*self.kept, *self.taken],
            "skipped": self.skipped,
            "played_in_full": sum(not each.not_played for each in self.made),
            "creatures": [
                {"name": each.fields["name"], "not_played": each.not_played} for each in self.made
            ],
        }

    def write(self) -> Path:
        """Adds the creatures to the library as it is now, and updates the summary to match."""
        with folder_lock(paths.library_folder()):
            self.compare_with_library()
            changed = self.added + self.updated
            return imported.add_creatures(self.ruleset.name, changed, self.bestiary)

    def compare_with_library(self) -> None:
        stored, library = imported.read_creatures(self.ruleset.name), Library(self.ruleset)
        self.added, self.updated, self.unchanged, self.kept, self.taken = [], [], [], [], []
        for creature in self.creatures:
            name = creature["name"]
            old, own = stored.get(fold(name)), library.get(CREATURES, name)
            if (own and own.is_own) or (old and imported.is_changed_by_hand(old)):
                self.kept.append(name)
            if not old:
                self.added.append(creature)
            elif imported.is_changed_by_hand(old) or imported.is_same(old, creature):
                self.unchanged.append(name)
            elif imported.is_from(old, self.bestiary):
                self.updated.append(creature)
            else:
                self.taken.append(name)


def _some(names: list[str], most: int = _MAX_NAMED) -> str:
    return join_words(
        names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    )


def plan_import(
    path: Path,
    ruleset: Ruleset,
    settled: Sequence[str],
    rolls_life: bool,
    text: str | None = None,
    cores: int = 1,
) -> ImportPlan:
    """Plans the import of a file, or else of `text`, for which `path` is only a name."""
    plan = read_bestiary(path, Library(ruleset), settled, rolls_life, text, cores)
    plan.compare_with_library()
    return plan


def read_bestiary(
    path: Path,
    library: Library,
    settled: Sequence[str] = (),
    rolls_life: bool = False,
    text: str | None = None,
    cores: int = 1,
) -> ImportPlan:
    """Returns a plan that holds the creatures, and has not been compared with the library."""
    plan, columns = ImportPlan(library.ruleset, path), Columns(library.ruleset, settled)
    if text is None:
        rows = read_rows(path, columns.count_known, plan.warnings)
    else:
        rows = rows_in_text(text, path, plan.warnings)
    _note_columns(plan, rows, columns)

    def draft(row: SourceRow) -> Draft | str:
        try:
            return draft_of(row, columns, library.ruleset, rolls_life)
        except Refusal as refusal:
            return str(refusal)

    processes, seen = min(cores, len(rows) // ROWS_FOR_A_PROCESS), set[str]()
    for row, made in zip(rows, make_all(map(draft, rows), library, processes), strict=True):
        if isinstance(made, Creature) and (key := fold(made.fields["name"])) not in seen:
            seen.add(key)
            plan.made.append(made)
        else:
            why = made if isinstance(made, str) else "An earlier row has that name."
            plan.skipped.append(f"{path}, {row.where}: {_name_in(row, columns)} is skipped. {why}")
    if not seen:
        advice = "No row makes a creature. To say what a column holds, add --column THEIRS=OURS."
        advice = advice if plan.has_columns else "No stat block makes a creature."
        raise Refusal("\n".join([*plan.skipped[:_MAX_NAMED], f"{path}: {advice}"]))
    return plan


def _note_columns(plan: ImportPlan, rows: list[SourceRow], columns: Columns) -> None:
    by_title: dict[str, str | None] = {}
    plan.has_columns = all(row.features is None for row in rows)
    for titles in dict.fromkeys(row.titles for row in rows):
        by_title = dict(zip(titles, columns.fields(titles), strict=True)) | by_title
    columns.check_all_were_met(set(by_title))
    plan.matched = {
        title: name for title, name in by_title.items() if name and name not in (IGNORED, NOTES)
    }
    if not plan.ruleset.sheet.takes_further_fields:
        plan.in_notes = [title for title, name in by_title.items() if title and name is None]


def _name_in(row: SourceRow, columns: Columns) -> str:
    fields = columns.fields(row.titles)
    names = [
        value
        for (_, value), name in zip(row.cells, fields, strict=True)
        if name == "name" and value
    ]
    return in_words(names[0])[:40] if names else "The row"
