"""Which attacks go together in one action, as in `bite, claws/harpoon; tail x2 if is flying`."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.engine.combatants.facts import read_facts
from tracker.text import clean_text, fold, quoted

MAX_COMBINATIONS, MAX_ATTACKS_A_TURN, MAX_LENGTH = 30, 20, 2_000
ANY = ""  # In place of an attack's name: something that may take the place of any one attack.
_PART = re.compile(r"(.*?)(?: [x×]([0-9]{1,2}))?")

Slot = tuple[str, ...]
"""The names of the attacks that may fill one place. The usual one is first."""


class Combination(NamedTuple):
    slots: tuple[Slot, ...]
    only_if: str = ""


@lru_cache(maxsize=512)
def parse_combinations(text: str) -> tuple[Combination, ...]:
    """Reads combinations that are separated by semicolons. Raises ValueError for a bad one."""
    if len(text) > MAX_LENGTH or text.count(";") >= MAX_COMBINATIONS:
        raise ValueError(
            f"has at most {MAX_COMBINATIONS} combinations and {MAX_LENGTH:,} characters"
        )
    return tuple(map(_parse_one, fold(text).split(";")))


def read_combinations(value: object) -> str:
    text = clean_text("; ".join(map(str, value)) if isinstance(value, list) else str(value))
    parse_combinations(text)
    return text


def _parse_one(text: str) -> Combination:
    attacks, _, facts = text.partition(" if ")
    slots: list[Slot] = []
    for part in attacks.split(","):
        found = _PART.fullmatch(part.strip())
        assert found
        slots += [tuple([name.strip() for name in found[1].split("/")])] * int(found[2] or 1)
    if not (0 < len(slots) <= MAX_ATTACKS_A_TURN and all(map(all, slots))):
        raise ValueError(
            f"{quoted(text.strip())} is not 1 to {MAX_ATTACKS_A_TURN} attacks, "
            "as in bite, claw/tail x2"
        )
    return Combination(tuple(slots), read_facts(facts) if facts else "")


@lru_cache(maxsize=2048)
def slots_left(slots: tuple[Slot, ...], made: tuple[str, ...]) -> tuple[Slot, ...] | None:
    """Returns the slots that stay free after these attacks, or None if the attacks do not fit."""
    free = list(slots)

    def how_easily_placed(name: str) -> tuple[bool, bool, int]:
        return name == ANY, all(at[0] != name for at in slots), sum(name in at for at in slots)

    for name in sorted(made, key=how_easily_placed):
        if not (fitting := [slot for slot in free if name == ANY or name in slot]):
            return None
        own = [slot for slot in fitting if slot[0] == name]
        # A stand-in most likely replaces the attack of which there are most.
        free.remove(min(own, key=len) if own else max(fitting, key=slots.count))
    return tuple(free)
