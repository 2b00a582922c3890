"""A form that checks its fields as they are typed."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import ClassVar, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label, Static

from tracker.errors import Refusal
from tracker.files.validation import IS_MISSING, FieldErrors
from tracker.text import fold_loosely, printable
from tracker.tui.widgets.base import content_of
from tracker.tui.widgets.dialogs import Dialog
from tracker.views.lines import Line, Span

T = TypeVar("T")

_MAX_IN_ONE_COLUMN = 10


class FormField(NamedTuple):
    key: str
    value: str = ""
    hint: str = ""
    completions: Sequence[str] = ()
    label: str = ""  # If it is not the key.


class _TextInput(Input):
    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(printable(text), start, end)


class Form(Dialog[T]):
    """`read` turns the filled fields into the result, or refuses them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "move_focus(1)", show=False, id="next-field"),
        Binding("up,shift+tab", "move_focus(-1)", show=False, id="previous-field"),
    ]
    HINTS = (("↑ ↓ tab", "field"), ("enter", "done"), ("esc", "cancel"))

    def __init__(
        self,
        title: str,
        fields: Sequence[FormField],
        read: Callable[[dict[str, str]], T],
        on_result: Callable[[T], object],
    ) -> None:
        super().__init__(title, on_result)
        self._fields, self._read = fields, read
        self._labels = {field.key: Label(field.label or field.key) for field in fields}
        self._inputs = {
            field.key: _TextInput(
                field.value,
                compact=True,
                max_length=2_000,
                suggester=SuggestFromList(field.completions, case_sensitive=False),
            )
            for field in fields
        }
        self._feedback = Static(id="feedback")

    def compose_body(self) -> ComposeResult:
        keys = list(self._inputs)
        is_wide = len(keys) > _MAX_IN_ONE_COLUMN
        rows = ceil(len(keys) / 2) if is_wide else len(keys)
        with Grid(classes="wide" if is_wide else ""):
            for row in range(rows):
                for key in keys[row::rows]:
                    yield self._labels[key]
                    yield self._inputs[key]
        yield self._feedback

    @property
    def _focused_field(self) -> FormField:
        focused = (field for field in self._fields if self._inputs[field.key] is self.focused)
        return next(focused, self._fields[0])

    def action_move_focus(self, step: int) -> None:
        self._take_completion()
        index = (self._fields.index(self._focused_field) + step) % len(self._fields)
        self.set_focus(self._inputs[self._fields[index].key])

    def on_descendant_focus(self) -> None:
        self._check()

    def on_input_changed(self) -> None:
        self._check()

    def on_input_submitted(self) -> None:
        self._take_completion()
        if (result := self._check()) is not None:
            self.finish(result)

    def _take_completion(self) -> None:
        """Leaving a field takes the completion that it shows."""
        field = self._focused_field
        typed = fold_loosely(self._inputs[field.key].value)
        matches = [each for each in field.completions if fold_loosely(each).startswith(typed)]
        if typed and matches and typed not in map(fold_loosely, matches):
            self._inputs[field.key].value = matches[0]

    def _check(self) -> T | None:
        """Shows what is wrong, and returns the result if nothing is."""
        values = {key: each.value.strip() for key, each in self._inputs.items()}
        result, errors = None, {}
        try:
            result = self._read({key: value for key, value in values.items() if value})
        except FieldErrors as invalid:
            errors = invalid.errors
        except Refusal as refusal:
            errors = {"": str(refusal)}
        for key, label in self._labels.items():
            label.set_class(key in errors, "wrong")
        self._feedback.update(content_of(self, *_feedback_lines(self._focused_field, errors)))
        return result


def _feedback_lines(focused: FormField, errors: dict[str, str]) -> list[Line]:
    missing = [error.removesuffix(IS_MISSING) for error in errors.values() if IS_MISSING in error]
    wrong = [key for key, error in errors.items() if IS_MISSING not in error]
    wrong.sort(key=lambda key: key != focused.key)
    lines = [[Span(focused.hint, "muted")], *[[Span(errors[key], "bad")] for key in wrong[:3]]]
    if missing:
        lines.append([Span(f"Still needed: {', '.join(missing)}", "warning")])
    return lines
