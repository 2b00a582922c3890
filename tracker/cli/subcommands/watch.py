"""`tracker watch`."""

from pathlib import Path

from tracker.cli.file_arguments import read_history, require_save
from tracker.cli.output import print_errors, print_lines, require_terminal
from tracker.config.settings import read_settings
from tracker.errors import Refusal
from tracker.files import paths
from tracker.saves.following import EveningFollower
from tracker.views.lines import plain
from tracker.views.players.story import PlayersLog
from tracker.views.players.table import describe_seen, players_map_lines, players_view


def run_watch(path: Path | None, once: bool) -> int:
    if path:
        require_save(path)
    if not once:
        require_terminal("tracker watch SAVE --once")
        from tracker.tui.watch.app import WatchApp

        status, exit_messages = WatchApp(read_settings(), EveningFollower(path)).run_to_the_end()
        print_errors(*exit_messages)
        return status
    if not (history := read_history(path) if path else EveningFollower(None).history):
        raise Refusal(f"There is no saved fight in {paths.saves_folder()}.")
    story = PlayersLog(history).lines()
    view = players_view(history)
    print_lines([f"{view.name} · round {view.round}" if view.round else view.name])
    print_lines(f"{label}: {who}" for label, who in (("Now", view.now), ("Next", view.next)) if who)
    for seen in view.combatants:
        details = " · ".join(describe_seen(seen, view.life_unit))
        print_lines([f"{'▶' if seen.acts else ' '} {seen.name}: {details}"])
    print_lines(players_map_lines(history))
    print_lines(map(plain, story))
    return 0
