"""The forecast's speed, and how costs grow with the size of a fight."""

import gc
import subprocess
import time
import tracemalloc
from functools import partial
from pathlib import Path

from tests.benchmarks import fights
from tests.benchmarks.in_terminal import EARLIER, TRACKER
from tests.support import DOORWAY, written
from tracker.commands.parser import run_line
from tracker.content.encounters.files import read_encounter_file
from tracker.odds.forecast import play_many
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


def forecast(count=300):
    texts = {
        "`adventure`": fights.FOUR_AGAINST_SIX,
        "`d20`": fights.D20_FOUR_AGAINST_SIX,
        "a doorway, with abilities": DOORWAY,
    }
    starts = [forecast_start(read_encounter_file(written(text))) for text in texts.values()]
    works = [partial(play_many, start, 1, range(count)) for start in starts]
    for name, seconds in zip(texts, best_seconds(*works, runs=7), strict=True):
        yield f"Forecast of {name}, one core", f"{count / seconds:,.0f} fights a second", "none"
    for name, target in (("`adventure`", "≥ 1×"), ("`d20`", "≥ 0.5×")) if EARLIER else ():
        runs = [_simulate(TRACKER, texts[name]), _simulate(EARLIER, fights.FOUR_AGAINST_SIX)]
        ours, earlier = best_seconds(*runs, runs=5)
        label = f"`simulate` of {name}, to the earlier release's `adventure`"
        yield label, f"{earlier / ours:.2f}× as fast", target


def _simulate(tracker, text):
    command = [tracker, "simulate", written(text), "--fights", "5000", "--cores", "1"]
    return partial(subprocess.run, command, check=True, capture_output=True)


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
