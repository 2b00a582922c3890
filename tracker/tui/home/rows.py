"""What the home screen lists."""

from pathlib import Path
from typing import Literal, NamedTuple

from tracker.content.encounters import Encounter
from tracker.content.parties import examples, read_prepared
from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves.catalog import Save
from tracker.saves.loading import load
from tracker.tui.drawing import cropped
from tracker.views.lines import Line, Span, padded, shortened

_NAME_WIDTH = 28


class Place(NamedTuple):
    kind: Literal["new", "save", "encounter", "example"]
    path: Path = Path()


class Digest(NamedTuple):
    name: str
    state: str = ""
    detail: str = ""
    is_broken: bool = False


def digest_of_save(path: Path) -> Digest:
    try:
        fight = load(path).history.fight
    except Refusal as refusal:
        return Digest(path.stem, "cannot be read", str(refusal).split("\n")[0], is_broken=True)
    outcome = f"{fight.winner or 'nobody'} won" if fight.decided else "in progress"
    cast = ", ".join(f"{who.name} {who.life}/{who.max_life}" for who in fight.present()[:20])
    return Digest(fight.name, f"round {fight.round:<3} {outcome}", cast)


def digest_of_encounter(path: Path) -> Digest:
    try:
        encounter = read_prepared(path)
    except Refusal as refusal:
        return Digest(path.stem, "cannot be read", str(refusal).split("\n")[0], is_broken=True)
    return Digest(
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


def prepared_fights() -> dict[Place, Digest]:
    own = paths.files_in(paths.encounters_folder(), ".toml", ".csv")
    found = [Place("encounter", path) for path in own] + [
        Place("example", path) for path in examples()
    ]
    return {place: digest_of_encounter(place.path) for place in found}


def row_of(digest: Digest, date: str = "") -> Line:
    name = Span(padded(shortened(digest.name, _NAME_WIDTH), _NAME_WIDTH + 1))
    state = Span(padded(cropped(digest.state, 24), 25), "bad" if digest.is_broken else "muted")
    return [name, state, Span(date, "muted")]


def home_rows(saves: list[Save], digests: dict[Place, Digest]) -> list[tuple[Line, Place | None]]:
    rows: list[tuple[Line, Place | None]] = []

    def section(title: str, members: list[tuple[Line, Place]]) -> None:
        if members:
            rows.extend([([], None)] * bool(rows))
            rows.extend([([Span(title, "accent bold")], None), *members])

    saved = []
    for path, played in saves:
        digest = digests.get(place := Place("save", path), Digest(path.stem))
        saved.append((row_of(digest, f"{played:%Y-%m-%d %H:%M}"), place))
    section("Resume", saved[:1])
    section("Start", [([Span("New fight…")], Place("new"))])
    section("Saved fights", saved[1:])
    for title, kind in (("Your encounters", "encounter"), ("Examples", "example")):
        section(
            title, [(row_of(each), place) for place, each in digests.items() if place.kind == kind]
        )
    return rows
