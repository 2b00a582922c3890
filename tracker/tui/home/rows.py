"""What the home screen lists."""

from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.content.encounters import Encounter
from tracker.content.sources import example_files, read_encounter_file
from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves.catalog import SaveFile
from tracker.saves.loading import load_save
from tracker.tui.drawing import truncate
from tracker.views.lines import Line, Span, pad, shorten_name

_NAME_WIDTH = 28


class HomeItem(NamedTuple):
    kind: Literal["new", "older", "save", "encounter", "example"]
    path: Path = Path()


class FileSummary(NamedTuple):
    name: str
    state: str = ""
    detail: str = ""
    is_broken: bool = False


def summarize_save(path: Path) -> FileSummary:
    try:
        fight = load_save(path).history.fight
    except Refusal as refusal:
        return FileSummary(path.stem, "cannot be read", str(refusal).split("\n")[0], is_broken=True)
    outcome = f"{fight.winner or 'nobody'} won" if fight.decided else "in progress"
    names = ", ".join(f"{who.name} {who.life}/{who.max_life}" for who in fight.present()[:20])
    return FileSummary(fight.name, f"round {fight.round:<3} {outcome}", names)


def summarize_encounter(path: Path) -> FileSummary:
    try:
        encounter = read_encounter_file(path)
    except Refusal as refusal:
        return FileSummary(path.stem, "cannot be read", str(refusal).split("\n")[0], is_broken=True)
    return FileSummary(
        encounter.name,
        f"{encounter.ruleset.name:<10}{_side_sizes(encounter)}",
        _combatant_names(encounter),
    )


def _side_sizes(encounter: Encounter) -> str:
    sizes: Counter[str] = Counter()
    for entry in encounter.entries:
        sizes[entry.side] += entry.fixed_count
    rolled = {entry.side for entry in encounter.entries if isinstance(entry.basics.count, str)}
    return " v ".join("?" if side in rolled else str(size) for side, size in sizes.items())


def _combatant_names(encounter: Encounter) -> str:
    basics = [entry.basics for entry in encounter.entries[:20]]
    return ", ".join(
        each.name if each.count == 1 else f"{each.name} ×{each.count}" for each in basics
    )


def encounter_summaries() -> dict[HomeItem, FileSummary]:
    own = paths.files_in(paths.encounters_folder(), ".toml", ".csv")
    found = [HomeItem("encounter", path) for path in own] + [
        HomeItem("example", path) for path in example_files()
    ]
    return {item: summarize_encounter(item.path) for item in found}


def summary_row(summary: FileSummary, date: str = "") -> Line:
    name = Span(pad(shorten_name(summary.name, _NAME_WIDTH), _NAME_WIDTH + 1))
    state = Span(pad(truncate(summary.state, 24), 25), "bad" if summary.is_broken else "muted")
    return [name, state, Span(date, "muted")]


def older_row(save: SaveFile) -> Line:
    """By its file's name, since reading them all would be slow."""
    return summary_row(FileSummary(save.path.stem), f"{save.played:%Y-%m-%d %H:%M}")


def home_rows(
    saves: list[SaveFile], older: int, summaries: dict[HomeItem, FileSummary]
) -> list[tuple[Line, HomeItem | None]]:
    rows: list[tuple[Line, HomeItem | None]] = []

    def section(title: str, members: list[tuple[Line, HomeItem]]) -> None:
        if members:
            if rows:
                rows.append(([], None))
            rows.extend([([Span(title, "accent bold")], None), *members])

    saved = []
    for path, played in saves:
        summary = summaries.get(item := HomeItem("save", path), FileSummary(path.stem))
        saved.append((summary_row(summary, f"{played:%Y-%m-%d %H:%M}"), item))
    section("Resume", saved[:1])
    section("Start", [([Span("New fight…")], HomeItem("new"))])
    if older:
        saved.append(([Span(f"Older fights… ({older:,})")], HomeItem("older")))
    section("Saved fights", saved[1:])
    for title, kind in (("Your encounters", "encounter"), ("Examples", "example")):
        section(
            title,
            [(summary_row(each), item) for item, each in summaries.items() if item.kind == kind],
        )
    return rows
