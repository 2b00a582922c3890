"""The real program, in a real terminal, ended in every rude way."""

import os
import re
import resource
import signal
import subprocess
import sys
import time
from random import Random

import pytest

from tests.busy_fights import BUSY_FIGHTS
from tests.support import (
    DUEL,
    LONG,
    SKIRMISH,
    TRACKER,
    Table,
    d20,
    d20_foe,
    d20_pc,
    encounter,
    foe,
    on_map,
    pc,
    written,
)
from tests.terminal import Terminal
from tracker.commands.parser import run_line
from tracker.files import paths
from tracker.saves.loading import load_save
from tracker.session.session import Session

pytestmark = pytest.mark.slow

SAVE = "fight.jsonl"
RESTORED = b"\x1b[?1049l"


def playing(text, *flags, **variables):
    terminal = Terminal([*TRACKER, "play", written(text), "--save", SAVE, *flags], **variables)
    terminal.until("Dice log")
    return terminal


@pytest.fixture
def saved(tmp_path):
    return lambda: load_save(tmp_path / SAVE).history.fight


def assert_no_workers_are_left(terminal):
    deadline = time.monotonic() + 30
    while terminal.others_in_session():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_burst_then_kill_9_resumes_between_two_rolls(saved):
    with playing(DUEL, "--dice", "table") as terminal:
        terminal.until("% to win")
        assert terminal.others_in_session()
        terminal.send("d7\rh19\x7f\x7f2\rd5\x1b\x1b[Bd1\rd3\x1b4 5\r")
        terminal.until("Kobold's 2d6")
        terminal.process.kill()
        assert_no_workers_are_left(terminal)
    assert [who.life for who in saved().order] == [7, 5]
    with Terminal([*TRACKER, "play", SAVE]) as terminal:
        terminal.until("Kobold's 2d6")
        terminal.send("5 5\r5 1\rq")
        assert terminal.wait() == 0
        assert f"saved in {SAVE}".encode() in terminal.output
    assert saved().order[0].life == 5


def test_escape_then_enter_at_once_cancels(saved):
    with playing(encounter(pc("A"), foe("B"), distance=30)) as terminal:
        terminal.send("d5\x1b\r")
        terminal.until("B's turn")
    assert saved().order[0].life == 20


@pytest.mark.parametrize("seed", range(100 if LONG else 3))
def test_killed_at_a_random_moment_every_step_shown_is_in_the_save(seed, saved, tmp_path):
    random = Random(seed)
    text = [
        encounter(pc("A", lp=9_000), foe("B", lp=5)),
        on_map("......... ..#..~...", pc("A", lp=9_000), foe("B", lp=5)),
        d20(d20_pc("A", hp=9_000, initiative=20), d20_foe("B", initiative=1)),
    ][seed % 3]
    with playing(text) as terminal:
        for _ in range(random.randint(1, 40)):
            terminal.send("d1\r" * random.randint(1, 4))
            terminal.read(random.random() / 100)
        terminal.process.kill()
        terminal.wait()
        shown = min(map(int, re.findall(rb"(\d{4})/9000", terminal.output)))
    assert saved().order[0].life <= shown
    Session.resume(tmp_path / SAVE).close()


@pytest.mark.parametrize("seed", range(100 if LONG else len(BUSY_FIGHTS)))
def test_killed_among_triggers_and_reactions_it_goes_on_as_if_it_had_not_been(seed, tmp_path):
    random, text = Random(seed), list(BUSY_FIGHTS.values())[seed % len(BUSY_FIGHTS)]
    with playing(text, "--seed", seed, "--dice", "app") as terminal:
        for _ in range(random.randint(1, 15)):
            terminal.send(" " * random.randint(1, 4))
            terminal.read(random.random() / 50)
        terminal.process.kill()
        terminal.wait()
    resumed, unbroken = Session.resume(tmp_path / SAVE), Table(text, "app", seed)
    for session in (resumed, unbroken.session):
        while session.question and len(session.history.steps) < 80:
            run_line(session, "")
        session.close()
    assert resumed.fight == unbroken.fight


