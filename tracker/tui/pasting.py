"""Shows what is understood of a pasted stat block, and adds it to the builder or to the fight."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from tracker.commands.handlers.add import Newcomers, add
from tracker.commands.spec import Command
from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.entry import Entry
from tracker.content.entries.reader import read_entry
from tracker.content.importing.plan import read_bestiary
from tracker.content.library.library import Library
from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal
from tracker.text import pluralize
from tracker.tui.builder.add_list import AddList
from tracker.tui.builder.entry_rows import alone_in_a_fight, life_text
from tracker.tui.builder.screen import BuilderScreen
from tracker.tui.drawing import wrap
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.sheet_lines import sheet_lines
from tracker.tui.widgets.base import content_of
from tracker.tui.widgets.dialogs import Dialog
from tracker.tui.widgets.picker import row_width
from tracker.views.lines import Line, Span
from tracker.views.stat_block import AS_WRITTEN, NOT_PLAYED, stat_block

MAX_PASTED = 20  # Stat blocks at once. More belong in the library.


class PastedPreview(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "add", show=False, priority=True)]
    HINTS = (("enter", "add"), ("↑ ↓", "scroll"), ("esc", "cancel"))
    DEFAULT_CSS = """
    PastedPreview VerticalScroll { height: auto; scrollbar-size-vertical: 1; }
    """

    def __init__(self, title: str, lines: list[Line], on_add: Callable[[], object]) -> None:
        super().__init__(title, lambda _: on_add())
        self._lines = lines

    def compose_body(self) -> ComposeResult:
        with VerticalScroll() as body:
            body.styles.max_height = max(1, self.app.size.height - 3)
            yield Static(content_of(self, *self._lines))

    def action_add(self) -> None:
        self.finish(True)


def paste_into_fight(app: App[Any], model: FightModel, text: str) -> None:
    def take(entries: list[Entry]) -> None:
        for entry in entries:
            model.run(Command(add, (Newcomers(entry, None),), f"add {entry.basics.name}"))
        model.host.redraw()

    with model.showing_refusals():
        _offer(app, text, model.session.library, take)


def paste_into_builder(app: App[Any], text: str) -> bool:
    """Offers the stat block if the builder or its add list is in front, and says whether one is."""
    front = app.screen
    builder = app.screen_stack[-2] if isinstance(front, AddList) else front
    if not isinstance(builder, BuilderScreen):
        return False
    in_party = isinstance(front, AddList) and front.in_party
    if isinstance(front, AddList):
        front.action_cancel()

    def take(entries: list[Entry]) -> None:
        builder.add_entries(*[replace(each, in_party=in_party) for each in entries])

    with builder.showing_refusals():
        _offer(app, text, Library(builder.encounter.ruleset), take)
    return True


def _offer(app: App[Any], text: str, library: Library, take: Callable[[list[Entry]], None]) -> None:
    plan, width = read_bestiary(Path("What is pasted"), library, text=text), row_width(app)
    if len(entries := [read_entry(each.fields, library) for each in plan.made]) > MAX_PASTED:
        raise Refusal(f"That is more than {MAX_PASTED} stat blocks. Import them from a file.")
    lines = [row for each in plan.skipped for row in wrap([Span(each, "bad")], width)]
    for entry in entries:
        lines += [*_understood(entry, library.ruleset, width), []]
    name = entries[0].basics.name if len(entries) == 1 else pluralize(len(entries), "creature")
    app.push_screen(PastedPreview(f"Add {name}", lines[:-1], lambda: take(entries)))


def _understood(entry: Entry, ruleset: Ruleset, width: int) -> list[Line]:
    """Returns its sheet, with what is not played first and without the text that was pasted."""
    fight = alone_in_a_fight(entry, Encounter("", ruleset, ruleset.options()))
    rows = [each for each in stat_block(fight, ruleset, fight.order[0]) if each.label != AS_WRITTEN]
    rows.sort(key=lambda row: row.label != NOT_PLAYED)
    head = [Span(entry.basics.name, "text bold"), Span(f"  {life_text(entry)} {ruleset.life_unit}")]
    if all(row.label != NOT_PLAYED for row in rows):
        head.append(Span("  played in full", "good"))
    return [head, *[line for each in sheet_lines(rows, width) for line in each]]
