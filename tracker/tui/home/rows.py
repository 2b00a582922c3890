"""What the home screen lists."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.files import example_files, read_encounter_file
from tracker.engine.state import EXPLORE
from tracker.errors import Refusal
from tracker.files import paths
from tracker.odds.forecast import ForecastStart
from tracker.saves.catalog import SaveFile
from tracker.saves.loading import load_save
from tracker.session.start import forecast_start
from tracker.tui.widgets.columns import columns
from tracker.views.lines import Line, Span

_LONGEST_BREAK = timedelta(hours=6)


class HomeItem(NamedTuple):
    kind: Literal["new", "older", "save", "evening", "party", "encounter", "example"]
    path: Path = Path()


class FileSummary(NamedTuple):
    name: str
    state: str = ""
    start: Callable[[], ForecastStart] | None = None  # For its preview.
    problem: str = ""
    detail: str = ""  # The first thing to go where the list is narrow.


def _unreadable(path: Path, refusal: Refusal) -> FileSummary:
    return FileSummary(path.stem, "unreadable", problem=str(refusal))


def summarize_save(path: Path) -> FileSummary:
    try:
        history = load_save(path).history
    except Refusal as refusal:
        return _unreadable(path, refusal)
    fight, start = history.fight, ForecastStart(history.fight, history.ruleset)
    state = f"{fight.winner or 'nobody'} won" if fight.decided else f"round {fight.round}"
    state = "exploring" if fight.phase == EXPLORE else state
    return FileSummary(fight.name, state, lambda: start)


def summarize_encounter(path: Path) -> FileSummary:
    try:
        encounter = read_encounter_file(path)
    except Refusal as refusal:
        return _unreadable(path, refusal)
    start, sizes = partial(forecast_start, encounter), _side_sizes(encounter)
    return FileSummary(encounter.name, encounter.ruleset.name, start, detail=sizes)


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


def summary_rows(summaries: Iterable[FileSummary], width: int) -> list[Line]:
    return columns([_cells(each) for each in summaries], width, aligned=3)


def _cells(summary: FileSummary) -> Line:
    state = Span(summary.state, "bad" if summary.problem else "muted")
    return [Span(summary.name), state, Span(summary.detail, "muted")]


def _dated(summary: FileSummary, save: SaveFile) -> FileSummary:
    return summary._replace(detail=f"{save.played:%Y-%m-%d %H:%M}")


def older_rows(saves: list[SaveFile], width: int) -> list[tuple[Line, Path]]:
    """Lists the saves by their files' names, since reading them all would be slow."""
    lines = summary_rows([_dated(FileSummary(save.path.stem), save) for save in saves], width)
    return [(line, save.path) for line, save in zip(lines, saves, strict=True)]


def home_rows(
    saves: list[SaveFile], older: int, summaries: dict[HomeItem, FileSummary], width: int
) -> list[tuple[Line, HomeItem | None]]:
    rows: list[tuple[Line, HomeItem | None]] = []

    def section(title: str, members: list[tuple[Line, HomeItem]]) -> None:
        if members:
            if rows:
                rows.append(([], None))
            rows.extend([([Span(title, "accent bold")], None), *members])

    def lined_up(named: dict[HomeItem, FileSummary]) -> dict[HomeItem, Line]:
        return dict(zip(named, summary_rows(named.values(), width), strict=True))

    grouped = {save.path for each in evenings(saves) if len(each) > 1 for save in each}
    dated = {}
    for save in saves:
        summary = summaries.get(item := HomeItem("save", save.path), FileSummary(save.path.stem))
        indent = " " if save.path in grouped and save is not saves[0] else ""
        dated[item] = _dated(summary._replace(name=indent + summary.name), save)
    save_lines = lined_up(dated)

    def save_row(save: SaveFile) -> tuple[Line, HomeItem]:
        return save_lines[item := HomeItem("save", save.path)], item

    saved = []
    for evening in evenings(saves):
        if len(evening) > 1:
            title = f"{evening[-1].played:%a %d %b %Y}: {len(evening)} fights"
            saved.append(([Span(title, "dice")], HomeItem("evening", evening[0].path)))
        saved += [save_row(save) for save in evening if save is not saves[0]]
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
        lines = lined_up({item: each for item, each in summaries.items() if item.kind == kind})
        section(title, [(line, item) for item, line in lines.items()])
    return rows
