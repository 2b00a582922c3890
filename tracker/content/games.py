"""Finds the rules that a name means: ours, a game in the GM's folder, or a file."""

import json
import os
import re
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
from tracker.files.toml import parse_toml
from tracker.files.toml_layout import TomlLines
from tracker.files.validation import NestedErrors
from tracker.files.writing import write_new_file
from tracker.rulesets.registry import RULESETS, ruleset_defined_by
from tracker.text import clean_text, keyword

MAX_GAME_CHARACTERS = 50_000
ANY_GAME = "basic"


def _files_in(folder: Path) -> dict[str, Path]:
    return {keyword(path.stem): path for path in paths.files_in(folder, ".toml")}


def game_files() -> dict[str, Path]:
    """Returns the game files by their names. One of the GM's replaces one of ours."""
    found = _files_in(paths.BUILT_IN / "games") | _files_in(paths.games_folder())
    return {name: path for name, path in found.items() if name not in RULESETS}


def game_names() -> list[str]:
    return [*RULESETS, *game_files()]


def find_ruleset(written: str, folder: Path) -> Ruleset:
    """Finds a game by its name, or by a file's path that starts from `folder`."""
    name = clean_text(written)
    if keyword(name) in RULESETS:
        return RULESETS[keyword(name)]
    files, is_path = game_files(), bool(re.search(r"[/\\]|\.toml$", name, re.IGNORECASE))
    beside = folder / Path(expand_path(name.replace("\\", "/") if is_path else f"{name}.toml"))
    in_folder = files.get(keyword(re.sub(r"(?i)\.toml$", "", name)))
    if is_path and (os.path.lexists(beside) or not in_folder):
        return read_game(beside)
    if in_folder:
        return read_game(in_folder)
    for path in (*files.values(), beside):
        with suppress(Refusal):
            if keyword((game := read_game(path)).name) == keyword(name):
                return game
    raise unknown_word("ruleset", name, game_names())


def all_rulesets(warnings: list[str]) -> list[Ruleset]:
    rulesets = list(RULESETS.values())
    for path in game_files().values():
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
    if keyword(str(document["name"])) in RULESETS:
        problems.error(
            lines.of("name"), "name: One of our own games has that name. Choose another."
        )
        raise problems.refusal()
    try:
        return ruleset_defined_by(json.dumps(document, ensure_ascii=False, default=str))
    except NestedErrors as invalid:
        for (first, *others), message in invalid.errors:
            problems.error(lines.of(others[0], first) if others else lines.of(first), message)
    raise problems.refusal()


def _with_keywords(document: dict[str, Any]) -> dict[str, Any]:
    """Turns the keys into keywords, except that a condition keeps its name as it is written."""
    tables = {keyword(key): value for key, value in document.items()}
    for name, table in tables.items():
        if isinstance(table, dict) and name != "conditions":
            tables[name] = {keyword(key): value for key, value in table.items()}
    return tables


def name_to_write(ruleset: Ruleset, written: object, folder: Path) -> str:
    """Returns what `rules` must say in a file in `folder`. A game that has no file gets one."""
    for name in (written, ruleset.name, *game_files()):
        with suppress(Refusal):
            if isinstance(name, str) and find_ruleset(name, folder).name == ruleset.name:
                return name
    import tomlkit

    text = tomlkit.dumps(json.loads(ruleset.definition))
    return write_new_file(paths.games_folder(), ruleset.name, ".toml", text.encode()).stem
