"""Small modal screens: a question, a list to pick from, and a form that checks as you type."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label, OptionList, Static

from tracker.errors import Refusal
from tracker.files.validation import IS_MISSING, FieldErrors
from tracker.text import fold, printable
from tracker.tui.widgets.menu_screen import ValueList, text_of
from tracker.views.lines import Line, Span, plain

T = TypeVar("T")


class Dialog(ModalScreen[None], Generic[T]):
    """Calls `then` with its result, once, unless it is cancelled."""

    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 70%; }
    Dialog > Vertical {
        width: 100%; max-width: 100; height: auto; max-height: 100%;
        padding: 0 1; border: round $accent; background: $background;
    }
    Dialog .hint { color: $secondary; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "cancel", id="cancel")]

    def __init__(self, title: str, then: Callable[[T], object]) -> None:
        super().__init__()
        self._title, self._then, self._is_done = title, then, False

    def frame(self) -> Vertical:
        frame = Vertical()
        frame.border_title = Content(printable(self._title))
        return frame

    def action_cancel(self) -> None:
        if not self._is_done:
            self._is_done = True
            self.dismiss()

    def finish(self, result: T) -> None:
        if not self._is_done:
            self.action_cancel()
            self._then(result)


class Confirm(Dialog[bool]):
    DEFAULT_CSS = "Confirm > Vertical { max-width: 70; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "yes", "yes", id="yes"),
        Binding("n,enter", "cancel", "no", id="no"),
    ]

    def __init__(self, title: str, question: str, then: Callable[[], object]) -> None:
        super().__init__(title, lambda _: then())
        self._question = question

    def compose(self) -> ComposeResult:
        with self.frame():
            yield Static(Content(printable(self._question)))
            yield Static("y yes   n no", classes="hint")

    def action_yes(self) -> None:
        self.finish(True)


class Picker(Dialog[T]):
    DEFAULT_CSS = """
    Picker ValueList { height: auto; }
    Picker.long > Vertical { height: 100%; max-height: 36; }
    Picker.long ValueList { height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"steer('{action}')", show=False, id=key)
        for key, action in (
            ("up", "cursor_up"),
            ("down", "cursor_down"),
            ("pageup", "page_up"),
            ("pagedown", "page_down"),
        )
    ]

    def __init__(
        self, title: str, rows: Sequence[tuple[Line, T | None]], then: Callable[[T], object]
    ) -> None:
        super().__init__(title, then)
        self._rows = rows
        self._list: ValueList[T] = ValueList()
        self._list.can_focus = False
        self.set_class(len(rows) > 8, "long")

    def compose(self) -> ComposeResult:
        with self.frame():
            yield Input(placeholder="Type to search", compact=True, max_length=80)
            yield self._list
            yield Static("↑ ↓ choose   enter pick   esc cancel", classes="hint")

    def on_mount(self) -> None:
        self._list.show(self._rows)

    def on_input_changed(self, event: Input.Changed) -> None:
        wanted = fold(event.value)
        found = [row for row in self._rows if all(w in fold(plain(row[0])) for w in wanted.split())]
        nothing: list[tuple[Line, T | None]] = [([Span("Nothing matches.", "muted")], None)]
        self._list.show(
            nothing
            if not found
            else sorted(found, key=lambda row: not fold(plain(row[0])).startswith(wanted))
        )

    def action_steer(self, action: str) -> None:
        getattr(self._list, f"action_{action}")()

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if (chosen := self._list.chosen) is not None:
            self.finish(chosen)


class Field(NamedTuple):
    key: str
    value: str = ""
    hint: str = ""
    offers: Sequence[str] = ()


class _TextInput(Input):
    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(printable(text), start, end)


class Form(Dialog[T]):
    """`read` turns the filled fields into the result, or refuses them."""

    DEFAULT_CSS = """
    Form Grid { grid-size: 2; grid-columns: 12 1fr; grid-rows: 1; grid-gutter: 0 1; height: auto;
                max-height: 75vh; overflow-y: auto; }
    Form Grid.wide { grid-size: 4; grid-columns: 7 3fr 12 2fr; }
    Form Label { color: $secondary; width: 100%; text-align: right; }
    Form Label.wrong { color: $error; text-style: bold reverse; }
    Form #verdict { height: auto; min-height: 2; max-height: 5; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "step(1)", show=False, id="next-field"),
        Binding("up,shift+tab", "step(-1)", show=False, id="previous-field"),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        read: Callable[[dict[str, str]], T],
        then: Callable[[T], object],
    ) -> None:
        super().__init__(title, then)
        self._fields, self._read = fields, read
        self._labels = {field.key: Label(field.key) for field in fields}
        self._inputs = {
            field.key: _TextInput(
                field.value,
                compact=True,
                max_length=2_000,
                suggester=SuggestFromList(field.offers, case_sensitive=False),
            )
            for field in fields
        }
        self._verdict = Static(id="verdict")

    def compose(self) -> ComposeResult:
        keys = list(self._inputs)
        half = -(-len(keys) // 2) if len(keys) > 10 else len(keys)
        with self.frame():
            with Grid(classes="wide" if half < len(keys) else ""):
                for key in (key for row in range(half) for key in keys[row::half]):
                    yield self._labels[key]
                    yield self._inputs[key]
            yield self._verdict
            yield Static("↑ ↓ tab field   enter done   esc cancel", classes="hint")

    def _complete(self) -> None:
        """Leaving a field takes the completion that it shows."""
        for field in self._fields:
            typed = self._inputs[field.key]
            offers = [offer for offer in field.offers if fold(offer).startswith(fold(typed.value))]
            if (
                typed.has_focus
                and typed.value
                and offers
                and fold(typed.value) not in map(fold, offers)
            ):
                typed.value = offers[0]

    def action_step(self, step: int) -> None:
        self._complete()
        inputs = list(self._inputs.values())
        place = next((i for i, each in enumerate(inputs) if each is self.focused), 0)
        self.set_focus(inputs[(place + step) % len(inputs)])

    def on_descendant_focus(self) -> None:
        self._check()

    def on_input_changed(self) -> None:
        self._check()

    def on_input_submitted(self) -> None:
        self._complete()
        if (result := self._check()) is not None:
            self.finish(result)

    def _check(self) -> T | None:
        values = {
            key: each.value.strip() for key, each in self._inputs.items() if each.value.strip()
        }
        result: Any = None
        errors: dict[str, str] = {}
        try:
            result = self._read(values)
        except FieldErrors as invalid:
            errors = invalid.errors
        except Refusal as refusal:
            errors = {"": str(refusal)}
        for key, label in self._labels.items():
            label.set_class(key in errors or (key == "hp" and "lp" in errors), "wrong")
        field = next(
            (f for f in self._fields if self._inputs[f.key] is self.focused), self._fields[0]
        )
        wrong = [key for key in errors if not errors[key].endswith(IS_MISSING)]
        lines = [[Span(field.hint, "muted")]]
        lines += [[Span(errors[key], "bad")] for key in sorted(wrong, key=field.key.__ne__)[:3]]
        if missing := [cause.split()[0] for key, cause in errors.items() if key not in wrong]:
            lines.append([Span(f"Still needed: {', '.join(missing)}", "warning")])
        self._verdict.update(text_of(self, *lines))
        return None if errors else result
