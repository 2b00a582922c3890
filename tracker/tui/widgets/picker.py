"""The search list: type to narrow it, and Enter picks."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, OptionList

from tracker.text import fold_loosely
from tracker.tui.widgets.dialogs import Dialog
from tracker.tui.widgets.footer import Hint
from tracker.tui.widgets.value_list import ValueList
from tracker.views.lines import Line, Span, plain

T = TypeVar("T")

_MAX_SHORT_LIST = 8
_MAX_SHOWN = 60
_MAX_WIDTH, _AROUND_A_ROW = 100, 7  # As the stylesheet has them.


def row_width(app: App[Any]) -> int:
    """Returns the width that a search list has for each row."""
    return min(app.size.width, _MAX_WIDTH) - _AROUND_A_ROW


class _SearchField(Input):
    @property
    def content_width(self) -> int:
        """Stays the same while the text fits, as each change lays the whole screen out again."""
        return max(super().content_width, self.size.width)


class Picker(Dialog[T]):
    # The search field keeps the focus, so the list's keys are passed on to it.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "in_list('cursor_up')", show=False),
        Binding("down", "in_list('cursor_down')", show=False),
        Binding("pageup", "in_list('page_up')", show=False),
        Binding("pagedown", "in_list('page_down')", show=False),
    ]
    HINTS: ClassVar[tuple[Hint, ...]] = (("↑ ↓", "choose"), ("enter", "pick"), ("esc", "cancel"))
    placeholder = "Type to search"

    def __init__(
        self,
        title: str,
        rows: Sequence[tuple[Line, T | None]],
        on_result: Callable[[T], object],
        in_full: Callable[[T], Line | None] = lambda value: None,
    ) -> None:
        """`in_full` may give a longer line for a row. It is asked only about those in view."""
        super().__init__(title, on_result)
        self._rows = rows
        self._rows_by_text = [(fold_loosely(plain(row[0])), row) for row in rows]
        self._list: ValueList[T] = ValueList(in_full)
        self._list.can_focus = False
        self.set_class(len(rows) > _MAX_SHORT_LIST, "long")

    def compose_body(self) -> ComposeResult:
        yield _SearchField(placeholder=self.placeholder, compact=True, max_length=2_000)
        yield self._list

    def on_mount(self) -> None:
        self.show_matches("", self._rows)
        # The message `Input.Changed` would come a frame later than the letter.
        self.watch(self.query_one(Input), "value", self._search, init=False)

    def _search(self, typed: str) -> None:
        if typed == " ":  # Space takes what is offered, here as in a fight.
            self._list.action_select()
            return
        wanted, matches = fold_loosely(typed), self._rows_by_text
        for word in wanted.split():
            matches = [each for each in matches if word in each[0]]
        rows = [row for text, row in matches if text.startswith(wanted)]
        if len(rows) < len(matches):
            rows += [row for text, row in matches if not text.startswith(wanted)]
        self.show_matches(typed, rows)

    def show_matches(self, typed: str, rows: Sequence[tuple[Line, T | None]]) -> None:
        self.show_rows(rows or [([Span("Nothing matches.", "muted")], None)])

    def show_rows(self, rows: Sequence[tuple[Line, T | None]], chosen: T | None = None) -> None:
        shown = list(rows[:_MAX_SHOWN])
        if len(rows) > _MAX_SHOWN:
            shown.append(
                ([Span(f"{len(rows) - _MAX_SHOWN:,} more: type to search", "muted")], None)
            )
        self._list.show(shown, chosen)

    def action_in_list(self, action: str) -> None:
        getattr(self._list, f"action_{action}")()

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if (chosen := self._list.chosen) is not None:
            self.finish(chosen)
