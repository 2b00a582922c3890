"""A list whose rows stand for values."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.tui.widgets.base import content_of
from tracker.views.lines import Line, Span

T = TypeVar("T")


class ValueList(OptionList, Generic[T]):
    """A row whose value is None is a heading."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[Line, T | None]] = []
        self._marked: int | None = None

    @property
    def chosen(self) -> T | None:
        index = self.highlighted
        return self._rows[index][1] if index is not None and index < len(self._rows) else None

    def show(self, rows: Sequence[tuple[Line, T | None]], preferred: T | None = None) -> None:
        self._rows, self._marked = list(rows), None
        self.set_options(
            Option(self._prompt(index), disabled=value is None)
            for index, (_, value) in enumerate(rows)
        )
        indexes = [index for index, (_, value) in enumerate(rows) if value is not None]
        matching = [index for index in indexes if rows[index][1] == preferred]
        self.highlighted = (matching or indexes)[0] if indexes else None
        self._mark()

    def on_option_list_option_highlighted(self) -> None:
        self._mark()

    def action_page_up(self) -> None:
        self._turn_page(-1)

    def action_page_down(self) -> None:
        self._turn_page(1)

    def _turn_page(self, direction: int) -> None:
        # Textual's own fails if the list has changed and is not yet drawn.
        goal = (self.highlighted or 0) + direction * max(1, self.size.height)
        indexes = [index for index, (_, value) in enumerate(self._rows) if value is not None]
        self.highlighted = min(indexes, key=lambda index: abs(index - goal), default=None)

    def _mark(self) -> None:
        """Moves the » along, so that colour is not the only sign of the choice."""
        before, self._marked = self._marked, self.highlighted
        for index in {before, self._marked}:
            if index is not None and index < len(self._rows):
                self.replace_option_prompt_at_index(index, self._prompt(index))

    def _prompt(self, index: int) -> Content:
        line, value = self._rows[index]
        mark = "» " if index == self._marked else "  "
        return content_of(self, line if value is None else [Span(mark, "accent bold"), *line])
