"""What triggers, zones and rooms cost: at a key, and when there are ten times as many."""

import time
from functools import partial

from tests.benchmarks import fights
from tests.benchmarks.in_process import best_seconds, peak_bytes
from tests.benchmarks.in_terminal import (
    BARE,
    DICE,
    ESTIMATE,
    EXAMPLES,
    FIRST_FRAME,
    SIZE,
    TRACKER,
    compared,
    key_times,
    seconds_until,
)
from tests.support import Table, encounter, foe, on_map, pc, trigger, written
from tests.terminal import Terminal
from tracker.content.encounters.files import read_encounter_file
from tracker.engine.battlefield.squares import place_at, square_name
from tracker.odds.forecast import play_many
from tracker.session.start import forecast_start

SIDES = pc("Hero", count=4, lp=900, **fights.PC), foe("Orc", count=8, lp=900, **fights.FOE)
FIELD = " ".join(["." * 60] * 60)
FIGHTS_FOR_TEN_POINTS = 100  # 19 times in 20, a share of so many is within ten points.


def _squares(count):
    return [square_name(place_at(2 + 3 * (at // 19), 2 + 3 * (at % 19))) for at in range(count)]


def _with_triggers(count):
    hurts = [trigger("Hero is hurt", name=f"Omen {at}", do=["note Hm."]) for at in range(count)]
    return encounter(*hurts, *SIDES)


def _with_zones(count):
    laid = {"area": 1, "damage": 1, "lasts": 99}
    return on_map(
        FIELD, *[trigger("round 1", name=at, at=at, **laid) for at in _squares(count)], *SIDES
    )


def _with_rooms(count):
    rooms = [
        trigger(f"party enters {at}", name=f"{number}. Room", do=["note Dust."])
        for number, at in enumerate(_squares(count), 1)
    ]
    return "explore = true\n" + on_map(FIELD, *rooms, *SIDES)


def _three_rounds(text):
    table = Table(text, "app")
    while table.fight.round <= 3:
        table.say("")
    table.session.close()


def prepared():
    yield from _key()
    for name, make in (
        ("triggers", _with_triggers),
        ("zones", _with_zones),
        ("rooms", _with_rooms),
    ):
        works = [partial(_three_rounds, make(count)) for count in (20, 200)]
        few, many = best_seconds(*works, runs=3)
        small, large = map(peak_bytes, works)
        figures = f"time {many / few:.1f}× ({many:.2f} s), memory {large / small:.1f}×"
        yield f"20 → 200 {name}: opening and three rounds", figures, "≤ 10×"
    yield from _first_estimates()


def _key():
    thorny = foe("Orc", count=8, lp=900, abilities=["thorns when is hurt damage 1"], **fights.FOE)
    gas = trigger("round 1", name="Gas", at=0, area=5, damage="1d4", lasts=99)
    horns = [trigger(f"round {at}", name=f"Horn {at}", do=["say Toot."]) for at in range(1, 11)]
    table, bare, ours = fights.played(encounter(gas, *horns, SIDES[0], thorny), 10), [], []
    for _ in range(2):
        bare += key_times(BARE, rb"Ready", rb"Pressed")
        ours += key_times([TRACKER, "play", fights.fresh_copy(table)], FIRST_FRAME, DICE)
    yield compared("Key with triggers and a zone, to the bare app", ours, bare, 2.5)


def _first_estimates():
    for name in ("wyrm", "barrow"):
        path = EXAMPLES / f"{name}.toml"
        start = forecast_start(read_encounter_file(written(path.read_text(encoding="utf-8"))))
        began = time.perf_counter()
        play_many(start, 1, range(FIGHTS_FOR_TEN_POINTS))
        seconds = time.perf_counter() - began
        with Terminal([TRACKER, "play", path], SIZE) as gm:
            seconds_until(gm, FIRST_FRAME, time.perf_counter())
            shown = seconds_until(gm, ESTIMATE, time.perf_counter())
        figures = f"{seconds:.2f} s on one core; the app's first figure after {shown:.2f} s"
        yield f"Forecast of `{name}`, good to ten points", figures, "≤ 1 s"
