"""The forecast's speed, and how costs grow with the size of a fight."""

import gc
import time
import tracemalloc
from functools import partial
from random import Random

from tests.benchmarks import fights
from tests.support import written
from tracker.commands.parser import run_line
from tracker.content.sources import read_encounter_file
from tracker.odds.forecast import play_many
from tracker.rulesets.adventure.pairing import lock_in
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


def bare_melee(two_dice):
    """The tests and damage of FOUR_AGAINST_SIX and nothing else. True if the party wins."""
    party, foes = [[14] for _ in range(4)], [[9] for _ in range(6)]
    while party and foes:
        for index in range(max(len(party), len(foes))):
            hero, orc = party[index % len(party)], foes[index % len(foes)]
            if hero[0] <= 0 or orc[0] <= 0:
                continue
            lead = (two_dice() + 3) - (two_dice() + 2)
            both = lead == 0 and two_dice() % 2
            if lead > 0 or both:
                orc[0] -= max(0, two_dice() + 3 - 2)
            if lead < 0 or both:
                hero[0] -= max(0, two_dice() + 1 - 3)
        party, foes = (
            [each for each in party if each[0] > 0],
            [each for each in foes if each[0] > 0],
        )
    return bool(party)


def forecast():
    position = forecast_start(read_encounter_file(written(fights.FOUR_AGAINST_SIX)))
    random, count = Random(1), 500
    totals = [one + other for one in range(1, 7) for other in range(1, 7)]

    def bare(two_dice):
        return lambda: [bare_melee(two_dice) for _ in range(count)]

    ours, plain, tuned = best_seconds(
        lambda: play_many(position, 1, range(count)),
        bare(lambda: random.randint(1, 6) + random.randint(1, 6)),
        bare(lambda: totals[int(random.random() * 36)]),
    )
    yield "Four-against-six melees a second, one core", f"{count / ours:,.0f}", "≥ 1,000"
    for name, seconds, target in (
        ("Their time, to a bare loop with `randint`", plain, "≤ 10×"),
        ("The same, to that loop with a table of totals", tuned, "none"),
    ):
        yield name, f"{ours / seconds:.1f}× ({count / seconds:,.0f} a second)", target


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
