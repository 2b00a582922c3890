"""`tracker show`."""

from pathlib import Path

from tracker.cli.output import print_json, print_lines
from tracker.cli.sources import read_history
from tracker.views import gm


def run_show(path: Path, as_json: bool) -> None:
    history = read_history(path)
    if as_json:
        print_json(gm.fight_as_json(history.fight, history.ruleset))
    else:
        print_lines(gm.status_lines(history))
