"""Tells a save from an encounter or a roster, and reads the latter two."""

from pathlib import Path

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.reader import read_encounter
from tracker.content.encounters.saved_parties import with_named_party
from tracker.content.encounters.triggers import check_triggers
from tracker.content.games import find_ruleset
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.problems import Problems


def is_save(path: Path) -> bool:
    if path.suffix.lower() in (paths.SAVE_SUFFIX, *paths.ENCOUNTER_SUFFIXES):
        return path.suffix.lower() == paths.SAVE_SUFFIX
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(1) == b"{"
    except OSError:
        return False


def read_encounter_file(path: Path, rules: str | None = None) -> Encounter:
    """Reads an encounter or a roster. `rules` overrides the game that the file names or implies."""
    chosen = find_ruleset(rules, Path()) if rules else None
    if path.suffix.lower() in paths.ROSTER_SUFFIXES:
        from tracker.content.encounters.rosters import read_roster

        return read_roster(path, chosen)
    if path.suffix.lower() != ".toml" and path.is_file():
        raise Refusal(
            f"{path}: Give an encounter (.toml), a roster (.csv, .xlsx, .ods) or a save (.jsonl)."
        )
    encounter = read_encounter(path, chosen)
    if not encounter.party_name:
        return encounter
    try:
        encounter = with_named_party(encounter)
    except Refusal as refusal:
        raise Refusal(f"{path}: party: {refusal}") from None
    check_triggers(encounter, problems := Problems(path))
    problems.refuse_if_any()
    return encounter


def example_files() -> list[Path]:
    return paths.files_in(paths.BUILT_IN / "examples", ".toml")
