"""The rulesets by name."""

from tracker.errors import unknown
from tracker.rules.adventure.ruleset import ADVENTURE
from tracker.rules.pool.ruleset import POOL
from tracker.rules.protocol import Ruleset
from tracker.text import keyword

RULESETS = {ruleset.name: ruleset for ruleset in (ADVENTURE, POOL)}


def ruleset_named(name: str) -> Ruleset:
    try:
        return RULESETS[keyword(name)]
    except KeyError:
        raise unknown("ruleset", name, RULESETS) from None
