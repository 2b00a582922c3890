"""The frame that the home screen and the builder share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from tracker.errors import Refusal
from tracker.tui.host import Host
from tracker.tui.widgets.base import STYLESHEET, content_of, host_of
from tracker.tui.widgets.footer import footer_lines
from tracker.tui.widgets.value_list import ValueList
from tracker.views.lines import Line, Span

T = TypeVar("T")

_MIN_HEIGHT_FOR_DETAIL = 18  # On a lower screen, the list needs the rows.


class MenuScreen(Screen[None], Generic[T]):
    """A heading, a list, a few lines about what is chosen, and the keys."""

    CSS_PATH = STYLESHEET

    def __init__(self) -> None:
        super().__init__()
        self.heading = Static(id="heading")
        self.choices: ValueList[T] = ValueList()
        self._detail = Static(id="detail")
        self._footer = Static(id="footer")

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.choices, self._detail, self._footer)

    @property
    def host(self) -> Host:
        return host_of(self)

    @property
    def has_message(self) -> bool:
        return self._detail.has_class("message")

    def show_keys(self) -> None:
        hints = [
            (binding.key_display or binding.key, binding.description)
            for binding in self.BINDINGS
            if isinstance(binding, Binding) and binding.show and self.is_available(binding.action)
        ]
        width, height = self.app.size
        is_low = height < _MIN_HEIGHT_FOR_DETAIL
        lines = footer_lines(hints, width - 4, max_rows=2 if is_low else len(hints))
        self._footer.update(content_of(self, *lines))
        self._detail.display = self.has_message or not is_low

    def on_resize(self) -> None:
        self.show_keys()

    def is_available(self, action: str) -> bool:
        """Whether the action applies to what is chosen."""
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.is_available(action)

    def show_message(self, message: object, role: str = "good") -> None:
        self._detail.set_class(True, "message")
        self._detail.display = True
        self._detail.update(
            content_of(self, *[[Span(line, role)] for line in str(message).split("\n")])
        )

    def describe(self, *lines: Line) -> None:
        self._detail.set_class(False, "message")
        self._detail.update(content_of(self, *lines))

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.show_message(refusal, "bad")
