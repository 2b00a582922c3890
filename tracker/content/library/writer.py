"""Writes creatures into the GM's library, keeping its files' comments."""

from pathlib import Path

import tomlkit
from tomlkit.items import Array

from tracker.content.library.imported import Fields
from tracker.content.library.library import CREATURES, Library, folded_name_in
from tracker.content.spellings import COMMON_SPELLINGS
from tracker.errors import Refusal
from tracker.files import paths
from tracker.files.toml.editing import (
    check_can_be_read_back,
    read_document,
    toml_table,
    update_table,
    write_toml,
)
from tracker.files.writing import back_up, folder_lock
from tracker.text import fold, join_words

_MAX_NAMES_SHOWN = 4


def keep_creatures(library: Library, creatures: list[Fields]) -> str:
    """Writes creatures to the library, replacing any of their names, and says what went where."""
    with folder_lock(paths.library_folder()):
        library.reload()  # Another tracker may have put one of these names into another file.
        return _write(library, creatures)


def _write(library: Library, creatures: list[Fields]) -> str:
    by_file: dict[Path, list[Fields]] = {}
    for fields in {fold(each["name"]): each for each in creatures}.values():
        by_file.setdefault(library.file_for(fields["name"]), []).append(fields)
    edits = {path: _edit(path, each, library) for path, each in by_file.items()}
    for path, (text, _) in edits.items():
        check_can_be_read_back(path, text)

    messages = []
    for path, (text, replaces) in edits.items():
        names = [fields["name"] for fields in by_file[path]]
        message = f"{_subject(names)} kept in {path}"
        if replaces:
            message += f", in place of what was there. The old file is {back_up(path)}"
        elif any(library.get(CREATURES, name) for name in names):
            message += ", in place of ours"
        write_toml(path, text)
        messages.append(f"{message}.")
    library.reload()
    return " ".join(messages)


def _edit(path: Path, creatures: list[Fields], library: Library) -> tuple[str, bool]:
    """Returns the file's new text, and whether that replaces an entry."""
    document = read_document(path)
    as_written = {COMMON_SPELLINGS.field_name(key): key for key in document}
    if "rules" not in as_written:
        document["rules"] = library.ruleset.name
    tables = document.setdefault(as_written.get(CREATURES, CREATURES), tomlkit.aot())
    if not isinstance(tables, list):
        raise Refusal(f"{path}: Write each creature under [[creature]].")
    existing = {folded_name_in(table): table for table in tables}
    for fields in creatures:
        if (old := existing.get(fold(fields["name"]))) is not None:
            update_table(old, fields)
        else:
            tables.append(toml_table(fields, inline=isinstance(tables, Array)))
    return document.as_string(), any(fold(fields["name"]) in existing for fields in creatures)


def _subject(names: list[str]) -> str:
    if len(names) > _MAX_NAMES_SHOWN:
        return f"{len(names)} creatures are"
    return f"{join_words(names)} {'is' if len(names) == 1 else 'are'}"
