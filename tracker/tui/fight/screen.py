"""The screen that shows the fight, and takes the mouse. Nothing on it can have the focus."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from tracker.tui.colours import Colours
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.fallback import fallback_lines
from tracker.tui.fight.scene import Scene, draw_scene
from tracker.tui.widgets.canvas import Canvas
from tracker.views.lines import Line

_ROWS_PER_NOTCH = 2
_EMPTY = Scene([], [], 0)


class FightScreen(Screen[None]):
    def __init__(self, colours: Callable[[], Colours]) -> None:
        super().__init__()
        self.controller: FightController | None = None
        self.canvas = Canvas(self._draw, colours)
        self.drawing_failure = ""  # Only the first is reported.
        self._scene = _EMPTY

    def compose(self) -> ComposeResult:
        yield self.canvas

    def _draw(self, width: int, height: int) -> list[Line]:
        self._scene = _EMPTY
        if not self.controller:
            return []
        try:
            self._scene = draw_scene(self.controller.model, width, height)
        except Exception as error:
            from tracker.config.crash_reports import report_error

            self.drawing_failure = self.drawing_failure or report_error(
                error, "This cannot be shown"
            )
            return fallback_lines(self.controller.model, self.drawing_failure, width, height)
        return self._scene.lines

    def on_mouse_down(self, event: events.MouseDown) -> None:
        for row, left, right, who in self._scene.targets:
            if self.controller and row == event.screen_y and left <= event.screen_x < right:
                self.controller.model.select(who)
        if self.controller and (corner := self._scene.map_corner):
            view = self.controller.model.map_view
            if view and (place := view.square_at(event.x - corner[0], event.y - corner[1])):
                self.controller.click_square(place)
        self.canvas.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._on_wheel(event, -1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._on_wheel(event, 1)

    def _on_wheel(self, event: events.MouseEvent, direction: int) -> None:
        if not self.controller:
            return
        model = self.controller.model
        if event.screen_y >= self._scene.log_top and event.screen_x >= self._scene.log_left:
            model.log.scroll(-direction * _ROWS_PER_NOTCH)
        elif model.overlay:
            model.overlay.handle_key("down" if direction > 0 else "up")
        else:
            model.move_selection(direction)
        self.canvas.redraw()
