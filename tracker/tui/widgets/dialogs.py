"""The base of the small modal screens, and the one that asks yes or no."""

from collections.abc import Callable
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from tracker.text import printable
from tracker.tui.widgets.base import STYLESHEET, content_of
from tracker.tui.widgets.footer import Hint, hint_line

T = TypeVar("T")


class Dialog(ModalScreen[None], Generic[T]):
    """Calls `on_result` with its result, once, unless it is cancelled."""

    CSS_PATH = STYLESHEET
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "cancel", id="cancel")]
    HINTS: ClassVar[tuple[Hint, ...]]

    def __init__(self, title: str, on_result: Callable[[T], object]) -> None:
        super().__init__()
        self._title, self._on_result, self._is_done = title, on_result, False

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title = Content(printable(self._title))
            yield from self.compose_body()
            yield Static(content_of(self, hint_line(self.HINTS)))

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def action_cancel(self) -> None:
        if not self._is_done:
            self._is_done = True
            self.dismiss()

    def finish(self, result: T) -> None:
        if not self._is_done:
            self.action_cancel()
            self._on_result(result)


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "yes", "yes", id="yes"),
        Binding("n,enter", "cancel", "no", id="no"),
    ]
    HINTS = (("y", "yes"), ("n", "no"))

    def __init__(self, title: str, question: str, on_result: Callable[[], object]) -> None:
        super().__init__(title, lambda _: on_result())
        self._question = question

    def compose_body(self) -> ComposeResult:
        yield Static(Content("\n".join(map(printable, self._question.split("\n")))))

    def action_yes(self) -> None:
        self.finish(True)


class Proceed(Confirm):
    """For what does no harm, so that Enter may say yes."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "yes", "yes")]
    HINTS = (("enter y", "yes"), ("n", "no"))
