"""Random keys and sizes on every screen: no crash, and the save holds what was shown."""

from contextlib import suppress
from random import Random

import pytest
from rich.cells import cell_len

from tests.random_commands import TEMPLATES, filled, random_line
from tests.support import CELLAR, DOORWAY, HOARD, LONG, SKIRMISH, TAVERN
from tests.tui.driver import running
from tracker.commands.parser import run_line
from tracker.errors import Refusal
from tracker.saves.loading import load_save
from tracker.tui.fight.scene import draw_scene
from tracker.views.lines import plain

KEYS = [
    *" " * 25,
    *"⏎" * 10,
    *"⎋" * 5,
    *"⌫⇥←→↑↓" * 3,
    *"0123456" * 2,
    *"abcdefghijklmnoprstuvwxyzACDEFHKLMNOPRSTU#+-*,:?/[]{}>|\\=é竜",
    *["pageup", "pagedown", "home", "end", "delete", "ctrl+p", "ctrl+w", "shift+tab", "f5"],
]
SIZES = [(80, 24), (120, 40), (40, 10), (100, 30), (200, 60), (61, 17), (12, 4), (96, 33)]
RUNS, KEYS_A_RUN = (100, 1_000) if LONG else (6, 250)


@pytest.mark.parametrize("seed", range(RUNS))
async def test_random_keys(seed):
    random = Random(seed)
    async with running([SKIRMISH, TAVERN, DOORWAY, None, CELLAR, HOARD][seed % 6]) as ui:
        typed = 0
        while typed < KEYS_A_RUN:
            keys = random.choices(KEYS, k=random.randint(1, 15))
            if random.random() < 0.2 and ui.app.controller:
                keys += f"⎋:{random_line(random)}⏎".replace("q", "")
            if random.random() < 0.1:
                await ui.pilot.resize_terminal(*random.choice(SIZES))
            await ui.type(keys)
            typed += len(keys)
            if controller := ui.app.controller:
                width, height = ui.app.size
                lines = draw_scene(controller.model, width, height).lines
                assert len(lines) == height
                assert width < 40 or {cell_len(plain(line)) for line in lines} == {width}
                assert (
                    load_save(controller.model.session.journal.path).history.fight
                    == controller.model.fight
                )
            elif random.random() < 0.15:
                await ui.type("⎋s⎋y⎋⏎")  # Toward a fight, from wherever this is.
        assert ui.app.failure is None


@pytest.mark.parametrize(
    "text", [DOORWAY, TAVERN, CELLAR, HOARD], ids=["adventure", "pool", "map", "d20"]
)
async def test_every_command_drawn_after_each_of_its_keys(text):
    random = Random(1)
    async with running(text) as ui:
        controller = ui.app.controller
        for template in TEMPLATES * (20 if LONG else 1):
            for key in ["escape", ":", *filled(template, random), "enter", "escape", " "]:
                controller.handle_key(key)
                assert len(draw_scene(controller.model, 80, 24).lines) == 24
            if controller.model.fight.decided:
                with suppress(Refusal):  # A map may have been painted full.
                    run_line(controller.model.session, "add goblin side beasts")
