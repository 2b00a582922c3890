"""The builder's list of whom to add. It also takes a sheet in one line, as `add` does."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from tracker.commands.entry_text import fields_for_name, read_entry_text
from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.entry import Entry, required_stats
from tracker.content.entries.reader import check_start, read_entry
from tracker.content.library.library import Library, LibraryItem
from tracker.errors import Refusal
from tracker.text import keyword
from tracker.tui.builder import sources
from tracker.tui.builder.entry_rows import library_row
from tracker.tui.builder.sources import EntrySource, NewSheet
from tracker.tui.widgets.picker import Picker
from tracker.views.lines import Line, Span

_Row = tuple[Line, EntrySource | None]


class AddList(Picker[EntrySource]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "new_sheet", show=False)]
    HINTS = (("↑ ↓", "choose"), ("enter", "add"), ("tab", "a new sheet"), ("esc", "cancel"))

    def __init__(
        self,
        encounter: Encounter,
        library: Library,
        in_party: bool,
        on_result: Callable[[EntrySource], object],
    ) -> None:
        creatures = sources.LibraryRows(library)
        rows = creatures.rows()
        if in_party:
            rows = sources.party_sources(encounter) + sorted(rows, key=lambda row: _is_npc(row[1]))
        broken = [([Span(text, "warning")], None) for text in dict.fromkeys(library.warnings)]
        title = "Add to the party" if in_party else "Add foes"
        super().__init__(title, [*broken, *rows], on_result, partial(creatures.in_full, encounter))
        self._encounter, self._library, self._in_party = encounter, library, in_party
        self._new_sheet = NewSheet({})
        stats = (*required_stats(library.ruleset), keyword(library.ruleset.life_unit))
        sheet = " ".join(f"{field} N" for field in stats)
        sheet += " weapon NAME" if "weapon" in library.ruleset.gear else ""
        self.placeholder = f"Search, or type a sheet: NAME {'' if in_party else 'x3 '}{sheet}"
        self.add_class("long")

    @property
    def in_party(self) -> bool:
        return self._in_party

    def action_new_sheet(self) -> None:
        self.finish(self._new_sheet)

    def show_matches(self, typed: str, rows: Sequence[_Row]) -> None:
        # The party can take any creature, but only by a search, and never as the first guess.
        likely_rows = [row for row in rows if not (self._in_party and _is_npc(row[1]))]
        rows = rows if typed else likely_rows
        found = [source for _, source in likely_rows if source is not None]
        name, fields, below = typed.strip(), dict[str, str](), list[_Row]()
        try:
            name, fields = read_entry_text(typed, self._library.ruleset)
            if fields:
                entry = self._entry_for(name, fields)
                below = [(library_row(entry, self._encounter), entry)]
        except Refusal as refusal:
            below = [([Span(f"  {line}", "warning")], None) for line in str(refusal).split("\n")]
        if found:  # A name such as `Animated armour 2` only looks like a sheet.
            below = [row for row in below if row[1]]
        is_a_search = bool(typed) and typed.casefold() in "a new sheet"
        self._new_sheet = NewSheet(({"name": name} if name and not is_a_search else {}) | fields)
        title = f": {name}" if "name" in self._new_sheet.fields else ""
        new_sheet: _Row = ([Span(f"A new sheet{title}…")], self._new_sheet)
        # Ready-made PCs are a poor guess at whom the GM means, until they are searched for.
        likely = [each for each in found if typed or not (self._in_party and _is_ready_made(each))]
        likely += [source for _, source in below if source]
        is_asked_for = is_a_search and typed.casefold().lstrip("a ").startswith("new ")
        chosen = likely[0] if likely and not is_asked_for else self._new_sheet
        self.show_rows([new_sheet, *rows, *below], chosen)

    def _entry_for(self, name: str, fields: dict[str, str]) -> Entry:
        # A PC called Wolf is not the library's wolf.
        is_own = self._in_party and name
        known = {"name": name} if is_own else fields_for_name(name, fields, self._library, ())
        entry = read_entry(known | fields, self._library, self._in_party)
        if not entry.basics.count:
            raise Refusal("Add at least one.")
        check_start(entry, self._encounter.battlefield)
        return entry


def _is_npc(source: EntrySource | None) -> bool:
    return isinstance(source, LibraryItem) and not source.is_a_pc


def _is_ready_made(source: EntrySource) -> bool:
    is_an_examples = isinstance(source, Encounter) and not source.party_name
    return is_an_examples or isinstance(source, LibraryItem)
