"""The forecast's speed, and how costs grow with the size of a fight."""

import time
import tracemalloc
from random import Random

from tests.benchmarks import fights
from tests.support import written
from tracker.odds.forecast import play_many
from tracker.play.opening import starting_position
from tracker.play.session import Session
from tracker.rules.adventure.pairing import lock_in
from tracker.store.files import read_prepared
from tracker.store.loading import load


def best_seconds(work, runs=7):
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def bare_melee(random):
    """The tests and damage of FOUR_AGAINST_SIX and nothing else. True if the party wins."""
    party, foes = [[14] for _ in range(4)], [[9] for _ in range(6)]
    while party and foes:
        for index in range(max(len(party), len(foes))):
            hero, orc = party[index % len(party)], foes[index % len(foes)]
            if hero[0] <= 0 or orc[0] <= 0:
                continue
            lead = (
                int(random() * 6)
                + int(random() * 6)
                + 3
                - int(random() * 6)
                - int(random() * 6)
                - 2
            )
            both = lead == 0 and random() < 0.5
            if lead > 0 or both:
                orc[0] -= max(0, int(random() * 6) + int(random() * 6) + 2 + 3 - 2)
            if lead < 0 or both:
                hero[0] -= max(0, int(random() * 6) + int(random() * 6) + 2 + 1 - 3)
        party, foes = (
            [each for each in party if each[0] > 0],
            [each for each in foes if each[0] > 0],
        )
    return bool(party)


def forecast():
    position = starting_position(read_prepared(written(fights.FOUR_AGAINST_SIX)))
    random, count = Random(1).random, 1_000
    ours = count / best_seconds(lambda: play_many(position, 1, range(count)))
    bare = count / best_seconds(lambda: [bare_melee(random) for _ in range(count)])
    yield "Four-against-six melees a second, one core", f"{ours:,.0f}", "≥ 1,000"
    yield "The bare loop, to the forecast", f"{bare / ours:.1f}× ({bare:,.0f} a second)", "≤ 10×"


def _costs(table, position):
    path = table.session.journal.path
    session = Session.resume(path)
    costs = {
        "lock-in": position and best_seconds(lambda: lock_in(position.fight)),
        "undo and redo": best_seconds(lambda: (session.enter("undo"), session.enter("redo"))),
        "opening": best_seconds(lambda: load(path)),
        "memory": peak_bytes(lambda: load(path)),
        "save": path.stat().st_size,
    }
    session.close()
    return costs


def growth():
    def with_combatants(count):
        text = fights.melee(count)
        return _costs(
            fights.played(text, 2 * count), starting_position(read_prepared(written(text)))
        )

    def with_steps(count):
        return _costs(fights.played(fights.melee(12, life=10**5), count), None)

    for name, small, large in (
        ("50 → 500 combatants, a round played", with_combatants(50), with_combatants(500)),
        ("1,000 → 10,000 steps", with_steps(1_000), with_steps(10_000)),
    ):
        ratios = [f"{key} {large[key] / small[key]:.1f}×" for key in small if small[key]]
        yield name, ", ".join(ratios), "≤ 10×"
