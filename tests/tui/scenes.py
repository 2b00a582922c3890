"""The main screens, for the snapshot tests and the manual's pictures."""

from tests.tui.driver import Driver
from tracker.commands.parser import run_line
from tracker.config.settings import Settings
from tracker.content.encounters.files import read_encounter_file
from tracker.files import paths
from tracker.saves.following import EveningFollower
from tracker.session.session import Session
from tracker.tui.app import TrackerApp
from tracker.tui.watch.app import WatchApp

# The example to play, and the keys to press.
SCENES = {
    "move": ("ambush", "←"),
    "melee": ("ambush", "R" + " " * 14 + "#b2cprone 2⏎"),
    "aim": ("ambush", "  a↓→d"),
    "abilities": ("dragon", "RR#4v"),
    "map": ("kennel", "R→→→↑"),
    "trap": ("snare", "RR  "),
    "map-editor": (None, "↓emcave⏎→→v↓→"),
    "d20": ("raiders", "R    "),
    "basic": ("seance", " "),
    "pool": ("brawl", "R "),
    "summary": ("ambush", ":auto⏎"),
    "help": ("duel", "?"),
    "home": (None, "↓"),
    "builder": (None, "↓e↓↓↓↓↓"),
    "sheet": (None, "↓e↓⏎"),
    "watch": ("ambush", ""),
}


def staged(name, forecast=False):
    """The app, and a coroutine function that brings it to the scene."""
    example, keys = SCENES[name]
    settings, session = Settings(forecast=forecast), None
    if example:
        session = Session.start(
            read_encounter_file(paths.BUILT_IN / "examples" / f"{example}.toml"), seed=3
        )
    app = TrackerApp(settings, session) if name != "watch" else _watching(session, settings)

    async def press(pilot):
        if keys:
            await Driver(app, pilot, None).type(keys)
        if hasattr(app.focused, "cursor_blink"):
            app.focused.cursor_blink = False

    return app, press


def _watching(session, settings):
    for line in ("round", "round", *[""] * 8):
        run_line(session, line)
    session.close()
    return WatchApp(settings, EveningFollower(session.journal.path))
