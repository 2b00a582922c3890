"""A saved party between fights: rest, levels and loot. Each change is written at once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.writer import write_encounter
from tracker.content.entries.entry import Entry
from tracker.content.entries.gear import gear_numbers, read_gear
from tracker.content.library.library import ABILITIES, Library
from tracker.errors import Refusal
from tracker.files.reading import read_text
from tracker.files.writing import folder_lock
from tracker.odds.rests import Rest
from tracker.session import between_fights
from tracker.text import clean_text
from tracker.tui.builder import entry_rows
from tracker.tui.builder.forms import sheet_form
from tracker.tui.builder.rest_form import rest_form
from tracker.tui.widgets import previews
from tracker.tui.widgets.base import content_of
from tracker.tui.widgets.form import Form, FormField
from tracker.tui.widgets.menu_screen import MenuScreen
from tracker.tui.widgets.picker import Picker
from tracker.views.lines import Line, Span, pad


class _LootPicker(Picker[tuple[str, str]]):
    """Offers whatever is typed as loot too, after the library's matches."""

    placeholder = "Search, or type anything: 30 gold, 12 arrows"

    def show_matches(self, typed: str, rows: Sequence[tuple[Line, tuple[str, str] | None]]) -> None:
        text = clean_text(typed)
        as_typed = [([Span(pad(text, 20)), Span(" as typed", "muted")], ("", text))] if text else []
        # A number is an amount, though the numbers of some gear may match it.
        self.show_rows([*as_typed, *rows] if text[:1].isdigit() else [*rows, *as_typed])


class PartyScreen(MenuScreen[int]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("z", "rest", "rest for all", id="rest"),
        Binding("l", "level_up", "raise a level", id="level-up"),
        Binding("g", "give", "give loot", id="give"),
        Binding("e", "edit", "edit", key_display="enter", id="edit"),
        Binding("p", "add", "add a member", id="add"),
        Binding("x,delete", "remove", "remove", key_display="x", id="remove"),
        Binding("u", "undo", "undo", id="undo"),
        Binding("escape,q", "app.pop_screen", "back", key_display="esc", id="leave"),
    ]

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path, self._party = path, read_encounter_file(path)
        self._library = Library(self._party.ruleset)
        self._undo_stack: list[tuple[list[Entry], int | None]] = []  # With the chosen row.

    def on_mount(self) -> None:
        self._show()

    def is_available(self, action: str) -> bool:
        if action == "undo":
            return bool(self._undo_stack)
        if action == "level_up" and not between_fights.has_levels(self._party):
            return False
        return action in ("add", "app.pop_screen") or bool(self._party.entries)

    @property
    def _member(self) -> Entry:
        return self._party.entries[self.choices.chosen or 0]

    def _show(self) -> None:
        party = self._party
        title = [
            Span(party.name, "accent bold"),
            Span(f"  {party.ruleset.name} · each change is saved", "muted"),
        ]
        self.heading.update(content_of(self, title))
        self.show_rows(min(self.choices.chosen or 0, len(party.entries) - 1))
        self.preview.redraw()
        self.show_keys()

    def rows(self, width: int) -> list[tuple[Line, int | None]]:
        lines = entry_rows.entry_rows(self._party.entries, self._party, width)
        return [(line, index) for index, line in enumerate(lines)]

    def preview_lines(self, width: int, height: int) -> list[Line]:
        if not self._party.entries:
            return []
        fight = entry_rows.alone_in_a_fight(self._member, self._party)
        return previews.sheet_preview(
            fight, self._party.ruleset, entry_rows.life_text(self._member), "", width
        )

    def on_option_list_option_highlighted(self) -> None:
        self.preview.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_edit()

    def _write(self, entries: list[Entry], message: str) -> None:
        tables = {each.basics.name: each.table_index for each in self._party.entries}
        entries = [
            replace(each, table_index=tables.pop(each.basics.name, None)) for each in entries
        ]
        with folder_lock(self._path.parent):
            if read_text(self._path) != self._party.text:
                raise Refusal(f"{self._path} has been changed elsewhere. Open the party again.")
            write_encounter(replace(self._party, entries=entries), self._path)
            self._party = read_encounter_file(self._path)
        self._show()
        self.show_message(message)

    def _change(self, entries: list[Entry], message: str) -> None:
        with self.showing_refusals():
            before = self._party.entries, self.choices.chosen
            self._write(entries, message)
            self._undo_stack.append(before)
            self.show_keys()

    def _replace_member(self, *entries: Entry, message: str = "Saved.") -> None:
        index, old = self.choices.chosen or 0, self._party.entries
        self._change([*old[:index], *entries, *old[index + 1 :]], message)

    def action_undo(self) -> None:
        with self.showing_refusals():
            entries, chosen = self._undo_stack[-1]
            self._write(entries, "Undone.")
            self.show_rows(chosen)
            self._undo_stack.pop()
            self.show_keys()

    def action_rest(self) -> None:
        def finish(after: list[Entry]) -> None:
            gains = [
                f"{old.basics.name} recovers {old.basics.wounds - new.basics.wounds}"
                for old, new in zip(self._party.entries, after, strict=True)
                if old.basics.wounds
            ]
            self._change(after, f"{', '.join(gains) or 'Nobody was hurt'}.")

        if form := rest_form(self._party, finish):
            self.app.push_screen(form)
        else:
            finish(
                [between_fights.rested(each, self._party, Rest()) for each in self._party.entries]
            )

    def action_level_up(self) -> None:
        member, unit = self._member, self._party.ruleset.life_unit
        fields = [
            FormField(
                "lp", str(member.basics.lp), "Its maximum at the new level", label=f"Life ({unit})"
            ),
            FormField("level", str(dict(member.sheet)["level"] + 1), label="Level"),
        ]
        self.app.push_screen(
            Form(
                member.basics.name,
                fields,
                lambda given: between_fights.with_fields(member, self._library, **given),
                self._replace_member,
            )
        )

    def action_give(self) -> None:
        library, member = self._library, self._member
        rows: list[tuple[Line, tuple[str, str]]] = [
            ([Span(pad(name, 20)), Span(ABILITIES, "muted")], (ABILITIES, name))
            for name in sorted(library.names(ABILITIES))
        ]
        for slot, kind in library.ruleset.gear.items():
            for name in sorted(library.names(kind.section)):
                with suppress(Refusal):
                    numbers = (
                        gear_numbers(item) if (item := read_gear(name, {}, kind, library)) else ""
                    )
                    rows.append(
                        (
                            [
                                Span(pad(name, 20)),
                                Span(pad(slot, 8), "muted"),
                                Span(numbers, "dice"),
                            ],
                            (slot, name),
                        )
                    )

        def give(loot: tuple[str, str]) -> None:
            field, name = loot
            with self.showing_refusals():
                if field:
                    changed = between_fights.with_loot(member, library, field, name)
                else:
                    changed = between_fights.with_found_loot(member, library, name)
                self._replace_member(changed, message=f"{member.basics.name} gets {name}.")

        self.app.push_screen(_LootPicker(f"Loot for {member.basics.name}", rows, give))

    def action_edit(self) -> None:
        self.app.push_screen(sheet_form(self._member, True, self._library, self._replace_member))

    def action_add(self) -> None:
        def add(entry: Entry) -> None:
            self._change([*self._party.entries, entry], f"{entry.basics.name} joins.")

        self.app.push_screen(sheet_form(None, True, self._library, add))

    def action_remove(self) -> None:
        self._replace_member(message=f"{self._member.basics.name} is removed. u brings it back.")
