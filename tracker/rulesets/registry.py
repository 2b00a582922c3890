"""The rulesets by name."""

from tracker.engine.ruleset import Ruleset
from tracker.errors import unknown_word
from tracker.rulesets.adventure.ruleset import ADVENTURE
from tracker.rulesets.pool.ruleset import POOL
from tracker.text import keyword

RULESETS = {ruleset.name: ruleset for ruleset in (ADVENTURE, POOL)}


def ruleset_named(name: str) -> Ruleset:
    try:
        return RULESETS[keyword(name)]
    except KeyError:
        raise unknown_word("ruleset", name, RULESETS) from None
