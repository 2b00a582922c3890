"""The home screen: resume a fight, start one, or try an example."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import Binding, BindingType

from tracker.content.encounters.encounter import UNNAMED, Encounter, read_title
from tracker.content.encounters.files import is_save, read_encounter_file
from tracker.content.games import all_rulesets
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.names import typed_file, unused_path
from tracker.files.paths import SAVE_SUFFIX
from tracker.odds.forecast import ForecastStart
from tracker.saves import catalog
from tracker.saves.loading import DamagedSave, load_save
from tracker.session.session import Session
from tracker.tui.builder.party_screen import PartyScreen
from tracker.tui.builder.screen import BuilderScreen
from tracker.tui.forecaster import Forecaster, can_forecast
from tracker.tui.home import evening, rows
from tracker.tui.home.importing import ask_what_to_import
from tracker.tui.home.next_fight import ask_for_next_fight
from tracker.tui.home.rows import FileSummary, HomeItem
from tracker.tui.widgets import previews
from tracker.tui.widgets.base import content_of
from tracker.tui.widgets.dialogs import Confirm
from tracker.tui.widgets.form import Form, FormChoice, FormField
from tracker.tui.widgets.menu_screen import MenuScreen
from tracker.tui.widgets.picker import row_width
from tracker.tui.widgets.recap_rows import ask_for_recap
from tracker.views.lines import Line, Span, pad

_MAX_LISTED_SAVES = 20
_ABOUT: dict[str | None, str] = {
    "new": "Pick the rules, then make a party and choose its foes.\n\n"
    "To see how it plays first, try one of the examples.",
    "older": "Search the fights that are not listed here.",
}
_APPLIES_TO = {
    "rename": ("save",),
    "copy": ("save",),
    "next_fight": ("save",),
    "edit": ("encounter", "example"),
    "delete": ("save", "encounter", "party"),
}


class HomeScreen(MenuScreen[HomeItem]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "open", "open", key_display="enter", id="open"),
        Binding("r", "resume", "resume last", id="resume"),
        Binding("n", "new", "new fight", id="new"),
        Binding("greater_than_sign", "next_fight", "next fight", key_display=">", id="next-fight"),
        Binding("e", "rename", "rename", id="rename"),
        Binding("e", "edit", "edit", id="edit"),
        Binding("c", "copy", "copy", id="copy"),
        Binding("x,delete", "delete", "delete", key_display="x", id="delete"),
        Binding("o", "open_file", "open a file", id="open-file"),
        Binding("i", "import", "import creatures", id="import"),
        Binding("T", "theme", "theme", id="theme"),
        Binding("q", "app.quit", "quit", id="quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._saves: list[catalog.SaveFile] = []
        self._older: list[catalog.SaveFile] = []  # Those that only the search list has.
        self._picked: set[Path] = set()  # Older saves that the GM picked, now listed.
        self._summaries: dict[HomeItem, FileSummary] = {}
        self._highlighted: HomeItem | None = None
        self._previewed: FileSummary | None = None
        self._start: ForecastStart | None = None  # Of what is previewed.
        self._forecaster = Forecaster(self.host.post, self.preview.redraw)

    def on_screen_suspend(self) -> None:
        self._forecaster.close()
        self._previewed = None

    def on_unmount(self) -> None:
        self._forecaster.close()

    def on_screen_resume(self) -> None:
        self.reload()

    def on_mount(self) -> None:
        self.reload()
        if self.host.notices:
            self.show_message("\n".join(self.host.notices), "warning")

    def reload(self, choose: HomeItem | None = None) -> None:
        everything = catalog.saved_fights()
        picked = [save for save in everything[_MAX_LISTED_SAVES:] if save.path in self._picked]
        found = everything[:_MAX_LISTED_SAVES] + picked
        self._older = [
            save for save in everything[_MAX_LISTED_SAVES:] if save.path not in self._picked
        ]
        known = {HomeItem("save", save.path) for save in found if save in self._saves}
        self._summaries = {item: each for item, each in self._summaries.items() if item in known}
        self._summaries |= rows.party_summaries() | rows.encounter_summaries()
        self._saves = found
        unread = [save.path for save in found if HomeItem("save", save.path) not in known]
        threading.Thread(
            target=self._read_saves, args=(self.host.post, unread), daemon=True
        ).start()
        self._show(choose)

    def _read_saves(self, post: Callable[[Callable[[], None]], None], files: list[Path]) -> None:
        """In a thread, so that a long save does not hold up the screen."""
        summaries = {HomeItem("save", path): rows.summarize_save(path) for path in files}
        post(partial(self._add_summaries, summaries))

    def _add_summaries(self, summaries: dict[HomeItem, FileSummary]) -> None:
        self._summaries |= summaries
        if self.is_attached:
            self._show()

    def _show(self, choose: HomeItem | None = None) -> None:
        title = [Span("tracker", "accent bold"), Span("  a combat tracker for the table", "muted")]
        self.heading.update(content_of(self, title))
        self.show_rows(choose)
        self.on_option_list_option_highlighted()

    def rows(self, width: int) -> list[tuple[Line, HomeItem | None]]:
        return rows.home_rows(self._saves, len(self._older), self._summaries, width)

    def on_option_list_option_highlighted(self) -> None:
        self.show_keys()
        item = self.choices.chosen
        summary = self._summaries.get(item) if item else None
        if item != self._highlighted:
            self.clear_message()
        if (item, summary) != (self._highlighted, self._previewed):
            self._highlighted, self._previewed, self._start = item, summary, None
            with suppress(Refusal):
                self._start = summary.start() if summary and summary.start else None
            self._forecaster.cancel()
            self.call_after_refresh(self._request_forecast)
        self.preview.redraw()

    def _request_forecast(self) -> None:
        start = self._start
        if start and self.host.settings.forecast and self.is_current and can_forecast(start):
            self._forecaster.request([start])

    def preview_lines(self, width: int, height: int) -> list[Line]:
        if self._highlighted and self._highlighted.kind == "evening":
            return evening.preview(self._evening(), self._summaries, width)
        if self._start:
            fight, ruleset = self._start.fight, self._start.ruleset
            return previews.fight_preview(fight, ruleset, self._forecaster.figure, width, height)
        if self._previewed and self._previewed.problem:
            return previews.paragraph(self._previewed.problem, width, "bad")
        return previews.paragraph(
            _ABOUT.get(self._highlighted and self._highlighted.kind, ""), width
        )

    def _evening(self) -> list[catalog.SaveFile]:
        return evening.fights_of(self._path, self._saves)

    def _ask_for_recap(self) -> None:
        def write(name: str, for_players: bool, in_full: bool) -> None:
            with self.showing_refusals():
                path = evening.export(saves, name, for_players, in_full)
                self.show_message(f"The recap is in {path}")

        saves = self._evening()
        ask_for_recap(self.host, "Write a recap of the evening", write)

    def is_available(self, action: str) -> bool:
        if action == "resume":
            return bool(self._saves)
        chosen = self.choices.chosen
        return action not in _APPLIES_TO or bool(chosen and chosen.kind in _APPLIES_TO[action])

    @property
    def _path(self) -> Path:
        return (self.choices.chosen or HomeItem("new")).path

    def on_option_list_option_selected(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if self.choices.chosen == HomeItem("new"):
            self.action_new()
        elif self.choices.chosen == HomeItem("older"):
            self.host.pick(
                "Older fights",
                rows.older_rows(self._older, row_width(self.app)),
                self._list_save,
            )
        elif self.choices.chosen == HomeItem("evening", self._path):
            self._ask_for_recap()
        elif self.choices.chosen == HomeItem("party", self._path):
            with self.showing_refusals():
                self.app.push_screen(PartyScreen(self._path))
        else:
            self._open(self._path)

    def _list_save(self, path: Path) -> None:
        self._picked.add(path)
        self.reload(HomeItem("save", path))

    def action_resume(self) -> None:
        self._open(self._saves[0].path)

    def _open(self, path: Path) -> None:
        with self.showing_refusals():
            if is_save(path):
                self._resume(path)
            else:
                encounter = read_encounter_file(path)
                self.start_fight(lambda mode: Session.start(encounter, dice_mode=mode))

    def _resume(self, path: Path) -> None:
        try:
            self.host.open_fight(Session.resume(path))
        except DamagedSave as damage:
            if not damage.recover:
                raise
            question = f"{damage.cause} Play on from a copy of all that can be read?"
            self.app.push_screen(Confirm(path.name, question, lambda: self._open_copy(path)))

    def _open_copy(self, path: Path) -> None:
        with self.showing_refusals():
            copy = unused_path(path.parent, f"{path.stem} copy", SAVE_SUFFIX)
            self.host.open_fight(Session.resume_copy(path, copy))

    def action_open_file(self) -> None:
        def existing(values: dict[str, str]) -> Path:
            if not values:
                raise Refusal("")
            return typed_file(values["file"], ".toml")

        here = [
            FormChoice(path.name)
            for path in paths.files_in(Path(), *paths.ENCOUNTER_SUFFIXES, SAVE_SUFFIX)
        ]
        field = FormField(
            "file",
            "",
            "An encounter (.toml), a roster (.csv, .xlsx, .ods) or a save (.jsonl)",
            here,
        )
        self.app.push_screen(Form("Open a file", [field], existing, self._open))

    def action_import(self) -> None:
        ask_what_to_import(self.app, self.show_message)

    def action_new(self) -> None:
        warnings: list[str] = []
        rulesets = list(all_rulesets(warnings))
        width = max(cell_len(ruleset.name) for ruleset in rulesets) + 2
        rows = [
            (
                [Span(pad(ruleset.name, width)), Span(ruleset.summary, "muted")],
                Encounter(UNNAMED, ruleset, ruleset.recommended_options(), ruleset.usual_distance),
            )
            for ruleset in rulesets
        ]
        if warnings:
            self.show_message("\n".join(warnings), "warning")
        self.host.pick("Which rules?", rows, self._build)

    def _build(self, encounter: Encounter) -> None:
        self.app.push_screen(BuilderScreen(encounter))

    def action_edit(self) -> None:
        path = self._path
        is_own = path.parent == paths.encounters_folder() and path.suffix == ".toml"
        with self.showing_refusals():
            self.app.push_screen(BuilderScreen(read_encounter_file(path), path if is_own else None))

    def action_next_fight(self) -> None:
        with self.showing_refusals():
            ask_for_next_fight(self.app, load_save(self._path).history)

    def action_rename(self) -> None:
        path = self._path

        def rename(name: str) -> None:
            with self.showing_refusals():
                session = Session.resume(path)
                session.rename(name)
                problem = session.journal.problem
                session.journal.close()
                if problem:
                    raise Refusal(f"{path}: {problem}.")
                self.reload()

        field = FormField("name", self._summaries.get(HomeItem("save", path), FileSummary("")).name)
        self.app.push_screen(Form("Rename", [field], read_title, rename))

    def action_copy(self) -> None:
        with self.showing_refusals():
            copy = catalog.copy_save(self._path)
            self.reload(HomeItem("save", copy))
            self.show_message(f"The copy is {copy}")

    def action_delete(self) -> None:
        path = self._path

        def delete() -> None:
            with self.showing_refusals():
                moved = catalog.delete_file(path)
                self.reload()
                self.show_message(f"Deleted. Should you want it back, it is {moved}")

        name = self._summaries.get(
            self.choices.chosen or HomeItem("new"), FileSummary(path.stem)
        ).name
        self.app.push_screen(Confirm("Delete", f"Delete {name} ({path.name})?", delete))

    def action_theme(self) -> None:
        notice = self.host.next_theme()
        self._show()
        self.show_message(notice)
