"""What the shell prints for seeded fights, their odds and their forecasts."""

import io
import json
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from random import Random
from unittest.mock import patch

from tests import support
from tests.random_commands import FIRST_TEMPLATES, random_line
from tracker.cli.main import run

GOLDEN = Path(__file__).parent / "expected"
EXAMPLES = support.ROOT / "tracker/data/examples"
ENCOUNTERS = {path.stem: path.read_text(encoding="utf-8") for path in EXAMPLES.glob("*.toml")} | {
    "hoard": support.HOARD,  # No example has legendary actions or reminders,
    "tavern": support.TAVERN,  # nor abilities in `pool`.
    # As it was released, with no house rules.
    "raiders": (GOLDEN.parent / "raiders-simple-turns.toml").read_text(encoding="utf-8"),
    "raiders-whole-turns": (EXAMPLES / "raiders.toml").read_text(encoding="utf-8"),
}
del ENCOUNTERS["barrow"]  # It is slow, and the library's own tests play what it holds.


def tracker(*arguments, lines=()):
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\n")
    typed = io.StringIO("".join(f"{line}\n" for line in lines))
    with redirect_stdout(printed), redirect_stderr(printed), patch.object(sys, "stdin", typed):
        run([*map(str, arguments)])
    printed.seek(0)
    return "".join(line for line in printed if not line.startswith("The fight is saved"))


def played(path, seed, line_count):
    """Random lines with every prompt and its odds, and then the rest of the fight."""
    random, save = Random(seed), f"{path.stem}-{seed}.jsonl"
    lines = [*[random_line(random, FIRST_TEMPLATES) for _ in range(line_count)], "dice app", "auto"]
    if path.stem == "raiders":  # Its release had no library, and so took no such creatures.
        lines = [re.sub("^add (goblin|wolf)", r"add odd \1", line) for line in lines]
    printed = tracker("play", path, "--plain", "--seed", seed, "--save", save, lines=lines)
    return printed + tracker("show", save)


def odds_and_forecast(path):
    cards = json.loads(tracker("show", path, "--json"))["combatants"]
    one = next(card for card in cards if card["player"])
    other = next(card for card in cards if not card["player"])
    parts = []
    for attacker, defender in ((one, other), (other, one)):
        parts.append(tracker("odds", path, attacker["name"], defender["name"], "--json"))
    for user in cards:
        target = other if user["player"] else one
        for ability in user.get("abilities", ()):
            arguments = (user["name"], target["name"], "--ability", ability["name"], "--json")
            parts.append(tracker("odds", path, *arguments))
    parts.append(tracker("simulate", path, "--fights", 20, "--seed", 1, "--cores", 1, "--json"))
    return "".join(" ".join(part.split()) + "\n" for part in parts)


def transcript(name):
    """Works in the current folder."""
    path = Path(f"{name}.toml")
    path.write_text(ENCOUNTERS[name], encoding="utf-8")
    return odds_and_forecast(path) + played(path, seed=1, line_count=50)
