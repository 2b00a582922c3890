"""What the home screen lists."""

from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.files import example_files, read_encounter_file
from tracker.errors import Refusal
from tracker.files import paths
from tracker.odds.forecast import ForecastStart
from tracker.saves.catalog import SaveFile
from tracker.saves.loading import load_save
from tracker.session.start import forecast_start
from tracker.views.lines import Line, Span, pad, shorten_name

_NAME_WIDTH = 22
_LONGEST_BREAK = timedelta(hours=6)


class HomeItem(NamedTuple):
    kind: Literal["new", "older", "save", "evening", "party", "encounter", "example"]
    path: Path = Path()


class FileSummary(NamedTuple):
    name: str
    state: str = ""
    start: Callable[[], ForecastStart] | None = None  # For its preview.
    problem: str = ""


def _unreadable(path: Path, refusal: Refusal) -> FileSummary:
    return FileSummary(path.stem, "unreadable", problem=str(refusal))


def summarize_save(path: Path) -> FileSummary:
    try:
        history = load_save(path).history
    except Refusal as refusal:
        return _unreadable(path, refusal)
    fight, start = history.fight, ForecastStart(history.fight, history.ruleset)
    state = f"{fight.winner or 'nobody'} won" if fight.decided else f"round {fight.round}"
    return FileSummary(fight.name, state, lambda: start)


def summarize_encounter(path: Path) -> FileSummary:
    try:
        encounter = read_encounter_file(path)
    except Refusal as refusal:
        return _unreadable(path, refusal)
    state = f"{encounter.ruleset.name:<11} {_side_sizes(encounter)}"
    return FileSummary(encounter.name, state, partial(forecast_start, encounter))


def _side_sizes(encounter: Encounter) -> str:
    sizes: Counter[str] = Counter()
    for entry in encounter.entries:
        sizes[entry.side] += entry.fixed_count
    rolled = {entry.side for entry in encounter.entries if isinstance(entry.basics.count, str)}
    return " v ".join("?" if side in rolled else str(size) for side, size in sizes.items())


def encounter_summaries() -> dict[HomeItem, FileSummary]:
    own = paths.files_in(paths.encounters_folder(), *paths.ENCOUNTER_SUFFIXES)
    found = [HomeItem("encounter", path) for path in own] + [
        HomeItem("example", path) for path in example_files()
    ]
    return {item: summarize_encounter(item.path) for item in found}


def party_summaries() -> dict[HomeItem, FileSummary]:
    return {
        HomeItem("party", path): summarize_encounter(path)
        for path in paths.files_in(paths.parties_folder(), ".toml")
    }


def evenings(saves: list[SaveFile]) -> list[list[SaveFile]]:
    """Fights with no long break between them. All keep their order, the last played first."""
    groups: list[list[SaveFile]] = []
    for save in saves:
        if not groups or groups[-1][-1].played - save.played > _LONGEST_BREAK:
            groups.append([])
        groups[-1].append(save)
    return groups


def summary_row(summary: FileSummary, date: str = "") -> Line:
    name = Span(pad(shorten_name(summary.name, _NAME_WIDTH), _NAME_WIDTH + 1))
    state = Span(pad(f"{summary.state} ", 12), "bad" if summary.problem else "muted")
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

    def save_row(save: SaveFile, indent: str = "") -> tuple[Line, HomeItem]:
        summary = summaries.get(item := HomeItem("save", save.path), FileSummary(save.path.stem))
        return [Span(indent), *summary_row(summary, f"{save.played:%Y-%m-%d %H:%M}")], item

    saved = []
    for evening in evenings(saves):
        if len(evening) > 1:
            title = f"{evening[-1].played:%a %d %b %Y}: {len(evening)} fights"
            saved.append(([Span(title, "dice")], HomeItem("evening", evening[0].path)))
        saved += [
            save_row(save, " " if len(evening) > 1 else "")
            for save in evening
            if save is not saves[0]
        ]
    section("Resume", [save_row(save) for save in saves[:1]])
    section("Start", [([Span("New fight…")], HomeItem("new"))])
    if older:
        saved.append(([Span(f"Older fights… ({older:,})")], HomeItem("older")))
    section("Saved fights", saved)
    for title, kind in (
        ("Your parties", "party"),
        ("Your encounters", "encounter"),
        ("Examples", "example"),
    ):
        section(
            title,
            [(summary_row(each), item) for item, each in summaries.items() if item.kind == kind],
        )
    return rows
