"""The forecast's speed, and how costs grow with the size of a fight."""

import gc
import subprocess
import time
import tracemalloc
from functools import partial
from pathlib import Path

from tests.benchmarks import fights
from tests.benchmarks.in_terminal import EARLIER, EXAMPLES, TRACKER
from tests.support import written
from tracker.commands.parser import run_line
from tracker.content.encounters.files import read_encounter_file
from tracker.rulesets.adventure.melee.pairing import lock_in
from tracker.saves.loading import load_save
from tracker.session.session import Session
from tracker.session.start import forecast_start


def best_seconds(*works, runs=25):
    """Of each, in turns, so that a busy moment of the machine hits them alike."""
    best = [float("inf")] * len(works)
    for _ in range(runs):
        for index, work in enumerate(works):
            began = time.perf_counter()
            work()
            best[index] = min(best[index], time.perf_counter() - began)
    return best


def peak_bytes(work):
    gc.collect()  # Empties the pools from which small objects would come unseen.
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def forecast():
    """Gives each fight's speed in `simulate`, less its start, beside any earlier release's."""
    doorway = (EXAMPLES / "doorway.toml").read_text(encoding="utf-8")
    for name, text, count, target in (
        ("`adventure`", fights.FOUR_AGAINST_SIX, 3_000, 1),
        ("`d20`", fights.D20_FOUR_AGAINST_SIX, 1_500, 1),
        ("the doorway example", doorway, 300, 3),
        ("a 20×20 map", fights.on_a_map(20), 1_000, 2),
        ("a 20×20 map, with two bows", fights.WITH_BOWS, 500, 2),
    ):
        trackers = [TRACKER, EARLIER] if EARLIER else [TRACKER]
        runs = [_simulate(each, text, so_many) for each in trackers for so_many in (count, 1)]
        times = best_seconds(*runs, runs=3)
        ours, *earlier = [count / (a - b) for a, b in zip(times[::2], times[1::2], strict=True)]
        figures = f"{ours:,.0f} fights a second"
        if earlier:
            figures = f"{ours / earlier[0]:.2f}× ({ours:,.0f} against {earlier[0]:,.0f} a second)"
        yield f"Forecast of {name}, to the earlier release", figures, f"≥ {target}×"


def _simulate(tracker, text, count):
    command = [tracker, "simulate", written(text), "--fights", str(count), "--cores", "1"]
    return partial(subprocess.run, [*command, "--seed", "1"], check=True, capture_output=True)


def long_save():
    text = fights.melee(12, life=10**5)
    saves = {"": fights.played(text, 10_000).session.journal.path}
    if EARLIER:
        earlier = saves[" that the earlier release saved"] = Path("earlier.jsonl")
        command = [EARLIER, "play", written(text), "--plain", "--dice", "app", "--save", earlier]
        subprocess.run(command, input=b"\n" * 10_000, check=True, capture_output=True)
    for name, path in saves.items():
        load_save(path)  # Builds the parsers.
        ratio = peak_bytes(partial(load_save, path)) / path.stat().st_size
        yield f"Peak memory of opening 10,000 steps{name}, to the file", f"{ratio:.1f}×", "≤ 8×"


def _growth(texts, steps):
    paths = [fights.played(*each).session.journal.path for each in zip(texts, steps, strict=True)]
    sessions = [Session.resume(path) for path in paths]
    starts = [forecast_start(read_encounter_file(written(text))).fight for text in texts]

    def undo_and_redo(session):
        run_line(session, "undo")
        run_line(session, "redo")

    costs = {
        "lock-in": best_seconds(*[partial(lock_in, fight) for fight in starts]),
        "undo": best_seconds(*[partial(undo_and_redo, session) for session in sessions]),
        "opening": best_seconds(*[partial(load_save, path) for path in paths]),
        "memory": [peak_bytes(partial(load_save, path)) for path in paths],
        "save": [path.stat().st_size for path in paths],
    }
    return ", ".join(f"{name} {large / small:.1f}×" for name, (small, large) in costs.items())


def growth():
    many = _growth([fights.melee(50), fights.melee(500)], [1_000] * 2)
    yield "50 → 500 combatants, 1,000 steps", many, "≤ 10×"
    long = _growth([fights.melee(12, life=10**5)] * 2, [1_000, 10_000])
    yield "1,000 → 10,000 steps, 12 combatants", long, "≤ 10×"
