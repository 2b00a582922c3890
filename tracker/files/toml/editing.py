"""Changes a GM's TOML file, keeping its comments and its layout."""

import tomllib
from pathlib import Path
from typing import Any

import tomlkit

from tracker.errors import Refusal
from tracker.files.reading import MAX_TEXT_MEGABYTES, MEGABYTE, read_text
from tracker.files.toml.parsing import parse_toml, repair_toml
from tracker.files.writing import write_atomically


def editable_text(text: str, source: object) -> str:
    """The text as valid TOML, which it may not have been as the GM typed it."""
    parse_toml(text, source)
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return repair_toml(text)
    return text


def write_toml(path: Path, text: str) -> None:
    """Refuses what could not be read again."""
    check_can_be_read_back(path, text)
    write_atomically(path, text.encode())


def check_can_be_read_back(path: Path, text: str) -> None:
    if len(text.encode()) > MAX_TEXT_MEGABYTES * MEGABYTE:
        raise Refusal(
            f"{path} is left as it was: it would pass the limit of {MAX_TEXT_MEGABYTES} MB."
        )
    parse_toml(text, f"{path} is left as it was, since the change would spoil it")


def read_document(path: Path) -> tomlkit.TOMLDocument:
    """Empty if there is no such file."""
    try:
        return tomlkit.parse(editable_text(read_text(path), path) if path.exists() else "")
    except ValueError as error:
        raise Refusal(f"{path}: It cannot be edited: {error}.") from None


def toml_table(fields: dict[str, Any], inline: bool = False) -> Any:
    """A table whose own tables, such as a weapon, stay on one line."""
    table = tomlkit.inline_table() if inline else tomlkit.table()
    for field, value in fields.items():
        table[field] = toml_value(value)
    return table


def toml_value(value: object) -> object:
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(toml_value, value))
        return array
    return toml_table(value, inline=True) if isinstance(value, dict) else value


def update_table(table: Any, fields: dict[str, Any]) -> None:
    """Makes it hold these fields. Those that stay keep their place and their comments."""
    for stale in [field for field in table if field not in fields]:
        del table[stale]
    for field, value in fields.items():
        if table.get(field) != value:
            table[field] = toml_value(value)
