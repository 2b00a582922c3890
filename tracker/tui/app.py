"""The GM's app: it routes keys in order, and moves between the fight, home and the builder."""

import asyncio
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from textual import events
from textual.screen import Screen

from tracker.config import themes
from tracker.config.settings import Settings, save_setting
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.sharing.address import Address
from tracker.text import fold
from tracker.tui.base_app import BaseApp
from tracker.tui.fight.controller import FightController
from tracker.tui.fight.model import FightModel
from tracker.tui.fight.overlays.sharing import show_sharing
from tracker.tui.fight.screen import FightScreen
from tracker.tui.host import ValueT
from tracker.tui.key_queue import KeyQueue, Typed
from tracker.tui.sharing import AppSharing
from tracker.views.lines import Line

if TYPE_CHECKING:
    from tracker.sharing.protocol import OpenServer

_BURST_SECONDS = 0.2
# A line that starts with an armour class, or a key for one in JSON.
_IS_A_STAT_BLOCK = re.compile(
    r'(?i)[\r\n][-*>_ ]{0,9}(?:armou?r class|ac)\b|"(?:armor_class|ac)" ?:'
)


class TrackerApp(BaseApp):
    """It is the screens' `Host`. Screens other than the fight are imported when first shown."""

    def __init__(
        self,
        settings: Settings,
        session: Session | None = None,
        open_server: "OpenServer | None" = None,
        share: Address | None = None,
    ) -> None:
        super().__init__(settings)
        self.fight_screen = FightScreen(lambda: self.colours)
        self.notices = [*settings.warnings, *self.theme_notices]
        self.key_queue = KeyQueue(self, self._deliver, self._handle_exception)
        self.sharing, self._share_at = AppSharing(self, open_server), share
        self._is_redraw_due = False
        self._long_step_began = 0.0
        self._exit_messages: list[str] = []
        if session:
            self._enter_fight(session)

    @property
    def controller(self) -> FightController | None:
        return self.fight_screen.controller

    def get_default_screen(self) -> Screen[None]:
        return self.fight_screen

    def on_mount(self) -> None:
        if self.controller:
            self.call_after_refresh(self.controller.model.request_forecast)
            if self._share_at:
                self.call_after_refresh(self._start_sharing, self.controller.model, self._share_at)
        else:
            self.go_home()

    def _start_sharing(self, model: FightModel, address: Address) -> None:
        show_sharing(model, address)
        self.redraw()

    def try_for_player(self, work: Callable[[], None]) -> bool:
        if not self.controller:
            work()
        elif not self.controller.run_for_player(work):
            return False
        self.redraw()
        return True

    def report(self, message: str) -> None:
        if self.controller:
            self.controller.model.show_message(message, "bad")
            self.redraw()

    def on_unmount(self) -> None:
        self.sharing.stop()
        self._leave_fight()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, Typed) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Key) and event.key == "ctrl+c":
            self.exit()
        elif isinstance(event, events.Key) and event.key == "escape" and self._stop_long_step():
            self.redraw()
        elif self.key_queue.is_idle and self.screen is self.fight_screen:
            await self._deliver(event)
        else:
            self.key_queue.add(event)

    def _takes_as_stat_block(self, text: str) -> bool:
        if not _IS_A_STAT_BLOCK.search(text):
            return False
        from tracker.tui import pasting

        if not self.controller or self.screen is not self.fight_screen:
            return pasting.paste_into_builder(self, text)
        pasting.paste_into_fight(self, self.controller.model, text)
        self.redraw()
        return True

    async def _deliver(self, event: Typed) -> None:
        if isinstance(event, events.Paste) and self._takes_as_stat_block(event.text):
            return
        if not self.controller or self.screen is not self.fight_screen:
            await super().on_event(event)
        elif self.return_code is None:  # Keys that follow `q` are not for the fight.
            if isinstance(event, events.Paste):
                self.controller.paste(event.text)
            else:
                is_text = event.character and event.is_printable
                self.controller.handle_key(str(event.character) if is_text else event.key)
            self.redraw()

    def run_long_step(self) -> None:
        self._long_step_began = time.monotonic()
        self.key_queue.hold_until(self._continue_long_step())

    async def _continue_long_step(self) -> None:
        while (
            self.controller and self.controller.model.session.long_step and self.return_code is None
        ):
            self.controller.model.continue_long_step()
            self.redraw()
            await asyncio.sleep(0.01)  # Lets keys in and the screen out.

    def _stop_long_step(self) -> bool:
        if not (self.controller and self.controller.model.session.long_step):
            return False
        # An Escape in the middle of a burst was typed for whatever comes after the step.
        is_typed_ahead = time.monotonic() - self._long_step_began < _BURST_SECONDS
        if is_typed_ahead and self.key_queue.has_waiting_keys:
            return False
        self.key_queue.drop_waiting_keys()
        self.controller.model.cancel_long_step()
        return True

    def post(self, callback: Callable[[], None]) -> None:
        with suppress(RuntimeError):
            self.call_later(callback)

    def redraw(self) -> None:
        """Once for all the keys of a burst."""
        if not self._is_redraw_due:
            self._is_redraw_due = True
            self.call_later(self._redraw_now)

    def _redraw_now(self) -> None:
        self.sharing.run_held()
        self._is_redraw_due = False
        self.fight_screen.canvas.redraw()

    def pick(
        self, title: str, rows: Sequence[tuple[Line, ValueT]], on_result: Callable[[ValueT], object]
    ) -> None:
        from tracker.tui.widgets.picker import Picker

        def on_picked(value: ValueT) -> None:
            on_result(value)
            self.redraw()

        self.push_screen(Picker(title, rows, on_picked))

    def open_fight(self, session: Session) -> None:
        self._leave_fight()
        controller = self._enter_fight(session)
        while len(self.screen_stack) > 1:
            self.pop_screen()
        controller.model.request_forecast()
        self.redraw()

    def go_home(self) -> None:
        from tracker.tui.home.screen import HomeScreen

        if self._may_leave_fight():
            self._leave_fight()
            self.push_screen(HomeScreen())

    def next_fight(self) -> None:
        from tracker.tui.home.next_fight import ask_for_next_fight

        if self.controller and self._may_leave_fight():
            ask_for_next_fight(self, self.controller.model.session.history)

    def next_theme(self) -> str:
        names, current = list(themes.theme_files()), fold(self.settings.theme)
        name = names[(names.index(current) + 1) % len(names)] if current in names else names[0]
        self.settings.theme = name
        theme, notices = themes.theme_or_default(name)
        self.apply_theme(theme)
        if notices:
            return notices[0]
        try:
            save_setting("theme", name)
        except Refusal as refusal:
            return f"Theme: {name}, but it cannot be remembered. {refusal}"
        return f"Theme: {name}"

    def shutdown(self) -> list[str]:
        self.sharing.stop()
        self._leave_fight()
        return self._exit_messages

    def _enter_fight(self, session: Session) -> FightController:
        notices, self.notices = [*self.notices, *session.notices], []
        self.fight_screen.controller = FightController(session, self, notices)
        self.sharing.follow(session)
        return self.fight_screen.controller

    def _may_leave_fight(self) -> bool:
        if self.controller and self.controller.model.session.journal.problem:
            self.controller.model.show_message(
                "The fight is not saved. First type :save PATH, or quit.", "bad"
            )
            return False
        return True

    def _leave_fight(self) -> None:
        if controller := self.controller:
            self.sharing.follow(None)
            self.fight_screen.controller = None
            self._exit_messages = [controller.model.close()]
