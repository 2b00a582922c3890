"""The commands that only read: `show`, `watch` and `export`."""

import sys
from pathlib import Path

from tracker.cli.output import (
    is_stdout_a_new_file,
    print_errors,
    print_json,
    print_lines,
    require_terminal,
)
from tracker.config.settings import read_settings
from tracker.content.sources import is_save, read_encounter_file
from tracker.errors import Refusal
from tracker.saves.following import Follower
from tracker.saves.history import History
from tracker.saves.loading import load_save
from tracker.session.start import opening_history
from tracker.views import gm
from tracker.views.lines import plain
from tracker.views.players.story import PlayersLog
from tracker.views.players.table import describe_seen, players_view
from tracker.views.recaps import FORMATS, write_recap


def read_history(path: Path) -> History:
    """A save as it stands, or an encounter as it would start with `--seed 0`."""
    if is_save(path):
        loaded = load_save(path)
        print_errors(*[f"{path}: {notice}" for notice in loaded.notices])
        return loaded.history
    encounter = read_encounter_file(path)
    print_errors(*encounter.warnings)
    return opening_history(encounter)


def _require_save(path: Path) -> None:
    if not is_save(path):
        raise Refusal(f"{path}: This is not a save (.jsonl). tracker locate shows where they are.")


def run_show(path: Path, as_json: bool) -> None:
    history = read_history(path)
    if as_json:
        print_json(gm.fight_as_json(history.fight, history.ruleset))
    else:
        print_lines(gm.status_lines(history))


def run_watch(path: Path, once: bool) -> int:
    _require_save(path)
    if not once:
        require_terminal("tracker watch SAVE --once")
        from tracker.tui.watch.app import WatchApp

        status, exit_messages = WatchApp(read_settings(), Follower(path)).run_to_the_end()
        print_errors(*exit_messages)
        return status
    history = read_history(path)
    view = players_view(history)
    print_lines([f"{view.name} · round {view.round}"])
    print_lines(f"{label}: {who}" for label, who in (("Now", view.now), ("Next", view.next)) if who)
    for seen in view.combatants:
        details = " · ".join(describe_seen(seen, view.life_unit))
        print_lines([f"{'▶' if seen.acts else ' '} {seen.name}: {details}"])
    print_lines(map(plain, PlayersLog(history).lines()))
    return 0


def run_export(path: Path, format_name: str, output: Path | None, for_players: bool) -> None:
    _require_save(path)
    history = read_history(path)
    recap_format = FORMATS[format_name]
    if output and str(output) not in ("-", "/dev/stdout"):
        if earlier := write_recap(history, recap_format, for_players, output):
            print_errors(f"The earlier {output} is now {earlier}")
    else:
        # A file gets the byte-order mark that Excel needs. In a pipe it would trip up scripts.
        encoding = recap_format.encoding if is_stdout_a_new_file() else "utf-8"
        sys.stdout.flush()
        sys.stdout.buffer.write(recap_format.write(history, for_players).encode(encoding))
