"""The players' app, which follows a save."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.config.settings import Settings
from tracker.saves.following import EveningFollower
from tracker.tui.base_app import BaseApp
from tracker.tui.watch.scene import draw_players_screen
from tracker.tui.widgets.canvas import Canvas
from tracker.views.lines import Line, Span

_POLL_SECONDS = 0.1


class WatchApp(BaseApp):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,ctrl+c", "quit", "quit", id="quit")]

    def __init__(self, settings: Settings, follower: EveningFollower) -> None:
        super().__init__(settings)
        self._follower = follower
        self.canvas = Canvas(self._draw, lambda: self.colours)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self.poll)

    def poll(self) -> None:
        if self._follower.catch_up():
            self.canvas.redraw()

    def _draw(self, width: int, height: int) -> list[Line]:
        if not (history := self._follower.history):
            return [[], [Span("  Waiting for a fight. q quits.", "muted")]]
        return draw_players_screen(history, width, height)
