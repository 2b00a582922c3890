"""Works out what an import would do, and then does it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tracker.content.importing.bestiary_files import SourceRow, read_rows
from tracker.content.importing.columns import IGNORED, NOTES, Columns
from tracker.content.importing.creatures import Fields, creature_from
from tracker.content.library import imported
from tracker.content.library.library import CREATURES, Library
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.writing import folder_lock
from tracker.text import clean_text, fold, join_words, pluralize

_MAX_NAMED = 5


@dataclass
class ImportPlan:
    ruleset: Ruleset
    bestiary: Path
    creatures: list[Fields] = field(default_factory=list)  # All that the bestiary gives.
    added: list[Fields] = field(default_factory=list)
    updated: list[Fields] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # The GM has its own version of these.
    taken: list[str] = field(default_factory=list)  # Another bestiary has given these names.
    warnings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    matched: dict[str, str] = field(default_factory=dict)  # Fields, by their columns' titles.
    in_notes: list[str] = field(default_factory=list)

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
        life = self.ruleset.life_unit.lower()
        matched = {title: life if name == "lp" else name for title, name in self.matched.items()}
        used = [
            title if fold(title) == name else f"{title} as {name}"
            for title, name in matched.items()
        ]
        lines.append(f"Columns: {', '.join(used)}.")
        return [*lines, f"Into the notes: {_some(self.in_notes, 12)}."] if self.in_notes else lines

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
    path: Path, ruleset: Ruleset, settled: Sequence[str], rolls_life: bool
) -> ImportPlan:
    plan, columns, library = ImportPlan(ruleset, path), Columns(ruleset, settled), Library(ruleset)
    rows = read_rows(path, columns.count_known, plan.warnings)
    _note_columns(plan, rows, columns)
    seen = set[str]()
    for row in rows:
        try:
            creature = creature_from(row, columns, library, rolls_life)
            if (key := fold(creature["name"])) in seen:
                raise Refusal("An earlier row has that name.")
        except Refusal as refusal:
            plan.skipped.append(
                f"{path}, {row.where}: {_name_in(row, columns)} is skipped. {refusal}"
            )
            continue
        seen.add(key)
        plan.creatures.append(creature)
    if not seen:
        advice = "No row makes a creature. To say what a column holds, add --column THEIRS=OURS."
        raise Refusal("\n".join([*plan.skipped[:_MAX_NAMED], f"{path}: {advice}"]))
    plan.compare_with_library()
    return plan


def _note_columns(plan: ImportPlan, rows: list[SourceRow], columns: Columns) -> None:
    by_title: dict[str, str | None] = {}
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
    return clean_text(str(names[0]))[:40] if names else "The row"
