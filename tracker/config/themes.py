"""Theme files: ours, and the GM's, which add to ours or replace them."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.fields import Flag, StrictModel
from tracker.files.toml.parsing import read_toml
from tracker.files.validation import validate_fields
from tracker.text import clean_text, fold, keyword, quoted

DEFAULT = "dark"


def _read_colour(value: object) -> str:
    digits = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", fold(str(value)))
    if not digits:
        raise ValueError(f"{quoted(value)} is not a colour like #1a2b3c")
    return "#" + (digits[1] if len(digits[1]) == 6 else "".join(d * 2 for d in digits[1]))


Colour = Annotated[str, BeforeValidator(_read_colour)]


class Theme(StrictModel):
    dark: Flag = True
    background: Colour
    surface: Colour
    text: Colour
    muted: Colour
    accent: Colour
    party: Colour
    foes: Colour
    other: Colour
    good: Colour
    warning: Colour
    bad: Colour
    dice: Colour


def theme_files() -> dict[str, Path]:
    folders = (paths.built_in_themes_folder(), paths.themes_folder())
    found = [path for folder in folders for path in paths.files_in(folder, ".toml")]
    return {fold(path.stem): path for path in found}


def read_theme(name: str) -> Theme:
    files = theme_files()
    if fold(name) not in files:
        raise unknown_word("theme", name, files)
    return _read(files[fold(name)])


def theme_or_default(name: str) -> tuple[Theme, list[str]]:
    try:
        return read_theme(name), []
    except Refusal as refusal:
        fallback = _read(paths.built_in_themes_folder() / f"{DEFAULT}.toml")
        return fallback, [f"The default theme is used. {refusal}"]


def _read(path: Path) -> Theme:
    errors: dict[str, str] = {}
    values = {keyword(key): value for key, value in read_toml(path).items()}
    if theme := validate_fields(Theme, values, errors):
        return theme
    raise Refusal(f"{clean_text(path.name)}: {' '.join(errors.values())}")
