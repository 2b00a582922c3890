"""What 5,000 imported creatures cost."""

import subprocess
import time
from pathlib import Path
from statistics import median

from tests.benchmarks import fights
from tests.benchmarks.in_terminal import (
    FIRST_FRAME,
    SIZE,
    TRACKER,
    compared,
    seconds_to_start,
    seconds_until,
)
from tests.support import written
from tests.terminal import Terminal


def library():
    rows = [f"Beast {number} of kind {number % 70},9,12" for number in range(5_000)]
    bestiary = written("\n".join(["name,hp,ac", *rows]), "bestiary.csv")
    play = [TRACKER, "play", written(fights.D20_FOUR_AGAINST_SIX), "--seed", "1"]
    full = ["env", *(f"XDG_{each}_HOME={Path.cwd()}/full" for each in ("CONFIG", "DATA"))]
    importing = [*full, TRACKER, "import", bestiary, "--rules", "d20"]
    subprocess.run(importing, check=True, capture_output=True)
    starts = [
        [seconds_to_start(command, FIRST_FRAME) for command in ([*full, *play], play)]
        for _ in range(9)
    ]
    yield compared("Start with 5,000 creatures, to none", *zip(*starts, strict=True), 1.1)
    with Terminal([*full, *play], SIZE) as terminal:
        seconds_until(terminal, FIRST_FRAME, time.perf_counter())
        terminal.send(":add ")
        yield "A key of `add NAME` among them", _typing(terminal, rb"add"), "none"
    with Terminal([*full, TRACKER], SIZE) as terminal:
        for keys, shown in (("", "New fight"), ("nd20\r", "Add a party"), ("f", "Search, or")):
            terminal.send(keys)
            terminal.until(shown)
        yield "A key in the builder's list of them", _typing(terminal, rb"Beast"), "none"


def _typing(terminal, repainted):
    times = []
    for letter in "beast 4321":
        terminal.drain(0.3)
        began = time.perf_counter()
        terminal.send(letter)
        times.append(seconds_until(terminal, repainted, began))
    return f"{median(times) * 1_000:.0f} ms, at worst {max(times) * 1_000:.0f}"
