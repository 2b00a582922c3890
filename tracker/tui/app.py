"""The GM's app: it routes keys in order, and moves between the fight, home and the builder."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual import events
from textual.message_pump import MessagePump
from textual.screen import Screen

from tracker.config import themes
from tracker.config.settings import Settings, save_setting
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.text import fold
from tracker.tui.base_app import BaseApp
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.screen import FightScreen

Typed = events.Key | events.Paste


class TrackerApp(BaseApp):
    TITLE = "tracker"

    def __init__(self, settings: Settings, session: Session | None = None) -> None:
        super().__init__(settings)
        self.fight_screen = FightScreen(lambda: self.colours)
        self.notices = [*settings.warnings, *self.theme_notices]
        self.typed_ahead: deque[Typed] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._redraw_is_due = False
        self._exit_messages: list[str] = []
        if session:
            self._seat(session)

    @property
    def controller(self) -> FightController | None:
        return self.fight_screen.controller

    def get_default_screen(self) -> Screen[None]:
        return self.fight_screen

    def on_mount(self) -> None:
        if self.controller:
            self.call_after_refresh(self.controller.ask_forecast)
        else:
            self.go_home()

    def on_unmount(self) -> None:
        self._leave_fight()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, Typed) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Key) and event.key == "ctrl+c":
            self.exit()
        elif self.typed_ahead or not self._give_to_desk(event):
            self.typed_ahead.append(event)
            if len(self.typed_ahead) == 1:
                self._draining = asyncio.create_task(self._drain())

    def _give_to_desk(self, event: Typed) -> bool:
        if not self.controller or self.screen is not self.fight_screen:
            return False
        if self.return_code is None:  # Keys that follow `q` are not for the fight.
            if isinstance(event, events.Paste):
                self.controller.paste(event.text)
            else:
                self.controller.handle_key(
                    event.character if event.character and event.is_printable else event.key
                )
            self.redraw()
        return True

    async def _drain(self) -> None:
        """Stock widgets answer a key by messages, so each must be done before the next is given."""
        try:
            while self.typed_ahead and self.return_code is None:
                await self._let_settle()
                if not self._give_to_desk(self.typed_ahead[0]):
                    await super().on_event(self.typed_ahead[0])
                    await self._let_settle()
                self.typed_ahead.popleft()
        except Exception as error:
            self._handle_exception(error)

    async def _let_settle(self) -> None:
        """Waits until messages have bubbled from the focus to the app, on a steady screen."""
        seen = None
        while self.screen_stack and seen != (seen := (self.screen, self.focused)):
            path: list[Any] = (self.focused or self.screen).ancestors_with_self
            for pump in path * 2:
                await _caught_up(pump)

    def post(self, callback: Callable[[], None]) -> None:
        """From any thread."""
        with suppress(RuntimeError):
            self.call_later(callback)

    def redraw(self) -> None:
        """Once for all the keys of a burst."""
        if not self._redraw_is_due:
            self._redraw_is_due = True
            self.call_later(self._redraw_now)

    def _redraw_now(self) -> None:
        self._redraw_is_due = False
        self.fight_screen.canvas.redraw()

    def open_fight(self, session: Session) -> None:
        self._leave_fight()
        self._seat(session)
        while len(self.screen_stack) > 1:
            self.pop_screen()
        assert self.controller
        self.controller.ask_forecast()
        self.redraw()

    def go_home(self) -> None:
        from tracker.tui.home.screen import HomeScreen

        if self._may_leave_fight():
            self._leave_fight()
            self.push_screen(HomeScreen())

    def next_fight(self) -> None:
        from tracker.tui.home.next_fight import carry_on

        if self.controller and self._may_leave_fight():
            carry_on(self, self.controller.session.history)

    def _may_leave_fight(self) -> bool:
        if self.controller and self.controller.session.journal.problem:
            self.controller.tell("The fight is not saved. First type :save PATH, or quit.", "bad")
            return False
        return True

    def next_theme(self) -> str:
        names = list(themes.theme_files())
        now = fold(self.settings.theme)
        name = names[(names.index(now) + 1) % len(names)] if now in names else names[0]
        self.settings.theme = name
        theme, notices = themes.theme_or_default(name)
        self.apply_theme(theme)
        try:
            if not notices:
                save_setting("theme", name)
        except Refusal as refusal:
            notices = [f"Theme: {name}, but it cannot be remembered. {refusal}"]
        return notices[0] if notices else f"Theme: {name}"

    def shutdown(self) -> list[str]:
        self._leave_fight()
        return self._exit_messages

    def _seat(self, session: Session) -> None:
        self.fight_screen.controller = FightController(
            session, self, [*self.notices, *session.notices]
        )
        self.notices = []

    def _leave_fight(self) -> None:
        if controller := self.controller:
            self.fight_screen.controller = None
            self._exit_messages = [controller.close()]


async def _caught_up(pump: MessagePump) -> None:
    done = asyncio.Event()
    if pump.call_later(done.set):
        # A widget that is being removed never gets to it.
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), 0.5)