@pytest.mark.parametrize("how", ["ctrl+c", "terminate", "hang up"])
def test_other_endings_keep_the_fight_and_leave_no_worker(how, saved):
    with playing(DUEL) as terminal:
        terminal.send("d3\rd")
        terminal.until("9/12")
        {
            "ctrl+c": lambda: terminal.send("\x03"),
            "terminate": terminal.process.terminate,
            "hang up": terminal.hang_up,
        }[how]()
        terminal.wait()
        assert how == "hang up" or RESTORED in terminal.output
        assert b"Traceback" not in terminal.output
        assert_no_workers_are_left(terminal)
    assert saved().order[0].life == 9


def test_an_unexpected_error_restores_the_terminal_and_says_where_things_are():
    sabotage = (
        "from tracker.tui.fight.model import FightModel as C;"
        "C.move_selection = lambda *_: 1 / 0;"
        "from tracker.cli.main import main; main()"
    )
    with Terminal(
        [sys.executable, "-c", sabotage, "play", written(DUEL), "--save", SAVE]
    ) as terminal:
        terminal.until("Dice log")
        terminal.send("j")
        assert terminal.wait() == 70
    exit_messages = terminal.output.rpartition(RESTORED)[2].decode()
    (report,) = paths.reports_folder().iterdir()
    assert str(report) in exit_messages
    assert f"saved in {SAVE}" in exit_messages
    assert "Traceback" not in exit_messages
    assert "ZeroDivisionError" in report.read_text()


def test_no_colour_and_an_ascii_locale(saved):
    with playing(DUEL, NO_COLOR="1", LC_ALL="C") as terminal:
        terminal.send(":set #1 name Éowyn\r")
        terminal.until("▶ Éowyn")
        colours = re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)[;m]", terminal.output)
        assert colours
        assert all(red == green == blue for red, green, blue in colours)
    assert saved().order[0].name == "Éowyn"


def test_the_players_screen_follows_and_outlives_the_gms_app(tmp_path):
    with playing(DUEL) as gm, Terminal([*TRACKER, "watch", SAVE]) as players:
        players.until("Warrior against Kobold")
        gm.send("d3\r")
        players.until("9/12")
        gm.send("q")
        gm.wait()
        run_line(Session.resume(tmp_path / SAVE), "undo")
        players.until("12/12")
        players.send("q")
        assert players.wait() == 0


@pytest.mark.parametrize("cores", [1, 2])
def test_simulate_shows_progress_and_stops_cleanly_on_ctrl_c(cores):
    command = [*TRACKER, "simulate", written(SKIRMISH), "--fights", 10**8, "--cores", cores]
    with Terminal(command) as terminal:
        terminal.until("Fighting")
        while cores > 1 and not terminal.others_in_session():
            terminal.read(0.05)
        terminal.send("\x03")
        assert terminal.wait() == 130
        assert b"Traceback" not in terminal.output
        assert_no_workers_are_left(terminal)


def test_a_disk_that_fills_up_loses_nothing_that_it_took_and_says_so(saved):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000, 3_000))

    command = [
        *TRACKER,
        "play",
        written(encounter(pc("A", lp=99), foe("B"))),
        "--plain",
        "--save",
        SAVE,
    ]
    done = subprocess.run(
        command, input="damage A 1\n" * 30, capture_output=True, text=True, preexec_fn=limit
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "70 → 69 LP" in done.stdout
    # One more step is there if the disk took all of its line but the line end.
    assert 69 + done.stderr.count("NOT SAVED") - saved().order[0].life in (0, 1)


@pytest.mark.parametrize("variables", [{}, {"TEXTUAL_DISABLE_KITTY_KEY": "1"}])
def test_stray_bytes_and_alt_keys_do_nothing_and_ctrl_c_ends_an_open_paste(variables, saved):
    with playing(DUEL, **variables) as terminal:
        terminal.send("d5\x1b")
        terminal.drain(0.4)
        os.write(terminal.master, b"\xe9:note the wolves\x1b[M \xa0\x30\x1b\x7f\x1bb\x1bfpack\r")
        terminal.until("Note: thepack")
        terminal.send("\x1b[200~flee")
        terminal.drain(0.1)
        terminal.send("\x03")
        assert terminal.wait() == 0
        assert b"Traceback" not in terminal.output
    assert [(who.life, who.status) for who in saved().order] == [(12, "active"), (6, "active")]
