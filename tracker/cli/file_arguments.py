"""Reads the FILE or SAVE of a command that changes nothing."""

from pathlib import Path

from tracker.cli.output import print_errors
from tracker.content.encounters.files import is_save, read_encounter_file
from tracker.errors import Refusal
from tracker.saves.history import History
from tracker.saves.loading import load_save
from tracker.session.start import opening_history


def read_history(path: Path, rules: str | None = None) -> History:
    """A save as it stands, or an encounter as it would start with `--seed 0`."""
    if is_save(path):
        check_no_rules(path, rules)
        loaded = load_save(path)
        print_errors(*[f"{path}: {notice}" for notice in loaded.notices])
        return loaded.history
    encounter = read_encounter_file(path, rules)
    print_errors(*encounter.warnings)
    return opening_history(encounter)


def check_no_rules(save: Path, rules: str | None) -> None:
    if rules:
        raise Refusal(f"{save}: --rules is for a new fight. A save holds its own.")


def require_save(path: Path) -> None:
    if not is_save(path):
        raise Refusal(f"{path}: This is not a save (.jsonl). tracker locate shows where they are.")
