"""A list whose rows stand for values."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.reactive import reactive
from textual.strip import Strip
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.text import printable
from tracker.tui.colours import Colours
from tracker.tui.widgets.base import host_of
from tracker.tui.widgets.columns import fit_whole
from tracker.views.lines import Line, Span

T = TypeVar("T")


class ValueList(OptionList, Generic[T]):
    """A row whose value is None is a heading.

    Textual scrolls and chooses among blank options. The rows are drawn here, which is far quicker.
    """

    hovered: reactive[int | None] = reactive(None)

    def __init__(self, in_full: Callable[[T], Line | None] = lambda value: None) -> None:
        """`in_full` may give a longer line for a row. It is asked only about those in view."""
        super().__init__()
        self._rows: list[tuple[Line, T | None]] = []
        self._in_full = in_full

    @property
    def chosen(self) -> T | None:
        index = self.highlighted
        return self._rows[index][1] if index is not None and index < len(self._rows) else None

    def show(self, rows: Sequence[tuple[Line, T | None]], preferred: T | None = None) -> None:
        self._rows = list(rows)
        headings = [value is None for _, value in rows]
        if headings != [option.disabled for option in self.options]:
            self.set_options(Option(" ", disabled=is_heading) for is_heading in headings)
        self.highlighted, self.scroll_y = None, 0
        indexes = [index for index, (_, value) in enumerate(rows) if value is not None]
        matching = [index for index in indexes if rows[index][1] == preferred]
        self.highlighted = (matching or indexes)[0] if indexes else None
        self.refresh()

    def reword(self, rows: Sequence[tuple[Line, T | None]]) -> None:
        """Takes other lines for the same values, and keeps the choice and the scrolling."""
        self._rows = list(rows)
        self.refresh()

    def action_page_up(self) -> None:
        self._turn_page(-1)

    def action_page_down(self) -> None:
        self._turn_page(1)

    def _turn_page(self, direction: int) -> None:
        # Textual's own fails if the list has changed and is not yet drawn.
        goal = (self.highlighted or 0) + direction * max(1, self.size.height)
        indexes = [index for index, (_, value) in enumerate(self._rows) if value is not None]
        self.highlighted = min(indexes, key=lambda index: abs(index - goal), default=None)

    def on_click(self, event: events.Click) -> None:
        if (index := self._row_under(event)) is not None:
            self.highlighted = index
            self.action_select()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.hovered = self._row_under(event)

    def on_leave(self) -> None:
        self.hovered = None

    def _row_under(self, event: events.MouseEvent) -> int | None:
        """Returns None for a heading, the border and the space below the rows."""
        if (offset := event.get_content_offset(self)) is None:
            return None
        index = self.scroll_offset.y + offset.y
        return index if index < len(self._rows) and self._rows[index][1] is not None else None

    def render_line(self, y: int) -> Strip:
        return self._strips([y])[0]

    def render_lines(self, crop: Region) -> list[Strip]:
        """With no border, the rows need none of Textual's styling, which is slow."""
        if self.styles.gutter.width:
            return super().render_lines(crop)
        strips, background = self._strips(crop.line_range), self.background_colors[1]
        for line_filter in self.get_line_filters():  # Such as the one for NO_COLOR.
            strips = [strip.apply_filter(line_filter, background) for strip in strips]
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _strips(self, ys: Iterable[int]) -> list[Strip]:
        top, width = self.scroll_offset.y, self.scrollable_content_region.width
        colours = host_of(self).colours
        strips = []
        for y in ys:
            line, state = self._line_and_state(top + y)
            style = self.get_visual_style("option-list--option", *state).rich_style
            strips.append(_strip(tuple(line), width, style, colours))
        return strips

    def _line_and_state(self, index: int) -> tuple[Line, list[str]]:
        if index >= len(self._rows):
            return [], []
        line, value = self._rows[index]
        if value is None:
            return line, ["option-list--option-disabled"]
        line = self._in_full(value) or line
        if index == self.highlighted:  # With a », so that colour is not the only sign.
            return [Span("» ", "accent bold"), *line], ["option-list--option-highlighted"]
        state = ["option-list--option-hover"] if index == self.hovered else []
        return [Span("  ", "accent bold"), *line], state


@lru_cache(maxsize=256)
def _strip(line: tuple[Span, ...], width: int, base: Style, colours: Colours) -> Strip:
    spans = [Span(printable(text), role) for text, role in line]
    spans = fit_whole(spans, width)
    segments = [Segment(text, _on(base, colours.style(role))) for text, role in spans if text]
    return Strip(segments).adjust_cell_length(width, base)


@lru_cache(maxsize=256)
def _on(base: Style, style: Style) -> Style:
    return base + Style(color=style.color, bold=style.bold)
