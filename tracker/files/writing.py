"""Writes files so that a crash leaves the old one or the new one, never half of either."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tracker.errors import Refusal, reason
from tracker.files.reading import parse_toml, read_bytes, read_text, repair_toml
from tracker.text import fold

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def write_atomically(path: Path, data: bytes) -> None:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Refusal(f"{path}: Cannot write it: {reason(error)}.") from None


@contextmanager
def editing_toml(path: Path) -> Iterator["TOMLDocument"]:
    """The GM's file, to change with its comments kept."""
    import tomlkit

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


def back_up(path: Path) -> Path:
    """Copies a file that is about to lose something into the folder `earlier` beside it."""
    copy = unused_path(path.parent / "earlier", path.stem, path.suffix)
    write_atomically(copy, read_bytes(path, 1))
    return copy


def toml_table(fields: dict[str, Any], inline: bool = False) -> Any:
    """A table whose own tables, such as a weapon, stay on one line."""
    import tomlkit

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


def typed_path(text: str, suffix: str) -> Path:
    """A path that no shell has seen. `os.path` is used because it never raises."""
    try:
        path = Path(os.path.expanduser(text)).absolute()  # noqa: PTH111
        os.fsencode(path)
    except UnicodeEncodeError:
        raise Refusal("This system cannot name a file so. Use plain letters.") from None
    if os.path.isdir(path):  # noqa: PTH112
        return unused_path(path, "fight", suffix)
    return path if path.suffix else path.with_name(path.name + suffix)


def file_stem(name: str) -> str:
    """The name as a file's name that every platform takes."""
    stem = re.sub(r"\W+", "-", fold(name)).strip("-")[:50] or "fight"
    try:
        os.fsencode(stem)
    except UnicodeEncodeError:
        stem = stem.encode("ascii", "ignore").decode() or "fight"
    return f"{stem}-1" if _WINDOWS_DEVICES.fullmatch(stem) else stem


def unused_path(folder: Path, name: str, suffix: str) -> Path:
    stem = file_stem(name)
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
