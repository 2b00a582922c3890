"""The installed app beside the bare one, each in a real pseudo-terminal."""

import os
import re
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, nullcontext
from pathlib import Path
from statistics import median

from tests.benchmarks import fights
from tests.support import written
from tests.terminal import Terminal
from tracker.files import paths

SIZE = (120, 40)
TRACKER = Path(sys.executable).with_name("tracker")
BARE = [sys.executable, Path(__file__).with_name("bare_app.py")]
EXAMPLES = paths.BUILT_IN / "examples"
EXAMPLE = EXAMPLES / "ambush.toml"
EARLIER = os.environ.get("TRACKER_EARLIER")  # The `tracker` of an earlier release, to compare with.
FIRST_FRAME, DICE = rb"Dice log", rb"\[\d\]"
ESTIMATE = rb"\[1;[0-9;]*m[<>]?\d+%(?:\x1b\[[0-9;]*m)+ to win"  # Only a fresh figure is bold.


def seconds_until(terminal, pattern, since):
    seen = b""
    while not re.search(pattern, seen):
        seen += terminal.read(0.5)
        assert time.perf_counter() - since < 60, terminal.screen
    return time.perf_counter() - since


def seconds_to_start(command, pattern):
    began = time.perf_counter()
    with Terminal(command, SIZE) as terminal:
        return seconds_until(terminal, pattern, began)


def key_times(command, ready, repainted, presses=40, prepare=lambda terminal: nullcontext()):
    with Terminal(command, SIZE) as terminal, ExitStack() as stack:
        seconds_until(terminal, ready, time.perf_counter())
        stack.enter_context(prepare(terminal))
        terminal.drain(0.5)
        times = []
        for _ in range(presses):
            time.sleep(0.15)
            terminal.drain(0)
            began = time.perf_counter()
            terminal.send(" ")
            times.append(seconds_until(terminal, repainted, began))
        return times


def compared(name, ours, theirs, target, unit="ms"):
    scale = 1_000 if unit == "ms" else 1
    figures = f"{median(ours) * scale:.1f} against {median(theirs) * scale:.1f} {unit}"
    return name, f"{median(ours) / median(theirs):.2f}× ({figures})", f"≤ {target}×"


def start():
    long, new = (
        fights.played(fights.melee(12, life=10**5), 10_000),
        fights.played(fights.melee(12), 0),
    )
    examples = {"`adventure`": "ambush", "`pool`": "brawl", "a map": "bridge", "`d20`": "raiders"}
    commands = {
        name: [TRACKER, "play", EXAMPLES / f"{file}.toml"] for name, file in examples.items()
    }
    if EARLIER:
        duel = written(fights.FOUR_AGAINST_SIX)
        commands["the earlier release"] = [EARLIER, "play", duel]
    times = defaultdict(list)
    for _ in range(9):
        times["bare"].append(seconds_to_start(BARE, rb"Ready"))
        for name, command in commands.items():
            times[name].append(seconds_to_start(command, FIRST_FRAME))
        for name, table in (("new", new), ("long", long)):
            command = [TRACKER, "play", fights.fresh_copy(table)]
            times[name].append(seconds_to_start(command, FIRST_FRAME))
    for name in commands:
        row = compared(f"Start of {name}, to the bare app", times[name], times["bare"], 1.8)
        yield row if name in examples else (*row[:2], "none")
    yield compared("Opening 10,000 steps, to a new save", times["long"], times["new"], 2)


def keys():
    small, large = fights.played(fights.melee(12), 10), fights.played(fights.melee(200), 7_000)
    assert len(large.log) >= 10_000
    bare, few, many = [], [], []
    for _ in range(3):
        bare += key_times(BARE, rb"Ready", rb"Pressed")
        few += key_times([TRACKER, "play", fights.fresh_copy(small)], FIRST_FRAME, DICE)
        many += key_times([TRACKER, "play", fights.fresh_copy(large)], FIRST_FRAME, DICE)
    yield compared("Key to repaint, 12 combatants, to the bare app", few, bare, 2.5)
    yield compared("The same with 200 and 10,000 log lines, to 12", many, few, 1.3)


def _megabytes(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def _cpu_seconds(pids):
    stats = [Path(f"/proc/{pid}/stat").read_text().split() for pid in pids]
    return sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def _at_rest(command, ready):
    with Terminal(command, SIZE) as terminal:
        seconds_until(terminal, ready, time.perf_counter())
        for _ in range(30):
            terminal.send(" ")
            terminal.drain(0.03)
        terminal.drain(8)
        pids = [terminal.process.pid, *terminal.others_in_session()]
        before = _cpu_seconds(pids)
        time.sleep(10)
        return [*map(_megabytes, pids)], _cpu_seconds(pids) - before


def rest():
    (bare,), bare_cpu = _at_rest(BARE, rb"Ready")
    sizes, cpu = _at_rest([TRACKER, "play", EXAMPLE, "--seed", 1], FIRST_FRAME)
    yield compared(
        "Memory of all processes at rest, to the bare app", [sum(sizes)], [bare], 2, "MB"
    )
    yield "CPU in 10 idle seconds", f"{cpu:.2f} s (the bare app: {bare_cpu:.2f} s)", "none"


def latencies():
    first, after_step, watched = [], [], []
    for number in range(5):
        save = f"watched-{number}.jsonl"
        with Terminal(
            [TRACKER, "play", written(fights.FOUR_AGAINST_SIX), "--save", save], SIZE
        ) as gm:
            seconds_until(gm, FIRST_FRAME, time.perf_counter())
            first.append(seconds_until(gm, ESTIMATE, time.perf_counter()))
            with Terminal([TRACKER, "watch", save], SIZE) as players:
                seconds_until(players, rb"Turn order", time.perf_counter())
                gm.drain(5 + number / 90)  # The forecast's process has ended by then.
                began = time.perf_counter()
                gm.send("d13\r")
                watched.append(seconds_until(players, rb"1/14", began))
                after_step.append(seconds_until(gm, ESTIMATE, began))
    for name, times, target in (
        ("First estimate after the first frame", first, 500),
        ("New estimate after a step", after_step, 500),
        ("A step on the players' screen", watched, 250),
    ):
        yield (
            name,
            f"{median(times) * 1_000:.0f} ms, at worst {max(times) * 1_000:.0f}",
            f"≤ {target} ms",
        )
