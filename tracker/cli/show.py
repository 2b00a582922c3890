"""The commands that only read: `show`, `watch` and `export`."""

import sys
from pathlib import Path

from tracker.cli.output import complain, need_terminal, say, say_json
from tracker.config.settings import read_settings
from tracker.content.parties import is_save, read_prepared
from tracker.errors import Refusal
from tracker.saves.following import Follower
from tracker.saves.history import History
from tracker.saves.loading import load
from tracker.session.start import opened
from tracker.views import gm
from tracker.views.lines import plain
from tracker.views.players import PlayersLog, describe_seen, players_view
from tracker.views.recaps import FORMATS, write_recap


def history_in(path: Path) -> History:
    """A save as it stands, or an encounter as it would start with `--seed 0`."""
    if is_save(path):
        loaded = load(path)
        complain(*[f"{path}: {notice}" for notice in loaded.notices])
        return loaded.history
    encounter = read_prepared(path)
    complain(*encounter.warnings)
    return opened(encounter)


def _need_save(path: Path) -> None:
    if not is_save(path):
        raise Refusal(f"{path}: This is not a save (.jsonl). tracker locate shows where they are.")


def show(path: Path, as_json: bool) -> None:
    history = history_in(path)
    if as_json:
        say_json(gm.as_json(history.fight, history.ruleset))
    else:
        say(gm.status_lines(history.fight, history.ruleset))


def watch(path: Path, once: bool) -> int:
    _need_save(path)
    if not once:
        need_terminal("tracker watch SAVE --once")
        from tracker.tui.watch.app import WatchApp

        status, farewell = WatchApp(read_settings(), Follower(path)).play()
        complain(*farewell)
        return status
    history = history_in(path)
    view = players_view(history.fight, history.ruleset)
    say([f"{view.name} · round {view.round}"])
    say(f"{label}: {who}" for label, who in (("Now", view.now), ("Next", view.next)) if who)
    for seen in view.combatants:
        details = " · ".join(describe_seen(seen, view.life_unit))
        say([f"{'▶' if seen.acts else ' '} {seen.name}: {details}"])
    events = (event for step in history.steps for event in step.events)
    say(map(plain, PlayersLog(history.fight).lines(events)))
    return 0


def export(path: Path, form: str, output: Path | None, for_players: bool) -> None:
    _need_save(path)
    history = history_in(path)
    if output and str(output) not in ("-", "/dev/stdout"):
        write_recap(history, FORMATS[form], for_players, output)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(FORMATS[form].write(history, for_players).encode())
