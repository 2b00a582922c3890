"""What the menu screens are made of."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from textual.binding import Binding
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from tracker.errors import Refusal
from tracker.tui.drawing import width_of
from tracker.views.lines import Line, Span

if TYPE_CHECKING:
    from tracker.tui.app import TrackerApp

T = TypeVar("T")
_LEAST_FOR_DETAIL = 18  # Rows. With fewer, the list comes first.


def text_of(node: DOMNode, *lines: Line) -> Content:
    return cast("TrackerApp", node.app).colours.content(*lines)


class ValueList(OptionList, Generic[T]):
    """A list whose rows stand for values. A row with no value is a heading."""

    DEFAULT_CSS = """
    ValueList, ValueList:focus {
        border: none; padding: 0; background: $background; background-tint: $background 0%;
        text-wrap: nowrap; text-overflow: ellipsis; scrollbar-size-vertical: 1;
    }
    ValueList > .option-list--option-highlighted,
    ValueList:focus > .option-list--option-highlighted {
        background: $surface; text-style: bold;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[Line, T | None]] = []
        self._marked: int | None = None

    @property
    def chosen(self) -> T | None:
        place = self.highlighted
        return self._rows[place][1] if place is not None and place < len(self._rows) else None

    def show(self, rows: Sequence[tuple[Line, T | None]], keep: T | None = None) -> None:
        self._rows, self._marked = list(rows), None
        self.set_options(
            Option(self._prompt(place), disabled=value is None)
            for place, (_, value) in enumerate(rows)
        )
        places = [place for place, (_, value) in enumerate(rows) if value is not None]
        kept = [place for place in places if rows[place][1] == keep]
        self.highlighted = (kept or places)[0] if places else None
        self._mark()

    def on_option_list_option_highlighted(self) -> None:
        self._mark()

    def action_page_up(self) -> None:
        self._turn_page(-1)

    def action_page_down(self) -> None:
        self._turn_page(1)

    def _turn_page(self, way: int) -> None:
        # Textual's own fails if the list has changed and is not yet drawn.
        goal = (self.highlighted or 0) + way * max(1, self.size.height)
        places = [place for place, (_, value) in enumerate(self._rows) if value is not None]
        self.highlighted = min(places, key=lambda place: abs(place - goal), default=None)

    def _mark(self) -> None:
        """Colour is never the only signal."""
        before, self._marked = self._marked, self.highlighted
        for place in {before, self._marked}:
            if place is not None and place < len(self._rows):
                self.replace_option_prompt_at_index(place, self._prompt(place))

    def _prompt(self, place: int) -> Content:
        line, value = self._rows[place]
        mark = "" if value is None else "» " if place == self._marked else "  "
        return text_of(self, [Span(mark, "accent bold"), *line])


class MenuScreen(Screen[None]):
    """A list, a few lines about what is chosen, a message and the keys."""

    DEFAULT_CSS = """
    MenuScreen { padding: 0 1; background: $background; }
    MenuScreen > #heading { height: auto; max-height: 2; }
    MenuScreen > ValueList, MenuScreen > ValueList:focus {
        height: 1fr; max-height: 100%; border: round $secondary;
    }
    MenuScreen > #detail { height: 2; }
    MenuScreen > #keys { height: auto; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.heading = Static(id="heading")
        self.detail = Static(id="detail")
        self.keys = Static(id="keys")
        self.has_message = False

    @property
    def tracker(self) -> "TrackerApp":
        return cast("TrackerApp", self.app)

    def show_keys(self) -> None:
        """A footer that wraps, so that every key shows at 80 columns."""
        rows: list[Line] = [[]]
        for binding in self.BINDINGS:
            if isinstance(binding, Binding) and binding.show and self.offers(binding.action):
                key = Span(binding.key_display or binding.key, "accent bold")
                hint = [key, Span(f" {binding.description}  ", "muted")]
                if width_of(rows[-1] + hint) > self.app.size.width - 2:
                    rows.append([])
                rows[-1] += hint
        is_low = self.app.size.height < _LEAST_FOR_DETAIL
        self.keys.update(text_of(self, *rows[: 2 if is_low else None]))
        self.detail.display = self.has_message or not is_low

    def on_resize(self) -> None:
        self.show_keys()

    def offers(self, action: str) -> bool:
        """Whether the action applies to what is chosen."""
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.offers(action)

    def tell(self, text: object, role: str = "good") -> None:
        lines = [[Span(line, role)] for line in str(text).split("\n")]
        self.has_message = bool(text)
        self.detail.display |= self.has_message
        self.detail.styles.height = "auto"
        self.detail.styles.max_height = "50%"
        self.detail.update(text_of(self, *lines))

    def describe(self, *lines: Line) -> None:
        self.has_message = False
        self.detail.styles.height = 2
        self.detail.update(text_of(self, *lines))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.tell(refusal, "bad")
