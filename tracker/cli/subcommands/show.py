"""`tracker show`."""

from pathlib import Path

from tracker.cli.file_arguments import read_history
from tracker.cli.output import print_json, print_lines
from tracker.views import gm
from tracker.views.maps import gm_map_lines


def run_show(path: Path, as_json: bool, rules: str | None) -> None:
    history = read_history(path, rules)
    if as_json:
        print_json(gm.fight_as_json(history.fight, history.ruleset))
    else:
        print_lines(gm.status_lines(history) + gm_map_lines(history.fight))
