"""Keeps keys in order on screens made of Textual's own widgets.

Those widgets answer a key by sending messages, so in a burst a later key could overtake the effects
of an earlier one. The queue hands over one key at a time, and waits for its messages to settle.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

Typed = events.Key | events.Paste

_MAX_WAIT_SECONDS = 0.5


class KeyQueue:
    def __init__(
        self,
        app: App[None],
        deliver: Callable[[Typed], Awaitable[None]],
        on_error: Callable[[Exception], None],
    ) -> None:
        self._app, self._deliver, self._on_error = app, deliver, on_error
        self._waiting: deque[Typed] = deque()
        self._work: Awaitable[None] | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def is_idle(self) -> bool:
        return self._task is None

    @property
    def has_waiting_keys(self) -> bool:
        return bool(self._waiting)

    def drop_waiting_keys(self) -> None:
        self._waiting.clear()

    def hold_until(self, work: Awaitable[None]) -> None:
        """No key is delivered before the work is done."""
        self._work = work
        self._start()

    def add(self, event: Typed) -> None:
        self._waiting.append(event)
        self._start()

    def _start(self) -> None:
        self._task = self._task or asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        try:
            await self._settle()
            while self._work or (self._waiting and self._app.return_code is None):
                if work := self._work:
                    self._work = None
                    await work
                else:
                    await self._deliver(self._waiting.popleft())
                await self._settle()
        except Exception as error:
            self._on_error(error)
        finally:
            self._task = None

    async def _settle(self) -> None:
        """Waits until messages have bubbled from the focus to the app, and neither has changed."""
        app, settled = self._app, None
        while app.screen_stack and settled != (app.screen, app.focused):
            settled = (app.screen, app.focused)
            path = (app.focused or app.screen).ancestors_with_self
            for node in path * 2:  # Twice, since a parent's handler may send messages back down.
                await _caught_up(node)


async def _caught_up(pump: MessagePump) -> None:
    done = asyncio.Event()
    if pump.call_later(done.set):
        # A widget that is being removed never gets to it.
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), _MAX_WAIT_SECONDS)
