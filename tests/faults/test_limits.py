"""Past each limit the refusal is clear, with a cap on the memory and the time that it may take."""

import json
import resource
import subprocess
import sys
import zipfile

import pytest

from tests.support import DUEL, TRACKER, d20, d20_foe, encounter, entry, foe, pc, written
from tracker.content.library import imported
from tracker.files import paths

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the caps."),
]
BIG = "#" * 1_100_000
RUN_EACH = """
import json, sys
from tracker.cli.main import run
for arguments in json.load(sys.stdin):
    print("status", run(arguments), end="\\0", file=sys.stderr)
"""


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def capped(*arguments, lines=""):
    command = [*TRACKER, *map(str, arguments)]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, preexec_fn=cap)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.toml", encounter(foe("G", count=999_999_999)), "0 to 500"),
        ("a.toml", encounter(*[foe("G", count=500)] * 9_000), "limit of 500"),
        ("a.csv", "name,str,dex,lp\n" + "G,1,1,1\n" * 120_000, "limit of 500"),
        ("a.toml", BIG, "1 MB"),
        ("a.csv", BIG, "1 MB"),
        ("a.toml", encounter(foe("G" * 900_000)), "80 characters"),
        ("a.toml", encounter(foe("G", agl=51)), "1 to 50"),
        ("a.toml", encounter(foe("G", lp="1001d6")), "1,000 dice"),
    ],
    ids=lambda value: value[-12:],
)
def test_files(name, text, cause):
    done = capped("show", written(text, name))
    assert (done.returncode, name in done.stderr, cause in done.stderr) == (1, True, True)


def test_a_save_past_200_mb():
    with (path := written("", "huge.jsonl")).open("wb") as file:
        file.truncate(5 << 30)
    assert "200 MB" in capped("show", path).stderr


def test_the_gms_own_files_past_1_mb():
    written(BIG, paths.settings_file())
    written(BIG, paths.library_folder() / "mine.toml")
    done = capped("play", written(DUEL), "--plain")
    assert (done.returncode, done.stderr.count("1 MB")) == (0, 2)


def test_imported_creatures_past_50_mb():
    with (store := written("", imported.file_of("d20"))).open("wb") as file:
        file.truncate(5 << 30)
    done = capped("import", written("name,hp,ac\nG,1,10\n", "a.csv"), "--rules", "d20")
    assert (done.returncode, "50 MB" in done.stderr, store.stat().st_size) == (1, True, 5 << 30)


def test_expressions():
    assert "200 characters" in capped("roll", "1+" * 50_000 + "1").stderr


def test_500_combatants_play_a_round():
    text = encounter(pc("A", count=250), foe("G", count=250))
    done = capped("play", written(text), "--plain", lines="round\nadd goblin\n")
    assert "Round 2" in done.stdout
    assert "limit is 500" in done.stderr


def assert_each_is_refused(cases):
    """Each is its arguments and its cause. They share a process and its cap, for speed."""
    commands = json.dumps([[*map(str, arguments)] for arguments, _ in cases])
    done = subprocess.run(
        [sys.executable, "-c", RUN_EACH],
        input=commands,
        capture_output=True,
        text=True,
        preexec_fn=cap,
    )
    assert done.returncode == 0, done.stderr[-500:]
    messages = done.stderr.split("\0")[:-1]
    assert [
        (cause, message[:300])
        for (_, cause), message in zip(cases, messages, strict=True)
        if cause not in message or not message.endswith("status 1")
    ] == []


def test_maps_abilities_and_evenings():
    def on(name, text):
        written(text, name)
        return ["show", written(d20(d20_foe("G"), map=name))]

    def rooms(count, side):
        return json.dumps({"rects": [{"x": 0, "y": 0, "w": side, "h": side}] * count})

    def having(**fields):
        return ["show", written(d20(d20_foe("G", **fields)))]

    further = {"hp": 5} | {f"skill_{n}": 1 for n in range(40_000)}

    assert_each_is_refused(
        [
            (on("wide.txt", "." * 900_000), "200×200"),
            (on("tall.txt", ".\n" * 450_000), "200×200"),
            (on("ragged.txt", "." * 400_000 + "\n." * 250_000), "200×200"),
            (on("big.txt", BIG), "1 MB"),
            (on("vast.json", rooms(1, 10**12)), "200×200"),
            (on("many.json", rooms(2_001, 1)), "at most 2000"),
            (on("piled.json", rooms(2_000, 198)), "on top of one another"),
            (having(abilities=[f"zap{n} damage 1" for n in range(20_000)]), "limit of 30"),
            (having(abilities=[{"name": "zap", "damage": "1001d6"}]), "1,000 dice"),
            (having(attacks=[f"jab{n} +1 1d4" for n in range(20_000)]), "limit of 30"),
            (["show", written(d20(entry("foes", "G", **further), rules="basic"))], "200 further"),
            (["simulate", *[written(DUEL)] * 21], "at most 20 fights"),
        ]
    )


def test_games_and_formulas():
    def game(text):
        fight = d20(entry("party", "A", hp=5), entry("foes", "G", hp=5), rules=written(text).name)
        return ["show", written(fight)]

    def names(table, value):
        return game(f"[{table}]\n" + "".join(f"stat_{n} = {value}\n" for n in range(101)))

    def doubling(first, sign):
        chain = "".join(f'v_{n + 1} = "v_{n} {sign} v_{n}"\n' for n in range(90))
        return game(f'initiative = "v_90"\n[derived]\nv_0 = "{first}"\n{chain}')

    assert_each_is_refused(
        [
            (game("#" * 50_001), "50,000 characters"),
            (game(BIG), "1 MB"),
            (names("stats", 1), "100"),
            (names("derived", '"1"'), "100"),
            (names("conditions", "{}"), "100"),
            (game(f'initiative = "{"(" * 20_000}1{")" * 20_000}"'), "200 characters"),
            (game('initiative = "1001d6"'), "1,000 dice"),
            (game('initiative = "(99999 * 9999)d6"'), "1,000 dice"),
            (doubling("9", "*"), "1,000,000,000"),
            (doubling("1d6", "+"), "300 parts"),
            (game(f'initiative = "max({", ".join(["1d6"] * 11)})"'), "10 separate rolls"),
        ]
    )


def test_imports_and_workbooks():
    def importing(path):
        return ["import", path, "--rules", "d20"]

    def workbook(name, xml, times=1):
        archive = zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        with archive, archive.open("content.xml", "w") as part:
            for _ in range(times):
                part.write(xml.encode())
        return name

    with (huge := written("", "huge.json")).open("wb") as file:
        file.truncate(5 << 30)
    far_cell = workbook("far.xlsx", '<c r="XFD1048576"><v>1</v></c>')
    assert_each_is_refused(
        [
            (importing(huge), "20 MB"),
            (importing(written("name,hp,ac\n" + "G,1\n" * 990_000, "a.csv")), "20,000 creatures"),
            (importing(written("name,hp,ac\nG" + "," * 20_000_000, "b.csv")), "2,000,000 cells"),
            (importing(written(f"[{'{},' * 3_400_000}{{}}]", "a.json")), "2,000,000 values"),
            (importing(written(json.dumps([{}] * 20_001), "b.json")), "20,000 creatures"),
            (importing(written("[" * 1_000_000, "deep.json")), "not valid JSON"),
            (importing(far_cell), "2,000,000"),
            (["show", far_cell], "2,000,000"),
            (["show", workbook("packed.xlsx", " " * (1 << 20), 41)], "Unpacked"),
            (importing(workbook("packed.ods", " " * (1 << 20), 101)), "100 MB"),
        ]
    )
