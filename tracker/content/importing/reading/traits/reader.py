"""Reads a trait, sentence by sentence, with the first pattern that fits."""

import re

from tracker.content.importing.reading.no_bearing import without_the_idle
from tracker.content.importing.reading.traits import advantage, auras, damage, moving, staying_up
from tracker.content.importing.reading.traits.trait import Trait

_PATTERNS = [
    (re.compile(pattern), handler)
    for kind in (advantage, staying_up, damage, auras, moving)
    for pattern, handler in kind.PATTERNS
]


def read_trait(trait: Trait, text: str) -> bool:
    """Plays what the patterns know of the text, from its start. Says whether they knew any."""
    at, is_whole = 0, True
    while at < len(text):
        for pattern, handler in _PATTERNS:
            if found := pattern.match(text, at):
                before = len(trait.played.abilities)
                if handler(trait, found) is False:
                    is_whole = False
                    if not at and len(trait.played.abilities) == before:
                        return False
                at = found.end()
                break
        else:
            if not at:
                return False
            is_whole &= not without_the_idle(text[at:])
            break
    if not is_whole:
        trait.played.leave(trait.name, is_in_part=True)
    return True
