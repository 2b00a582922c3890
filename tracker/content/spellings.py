"""The other spellings of the fields that every game has. A ruleset adds those of its own stats."""

from collections.abc import Mapping
from functools import cache

from tracker.engine.ruleset import Ruleset
from tracker.files.spellings import Spellings
from tracker.rulesets.registry import built_in_rulesets
from tracker.text import keyword

_COMMON = {
    "lp": "hp hit_points life_points max_lp max_hp max_life life health hitpoints",
    "count": "quantity qty",
    "at": "position",
    "abilities": "ability",
    "notes": "note",
    "player": "pc",
    "rules": "ruleset",
    "foes": "foe",
    "triggers": "trigger",
    "creature": "creatures",
}
COMMON_SPELLINGS = Spellings(_COMMON)


def _tables_of(ruleset: Ruleset) -> list[Mapping[str, str]]:
    own = {*ruleset.sheet.model_fields, *" ".join(ruleset.spellings.values()).split()}
    # In a game that takes any column, these have always been columns of the GM's own.
    own |= {"size", "resources", "texts", "loot"} if ruleset.sheet.takes_further_fields else set()
    usual = {"token_size": "size", "pools": "resources", "left_to_gm": "not_played"}
    usual |= {"named_texts": "texts", "carried_loot": "loot"}
    free = {field: spelling for field, spelling in usual.items() if spelling not in own}
    return [{"lp": keyword(ruleset.life_unit)}, free, ruleset.spellings]


@cache
def spellings_of(ruleset: Ruleset) -> Spellings:
    return Spellings(_COMMON, *_tables_of(ruleset))


def spellings_of_all_games() -> Spellings:
    """Returns every game's spellings, for a file that does not say which game it is for."""
    return Spellings(
        _COMMON, *[table for ruleset in built_in_rulesets() for table in _tables_of(ruleset)]
    )
