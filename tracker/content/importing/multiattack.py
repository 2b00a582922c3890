"""How many of each attack a creature makes in a turn."""

import re
from typing import Any

from tracker.dice.rolling import typical_total

Json = dict[str, Any]

_NUMBERS = {"a": 1, "an": 1} | {
    word: number
    for number, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
}
_NUMBER = rf"\b({'|'.join(_NUMBERS)})"
_IN_ALL = re.compile(rf"\bmakes {_NUMBER} (?:melee |weapon )*attacks")
_ANOTHER_WAY = re.compile(r"\bor\b|\balternatively\b|\bin place of\b|\breplace\b|\binstead\b")


def attack_name(title: str) -> str:
    """Returns an action's title in lower case, without a remark such as `(Wolf Form Only)`."""
    return title.lower().partition(" (")[0]


def attack_counts(actions: list[Json], names: list[str], traits: str) -> dict[str, int]:
    """Returns how often the multiattack makes each of the named attacks that it holds."""
    listed = _listed_counts(actions, traits)
    counts = {
        name: count for name in names if (count := listed.get(name) or listed.get(f"{name}s"))
    }
    texts = [each["desc"].lower() for each in actions if attack_name(each["name"]) == "multiattack"]
    if not texts:
        return counts
    said = _counts_in(_ANOTHER_WAY.split(texts[0])[0], names)
    if counts:  # Where the list and the text differ, it is the list that has the slip.
        return {name: said.get(name, count) for name, count in counts.items()}
    in_all = _IN_ALL.search(texts[0])
    return said or ({names[0]: _NUMBERS[in_all[1]]} if in_all and names else {})


def _counts_in(text: str, names: list[str]) -> dict[str, int]:
    """Reads counts from phrases such as `two with its claws` or `two claw attacks`."""
    counts = {}
    for name in names:
        own = rf"{re.escape(name.removesuffix('s'))}s?\b"
        pattern = rf"{_NUMBER} (?:(?:(?:melee |ranged )?attacks? )?with \w+ {own}|{own} attack)"
        if found := re.search(pattern, text):
            counts[name] = _NUMBERS[found[1]]
    return counts


def _listed_counts(actions: list[Json], traits: str) -> dict[str, int]:
    """Reads counts as the 5e-bits database lists them. The first routine of each kind is taken."""
    counts: dict[str, int] = {}
    for action in actions:
        options = action.get("action_options", {}).get("from", {}).get("options", [])
        routines = [each.get("items", [each]) for each in options] or [action.get("actions", [])]
        kinds: set[str] = set()
        for routine in routines:
            if not kinds & (own := {each.get("type", "melee") for each in routine} - {"ability"}):
                kinds |= own
                for each in routine:
                    count = _read_count(str(each["count"]).lower(), traits)
                    counts.setdefault(attack_name(each["action_name"]), count)
    return counts


def _read_count(count: str, traits: str) -> int:
    """Reads a count: a number, dice, or words such as `number of arms` that a trait explains."""
    if count.isdecimal():
        return int(count)
    if re.fullmatch(r"[1-9]d[1-9]", count):
        return int(typical_total(count))
    limbs = re.search(rf"{_NUMBER} {re.escape(count.removeprefix('number of '))}", traits.lower())
    return _NUMBERS[limbs[1]] if limbs else 1
