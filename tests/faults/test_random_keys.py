"""Random keys and sizes on every screen: no crash, and the save holds what was shown."""

import shutil
from contextlib import suppress
from random import Random

import pytest
from rich.cells import cell_len

from tests.busy_fights import BUSY_FIGHTS, MONSTERS, TRAPS
from tests.random_commands import BESIDE_THE_FIGHT, TEMPLATES, any_line, filled
from tests.support import CELLAR, DOORWAY, FIXTURES, HOARD, LONG, SKIRMISH, TAVERN, written
from tests.tui.driver import key_event, running
from tracker.commands.parser import run_line
from tracker.content.encounters.files import read_encounter_file
from tracker.content.library import imported
from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves.loading import load_save
from tracker.tui.fight.scene import draw_scene
from tracker.views.lines import plain

pytestmark = pytest.mark.slow

KEYS = [
    *" " * 25,
    *"⏎" * 10,
    *"⎋" * 5,
    *"⌫⇥←→↑↓" * 3,
    *"0123456" * 2,
    *"abcdefghijklmnoprstuvwxyzABCDEFHKLMNOPRSTUWYZ#+-*,:?/[]{}>|\\=é竜",
    *["pageup", "pagedown", "home", "end", "delete", "ctrl+p", "ctrl+w", "shift+tab", "f5"],
]
SIZES = [(80, 24), (120, 40), (40, 10), (100, 30), (200, 60), (61, 17), (12, 4), (96, 33)]
RUNS, KEYS_A_RUN = (55, 1_000) if LONG else (11, 180)


class FakeServer:
    """It listens nowhere, since a random `n` would open a real one to every network."""

    def __init__(self, address, token, on_request):
        self.address, self.token, self.is_running = address, token or "token", True
        self.url = f"http://{address.host}:{address.port}/{self.token}/"

    def publish(self, snapshot):
        pass

    def close(self):
        self.is_running = False


@pytest.mark.parametrize("seed", range(RUNS))
async def test_random_keys(seed):
    random = Random(seed)
    text = [SKIRMISH, TAVERN, DOORWAY, None, CELLAR, HOARD, *BUSY_FIGHTS.values()][seed % 11]
    async with running(text, server=FakeServer) as ui:
        typed = 0
        while typed < KEYS_A_RUN:
            keys = random.choices(KEYS, k=random.randint(1, 15))
            if random.random() < 0.2 and ui.app.controller:
                keys += f"⎋:{any_line(random)}⏎".replace("q", "")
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
    "text",
    [DOORWAY, TAVERN, CELLAR, HOARD, TRAPS, MONSTERS],
    ids=["adventure", "pool", "map", "d20", "traps", "monsters"],
)
async def test_every_command_drawn_after_each_of_its_keys(text):
    random = Random(1)
    async with running(text, server=FakeServer) as ui:
        controller = ui.app.controller
        templates = TEMPLATES + BESIDE_THE_FIGHT
        # The short form gives each command to half of the fights.
        for template in (
            templates * 2 if LONG else templates[text in (TAVERN, HOARD, MONSTERS) :: 2]
        ):
            for key in ["escape", ":", *filled(template, random), "enter", "escape", " "]:
                controller.handle_key(key)
                assert len(draw_scene(controller.model, 80, 24).lines) == 24
            if controller.model.fight.decided:
                with suppress(Refusal):  # A map may have been painted full.
                    run_line(controller.model.session, "add goblin side beasts")


@pytest.mark.parametrize(
    ("opening", "own_keys"),
    [
        ("W", [*"nnncxY12"]),
        ("P", [*"rrffnn", "pagedown", "end"]),
        ("A", [*"0123456", "up", "up", "down", "enter", "enter"]),
        ("v", [*"123adltg", "left", "right", "down", "enter"]),
    ],
    ids=["sharing", "post", "amend", "abilities"],
)
async def test_random_keys_on_a_page_of_the_fight(opening, own_keys):
    random = Random(1)
    async with running(CELLAR, server=FakeServer) as ui:
        controller = ui.app.controller
        for _ in range(400 if LONG else 6):
            if table := ui.app.sharing.table:
                table.seats.waiting[f"phone {random.randrange(3)}"] = random.choice(["Ann", "Bo"])
            keys = random.choices(own_keys * 3 + [*"u?é", "tab"], k=6)
            for key in ["escape", "escape", " ", opening, *keys]:
                controller.handle_key(key)
                width, height = random.choice(SIZES)
                assert len(draw_scene(controller.model, width, height).lines) == height
        session = controller.model.session
        assert load_save(session.journal.path).history.fight == session.fight


@pytest.mark.parametrize("seed", range(10 if LONG else 1))
@pytest.mark.parametrize(
    ("opening", "sign", "own_keys"),
    [
        ("↓↓em", "x unplace", [*".#+'S~%_ vuxm⇥⏎←→↑↓→↓", "shift+right", "shift+down"]),
        ("↓⏎", "give loot", [*"zlgepxu⏎⏎⏎⇥↑↓12", "sword"]),
        ("ibestiary.csv⏎d20⏎", "Import them?", [*"⏎⏎⇥⇥↑↓⌫⎋i=,", "ac=hp"]),
    ],
    ids=["map editor", "party", "import"],
)
async def test_random_keys_on_a_screen_that_writes_files(opening, sign, own_keys, seed):
    random = Random(seed)
    shutil.copytree(FIXTURES / "format-2" / "config", paths.config_folder())
    shutil.copytree(FIXTURES / "format-2" / "data", paths.data_folder(), dirs_exist_ok=True)
    written("name,hp,ac\nElf,6,12\nOrc,lots,13\n", "bestiary.csv")
    async with running(server=FakeServer) as ui:
        await ui.type(opening)
        assert sign in ui.screen
        for _ in range(40 if LONG else 2):
            for keys in random.choices(own_keys, k=6):
                for key in [keys] if keys.startswith("shift") else keys:
                    ui.app.post_message(key_event(key))
            await ui.settle()
            if random.random() < 0.2:
                await ui.pilot.resize_terminal(*random.choice(SIZES))
        await ui.type("⎋w⏎")
        assert ui.app.failure is None
    assert "mud imp" in imported.read_creatures("d20")
    (party,) = map(read_encounter_file, paths.files_in(paths.parties_folder(), ".toml"))
    # The keys may remove every member, and an encounter that names the party then says so.
    for path in paths.files_in(paths.encounters_folder(), ".toml") if party.entries else ():
        assert read_encounter_file(path).entries
