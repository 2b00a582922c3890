"""The GM's settings file. What is wrong in it is reported, and the rest still counts."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tracker.dice.modes import DiceMode, read_dice_mode
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.fields import one_of, read_flag, read_name
from tracker.files.toml.parsing import read_toml
from tracker.files.writing import folder_lock
from tracker.text import keyword


@dataclass
class Settings:
    theme: str = "dark"
    dice: DiceMode = "app"
    has_chosen_dice: bool = False  # The file says who rolls.
    forecast: bool = True
    post: str = "markdown"
    keys: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def _read_keys(value: object) -> dict[str, list[str]]:
    if not isinstance(value, dict):
        raise ValueError("must be a table under a line [keys]")
    return {
        action: [str(key) for key in (keys if isinstance(keys, list) else [keys]) if key != ""]
        for action, keys in value.items()
    }


_READERS: dict[str, Callable[[object], object]] = {
    "theme": read_name,
    "dice": read_dice_mode,
    "forecast": read_flag,
    "post": one_of("markdown", "bbcode", "plain"),
    "keys": _read_keys,
}


def read_settings() -> Settings:
    path, settings = paths.settings_file(), Settings()
    try:
        given = read_toml(path) if path.exists() else {}
    except (Refusal, OSError) as refusal:
        return Settings(warnings=[f"{refusal} The default settings are used."])
    for written, value in given.items():
        if (name := keyword(written)) not in _READERS:
            settings.warnings.append(f"{path.name}: {unknown_word('setting', written, _READERS)}")
            continue
        try:
            setattr(settings, name, _READERS[name](value))
            settings.has_chosen_dice |= name == "dice"
        except ValueError as error:
            settings.warnings.append(f"{path.name}: {name}: {error}.")
    return settings


def save_setting(name: str, value: str | bool) -> None:
    from tracker.files.toml.editing import read_document, write_toml

    path = paths.settings_file()
    with folder_lock(path.parent):
        document = read_document(path)
        document[next((key for key in document if keyword(key) == name), name)] = value
        write_toml(path, document.as_string())
