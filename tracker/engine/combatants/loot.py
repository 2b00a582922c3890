"""What a combatant has found. Each item is text, and a number in front of it counts it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tracker.text import fold

Loot = tuple[str, ...]

_COUNTED = re.compile(r"([-+−]?(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15})) +(\S.*)")


class Item(NamedTuple):
    amount: int  # Below 0 for what is given away.
    name: str

    @property
    def key(self) -> str:
        """Returns what tells one kind from another, so that `arrow` and `Arrows` are one heap."""
        return fold(self.name).removesuffix("s")

    def __str__(self) -> str:
        is_bare = self.amount == 1 and read_item(self.name) == self
        return self.name if is_bare else f"{self.amount} {self.name}"


def read_item(text: str) -> Item:
    """Reads `30 gold`, `-5 gold`, `a key` or `-a key`. The `+1` of `+1 sword` is in its name."""
    if (found := _COUNTED.fullmatch(text)) and not text.startswith("+"):
        return Item(int(found[1].replace("−", "-").replace(",", "")), found[2])
    if text.startswith(("-", "−")) and text[1:].strip():
        return Item(-1, text[1:].strip())
    return Item(1, text)


def heaped(items: Iterable[Item]) -> list[Item]:
    """Adds up the items of each kind, under the name of the largest of them."""
    kinds: dict[str, list[Item]] = {}
    for item in items:
        kinds.setdefault(item.key, []).append(item)
    return [
        Item(sum(each.amount for each in kind), max(kind, key=lambda each: each.amount).name)
        for kind in kinds.values()
    ]


def with_items(loot: Loot, items: Iterable[Item]) -> Loot:
    """Returns the loot with these added. A kind of which nothing is left is gone."""
    return tuple(str(each) for each in heaped([*map(read_item, loot), *items]) if each.amount > 0)


def loot_changes(before: Loot, after: Loot) -> list[Item]:
    """Returns what has been gained, and with a negative amount what has gone."""
    gone = [Item(-each.amount, each.name) for each in map(read_item, before)]
    return [each for each in heaped([*gone, *map(read_item, after)]) if each.amount]
