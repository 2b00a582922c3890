"""`tracker import`."""

from collections.abc import Sequence
from pathlib import Path

from tracker.cli.output import print_errors, print_lines
from tracker.content.games import find_ruleset
from tracker.content.importing.plan import plan_import


def run_import(path: Path, rules: str, columns: Sequence[str], rolls_life: bool) -> None:
    plan = plan_import(path, find_ruleset(rules, Path()), columns, rolls_life)
    written = plan.write()
    print_errors(*plan.warnings, *plan.skipped)
    print_lines([*plan.summary(), f"They are in {written}"])
