"""What a map costs, against the line and against a smaller map."""

import gc
import subprocess
import sys
from functools import partial

from tests.benchmarks import fights
from tests.benchmarks.in_process import best_seconds, peak_bytes
from tests.benchmarks.in_terminal import FIRST_FRAME, TRACKER, compared, key_times
from tests.support import Table, encounter, foe, on_map, pc
from tracker.engine.battlefield.squares import column_name
from tracker.views.players.table import players_picture

PROMPT = rb"Space|likely|Hero|Orc"


def maps():
    yield from _keys()
    yield from _growth()


def _forget():
    """Empties the caches of paths and sight, so that no run gains from the one before."""
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("tracker.engine.battlefield") else ():
            if hasattr(value, "cache_clear"):
                value.cache_clear()
    gc.collect()


def _keys():
    sides = pc("Hero", count=4, lp=300, **fights.PC), foe("Orc", count=8, lp=300, **fights.FOE)
    texts = on_map(fights.hall(40), *sides), encounter(*sides, distance=20)
    for name, steps in (("closing in", 0), ("in the melee", 150)):
        tables, times = [fights.played(text, steps) for text in texts], ([], [])
        for _ in range(3):
            for table, measured in zip(tables, times, strict=True):
                command = [TRACKER, "play", fights.fresh_copy(table)]
                measured.extend(key_times(command, FIRST_FRAME, PROMPT, presses=25))
        yield compared(f"Key on a 40×40 map, 12 combatants {name}, to the line", *times, 1.5)


def _growth():
    def three_rounds(side):
        _forget()
        far = f"{column_name(side)}{side - 1}"
        table = Table(fights.on_a_map(side, at=far), "app").say("round", "round", "round")
        players_picture(table.session.history)
        table.session.close()

    works = [partial(three_rounds, side) for side in (63, 200)]
    (small, large), (less, more) = best_seconds(*works, runs=3), map(peak_bytes, works)
    figures = f"time {large / small:.1f}× ({large:.2f} s), memory {more / less:.1f}×"
    yield "63×63 → 200×200 squares: opening, three rounds, the players' map", figures, "≤ 10×"


def crowd():
    """250 a side. Playing the two rounds takes far longer than what is measured."""
    sides = (
        pc("Hero", count=250, lp=14, at="T100", **fights.PC),
        foe("Orc", count=250, lp=9, at="FX100", **fights.FOE),
    )
    for name, rows in (("open", " ".join(["." * 200] * 200)), ("pillared", fights.hall(200))):
        table = Table(on_map(rows, *sides), "app").say("round", "round")
        table.session.close()
        save = table.session.journal.path
        commands = [TRACKER, "show", save], [TRACKER, "watch", save, "--once"]
        runs = [partial(subprocess.run, each, check=True, capture_output=True) for each in commands]
        show, watch = best_seconds(*runs, runs=5)
        label = f"250 against 250 on 200×200 {name} squares, after two rounds"
        yield label, f"`show` {show:.1f} s, `watch --once` {watch:.1f} s", "≤ 2 s"
