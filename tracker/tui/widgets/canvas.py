"""A widget that shows ready-made lines, and repaints only those that differ."""

from collections.abc import Callable

from textual.filter import ANSIToTruecolor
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
        self._strips: dict[int, Strip] = {}  # By row.
        self._drawn_for: tuple[int, int, Colours] | None = None

    def redraw(self) -> None:
        width, height = self.size
        if self._drawn_for != (width, height, self._colours()):
            self.refresh()
            return
        old, self._lines = self._lines, self._draw(width, height)
        changed = [y for y in range(height) if old[y : y + 1] != self._lines[y : y + 1]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*[Region(0, y, width, 1) for y in changed])

    def render_line(self, y: int) -> Strip:
        self._draw_if_stale()
        return self._strip(y, self.size.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """With no border, the rows need none of Textual's styling, which is slow."""
        if self.gutter.width:
            return super().render_lines(crop)
        self._draw_if_stale()
        width, background = self.size.width, self.background_colors[1]
        # Such as the one for NO_COLOR. A theme has no ANSI colours to convert.
        filters = [
            each for each in self.get_line_filters() if not isinstance(each, ANSIToTruecolor)
        ]
        for y in crop.line_range:
            if y not in self._strips:
                self._strips[y] = self._strip(y, width)
                for line_filter in filters:
                    self._strips[y] = self._strips[y].apply_filter(line_filter, background)
        return [self._strips[y].crop(crop.x, crop.right) for y in crop.line_range]

    def _strip(self, y: int, width: int) -> Strip:
        return self._colours().strip(self._lines[y] if y < len(self._lines) else [], width)

    def _draw_if_stale(self) -> None:
        width, height = self.size
        if self._drawn_for != (wanted := (width, height, self._colours())):
            self._lines, self._strips, self._drawn_for = self._draw(width, height), {}, wanted
