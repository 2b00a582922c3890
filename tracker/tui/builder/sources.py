"""Where the builder's combatants come from."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.files import example_files
from tracker.content.entries.entry import Entry
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import CREATURES, Library, LibraryItem
from tracker.content.parties.survivors import read_party
from tracker.dice.results import roll_dice
from tracker.dice.seeded import SeededDice, fresh_seed
from tracker.errors import Refusal
from tracker.files import paths
from tracker.tui.builder.entry_rows import library_row
from tracker.views.lines import Line, Span, pad


class NewSheet(NamedTuple):
    """A form to fill in, which starts with the fields that were typed."""

    fields: Mapping[str, str]


EntrySource = Encounter | LibraryItem | Entry | NewSheet | Literal["roll up"]


class LibraryRows:
    """The library's creatures. There may be thousands, so each is read only when it is shown."""

    def __init__(self, library: Library) -> None:
        self._library, self._lines = library, dict[tuple[str, Path], Line]()

    def rows(self) -> list[tuple[Line, EntrySource]]:
        items = sorted(
            self._library.section(CREATURES).values(), key=lambda item: item.name.casefold()
        )
        return [([Span(item.name)], item) for item in items]

    def in_full(self, encounter: Encounter, source: EntrySource) -> Line | None:
        if not isinstance(source, LibraryItem):
            return None
        if (key := (source.name, source.path)) not in self._lines:
            try:
                line = library_row(read_entry({"from": source.name}, self._library), encounter)
            except Refusal as refusal:
                line = [Span(f"The library's {source.name}: {refusal}", "warning")]
            self._lines[key] = [*line, Span(" · yours", "accent")] if source.is_own else line
        return self._lines[key]


def party_sources(encounter: Encounter) -> list[tuple[Line, EntrySource]]:
    rows: list[tuple[Line, EntrySource]] = []
    if encounter.ruleset.new_character_dice():
        rows.append(([Span("Roll up a character")], "roll up"))
    for path in (
        *paths.files_in(paths.parties_folder(), *paths.ENCOUNTER_SUFFIXES),
        *example_files(),
    ):
        with suppress(Refusal):
            party = read_party(path)
            names = ", ".join(entry.basics.name for entry in party.entries)
            is_own = path.parent == paths.parties_folder()
            label = f"Party: {party.name}" if is_own else f"From {party.name}"
            if party.ruleset.name == encounter.ruleset.name:
                rows.append(([Span(pad(f"{label} ", 34)), Span(names, "muted")], party))
    return rows


def rolled_up(encounter: Encounter, library: Library) -> Entry:
    dice = SeededDice(fresh_seed())
    fields = {
        field: roll_dice(notation, dice.face).total
        for field, notation in encounter.ruleset.new_character_dice().items()
    }
    return read_entry({"name": f"Hero {len(encounter.party()) + 1}", **fields}, library, True)
