"""The players' app, which follows a save."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.config.settings import Settings
from tracker.engine.rules.questions import Question
from tracker.saves.following import EveningFollower
from tracker.tui.base_app import BaseApp
from tracker.tui.watch.scene import draw_players_screen
from tracker.tui.widgets.canvas import Canvas
from tracker.views.lines import Line, Span
from tracker.views.players.story import PlayersLog
from tracker.views.players.table import players_view
from tracker.views.players.turns import Curtain, paused_stepper

_POLL_SECONDS = 0.1
_STEPS_COMPARED = 200


class WatchApp(BaseApp):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,ctrl+c", "quit", "quit", id="quit")]

    def __init__(self, settings: Settings, follower: EveningFollower) -> None:
        super().__init__(settings)
        self._follower = follower
        self._curtain: Curtain | None = None
        self._question: Question | None = None
        self._is_curtain_drawn()
        self.canvas = Canvas(self._draw, lambda: self.colours)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self.poll)

    def poll(self) -> None:
        if self._follower.catch_up() and not self._is_curtain_drawn():
            self.canvas.redraw()

    def _is_curtain_drawn(self) -> bool:
        if not (history := self._follower.history):
            return False
        if not self._curtain or self._curtain.history is not history:
            self._curtain = Curtain(history)
        stepper = paused_stepper(history)
        self._question = stepper.question
        story = PlayersLog(history).lines(last_steps=_STEPS_COMPARED)[-1:]
        return self._curtain.is_drawn(stepper, (players_view(history), story))

    def _draw(self, width: int, height: int) -> list[Line]:
        if not (history := self._follower.history):
            return [[], [Span("  Waiting for a fight. q quits.", "muted")]]
        return draw_players_screen(history, width, height, self._question)
