"""Where things are kept. Nothing here makes a folder."""

import os
from pathlib import Path

from platformdirs import user_config_path, user_data_path

SAVE_SUFFIX = ".jsonl"
WORKBOOK_SUFFIXES = (".xlsx", ".ods")
ROSTER_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
ENCOUNTER_SUFFIXES = (".toml", *ROSTER_SUFFIXES)  # The suffixes that are never read as a save.
BUILT_IN = Path(__file__).parent.parent / "data"


def data_folder() -> Path:
    return user_data_path("tracker", appauthor=False)


def config_folder() -> Path:
    return user_config_path("tracker", appauthor=False)


def saves_folder() -> Path:
    if chosen := os.environ.get("TRACKER_SAVES"):
        return Path(chosen).expanduser().absolute()
    local = Path("saves").absolute()
    return local if local.is_dir() else data_folder() / "saves"


def encounters_folder() -> Path:
    return data_folder() / "encounters"


def parties_folder() -> Path:
    return data_folder() / "parties"


def recaps_folder() -> Path:
    return data_folder() / "recaps"


def reports_folder() -> Path:
    return data_folder() / "reports"


def library_folder() -> Path:
    return config_folder() / "library"


def games_folder() -> Path:
    return config_folder() / "games"


def themes_folder() -> Path:
    return config_folder() / "themes"


def settings_file() -> Path:
    return config_folder() / "settings.toml"


def built_in_themes_folder() -> Path:
    in_wheel = BUILT_IN / "themes"
    return in_wheel if in_wheel.is_dir() else BUILT_IN.parent.parent / "themes"


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    try:
        found = [path for path in folder.iterdir() if path.suffix.lower() in suffixes]
    except OSError:
        return []
    return sorted(path for path in found if not path.name.startswith("."))
