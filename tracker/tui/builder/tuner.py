"""The builder's dialog that looks for ways to give the party a chosen chance."""

import os
import threading
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label, Static

from tracker.balancing.search import MOST_PROCESSES, USUAL_CHANCE, Balance, Search, Way
from tracker.config.crash_reports import write_report
from tracker.content.encounters.encounter import Encounter
from tracker.dice.seeded import fresh_seed
from tracker.errors import Refusal
from tracker.odds.jobs import Crew
from tracker.tui.drawing import wrap
from tracker.tui.widgets.base import content_of, host_of
from tracker.tui.widgets.dialogs import Dialog
from tracker.views.chances import balance as words
from tracker.views.lines import Line, Span

_WAIT_FOR_A_DIGIT_SECONDS = 0.5
_SECONDS_FOR_MORE_WAYS = 20  # The GM sees each as it is found, and need not wait for the rest.
_WIDTH = 74


class Tuner(Dialog[Way]):
    """It searches from the moment that it opens, and again whenever the aim is changed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "choose(-1)", show=False),
        Binding("down", "choose(1)", show=False),
    ]
    HINTS = (("0-9", "another aim"), ("↑ ↓", "choose"), ("enter", "take it"), ("esc", "stop"))

    def __init__(self, encounter: Encounter, take: Callable[[Encounter, str], object]) -> None:
        super().__init__("Balance the fight", self._take_way)
        self._encounter, self._take = encounter, take
        self._aim = Input(str(USUAL_CHANCE), restrict="[0-9]*", max_length=2, compact=True)
        self._body = Static(id="ways")
        self._crew: Crew | None = None  # Of the search in hand.
        self._balance: Balance | None = None
        self._chosen: Way | None = None  # None follows the first, until the GM chooses.
        self._status = Span("")
        self._searched_for = ""

    def compose_body(self) -> ComposeResult:
        yield Horizontal(Label("The party's chance to win, in percent:"), self._aim)
        yield self._body

    def on_mount(self) -> None:
        self._search(self._aim.value)

    def on_unmount(self) -> None:
        self._stop()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self._searched_for:
            self._stop()
            self._searched_for = ""
            self._show(None, Span("Type a chance from 1 to 99.", "muted"))
            self.set_timer(_WAIT_FOR_A_DIGIT_SECONDS, partial(self._search, event.value))

    def on_input_submitted(self) -> None:
        if way := self._way:
            self.finish(way)

    def action_choose(self, step: int) -> None:
        if self._balance and (way := self._way):
            ways = self._balance.ways
            self._chosen = ways[(ways.index(way) + step) % len(ways)]
            self._show(self._balance, self._status)

    @property
    def _way(self) -> Way | None:
        ways = self._balance.ways if self._balance else []
        return self._chosen if self._chosen in ways else next(iter(ways), None)

    def _take_way(self, way: Way) -> None:
        if self._balance and way.kind != "none":
            self._take(way.encounter, words.change_text(self._balance, way))

    def _stop(self) -> None:
        if crew := self._crew:
            self._crew = None
            crew.close()

    def _search(self, aim: str) -> None:
        if aim != self._aim.value or aim == self._searched_for or not int(aim or 0):
            return
        self._searched_for, self._crew = aim, Crew(min(os.cpu_count() or 1, MOST_PROCESSES))
        if len(aim) == self._aim.max_length:
            self._aim.select_all()  # The next digit starts another aim.
        self._show(None, Span("Starting…", "muted"))
        arguments = (int(aim), self._crew, host_of(self).post)
        threading.Thread(target=self._run, args=arguments, daemon=True).start()

    def _run(self, aim: int, crew: Crew, post: Callable[[Callable[[], None]], None]) -> None:
        """Runs in a thread of its own, and hands copies of its findings to the app's."""

        def report(balance: Balance | None, status: Span) -> None:
            copy = balance and replace(balance)
            post(lambda: self._show(copy, status) if crew is self._crew else None)

        def on_progress(balance: Balance) -> None:
            report(balance, Span(words.progress_text(balance), "muted"))

        try:
            seed, seconds = fresh_seed(), _SECONDS_FOR_MORE_WAYS
            balance = Search(self._encounter, aim, crew, seed, seconds, on_progress).run()
            report(balance, Span(words.closing_text(balance), "warning"))
        except Refusal as refusal:
            report(None, Span(str(refusal), "bad"))
        except Exception:
            report(
                None, Span(f"The search has failed. {write_report(traceback.format_exc())}", "bad")
            )
        finally:
            crew.close()

    def _show(self, balance: Balance | None, status: Span) -> None:
        self._balance, self._status = balance, status
        width = min(_WIDTH, self.app.size.width - 4)
        lines: list[Line] = []
        if balance and balance.now:
            lines += [[Span(f"Now: about {words.chances_text(balance.now)}", "muted")], []]
            for way in balance.ways:
                is_chosen = way is self._way
                mark = Span("» " if is_chosen else "  ", "accent bold")
                change = Span(words.change_text(balance, way), "text bold" if is_chosen else "text")
                lines += wrap([mark, change], width, indent=2)
                lines.append([Span(f"    {words.chances_text(way)}", "dice")])
        lines += [[]] if balance and balance.ways else []
        self._body.update(content_of(self, *lines, *wrap([status], width)))
