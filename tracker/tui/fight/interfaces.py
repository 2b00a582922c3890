"""The two things that can take a key before the table of actions does."""

from abc import ABC, abstractmethod

from tracker.engine.pending import RuleCommand
from tracker.tui.drawing import Pane
from tracker.tui.widgets.footer import Hint


class Mode(ABC):
    """Something half entered, such as a command or a move. Escape cancels it."""

    hints: tuple[Hint, ...] = ()
    command: RuleCommand | None = None  # What Enter would do on this turn.

    @property
    def is_about_open_step(self) -> bool:
        """If so, it would mean something else once a player had answered."""
        return True

    @abstractmethod
    def handle_key(self, key: str) -> bool:
        """False ends the mode, and the key then counts as usual."""

    def cancel(self) -> None:  # noqa: B027 - Most have nothing to take back.
        """Takes back whatever the mode has changed on the screen."""


class Overlay(ABC):
    """A page that lies over the panes."""

    hints: tuple[Hint, ...] = ()
    takes_every_key = True
    is_boxed = True

    @abstractmethod
    def pane(self, width: int, height: int) -> Pane: ...

    @abstractmethod
    def handle_key(self, key: str) -> bool:
        """False passes the key on."""

    def height(self, available: int) -> int:
        return available

    def close(self) -> None:  # noqa: B027 - Most hold nothing.
        """Stops whatever it has started."""
