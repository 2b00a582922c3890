"""The encounter builder."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from tracker.balancing.search import check_can_balance
from tracker.content.encounters.dungeons import Dungeon
from tracker.content.encounters.encounter import UNNAMED, Encounter, read_title
from tracker.content.encounters.rooms import with_rooms
from tracker.content.encounters.saved_parties import members_for, with_party
from tracker.content.encounters.trigger_editing import (
    AbilitySlot,
    abilities_of,
    slots_in,
    with_ability,
    with_name_followed,
)
from tracker.content.encounters.writer import write_encounter
from tracker.content.entries.entry import Entry, by_name, written_fields
from tracker.content.entries.reader import check_start, read_entry
from tracker.content.library.library import Library, LibraryItem
from tracker.content.library.writer import keep_creatures
from tracker.content.parties.survivors import write_party
from tracker.engine.battlefield.terrain import Terrain
from tracker.engine.combatants.combatant import PARTY
from tracker.engine.exploring.rooms import is_room_note
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.fields import MAX_METRES
from tracker.files.names import unused_path
from tracker.files.reading import read_text
from tracker.files.validation import FieldErrors
from tracker.files.writing import folder_lock
from tracker.session.session import Session
from tracker.session.start import can_rest, forecast_start
from tracker.tui.builder import entry_rows, sources, trigger_rows
from tracker.tui.builder.ability_form import ability_form
from tracker.tui.builder.add_list import AddList
from tracker.tui.builder.forms import notes_form, setup_form, sheet_form
from tracker.tui.builder.map_choice import ask_for_map
from tracker.tui.builder.map_editor import MapEditor
from tracker.tui.builder.tuner import Tuner
from tracker.tui.drawing import wrap
from tracker.tui.forecaster import Forecaster, can_forecast
from tracker.tui.widgets import previews
from tracker.tui.widgets.base import content_of
from tracker.tui.widgets.columns import OPTIONAL, fit_whole
from tracker.tui.widgets.dialogs import Confirm
from tracker.tui.widgets.form import Form, FormField
from tracker.tui.widgets.menu_screen import MenuScreen
from tracker.views.chances.charts import how_far_text
from tracker.views.lines import Line, Span, plain

# Rows of the list. The others are the indexes of entries, and the slots of triggers.
_ADD_PARTY, _ADD_FOES, _NOTES = -1, -2, -3
_ABOUT_ADDING = {
    True: "Enter adds a character, or a party that you have saved.\n\nWith foes too, s starts.",
    False: "Enter adds foes from the library, or of your own. Or paste a stat block."
    "\n\nWith a party too, s starts.",
}
_NOTES_WIDTH = 48  # The preview has the rest of them.
_ENTRY_ACTIONS = ("count", "shift", "save_to_library")


class BuilderScreen(MenuScreen[int | AbilitySlot]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "start", "start", id="start"),
        Binding("p", "add(True)", "add to party", id="add-party"),
        Binding("f,plus", "add(False)", "add foes", key_display="f", id="add-foes"),
        Binding("e", "edit", "edit", key_display="enter", id="edit"),
        Binding("right", "count(1)", "count", key_display="← →", priority=True, id="more"),
        Binding("left", "count(-1)", show=False, priority=True, id="fewer"),
        Binding("right_square_bracket", "shift(1)", "distance", key_display="[ ]", id="farther"),
        Binding("left_square_bracket", "shift(-1)", show=False, id="nearer"),
        Binding("x,delete", "remove", "remove", key_display="x", id="remove"),
        Binding("b", "balance", "balance", id="balance"),
        Binding("m", "map", "map", id="map"),
        Binding("t", "trigger", "trigger", id="trigger"),
        Binding("z", "rest", "night's rest", id="rest"),
        Binding("o", "setup", "name, rules, notes", id="setup"),
        Binding("w", "write", "save encounter", id="write"),
        Binding("P", "write_party", "save party", id="write-party"),
        Binding("K", "save_to_library", "to library", id="keep"),
        Binding("u", "undo", "undo", id="undo"),
        Binding("escape,q", "leave", "back", key_display="esc", id="leave"),
    ]

    def __init__(self, encounter: Encounter, path: Path | None = None) -> None:
        super().__init__()
        self.encounter = self._saved = encounter
        self._library = Library(encounter.ruleset)
        # Each with the row that was chosen as it was changed.
        self._undo_stack: list[tuple[Encounter, int | AbilitySlot | None]] = []
        self._rests = False
        self._files = {encounter.name: path} if path else {}  # Where each name is saved.
        self._texts = {path: encounter.text} if path else {}  # What each file held when last seen.
        self.fight = encounter.empty_fight()  # As it would start.
        self._mistakes: trigger_rows.Mistakes = {}
        self.warning = ""  # Of what the last change has done to the triggers.

    def on_mount(self) -> None:
        self.forecaster = Forecaster(self.host.post, self._show_heading)
        self._show(_ADD_FOES if self.encounter.party() else _ADD_PARTY)
        if self.encounter.warnings:
            self.show_message("\n".join(self.encounter.warnings), "warning")

    def on_unmount(self) -> None:
        self.forecaster.close()

    def is_available(self, action: str) -> bool:
        name, ruleset = action.partition("(")[0], self.encounter.ruleset
        if name in _ENTRY_ACTIONS:
            is_on_line = self.encounter.battlefield.has_distances and not self.encounter.map
            return self._entry is not None and (name != "shift" or is_on_line)
        needs_rest = any(
            entry.basics.wounds or entry.basics.conditions for entry in self.encounter.party()
        )
        return {
            "balance": ruleset.has_odds and len(self.fight.sides()) > 1,
            "map": ruleset.ranges is not None,
            "trigger": "abilities" in ruleset.traits,
            "remove": self.choices.chosen not in (None, _ADD_PARTY, _ADD_FOES),
            "undo": bool(self._undo_stack),
            "rest": needs_rest and can_rest(ruleset),
            "write_party": bool(self.encounter.party()),
        }.get(name, True)

    @property
    def _index(self) -> int | None:
        """Returns the index of the chosen entry, or None if the chosen row is no entry."""
        row = self.choices.chosen
        return row if isinstance(row, int) and 0 <= row < len(self.encounter.entries) else None

    @property
    def _entry(self) -> Entry | None:
        return None if self._index is None else self.encounter.entries[self._index]

    @property
    def _slot(self) -> AbilitySlot | None:
        row = self.choices.chosen
        return row if isinstance(row, AbilitySlot) and row in slots_in(self.encounter) else None

    def _try_change(self, encounter: Encounter, choose: int | AbilitySlot | None = None) -> None:
        with self.showing_refusals():
            self.change(encounter, choose)

    def change(self, encounter: Encounter, choose: int | AbilitySlot | None = None) -> None:
        forecast_start(encounter)  # Refuses more combatants than the limit, or than have room.
        before, known = self.encounter, set(chain(*self._mistakes.values()))
        self._undo_stack.append((before, self.choices.chosen))
        self.encounter = encounter
        self._show(choose)
        broken = [each for each in chain(*self._mistakes.values()) if each not in known]
        self._warn(trigger_rows.warning_after(before, encounter, broken))

    def _warn(self, warning: str) -> None:
        self.warning = warning
        if warning:
            self.show_message(warning, "warning")

    def _replace_chosen(self, *entries: Entry) -> None:
        self._try_change(self._with_chosen_as(*entries))

    def _with_chosen_as(self, *entries: Entry) -> Encounter:
        """Returns the encounter with these in place of the chosen entry. Triggers follow a name."""
        index, old = self._index or 0, self.encounter.entries
        changed = replace(self.encounter, entries=[*old[:index], *entries, *old[index + 1 :]])
        for entry in entries:
            changed = with_name_followed(changed, old[index].basics.name, entry.basics.name)
        return changed

    def _check_sheet(self, entry: Entry) -> None:
        """Refuses, while its form is open, an entry with no room or with a new mistake."""
        check_start(entry, self.encounter.battlefield)
        changed, known = self._with_chosen_as(entry), set(chain(*self._mistakes.values()))
        old = abilities_of(self.encounter, self._index)
        for slot, mistakes in trigger_rows.mistakes_by_slot(changed).items():
            is_new = slot.owner == self._index and entry.basics.abilities[slot.number] not in old
            if is_new and mistakes[0] not in known:
                raise FieldErrors({"abilities": f"abilities: {mistakes[0]}"})

    def rows(self, width: int) -> list[tuple[Line, int | AbilitySlot | None]]:
        encounter = self.encounter
        lines = entry_rows.entry_rows(encounter.entries, encounter, width)
        rows: list[tuple[Line, int | AbilitySlot | None]] = []
        for title, in_party, adder in (("Party", True, _ADD_PARTY), ("Foes", False, _ADD_FOES)):
            rows.append(([Span(title, "accent bold")], None))
            rows += [
                (lines[index], index)
                for index, entry in enumerate(encounter.entries)
                if entry.in_party == in_party
            ]
            rows.append(([Span("Add…", "muted")], adder))
        if triggers := trigger_rows.rows(encounter, self._mistakes):
            rows += [([Span("Triggers", "accent bold")], None), *triggers]
        if encounter.notes:
            first, *others = wrap([Span(encounter.notes)], min(width, _NOTES_WIDTH) - 1)
            opening = [Span(plain(first).rstrip() + "…" * bool(others))]
            rows += [([Span("Notes", "accent bold")], None), (opening, _NOTES)]
        return rows

    def _show(self, choose: int | AbilitySlot | None = None) -> None:
        encounter = self.encounter
        self._mistakes, self.warning = trigger_rows.mistakes_by_slot(encounter), ""
        self.show_rows(choose)
        self._request_forecast()
        self.clear_message()
        self.preview.redraw()
        self._show_heading()
        self.show_keys()

    def _request_forecast(self) -> None:
        start = forecast_start(self.encounter)
        self.fight = start.fight
        if self.host.settings.forecast and can_forecast(start):
            self.forecaster.request([start])
        else:
            self.forecaster.cancel()

    def _show_heading(self) -> None:
        self.heading.update(content_of(self, *self.heading_lines()))
        if isinstance(self.app.screen, MapEditor):
            self.app.screen.canvas.redraw()

    def heading_lines(self) -> list[Line]:
        encounter = self.encounter
        # What every new fight has is not worth the room.
        usual = dict(encounter.ruleset.recommended_options())
        changed = encounter.options.model_dump(exclude_defaults=True)
        changed = {key: value for key, value in changed.items() if value != usual[key]}
        about = [
            encounter.ruleset.name,
            *(["a dungeon" if encounter.explore else "on a map"] if encounter.map else []),
            *(f"{key} {value}".lower() for key, value in changed.items()),
        ]
        if self._rests:
            about.insert(1, "a night's rest comes first, not in the forecast")
        title = [Span(encounter.name, "accent bold"), Span(f"  {about[0]}", "muted")]
        title += [span for each in about[1:] for span in (OPTIONAL, Span(each, "muted"))]
        title = fit_whole(title, self.app.size.width - 2)
        forecast_line = []
        if not encounter.ruleset.has_odds:
            return [title]
        if why := encounter.ruleset.why_no_forecast(self.fight):
            forecast_line = [Span(f"No forecast: {why}.", "muted")]
        elif len(self.fight.sides()) < 2:
            forecast_line = [Span("Add a party and foes to see who would win.", "muted")]
        if forecast := self.forecaster.figure:
            forecast_line = previews.forecast_line(forecast, self.fight)
            length = how_far_text(forecast) or f"{forecast.mean_rounds:.1f} rounds"
            forecast_line.append(Span(f" · {length}", "muted"))
            if self.forecaster.is_stale:
                forecast_line = [Span(plain(forecast_line), "muted")]
        return [title, forecast_line]

    def preview_lines(self, width: int, height: int) -> list[Line]:
        ruleset, below = self.encounter.ruleset, list[Line]()
        if not ruleset.why_no_forecast(self.fight):
            below = previews.not_played_lines(self.fight, ruleset, width, height // 3)
        room = height - len(below)
        return [*(self._about_chosen(width, room) + [[]] * room)[:room], *below]

    def _about_chosen(self, width: int, height: int) -> list[Line]:
        if slot := self._slot:
            lines = trigger_rows.preview(self.encounter, slot, self._mistakes, width)
            return lines + previews.map_preview(self.fight, width, height - len(lines))
        if self.choices.chosen == _NOTES:
            return previews.paragraph(self.encounter.notes, width, "text")
        if not (entry := self._entry):
            is_party = self.choices.chosen == _ADD_PARTY
            lines = previews.paragraph(_ABOUT_ADDING[is_party], width)
            return lines + previews.map_preview(self.fight, width, height - len(lines))
        fight = entry_rows.alone_in_a_fight(entry, self.encounter)
        life = entry_rows.life_text(entry)
        place = entry_rows.place_text(entry, self.encounter)
        return previews.sheet_preview(fight, self.encounter.ruleset, life, place, width)

    def on_option_list_option_highlighted(self) -> None:
        self.show_keys()
        self.preview.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_edit()

    def action_edit(self) -> None:
        if entry := self._entry:
            self.app.push_screen(
                sheet_form(
                    entry, entry.in_party, self._library, self._replace_chosen, self._check_sheet
                )
            )
        elif slot := self._slot:
            self._edit_ability(slot)
        elif self.choices.chosen == _NOTES:
            self.app.push_screen(notes_form(self.encounter, self._try_change))
        else:
            self.action_add(self.choices.chosen == _ADD_PARTY)

    def action_trigger(self) -> None:
        if self._index is None:
            self._edit_ability(AbilitySlot(None, len(self.encounter.triggers)))
        else:
            rows = trigger_rows.slots_to_offer(self.encounter, self._index)
            self.host.pick("Triggers and abilities", rows, self._edit_ability)

    def _edit_ability(self, slot: AbilitySlot) -> None:
        def take(encounter: Encounter) -> None:
            self._try_change(encounter, slot if slots_in(encounter)[slot].when else slot.owner)

        self.app.push_screen(ability_form(self.encounter, slot, self._library, take))

    def action_add(self, in_party: bool) -> None:
        add = partial(self._add_from, in_party)
        self.app.push_screen(AddList(self.encounter, self._library, in_party, add))

    def _add_from(self, in_party: bool, source: sources.EntrySource) -> None:
        if isinstance(source, Encounter):
            with self.showing_refusals():
                if self.encounter.party():
                    self._add(*members_for(source, self.encounter.ruleset))
                else:  # It then stays that party, and is not copied.
                    self.change(with_party(self.encounter, source), 0)
        elif isinstance(source, LibraryItem):
            with self.showing_refusals():
                self._add(read_entry({"from": source.name}, self._library, in_party))
        elif isinstance(source, Entry):
            self._add(source)
        elif isinstance(source, sources.NewSheet):
            form = sheet_form(None, in_party, self._library, self._add, typed=source.fields)
            self.app.push_screen(form)
        else:
            entry = sources.rolled_up(self.encounter, self._library)
            self.app.push_screen(sheet_form(entry, in_party, self._library, self._add, is_new=True))

    def add_entries(self, *added: Entry) -> None:
        with self.showing_refusals():
            self._add(*added)

    def _add(self, *added: Entry) -> None:
        if self.encounter.map:  # A party's places on the line mean nothing here.
            added = tuple(
                e.with_basics(at=None) if isinstance(e.basics.at, int) else e for e in added
            )
        entries = [*self.encounter.entries, *added]
        self._try_change(replace(self.encounter, entries=entries), len(entries) - 1)

    def action_count(self, step: int) -> None:
        if (entry := self._entry) and entry.fixed_count + step > 0:
            self._replace_chosen(entry.with_basics(count=entry.fixed_count + step))

    def action_shift(self, direction: int) -> None:
        if entry := self._entry:
            ((start,),) = self.encounter.battlefield.starting_places([entry.start(1)], [])
            step = direction * self.encounter.ruleset.unit.reach
            at = max(-MAX_METRES, min(start + step, MAX_METRES))
            self._replace_chosen(entry.with_basics(at=at))

    def action_balance(self) -> None:
        def take(tuned: Encounter, change: str) -> None:
            with self.showing_refusals():
                self.change(tuned)
                self.show_message(f"{change}. u takes it back.")

        with self.showing_refusals():
            check_can_balance(self.encounter)
            self.forecaster.close()  # The search needs every core.
            self.app.push_screen(Tuner(self.encounter, take), lambda _: self._request_forecast())

    def action_map(self) -> None:
        if self.encounter.map:
            self.app.push_screen(MapEditor(self, self._index or 0, self._choose_map))
        else:
            self._choose_map()

    def _choose_map(self) -> None:
        ask_for_map(self.app, self._take_map)

    def _take_map(self, terrain: Terrain | Dungeon | None) -> None:
        with self.showing_refusals():
            if isinstance(terrain, Dungeon):
                own = tuple(each for each in self.encounter.triggers if not is_room_note(each))
                moved = replace(self.encounter.with_map(terrain.terrain), triggers=own)
                self.change(with_rooms(moved, terrain, is_named=moved.name != UNNAMED))
            elif terrain != self.encounter.map:
                self.change(self.encounter.with_map(terrain))
                self._warn(self.warning or trigger_rows.warning_of_new_ground(self.encounter))
            if terrain:
                self.action_map()

    def action_remove(self) -> None:
        if slot := self._slot:
            self._try_change(with_ability(self.encounter, slot), _ADD_FOES)
        elif entry := self._entry:
            left = self._with_chosen_as()
            alike = [at for at, each in enumerate(left.entries) if each.in_party == entry.in_party]
            below = [at for at in alike if at >= (self._index or 0)]
            adder = _ADD_PARTY if entry.in_party else _ADD_FOES
            self._try_change(left, (below or alike[-1:] or [adder])[0])
        else:
            self._try_change(replace(self.encounter, notes=""), _ADD_FOES)

    def action_rest(self) -> None:
        self._rests = not self._rests
        self._show_heading()
        self.show_message(
            "The party has a night's rest as the fight starts." if self._rests else "No rest."
        )

    def action_setup(self) -> None:
        self.app.push_screen(setup_form(self.encounter, self._try_change))

    def action_undo(self) -> None:
        self.encounter, chosen = self._undo_stack.pop()
        self._show(chosen)

    def action_save_to_library(self) -> None:
        if entry := self._entry:
            alone = entry.healed().with_basics(count=1, at=None, conditions=())
            with self.showing_refusals():
                self.show_message(
                    keep_creatures(self._library, [written_fields(alone, self.encounter.ruleset)])
                )

    def action_write(self) -> None:
        self._ask_name("Save the encounter", self.encounter.name, self._write_unless_changed)

    def _write_unless_changed(self, name: str) -> None:
        known = self._files.get(name)
        folder = known.parent if known else paths.encounters_folder()
        with self.showing_refusals(), folder_lock(folder):
            path = known or unused_path(folder, name, ".toml")
            if path not in self._texts or _text_or_none(path) in (None, self._texts[path]):
                self._write(name, path)
                return
            question = (
                f"{path.name} has been changed elsewhere. Replace it, and keep that version in the "
                "folder earlier? If not, you can save under another name."
            )
            self.app.push_screen(
                Confirm("Save the encounter", question, partial(self._write, name, path))
            )

    def _write(self, name: str, path: Path) -> None:
        with self.showing_refusals(), folder_lock(path.parent):
            named = replace(self.encounter, name=name)
            earlier = write_encounter(named, path)
            self.encounter = self._saved = named
            self._files[name], self._texts[path] = path, read_text(path)
            self._show_heading()
            message = f"The encounter is in {path}"
            self.show_message(f"{message}. The earlier file is {earlier}" if earlier else message)

    def action_write_party(self) -> None:
        def write(name: str) -> None:
            with self.showing_refusals():
                message = write_party(
                    replace(self.encounter, name=name, entries=self.encounter.party())
                )
                self.encounter = replace(
                    self.encounter, party_name=name, saved_members=by_name(self.encounter.party())
                )
                self.show_message(message)

        self._ask_name("Save the party", self.encounter.party_name or PARTY.capitalize(), write)

    def _ask_name(self, title: str, name: str, on_result: Callable[[str], None]) -> None:
        self.app.push_screen(Form(title, [FormField("name", name)], read_title, on_result))

    def action_start(self) -> None:
        with self.showing_refusals():
            if not self.encounter.entries:
                raise Refusal("Nobody is here yet. Add a party and foes first.")
            rests = self._rests and self.is_available("rest")
            self.start_fight(lambda mode: Session.start(self.encounter, None, mode, rested=rests))

    def action_leave(self) -> None:
        if self.encounter == self._saved:
            self.app.pop_screen()
        else:
            self.app.push_screen(
                Confirm("Leave", "Leave without saving the encounter?", self.app.pop_screen)
            )


def _text_or_none(path: Path) -> str | None:
    """None if the file is gone. One that can no longer be read counts as changed."""
    try:
        return read_text(path)
    except Refusal:
        return "" if path.exists() else None
