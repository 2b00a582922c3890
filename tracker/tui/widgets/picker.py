"""The search list: type to narrow it, and Enter picks."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, OptionList

from tracker.text import fold_loosely
from tracker.tui.widgets.dialogs import Dialog
from tracker.tui.widgets.value_list import ValueList
from tracker.views.lines import Line, Span, plain

T = TypeVar("T")

_MAX_SHORT_LIST = 8
_MAX_SHOWN = 60  # Each row costs time at every key.


class Picker(Dialog[T]):
    # The search field keeps the focus, so the list's keys are passed on to it.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "in_list('cursor_up')", show=False),
        Binding("down", "in_list('cursor_down')", show=False),
        Binding("pageup", "in_list('page_up')", show=False),
        Binding("pagedown", "in_list('page_down')", show=False),
    ]
    HINTS = (("↑ ↓", "choose"), ("enter", "pick"), ("esc", "cancel"))

    def __init__(
        self,
        title: str,
        rows: Sequence[tuple[Line, T | None]],
        on_result: Callable[[T], object],
        in_full: Callable[[T], Line | None] = lambda value: None,
    ) -> None:
        """`in_full` may give a longer line for a row. It is asked only about those shown."""
        super().__init__(title, on_result)
        self._rows, self._in_full = rows, in_full
        self._texts = [fold_loosely(plain(line)) for line, _ in rows]
        self._list: ValueList[T] = ValueList()
        self._list.can_focus = False
        self.set_class(len(rows) > _MAX_SHORT_LIST, "long")

    def compose_body(self) -> ComposeResult:
        yield Input(placeholder="Type to search", compact=True, max_length=80)
        yield self._list

    def on_mount(self) -> None:
        self._show(self._rows)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value == " ":  # Space takes what is offered, here as in a fight.
            self._list.action_select()
            return
        wanted = fold_loosely(event.value)
        texts, indexes = self._texts, list(range(len(self._rows)))
        for word in wanted.split():
            indexes = [index for index in indexes if word in texts[index]]
        indexes.sort(key=lambda index: not texts[index].startswith(wanted))
        matches = [self._rows[index] for index in indexes]
        self._show(matches or [([Span("Nothing matches.", "muted")], None)])

    def _show(self, rows: Sequence[tuple[Line, T | None]]) -> None:
        shown = [
            (line if value is None else self._in_full(value) or line, value)
            for line, value in rows[:_MAX_SHOWN]
        ]
        if len(rows) > _MAX_SHOWN:
            shown.append(
                ([Span(f"{len(rows) - _MAX_SHOWN:,} more: type to search", "muted")], None)
            )
        self._list.show(shown)

    def action_in_list(self, action: str) -> None:
        getattr(self._list, f"action_{action}")()

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if (chosen := self._list.chosen) is not None:
            self.finish(chosen)
