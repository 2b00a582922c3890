import errno
import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.support import BRAWL, DUEL, SKIRMISH, TRACKER, Table, encounter, foe, pc, written
from tracker.cli.main import run
from tracker.commands.parser import run_line
from tracker.files import paths


def test_plain_play_then_show_json(tracker):
    flags = ("--plain", "--dice", "table", "--save", "a.jsonl")
    assert "Warrior 12 → 10 LP" in tracker("play", written(DUEL), *flags, lines="4 5\n5 5\n5 1\n7")
    tracker("play", "a.jsonl", "--plain", lines="condition war prone\r\nquit\ndamage war 5\n")
    shown = json.loads(tracker("show", "a.jsonl", "--json"))
    assert shown | {"combatants": shown["combatants"][:1]} == {
        "name": "Test",
        "rules": "adventure",
        "round": 2,
        "phase": "test",
        "turn": None,
        "winner": None,
        "pairs": [["Warrior", "Kobold"]],
        "combatants": [
            {
                "name": "Warrior",
                "side": "party",
                "player": True,
                "life": 10,
                "max_life": 12,
                "status": "active",
                "position": 0,
                "size": 1,
                "hidden": False,
                "conditions": ["prone"],
                "not_played": [],
            }
        ],
    }


def test_a_refused_line_changes_nothing_play_goes_on_and_the_status_is_1(tracker):
    flags, lines = ("--plain", "--save", "a.jsonl"), "45\nstatus\nhelp\ndamage kob 1\n"
    assert "Line 1: 2d6 cannot show 45" in tracker(
        "play", written(DUEL), *flags, lines=lines, status=1
    )
    assert "5/6 LP" in tracker("show", "a.jsonl")


def test_show_never_writes(tracker):
    assert "Mike" in tracker("show", written(BRAWL))
    assert not paths.saves_folder().exists()


def test_party_from_a_save_with_a_rest(tracker):
    first = Table(DUEL).say("damage Warrior 9").session.journal.path
    second = written(encounter(pc("Other"), foe("Orc")))
    printed = tracker("play", second, "--party", first, "--plain")
    assert ("3/12 LP" in printed, "Other" in printed) == (True, False)
    flags = ("--party", first, "--rest", "--dice", "table", "--plain")
    assert "Warrior 3 → 7 LP" in tracker("play", second, *flags, lines="4\n")


def test_roll(tracker):
    line = tracker("roll", "3d6 - 2", "fire", "--seed", 4)
    faces = re.findall(r"\[(.)\]", line)
    assert line == tracker("roll", "3d6 - 2 fire", "--seed", 4)
    assert line.endswith(f"= {sum(map(int, faces)) - 2}\n")
    assert tracker("roll", "-3+1").endswith("= -2\n")


def test_odds(tracker):
    # Equal tests. The Warrior does 2d6 + 3, which is under the Kobold's 6 LP once in 36.
    assert json.loads(tracker("odds", written(DUEL), "war", "kob", "--json")) == {
        "hit": "1/2",
        "be_hit": "1/2",
        "mean_damage": "5/1",
        "defeat": "35/72",
    }
    assert "█" in tracker("odds", written(SKIRMISH), "Cy", "Slinger", "--distance", 30)


def test_simulate(tracker):
    path = written(encounter(pc("A", dex=60), foe("G", lp=1)))
    assert json.loads(tracker("simulate", path, "--fights", 20, "--json")) == {
        "fights": 20,
        "wins": {"party": 1, "foes": 0},
        "no_winner": 0,
        "unfinished": 0,
        "mean_rounds": 1,
        "combatants": [
            {"name": "A", "down": 0, "not_played": []},
            {"name": "G", "down": 1, "not_played": []},
        ],
        "not_played": {},
    }


def test_simulate_varies_a_count(tracker):
    flags = (written(DUEL), "--fights", 150, "--seed", 1, "--vary", "kobold=1..6")
    results = json.loads(tracker("simulate", *flags, "--json"))["results"]
    assert [len(each["combatants"]) for each in results] == [2, 3, 4, 5, 6, 7]
    assert results[0]["wins"]["party"] > results[-1]["wins"]["party"] + 0.2
    assert "█" in tracker("simulate", *flags)


