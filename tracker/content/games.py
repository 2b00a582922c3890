"""Finds the rules that a name means: ours, a game in the GM's folder, or a file."""

import json
import os
import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from tracker.engine.ruleset import Ruleset
from tracker.errors import Refusal, unknown_word
from tracker.files import paths
from tracker.files.names import expand_path
from tracker.files.problems import Problems
from tracker.files.reading import read_text
from tracker.files.toml.layout import TomlLines, code_lines
from tracker.files.toml.parsing import parse_toml
from tracker.files.validation import NestedErrors
from tracker.files.writing import write_new_file
from tracker.rulesets.registry import (
    BUILT_IN_GAMES,
    built_in_rulesets,
    ruleset_defined_by,
    ruleset_named,
)
from tracker.text import clean_text, keyword

MAX_GAME_CHARACTERS = 50_000
ANY_GAME = "basic"

_HEADER = re.compile(r"\s*\[(?P<is_item>\[)?(?P<path>[^\[\]=,]*)\]")
_KEY = re.compile(r"""\s*["']?([^="'.#]{1,80})["']?\s*[=.]""")


def _files_in(folder: Path) -> dict[str, Path]:
    return {keyword(path.stem): path for path in paths.files_in(folder, ".toml")}


def game_files() -> dict[str, Path]:
    """Returns the game files by their names. One of the GM's replaces one of ours."""
    found = _files_in(paths.BUILT_IN / "games") | _files_in(paths.games_folder())
    return {name: path for name, path in found.items() if name not in BUILT_IN_GAMES}


def game_names() -> list[str]:
    return [*BUILT_IN_GAMES, *game_files()]


def _gives_way(path: Path) -> bool:
    """Says whether it is one of our games to copy, whose name a GM's own may have had first."""
    return path.parent == paths.BUILT_IN / "games" and path.stem not in (ANY_GAME, "d20")


def find_ruleset(written: str, folder: Path) -> Ruleset:
    """Finds a game by its name, or by a file's path that starts from `folder`."""
    name = clean_text(written)
    if keyword(name) in BUILT_IN_GAMES:
        return ruleset_named(name)
    files, is_path = game_files(), bool(re.search(r"[/\\]|\.toml$", name, re.IGNORECASE))
    beside = folder / Path(expand_path(name.replace("\\", "/") if is_path else f"{name}.toml"))
    in_folder = files.get(keyword(re.sub(r"(?i)\.toml$", "", name)))
    if is_path and (os.path.lexists(beside) or not in_folder):
        return read_game(beside)
    if in_folder and not _gives_way(in_folder):
        return read_game(in_folder)
    for path in sorted((*files.values(), beside), key=_gives_way):
        with suppress(Refusal):
            if keyword((game := read_game(path)).name) == keyword(name):
                return game
    if in_folder:
        return read_game(in_folder)
    raise unknown_word("ruleset", name, game_names())


def all_rulesets(warnings: list[str]) -> list[Ruleset]:
    rulesets = built_in_rulesets()
    for path in sorted(game_files().values(), key=_gives_way):
        try:
            rulesets.append(read_game(path))
        except Refusal as refusal:
            warnings.append(str(refusal))
    return rulesets


def read_game(path: Path) -> Ruleset:
    return _parse_game(read_text(path), path)


@lru_cache(maxsize=32)
def _parse_game(text: str, path: Path) -> Ruleset:
    if len(text) > MAX_GAME_CHARACTERS:
        raise Refusal(f"{path}: A game's file has at most {MAX_GAME_CHARACTERS:,} characters.")
    if not text.strip():
        raise Refusal(f"{path}: The file is empty.")
    document = {"name": path.stem} | _with_keywords(parse_toml(text, path))
    lines, problems = TomlLines(text), Problems(path)
    if keyword(str(document["name"])) in BUILT_IN_GAMES:
        problems.error(
            lines.of("name"), "name: One of our own games has that name. Choose another."
        )
        raise problems.refusal()
    try:
        return ruleset_defined_by(json.dumps(document, ensure_ascii=False, default=str))
    except NestedErrors as invalid:
        nested = _lines_of_keys(text)
        located = [(_line_of(keys, nested, lines), message) for keys, message in invalid.errors]
        for line, message in sorted(located, key=lambda each: each[0] or 0):
            problems.error(line, message)
    raise problems.refusal()


def _lines_of_keys(text: str) -> dict[tuple[str, ...], int]:
    """Returns the line of each header and key by its whole path, in which items count from 1."""
    found: dict[tuple[str, ...], int] = {}
    items: Counter[tuple[str, ...]] = Counter()
    table: tuple[str, ...] = ()
    for number, line in enumerate(code_lines(text), 1):
        if header := _HEADER.match(line):
            table = ()
            for part in header["path"].split("."):
                table += (str(items[table]),) if table in items else ()
                table += (keyword(part.strip(" \"'")),)
            if header["is_item"]:
                found.setdefault(table, number)
                items[table] += 1
                table += (str(items[table]),)
            found.setdefault(table, number)
        elif key := _KEY.match(line):
            found.setdefault((*table, keyword(key[1])), number)
    return found


def _line_of(
    keys: tuple[str, ...], nested: dict[tuple[str, ...], int], lines: TomlLines
) -> int | None:
    path = tuple(map(keyword, keys))
    for length in range(len(path), 1, -1):
        if path[:length] in nested:
            return nested[path[:length]]
    return lines.of(keys[1], keys[0]) if keys[1:] else lines.of(keys[0])


def _with_keywords(document: dict[str, Any]) -> dict[str, Any]:
    """Turns the keys into keywords, except that a condition keeps its name as it is written."""
    tables = {keyword(key): value for key, value in document.items()}
    for name, table in tables.items():
        if isinstance(table, dict) and name != "conditions":
            tables[name] = {keyword(key): value for key, value in table.items()}
    return tables


def name_to_write(ruleset: Ruleset, written: object, folder: Path) -> str:
    """Returns what `rules` must say in a file in `folder`. A game that has no file gets one."""
    path = game_files().get(keyword(ruleset.name))
    namesake = read_game(path) if path and _gives_way(path) else None
    for name in (written, ruleset.name, *game_files()):
        with suppress(Refusal):
            found = find_ruleset(name, folder) if isinstance(name, str) else None
            is_another = found is namesake and found is not ruleset
            if found and found.name == ruleset.name and not is_another:
                return str(name)
    import tomlkit

    text = tomlkit.dumps(json.loads(ruleset.definition))
    return write_new_file(paths.games_folder(), ruleset.name, ".toml", text.encode()).stem
