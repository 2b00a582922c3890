"""What the home screen lists."""

from pathlib import Path
from typing import Literal, NamedTuple

from tracker.content.encounters import Encounter
from tracker.content.parties import examples, read_encounter_file
from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves.catalog import Save
from tracker.saves.loading import load
from tracker.tui.drawing import truncate
from tracker.views.lines import Line, Span, pad, shorten_name

_NAME_WIDTH = 28


class HomeItem(NamedTuple):
    kind: Literal["new", "save", "encounter", "example"]
    path: Path = Path()


class FileSummary(NamedTuple):
    name: str
    state: str = ""
    detail: str = ""
    is_broken: bool = False


def summarize_save(path: Path) -> FileSummary:
    try:
        fight = load(path).history.fight
    except Refusal as refusal:
        return FileSummary(path.stem, "cannot be read", str(refusal).split("\n")[0], is_broken=True)
    outcome = f"{fight.winner or 'nobody'} won" if fight.decided else "in progress"
    cast = ", ".join(f"{who.name} {who.life}/{who.max_life}" for who in fight.present()[:20])
    return FileSummary(fight.name, f"round {fight.round:<3} {outcome}", cast)


def summarize_encounter(path: Path) -> FileSummary:
    try:
        encounter = read_encounter_file(path)
    except Refusal as refusal:
        return FileSummary(path.stem, "cannot be read", str(refusal).split("\n")[0], is_broken=True)
    return FileSummary(
        encounter.name, f"{encounter.ruleset.name:<10}{_sizes(encounter)}", _cast(encounter)
    )


def _sizes(encounter: Encounter) -> str:
    sizes: dict[str, int] = {}
    for entry in encounter.entries:
        sizes[entry.side] = sizes.get(entry.side, 0) + entry.basics.count
    return " v ".join(map(str, sizes.values()))


def _cast(encounter: Encounter) -> str:
    basics = [entry.basics for entry in encounter.entries[:20]]
    return ", ".join(each.name + f" ×{each.count}" * (each.count != 1) for each in basics)


def prepared_fights() -> dict[HomeItem, FileSummary]:
    own = paths.files_in(paths.encounters_folder(), ".toml", ".csv")
    found = [HomeItem("encounter", path) for path in own] + [
        HomeItem("example", path) for path in examples()
    ]
    return {place: summarize_encounter(place.path) for place in found}


def row_of(digest: FileSummary, date: str = "") -> Line:
    name = Span(pad(shorten_name(digest.name, _NAME_WIDTH), _NAME_WIDTH + 1))
    state = Span(pad(truncate(digest.state, 24), 25), "bad" if digest.is_broken else "muted")
    return [name, state, Span(date, "muted")]


def home_rows(
    saves: list[Save], digests: dict[HomeItem, FileSummary]
) -> list[tuple[Line, HomeItem | None]]:
    rows: list[tuple[Line, HomeItem | None]] = []

    def section(title: str, members: list[tuple[Line, HomeItem]]) -> None:
        if members:
            rows.extend([([], None)] * bool(rows))
            rows.extend([([Span(title, "accent bold")], None), *members])

    saved = []
    for path, played in saves:
        digest = digests.get(place := HomeItem("save", path), FileSummary(path.stem))
        saved.append((row_of(digest, f"{played:%Y-%m-%d %H:%M}"), place))
    section("Resume", saved[:1])
    section("Start", [([Span("New fight…")], HomeItem("new"))])
    section("Saved fights", saved[1:])
    for title, kind in (("Your encounters", "encounter"), ("Examples", "example")):
        section(
            title, [(row_of(each), place) for place, each in digests.items() if place.kind == kind]
        )
    return rows
