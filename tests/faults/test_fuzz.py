"""Each parser gives a result or a refusal, and never any other error."""

import json
import re
from contextlib import suppress
from random import Random

import pytest

from tests.busy_fights import SLOW_BUSY_FIGHTS
from tests.random_commands import any_line
from tests.support import (
    CELLAR,
    DOORWAY,
    FIXTURES,
    HOARD,
    LONG,
    MELEE,
    SKIRMISH,
    Table,
    preview,
    written,
)
from tracker.cli.main import run
from tracker.commands.completion import complete_line
from tracker.dice.notation import parse
from tracker.dice.rolling import roll
from tracker.dice.seeded import SeededDice
from tracker.errors import Refusal
from tracker.saves.loading import load_save
from tracker.saves.records import encode_line
from tracker.session.session import Session

TIMES = 25 if LONG else 1
SCRAPS = [
    *"\"'`,;#*?[]{}()=+-/\\.:!%\t\n\x00\x1b é竜🐉²٣",
    *[
        "0",
        "-1",
        "1e99",
        "9" * 5_000,
        "nan",
        "true",
        "none",
        "d",
        "d6",
        "kh",
        "x2",
        "[[",
        "[]",
        "{}",
    ],
    *["from", "name", "count", "lp", "1979-05-27", "{ a = 1 }", "[1]", "sep=", "all", "#1"],
]
ROSTER = (
    "name,side,count,str,dex,lp,weapon,hidden\nZoë,party,1,14,15,16,sword,no\nG,foes,3,9,9,2d6,,x\n"
)
FIGHTS = {"adventure": DOORWAY, "pool": MELEE, "map": CELLAR, "d20": HOARD}
SAVES = [
    *[f"format-2/{name}" for name in ("line", "map", "d20", "delve")],
    *[f"format-3/{name}" for name in ("dungeon", "form", "queue", "triggers", "whole")],
]
JSON_ATOM = re.compile(r'"(?:[^"\\]|\\.)*"|-?[\d.]+|null|true|false')


def mangled(text, random):
    pieces = re.findall(r'"[^"\n]*"|\w+|\W', text)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(pieces) + 1)
        pieces[at : at + random.randint(0, 1)] = [
            random.choice(random.choice([SCRAPS, pieces or SCRAPS]))
        ]
    return "".join(pieces)


def test_dice():
    random, results = Random(1), 0
    for _ in range(3_000 * TIMES):
        with suppress(Refusal):
            expression = parse(mangled("(4d6kh3 + d%) * 2 / 3d6! - 1 label", random))
            results += str(roll(expression, SeededDice(1).face))[-1].isdigit()
    assert results > 100


@pytest.mark.parametrize(
    "text", [*[pytest.param(text, id=name) for name, text in FIGHTS.items()], *SLOW_BUSY_FIGHTS]
)
def test_commands(text):
    random = Random(2)
    for _ in range(2 * TIMES):
        table = Table(text, "app")
        for _ in range(150):
            line = mangled(any_line(random), random) if random.random() < 0.7 else ""
            complete_line(table.session, line[:200])
            with suppress(Refusal):
                preview(table.session, line)
            with suppress(Refusal):
                table.say(line)
        table.session.close()
        assert load_save(table.session.journal.path).history.fight == table.fight
        assert all(line.isprintable() for line in table.log)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *[pytest.param(text, "a.toml", id=name) for name, text in FIGHTS.items()],
        *[pytest.param(*at.values, "a.toml", id=at.id, marks=at.marks) for at in SLOW_BUSY_FIGHTS],
        pytest.param(ROSTER, "a.csv", id="roster"),
    ],
)
def test_encounters_and_rosters(text, name, capsys):
    random, statuses = Random(3), set()
    for _ in range(60 * TIMES):
        statuses.add(run(["show", str(written(mangled(text, random), name))]))
        printed = capsys.readouterr()
        assert statuses <= {0, 1}, printed.err
        assert printed.out or name in printed.err
    assert statuses == {0, 1}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["played", *SAVES])
def test_saves_that_are_sealed_but_wrong(name, capsys):
    """As if another program had written them."""
    random, save = Random(4), FIXTURES / f"{name}.jsonl"
    if name == "played":
        inputs = ("round", "condition #1 prone 2", "round", "dice table", "fall #1 9", "")
        save = Table(SKIRMISH, "app").say(*inputs).session.journal.path
    lines = save.read_text(encoding="utf-8").splitlines()
    for _ in range(20 * TIMES):
        changed, at = list(lines), random.randrange(len(lines))
        values = [each for each in JSON_ATOM.finditer(lines[at]) if lines[at][each.end()] != ":"]
        value = random.choice(values)
        other = random.choice(["0", "-1", "99", "null", '"x"', "[]", random.choice(values)[0]])
        changed[at] = lines[at][: value.start()] + other + lines[at][value.end() :]
        fields = [{k: v for k, v in json.loads(line).items() if k != "crc"} for line in changed]
        path = written(b"".join(map(encode_line, fields)), "a.jsonl")
        for command in (["show"], ["export"], ["watch", "--once"]):
            assert run([*command, str(path)]) in (0, 1), (changed[at], capsys.readouterr().err)
        with suppress(Refusal):
            Session.resume(path).close()
        capsys.readouterr()
