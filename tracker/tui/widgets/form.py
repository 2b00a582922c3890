"""A form that checks its fields as they are typed."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Label, Static

from tracker.errors import Refusal
from tracker.files.validation import IS_MISSING, FieldErrors
from tracker.text import fold_loosely, printable, starts_words_of
from tracker.tui.widgets.base import content_of
from tracker.tui.widgets.dialogs import Dialog
from tracker.tui.widgets.footer import Hint
from tracker.tui.widgets.picker import Picker
from tracker.views.lines import Line, Span, pad

T = TypeVar("T")

_MAX_MATCHES_SHOWN = 3
_MAX_FOLDED_NAMED = 3


class FormChoice(NamedTuple):
    text: str  # What the field shows.
    detail: str = ""  # Such as a weapon's numbers.
    value: str | None = None  # What the field then gives, if that is not its text.


class FormField(NamedTuple):
    key: str
    value: str = ""
    hint: str = ""
    choices: Sequence[FormChoice] = ()
    label: str = ""  # If it is not the key.
    is_list: bool = False  # Its choices are listed with commas.
    is_folded: bool = False  # It shows only once the GM goes past the others.
    has_examples: bool = False  # Its choices are to start from, so none is taken unasked.
    if_empty: str = ""  # What it means to leave it empty, such as `unarmed`.


class _TextInput(Input):
    class WantsList(Message):
        pass

    has_choices = False

    def replace(self, text: str, start: int, end: int) -> None:
        """A space in place of the whole text, or after a comma, asks for the list."""
        is_fresh = not (self.value[:start] + self.value[end:]) or self.value[:start].endswith(", ")
        if text == " " and self.has_choices and is_fresh:
            self.post_message(self.WantsList())
        else:
            super().replace(printable(text), start, end)


class Form(Dialog[T]):
    """`read` turns the filled fields into the result, or refuses them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "move_focus(1)", show=False, id="next-field"),
        Binding("up,shift+tab", "move_focus(-1)", show=False, id="previous-field"),
        Binding("ctrl+s", "submit", show=False, id="submit"),
    ]
    HINTS: ClassVar[tuple[Hint, ...]] = (("↑ ↓ tab", "field"), ("enter", "done"), ("esc", "cancel"))

    def __init__(
        self,
        title: str,
        fields: Sequence[FormField],
        read: Callable[[dict[str, str]], T],
        on_result: Callable[[T], object],
    ) -> None:
        super().__init__(title, on_result)
        self._fields, self._read = fields, read
        self._labels = {field.key: Label(Content(field.label or field.key)) for field in fields}
        self._inputs = {field.key: _input_for(field) for field in fields}
        self._is_unfolded = not any(field.is_folded for field in fields)
        self._more, self._feedback = Static(id="more"), Static(id="feedback")

    def compose_body(self) -> ComposeResult:
        with Grid():
            for field in self._fields:
                for widget in (self._labels[field.key], self._inputs[field.key]):
                    widget.display = not field.is_folded
                    yield widget
        labels = [field.label.lower() for field in self._fields if field.is_folded]
        named, others = labels[:_MAX_FOLDED_NAMED], labels[_MAX_FOLDED_NAMED:]
        folded = ", ".join(named) + (f" and {len(others)} more" if others else "")
        self._more.update(content_of(self, [Span("↓ ", "accent bold"), Span(folded, "muted")]))
        self._more.display = not self._is_unfolded
        yield self._more
        yield self._feedback

    @property
    def _focused_field(self) -> FormField:
        focused = (field for field in self._fields if self._inputs[field.key] is self.focused)
        return next(focused, self._fields[0])

    def action_move_focus(self, step: int) -> None:
        self._take_match()
        shown = [field for field in self._fields if self._is_unfolded or not field.is_folded]
        index = self._fields.index(self._focused_field) + step
        self._focus(self._fields[index % len(self._fields)] if index >= 0 else shown[-1])

    def _focus(self, field: FormField) -> None:
        if field.is_folded and not self._is_unfolded:
            self._is_unfolded, self._more.display = True, False
            for widget in (*self._labels.values(), *self._inputs.values()):
                widget.display = True
        self.set_focus(self._inputs[field.key])
        self.call_after_refresh(self._inputs[field.key].scroll_visible, animate=False)

    def on_descendant_focus(self) -> None:
        self._check()

    def on_input_changed(self) -> None:
        self._check()

    def on_input_submitted(self) -> None:
        self.press_enter()

    def press_enter(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        self._take_match()
        result, errors = self._check()
        focused = self._focused_field
        later = self._fields[self._fields.index(focused) + 1 :]
        if result is not None:
            self.finish(result)
        elif focused.key not in errors:
            wrong = [field for field in self._fields if field.key in errors]
            self._focus(([field for field in later if not field.is_folded] + wrong + [focused])[0])

    @on(_TextInput.WantsList)
    def _open_list(self) -> None:
        field = self._focused_field
        text_input = self._inputs[field.key]

        def take(text: str) -> None:
            earlier = text_input.value.rstrip(", ") if field.is_list else ""
            text_input.value = f"{earlier}, {text}" if earlier else text
            text_input.cursor_position = len(text_input.value)
            if not (field.is_list or field.has_examples):
                self.action_move_focus(1)

        width = max(len(choice.text) for choice in field.choices) + 2
        rows = [(_choice_row(choice, width), choice.text) for choice in field.choices]
        self.app.push_screen(Picker(field.label or field.key, rows, take))

    def _take_match(self) -> None:
        """Leaving a field takes the first choice that it shows."""
        field = self._focused_field
        text_input = self._inputs[field.key]
        earlier, typed = _split_last(field, text_input.value)
        if matches := _matches(field, typed):
            text_input.value = earlier + matches[0].text

    def _check(self) -> tuple[T | None, dict[str, str]]:
        """Shows what is wrong, and returns the result if nothing is."""
        focused = self._focused_field
        texts = {key: each.value.strip() for key, each in self._inputs.items()}
        earlier, typed = _split_last(focused, texts[focused.key])
        if matches := _matches(focused, typed):
            texts[focused.key] = earlier + matches[0].text
        values = {field.key: _value_of(field, texts[field.key]) for field in self._fields}
        result, errors = None, {}
        try:
            result = self._read({key: value for key, value in values.items() if value})
        except FieldErrors as invalid:
            errors = invalid.errors
        except Refusal as refusal:
            errors = {"": str(refusal)}
        for key, label in self._labels.items():
            label.set_class(key in errors and IS_MISSING not in errors[key], "wrong")
        lines = _feedback_lines(self._fields, focused, matches, errors)
        self._feedback.update(content_of(self, *lines))
        return result, errors


class StepByStepForm(Form[T]):
    """For something new. Enter goes through its main fields, even if they are filled already."""

    HINTS = (
        ("enter", "next field, then done"),
        ("↑ ↓", "field"),
        ("^s", "done"),
        ("esc", "cancel"),
    )

    def press_enter(self) -> None:
        main = [field for field in self._fields if not field.is_folded]
        if (focused := self._focused_field) not in main[:-1]:
            self.action_submit()
        elif focused.key not in self._check()[1]:
            self.action_move_focus(1)


def _input_for(field: FormField) -> _TextInput:
    shown = next((each.text for each in field.choices if each.value == field.value), field.value)
    placeholder = "type, or space for a list" if field.choices else ""
    placeholder = f"{field.if_empty} ({placeholder})" if field.if_empty else placeholder
    text_input = _TextInput(shown, placeholder, compact=True, max_length=2_000)
    text_input.has_choices = bool(field.choices)
    return text_input


def _value_of(field: FormField, text: str) -> str:
    chosen = next((each for each in field.choices if each.text == text), None)
    return text if not chosen or chosen.value is None else chosen.value


def _split_last(field: FormField, text: str) -> tuple[str, str]:
    earlier, comma, last = text.rpartition(",") if field.is_list else ("", "", text)
    return f"{earlier}, " if comma else "", last.strip()


def _matches(field: FormField, typed: str) -> list[FormChoice]:
    """By any word. An exact one comes first, and then those that start so."""
    if field.has_examples:
        return []
    wanted = fold_loosely(typed)
    found = [
        each
        for each in field.choices
        if typed and (starts_words_of(each.text, typed) or each.value == typed)
    ]
    return sorted(
        found,
        key=lambda each: (
            wanted not in (fold_loosely(each.text), each.value),
            not fold_loosely(each.text).startswith(wanted),
        ),
    )


def _choice_row(choice: FormChoice, width: int) -> Line:
    return [Span(pad(choice.text, width)), Span(choice.detail, "dice")]


def _feedback_lines(
    fields: Sequence[FormField],
    focused: FormField,
    matches: list[FormChoice],
    errors: dict[str, str],
) -> list[Line]:
    shown = [each for each in matches[:_MAX_MATCHES_SHOWN] if each.detail or len(matches) > 1]
    width = max((len(each.text) for each in shown), default=0) + 2
    lines = [
        [Span("  " if index else "» ", "accent bold"), *_choice_row(each, width)]
        for index, each in enumerate(shown)
    ]
    if not shown:
        hints = [focused.hint, "Space lists the choices" if focused.choices else ""]
        lines.append([Span(". ".join(filter(None, hints)), "muted")])

    labels = {field.key: field.label or field.key for field in fields}
    wrong = [key for key, error in errors.items() if IS_MISSING not in error]
    wrong.sort(key=lambda key: key != focused.key)
    for key in wrong[:2]:
        _, colon, why = errors[key].partition(": ")
        lines.append(
            [Span(f"{labels[key]}: {why}" if colon and key in labels else errors[key], "bad")]
        )
    missing = [labels[key] for key in labels if IS_MISSING in errors.get(key, "")]
    if IS_MISSING in errors.get("", ""):
        missing.append(errors[""].removesuffix(IS_MISSING))
    if missing:
        lines.append([Span(f"Still needed: {', '.join(missing)}", "warning")])
    return lines
