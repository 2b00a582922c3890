"""The frame that the home screen and the builder share."""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from tracker.config.settings import save_setting
from tracker.dice.modes import DICE_MODES_IN_WORDS, DiceMode
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.tui.drawing import fit, width_of
from tracker.tui.host import Host
from tracker.tui.widgets.base import STYLESHEET, content_of, host_of
from tracker.tui.widgets.canvas import Canvas
from tracker.tui.widgets.footer import footer_lines
from tracker.tui.widgets.messages import ShowsMessages
from tracker.tui.widgets.value_list import ValueList
from tracker.views.lines import Line, Span

T = TypeVar("T")

_MIN_WIDTH_FOR_PREVIEW = 70
_MIN_HEIGHT_FOR_ALL_KEYS = 18
_LEAST_PREVIEW_WIDTH = 34
_USUAL_LIST_WIDTH = 56
_AROUND_A_ROW = 5  # The borders, the mark of the chosen row and the scroll bar.


class MenuScreen(Screen[None], ShowsMessages, Generic[T]):
    """A heading, a list with a preview of what is chosen beside it, and the keys."""

    CSS_PATH = STYLESHEET

    def __init__(self) -> None:
        super().__init__()
        self.heading = Static(id="heading")
        self.choices: ValueList[T] = ValueList()
        self.preview = Canvas(self._draw_preview, lambda: self.host.colours, id="preview")
        self._message = Static(id="message")
        self._footer = Static(id="footer")

    def compose(self) -> ComposeResult:
        self._message.display = False
        yield self.heading
        yield Horizontal(self.choices, self.preview)
        yield from (self._message, self._footer)

    def rows(self, width: int) -> list[tuple[Line, T | None]]:
        """Returns the list's rows, which should not be wider."""
        raise NotImplementedError

    def show_rows(self, choose: T | None = None) -> None:
        self.choices.show(self._fitted_rows(), self.choices.chosen if choose is None else choose)

    def _fitted_rows(self) -> list[tuple[Line, T | None]]:
        """Gives the list the width that its rows need, and the preview the rest."""
        most = least = total = self.app.size.width - 2
        if self.app.size.width >= _MIN_WIDTH_FOR_PREVIEW:
            most = total - max(_LEAST_PREVIEW_WIDTH, total * 2 // 5)
            least = min(_USUAL_LIST_WIDTH, total // 2)
        rows = self.rows(max(1, most - _AROUND_A_ROW))
        needed = max((width_of(line) for line, _ in rows), default=0) + _AROUND_A_ROW
        self.choices.styles.width = max(least, min(needed, most))
        return rows

    def preview_lines(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def _draw_preview(self, width: int, height: int) -> list[Line]:
        return [fit([Span(" "), *line], width) for line in self.preview_lines(width - 2, height)]

    @property
    def host(self) -> Host:
        return host_of(self)

    def show_keys(self) -> None:
        hints = [
            (binding.key_display or binding.key, binding.description)
            for binding in self.BINDINGS
            if isinstance(binding, Binding) and binding.show and self.is_available(binding.action)
        ]
        width, height = self.app.size
        is_low = height < _MIN_HEIGHT_FOR_ALL_KEYS
        lines = footer_lines(hints, width - 4, max_rows=2 if is_low else len(hints))
        self._footer.update(content_of(self, *lines))
        self.preview.display = width >= _MIN_WIDTH_FOR_PREVIEW

    def on_resize(self) -> None:
        if self.choices.option_count:
            self.choices.reword(self._fitted_rows())
        self.show_keys()

    def is_available(self, action: str) -> bool:
        """Whether the action applies to what is chosen."""
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.is_available(action)

    def show_message(self, message: object, role: str = "good") -> None:
        self._message.display = True
        self._message.update(
            content_of(self, *[[Span(line, role)] for line in str(message).split("\n")])
        )

    def clear_message(self) -> None:
        self._message.display = False

    def start_fight(self, start: Callable[[DiceMode], Session]) -> None:
        """Before the GM's first, it asks who rolls, and remembers the answer."""
        settings = self.host.settings

        def begin(mode: DiceMode) -> None:
            with self.showing_refusals():
                session = start(mode)
                if not settings.has_chosen_dice:
                    settings.dice, settings.has_chosen_dice = mode, True
                    with suppress(Refusal):  # It is then asked again next time.
                        save_setting("dice", mode)
                self.host.open_fight(session)

        if settings.has_chosen_dice:
            begin(settings.dice)
        else:
            rows = [([Span(text)], mode) for mode, text in DICE_MODES_IN_WORDS.items()]
            self.host.pick("Who rolls the dice? In a fight, D changes it", rows, begin)
