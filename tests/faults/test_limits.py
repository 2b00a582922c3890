"""Past each limit the refusal is clear, with a cap on the memory and the time that it may take."""

import resource
import subprocess
import sys

import pytest

from tests.support import DUEL, TRACKER, encounter, foe, pc, written
from tracker.files import paths

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the caps.")
BIG = "#" * 1_100_000


def capped(*arguments, lines=""):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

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


def test_expressions():
    assert "200 characters" in capped("roll", "1+" * 50_000 + "1").stderr


def test_500_combatants_play_a_round():
    text = encounter(pc("A", count=250), foe("G", count=250))
    done = capped("play", written(text), "--plain", lines="round\nadd goblin\n")
    assert "Round 2" in done.stdout
    assert "limit is 500" in done.stderr
