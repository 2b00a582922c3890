"""A widget that shows ready-made lines, and repaints only those that differ."""

from collections.abc import Callable

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tracker.tui.colours import Colours
from tracker.views.lines import Line


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(
        self,
        draw: Callable[[int, int], list[Line]],
        colours: Callable[[], Colours],
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self._draw, self._colours = draw, colours
        self._lines: list[Line] = []
        self._drawn_for: tuple[int, int, Colours] | None = None

    def redraw(self) -> None:
        width, height = self.size
        if self._drawn_for != (width, height, self._colours()):
            self.refresh()
            return
        old, self._lines = self._lines, self._draw(width, height)
        changed = [y for y in range(height) if old[y : y + 1] != self._lines[y : y + 1]]
        if changed:
            self.refresh(*[Region(0, y, width, 1) for y in changed])

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        if self._drawn_for != (wanted := (width, height, self._colours())):
            self._lines, self._drawn_for = self._draw(width, height), wanted
        return self._colours().strip(self._lines[y] if y < len(self._lines) else [], width)
