"""The rulesets that are written in Python, by name, and the way to those from files."""

from tracker.engine.ruleset import Ruleset
from tracker.errors import unknown_word
from tracker.rulesets.adventure.ruleset import AdventureRules
from tracker.rulesets.pool.ruleset import PoolRules
from tracker.text import keyword

_BUILT_IN: tuple[Ruleset, ...] = (AdventureRules(), PoolRules())

RULESETS = {ruleset.name: ruleset for ruleset in _BUILT_IN}
DEFAULT_RULESET = _BUILT_IN[0]


def ruleset_named(name: str) -> Ruleset:
    try:
        return RULESETS[keyword(name)]
    except KeyError:
        raise unknown_word("ruleset", name, RULESETS) from None


def ruleset_defined_by(definition: str) -> Ruleset:
    """Returns the rules of a game given as JSON. They are imported only when one is played."""
    from tracker.rulesets.from_file.ruleset import game_from_json

    return game_from_json(definition)


def game_file_keys() -> set[str]:
    """Returns the keys that a game's file may have at its top level."""
    from tracker.rulesets.from_file.game.definition import Definition

    return set(Definition.model_fields)
