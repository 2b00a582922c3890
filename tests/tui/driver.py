"""Drives the app through Textual's pilot."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from tests.support import Table
from tracker.cli.servers import open_server
from tracker.config.settings import Settings
from tracker.tui.app import TrackerApp

NAMED = {"⏎": "enter", "⌫": "backspace", "⎋": "escape", "⇥": "tab"}
NAMED |= {"←": "left", "→": "right", "↑": "up", "↓": "down"}


def key_event(key):
    key = NAMED.get(key, key)
    return events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None)


def screen_lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


class Driver:
    def __init__(self, app, pilot, table):
        self.app, self.pilot, self.table = app, pilot, table

    async def type(self, keys):
        """In one burst, with no pause for the screen."""
        for key in keys:
            self.app.post_message(key_event(key))
        await self.settle()

    async def settle(self):
        await self.pilot.pause()
        while not self.app.key_queue.is_idle and self.app.return_code is None:
            await asyncio.sleep(0.005)
        await self.pilot.pause()

    async def until(self, text):
        """For what another thread or process brings."""
        for _ in range(1_500):
            if text in self.screen:
                return
            await self.pilot.pause(0.02)
        raise AssertionError(f"{text!r} never showed:\n{self.screen}")

    @property
    def screen(self):
        return "\n".join(screen_lines(self.app))

    @property
    def fight(self):
        return self.app.controller.model.fight


@asynccontextmanager
async def running(
    text=None, dice="app", size=(80, 24), settings=None, may_fail=False, server=open_server
):
    """In the fight given, or else at the home screen."""
    table = text and Table(text, dice)
    app = TrackerApp(
        settings or Settings(forecast=False, has_chosen_dice=True),
        table and table.session,
        server,
    )
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot, table)
        await driver.settle()
        yield driver
        assert may_fail or not app.fight_screen.drawing_failure
