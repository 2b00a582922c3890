"""The screen that shows the desk. Nothing on it can have the focus."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from tracker.tui.fight.controller import FightController
from tracker.tui.fight.scene import Scene, scene
from tracker.tui.styling import Colours
from tracker.tui.widgets.canvas import Canvas
from tracker.views.lines import Line

_ROWS_A_NOTCH = 2


class FightScreen(Screen[None]):
    def __init__(self, colours: Callable[[], Colours]) -> None:
        super().__init__()
        self.controller: FightController | None = None
        self.canvas = Canvas(self._draw, colours)
        self._scene = Scene([], [], 0)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def _draw(self, width: int, height: int) -> list[Line]:
        self._scene = scene(self.controller, width, height) if self.controller else Scene([], [], 0)
        return self._scene.lines

    def on_mouse_down(self, event: events.MouseDown) -> None:
        for row, left, right, who in self._scene.targets:
            if self.controller and row == event.screen_y and left <= event.screen_x < right:
                self.controller.select(who)
        self.canvas.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event.screen_y, -1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event.screen_y, 1)

    def _wheel(self, row: int, way: int) -> None:
        if not (controller := self.controller):
            return
        if row >= self._scene.log_starts:
            controller.log.scroll(-way * _ROWS_A_NOTCH)
        elif controller.overlay:
            controller.overlay.handle_key("down" if way > 0 else "up")
        else:
            controller.select_by(way)
        self.canvas.redraw()
