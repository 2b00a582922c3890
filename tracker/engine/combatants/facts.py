"""The closed set of facts on which an ability may depend, as in `only_if = "charged 20"`."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from tracker.text import fold, quoted

FactKind = Literal[
    "friend beside target",
    "advantage",
    "disadvantage",
    "critical",
    "melee",
    "half life",
    "target hurt",
    "charged",
    "took",
    "damage is",
    "with",
    "target size",
    "target is",
    "target held",
    "target saved",
    "damage at most",
    "helpless",
    "is",
    "holding",
    "target holding",
    "target free",
    "target half life",
    "swallowed",
    "felled",
    "target seen",
    "target may be",
    "target saved before",
    "target yet to act",
    "target challenge",
    "target immune",
    "target has",
    "struck by",
    "first attack",
    "unused",
    "target just hit",
    "hit with",
    "target was",
    "new target",
]
CHALLENGE = "[0-9]{1,2}(?:/[1-9])?"
_PHRASES: dict[FactKind, str] = {
    "friend beside target": "(?:an? )?(?:friend|ally) beside (?:the )?target()",
    "advantage": "advantage()",
    "disadvantage": "disadvantage()",
    "critical": "critical()",
    "melee": "melee()",
    "half life": "half life()",
    "target hurt": "target (?:is )?hurt()",
    "charged": "charged ([0-9]{1,4})(?: ?(?:ft|m|squares))?",
    "took": r"took (\w+)(?: damage)?",
    "damage is": r"damage is (\w+)",
    "with": r"with (.{1,80})",
    "target size": r"target size (?:at most )?([1-4]|\+[0-3])",
    "target is": r"target is (\w+)",
    "damage at most": "damage at most ([0-9]{1,4})",
    "helpless": "helpless()",
    "target held": "target held()",
    "target saved": "target saved()",
    "is": r"is (\w+)",
    "swallowed": "swallowed ([1-9])",
    "felled": "felled()",
    "holding": "holding ?([1-9]?)",
    "target holding": "target holding()",
    "target free": "target free()",
    "target half life": "target half life()",
    "target saved before": "target saved before()",
    "target yet to act": "target yet to act()",
    "target challenge": f"target challenge ({CHALLENGE})",
    "target immune": r"target immune (?:to )?(\w+)",
    "target has": r"target has (\w+)",
    "struck by": r"struck by (\w+)",
    "first attack": "first attack()",
    "unused": "unused ?(.{0,80})",
    "target just hit": "target just hit()",
    "target was": r"target was (\w+)",
    "hit with": "hit with (.{1,80})",
    "new target": "new target()",
    "target seen": "target seen()",
    "target may be": r"target may be (\w+)",
}
_EXAMPLES = (
    "friend beside target, advantage, critical, melee, half life, target hurt, charged 20, "
    "took fire, with bite, target size 2, target is prone, target seen, or another from the manual"
)
_MAX_LENGTH = 300
# The starts of the marks by which a combatant remembers the types of damage that it has taken.
TOOK, LAST_HARM = "took ", "last harm "
FELLED = "felled"  # The mark of one whose blow has dropped somebody in this turn.
LAST_AMOUNT = f"{LAST_HARM}of "


def hit_mark(target: int, weapon: str) -> str:
    """Returns the mark of one who has hit that target with that weapon in this turn."""
    return f"has hit {target} with {fold(weapon)}"


def saved_mark(user: int | str | None, ability: str) -> str:
    """Returns the mark of one who has saved against that ability of that user's, or kind's."""
    return f"saved against {user} {ability}"


class Fact(NamedTuple):
    kind: FactKind
    detail: str = ""


Facts = tuple[tuple[Fact, ...], ...]
"""They hold if all the facts of any one group do."""


@lru_cache(maxsize=512)
def parse_facts(text: str) -> Facts:
    """Reads facts that are joined by `or` and `and`. Raises ValueError for an unknown one."""
    if len(text) > _MAX_LENGTH:
        raise ValueError(f"has at most {_MAX_LENGTH} characters")
    groups = fold(text).split(" or ")
    return tuple(tuple(map(_parse_fact, group.split(" and "))) for group in groups)


def read_facts(value: object) -> str:
    """Returns the facts in their usual words."""
    text = " or ".join(map(str, value)) if isinstance(value, list) else str(value)
    groups = parse_facts(text)
    return " or ".join(" and ".join(" ".join(fact).strip() for fact in each) for each in groups)


def _parse_fact(text: str) -> Fact:
    for kind, phrase in _PHRASES.items():
        if found := re.fullmatch(phrase, text):
            return Fact(kind, found[1])
    raise ValueError(f"{quoted(text)} is no fact. Use {_EXAMPLES}")
