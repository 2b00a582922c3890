"""What the GM's app and the players' have in common: a theme, and a clean way out."""

import asyncio
import gc
import os
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path

from textual.app import App

from tracker.config.settings import Settings
from tracker.config.themes import Theme, theme_or_default
from tracker.tui import terminal_input
from tracker.tui.colours import Colours

_theme_numbers = count()


class BaseApp(App[None]):
    TITLE = "tracker"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False  # Ours is the search list, filled from the table of actions.

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.failure: Exception | None = None
        theme, self.theme_notices = theme_or_default(settings.theme)
        self.apply_theme(theme)

    def apply_theme(self, theme: Theme) -> None:
        self.colours = Colours(theme)
        name = f"tracker-{next(_theme_numbers)}"
        self.register_theme(self.colours.for_textual(name))
        self.theme = name

    def run_to_the_end(self) -> tuple[int, list[str]]:
        """Runs the app. Gives the exit status, and what to say once the terminal is restored."""
        terminal_input.install()
        gc.freeze()  # What is loaded by now stays, so the collector can skip it.
        try:
            self.run()
        except Exception as error:
            self.failure = error
        finally:
            exit_messages = self.shutdown()
        if not self.failure:
            return self.return_code or 0, exit_messages
        from tracker.config.crash_reports import report_error

        return 70, [report_error(self.failure), *exit_messages]

    def shutdown(self) -> list[str]:
        """Closes what is open, and returns what to print."""
        return []

    def on_load(self) -> None:
        # Windows has no such handlers, and only the main thread may set them.
        with suppress(NotImplementedError, AttributeError, RuntimeError):
            if not self.is_headless:
                loop = asyncio.get_running_loop()
                loop.add_signal_handler(signal.SIGTERM, self.exit)
                loop.add_signal_handler(signal.SIGINT, self.exit)
                loop.add_signal_handler(signal.SIGHUP, self._hang_up)

    def _hang_up(self) -> None:
        """The terminal is gone, so there is nothing to restore and nobody to tell."""
        try:
            self.shutdown()
        finally:
            os._exit(1)

    def _handle_exception(self, error: Exception) -> None:
        # Textual has no public hook for this, and would print a traceback with every local.
        self.failure = self.failure or error
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self.exit(return_code=70)
