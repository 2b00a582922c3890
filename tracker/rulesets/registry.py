"""The rulesets that are written in Python, by name, and the way to those from files."""

from functools import cache
from pkgutil import resolve_name

from tracker.engine.ruleset import Ruleset
from tracker.errors import unknown_word
from tracker.text import keyword

# A game is imported only when it is asked for.
BUILT_IN_GAMES = {
    "adventure": "tracker.rulesets.adventure.ruleset:AdventureRules",
    "pool": "tracker.rulesets.pool.ruleset:PoolRules",
}
DEFAULT_GAME = "adventure"


def ruleset_named(name: str) -> Ruleset:
    if keyword(name) not in BUILT_IN_GAMES:
        raise unknown_word("ruleset", name, BUILT_IN_GAMES)
    return _load(BUILT_IN_GAMES[keyword(name)])


def built_in_rulesets() -> list[Ruleset]:
    return [*map(_load, BUILT_IN_GAMES.values())]


@cache
def _load(path: str) -> Ruleset:
    ruleset: Ruleset = resolve_name(path)()
    return ruleset


def ruleset_defined_by(definition: str) -> Ruleset:
    """Returns the rules of a game given as JSON. They are imported only when one is played."""
    from tracker.rulesets.from_file.ruleset import game_from_json

    return game_from_json(definition)


def game_file_keys() -> set[str]:
    """Returns the keys that a game's file may have at its top level."""
    from tracker.rulesets.from_file.game.definition import Definition

    return set(Definition.model_fields)