def test_export_to_a_file_but_only_over_another_recap(tracker, tmp_path):
    save = Table(DUEL).session.journal.path
    tracker("export", save, "--format", "html", "-o", "a.html")
    assert (tmp_path / "a.html").read_text(encoding="utf-8") == tracker(
        "export", save, "--format", "html"
    )
    tracker("export", save, "--format", "html", "-o", "a.html")
    for other in (save, written("name,lp", "roster.csv")):
        assert "never written over" in tracker("export", save, "-o", other, status=1)


def test_where_saves_go(tracker, monkeypatch, tmp_path):
    assert str(tmp_path / "saves") in tracker("locate")
    monkeypatch.delenv("TRACKER_SAVES")
    assert paths.saves_folder() == paths.data_folder() / "saves"
    (tmp_path / "saves").mkdir()
    assert paths.saves_folder() == tmp_path / "saves"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "missing.toml"], "missing.toml: .*(No such file|cannot find|not found)"),
        (["show", "."], "not a file"),
        (["play", "duel.toml"], "needs a terminal.*--plain"),
        ([], "needs a terminal.*--plain"),
        (["play", "duel.toml", "--plain", "--save", "duel.toml"], "never overwrites"),
        (["watch", "duel.toml", "--once"], "not a save"),
        (["odds", "duel.toml", "Warrior", "Kobalt"], 'Did you mean "Kobold"'),
        (["simulate", "duel.toml", "--vary", "Kobold=8..2"], "must rise"),
        (["roll", "1/0"], "zero"),
    ],
)
def test_bad_input(tracker, arguments, cause):
    written(DUEL, "duel.toml")
    assert re.search(cause, tracker(*arguments, status=1))


def test_accents_survive_pipes_in_an_ascii_locale(monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    command = [*TRACKER, "play", written(DUEL.replace("Test", "Été")), "--plain"]
    done = subprocess.run(
        command, input="set #1 name Éowyn\nstatus\n".encode(), capture_output=True
    )
    assert (done.returncode, "#1  Éowyn" in done.stdout.decode()) == (0, True)
    assert "Éowyn" in next(paths.saves_folder().glob("*.jsonl")).read_text(encoding="utf-8")


def test_export_keeps_the_recap_that_it_replaces(tracker, tmp_path):
    table = Table(DUEL).say("note Only mine.", "export markdown players r.md")
    with (tmp_path / "r.md").open("a") as recap:
        recap.write("My own words.")
    earlier = run_line(table.session, "export markdown r.md").notice.partition("is now ")[2]
    assert Path(earlier).read_text(encoding="utf-8").endswith("My own words.")
    tracker("export", table.session.journal.path, "--players", "-o", "r.md")
    assert len(list((tmp_path / "earlier").iterdir())) == 2


def test_players_in_a_files_name_is_asked_about(tmp_path):
    table = Table(DUEL)
    table.refuses("export markdown recap for players", "part of the name")
    table.say('export markdown "recap for players"')
    assert (tmp_path / "recap for players.md").exists()


def test_csv_has_a_byte_order_mark_in_a_file_and_none_in_a_pipe(tmp_path):
    save = Table(DUEL).say("set Warrior name Zoë;=1+1;", 7, 8).session.journal.path
    command = [*TRACKER, "export", save, "--format", "csv"]
    with (tmp_path / "a.csv").open("wb") as file:
        subprocess.run(command, stdout=file, check=True)
    piped = subprocess.check_output(command)
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbf" + piped
    assert piped.startswith(b"round,") and ',"Zoë;=1+1;",'.encode() in piped


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_is_no_error_worth_a_word(number):
    script = (
        "import sys; from tracker.cli.main import run\n"
        f"def fail(text): raise OSError({number}, 'closed')\n"
        "sys.stdout.write = fail; sys.exit(run(['locate']))"
    )
    done = subprocess.run([TRACKER[0], "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")


def test_plain_play_goes_on_after_a_failure_to_show(tracker, monkeypatch):
    monkeypatch.setattr("tracker.cli.plain.prompt_for", lambda session: 1 / 0)
    assert "The report is in" in tracker(
        "play", written(DUEL), "--plain", "--save", "a.jsonl", lines="damage kob 1\n"
    )
    assert "5/6 LP" in tracker("show", "a.jsonl")


def test_too_many_saves_for_one_recap_are_refused(capsys):
    save = Table(DUEL).session.journal.path
    assert run(["export", *[str(save)] * 201]) == 1
    assert "limit for one recap is 200" in capsys.readouterr().err
