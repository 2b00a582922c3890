"""Changes a GM's TOML file, keeping its comments and its layout."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit

from tracker.files.reading import read_text
from tracker.files.toml import parse_toml, repair_toml
from tracker.files.writing import write_atomically


@contextmanager
def editing_toml(path: Path) -> Iterator[tomlkit.TOMLDocument]:
    """Gives the file's document, and writes it back afterwards."""
    text = read_text(path) if path.exists() else ""
    parse_toml(text, path)
    try:
        document = tomlkit.parse(text)
    except ValueError:
        document = tomlkit.parse(repair_toml(text))
    yield document
    edited = tomlkit.dumps(document)
    parse_toml(edited, f"{path} is left as it was, since the change would spoil it")
    write_atomically(path, edited.encode())


def toml_table(fields: dict[str, Any], inline: bool = False) -> Any:
    """A table whose own tables, such as a weapon, stay on one line."""
    table = tomlkit.inline_table() if inline else tomlkit.table()
    for field, value in fields.items():
        table[field] = toml_table(value, inline=True) if isinstance(value, dict) else value
    return table


def update_table(table: Any, fields: dict[str, Any]) -> None:
    """Makes it hold these fields. Those that stay keep their place and their comments."""
    for stale in [field for field in table if field not in fields]:
        del table[stale]
    for field, value in fields.items():
        if table.get(field) != value:
            table[field] = toml_table(value, inline=True) if isinstance(value, dict) else value
