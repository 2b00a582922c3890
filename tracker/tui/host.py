"""What a screen may ask of the app. It lets the screens do without importing the app."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from tracker.config.settings import Settings
from tracker.session.session import Session
from tracker.tui.colours import Colours
from tracker.tui.sharing import AppSharing
from tracker.views.lines import Line

ValueT = TypeVar("ValueT")


class Host(Protocol):
    settings: Settings
    colours: Colours
    sharing: AppSharing
    notices: list[str]  # From the start, and not yet shown.

    def post(self, callback: Callable[[], None]) -> None:
        """Calls it in the app's thread. Any thread may ask."""

    def redraw(self) -> None: ...

    def run_long_step(self) -> None:
        """Continues the session's long step a slice at a time. Meanwhile, only Escape is heard."""

    def pick(
        self, title: str, rows: Sequence[tuple[Line, ValueT]], on_result: Callable[[ValueT], object]
    ) -> None:
        """Opens the search list."""

    def next_theme(self) -> str:
        """Returns what to tell the GM."""

    def copy_to_clipboard(self, text: str) -> None:
        """It asks the terminal, which may not oblige and does not say."""

    def open_fight(self, session: Session) -> None: ...
    def next_fight(self) -> None: ...
    def go_home(self) -> None: ...
    def exit(self) -> None: ...
