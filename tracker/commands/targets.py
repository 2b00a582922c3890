"""Reads WHO from the start of a command: names, their starts, card numbers, patterns and lists."""

import re
from fnmatch import fnmatchcase

from tracker.engine.state import Fight
from tracker.errors import IncompleteCommand, Refusal, join_words, nearest, quoted, unknown_word
from tracker.text import fold

_WORD = re.compile(r"""(?:"[^"]*"|“[^”]*”|(?<![^\s,])'[^']*'(?![^\s,])|\S)+""")
_ITEM = re.compile(r"""(?:"[^"]*"|“[^”]*”|^\s*'[^']*'|(?<=,)\s*'[^']*'|[^,])+""")
_QUOTED = re.compile(r""""(.*)"|“(.*)”|'(.*)'""")
_MOST_WORDS = 120


def split_words(text: str) -> list[str]:
    """Split at spaces, but not within quotes."""
    return _WORD.findall(text)


def unquote(text: str) -> str:
    match = _QUOTED.fullmatch(text)
    return match[match.lastindex or 0] if match else text


class _NoMatch(Refusal):
    pass


class _NearMiss(_NoMatch):
    """It offers the name that was probably meant."""


class Names:
    def __init__(self, fight: Fight) -> None:
        self._present = fight.present()
        self._ids = {fold(who.name): who.id for who in self._present}
        self._removed = {fold(who.name) for who in fight.order if who.removed} - self._ids.keys()
        self._known: dict[str, list[int]] = {}

    def split(self, text: str, needs: int, usage: str) -> tuple[list[int], str]:
        """The longest start of the text that names somebody and leaves `needs` words."""
        ends = [word.end() for word in _WORD.finditer(text)]
        cuts = ends[: min(len(ends) - needs, _MOST_WORDS)] if len(ends) > needs else []
        cuts = [cut for cut in cuts if text[cut - 1] != "," or fold(text[:cut]) in self._ids]
        exact = [cut for cut in cuts if fold(text[:cut]) in self._ids]
        # `damage Goblin 2` lacks an amount: it does not hurt the only goblin left by 2.
        if not cuts or (needs and not exact and fold(text) in self._ids):
            raise IncompleteCommand(usage)
        misses = []
        for cut in reversed(cuts):
            try:
                return self.resolve(text[:cut]), text[cut:].strip()
            except _NoMatch as miss:
                if fold(text[:cut]) in self._removed:
                    raise
                misses.append(miss)
        raise next((miss for miss in misses if isinstance(miss, _NearMiss)), misses[-1])

    def two(self, text: str, usage: str) -> list[int]:
        try:
            found = self.resolve(text)
        except _NoMatch:
            if "," in text:
                raise
            first, rest = self.split(text, 1, usage)
            found = first + self.resolve(rest)
        if len(found) != 2 or found[0] == found[1]:
            raise Refusal(f"Name two different combatants: {usage}")
        return found

    def resolve(self, text: str) -> list[int]:
        if (whole := fold(text)) in self._ids:
            return [self._ids[whole]]
        items = [item.strip() for item in _ITEM.findall(text) if item.strip()]
        if not items:
            raise _NoMatch("Name somebody.")
        for item in items:
            if item not in self._known:
                self._known[item] = self._one(item)
        return list(dict.fromkeys(number for item in items for number in self._known[item]))

    def _one(self, item: str) -> list[int]:
        wanted = fold(unquote(item))
        if wanted in self._ids:
            return [self._ids[wanted]]
        if wanted in self._removed:
            raise _NoMatch(f"{unquote(item)} has been removed from the fight.")
        if card := re.fullmatch(r"#([0-9]{1,9})", wanted):
            found = [who.id for who in self._present if who.id == int(card[1])]
        elif "*" in wanted or "?" in wanted:
            pattern = wanted.replace("[", "[[]")
            found = [number for name, number in self._ids.items() if fnmatchcase(name, pattern)]
        else:
            found = self._by_start(item, wanted)
        if found:
            return found
        if card:
            raise _NoMatch(f"No card has the number {card[1]}.")
        if wanted.isdigit():
            raise _NoMatch(f"Write a card's number as #{wanted[:9]}.")
        names = [who.name for who in self._present] if len(wanted) < 100 else []
        miss = _NearMiss if nearest(unquote(item), names) else _NoMatch
        raise miss(str(unknown_word("combatant", unquote(item), names)))

    def _by_start(self, item: str, wanted: str) -> list[int]:
        if side := [who.id for who in self._present if wanted in ("all", fold(who.side))]:
            return side
        starts = wanted.split()
        found = [number for name, number in self._ids.items() if _begins(name.split(), starts)]
        if len(found) > 1:
            names = [who.name for who in self._present if who.id in found[:4]]
            more = ["more"] if len(found) > 4 else []
            raise Refusal(f"{quoted(item)} could be {join_words([*names, *more], 'or')}.")
        return found


def _begins(words: list[str], starts: list[str]) -> bool:
    """`gob 2` begins `Goblin 2`, and not `Goblin 20`."""
    return 0 < len(starts) <= len(words) and all(
        word == start if word.isdigit() else word.startswith(start)
        for word, start in zip(words, starts, strict=False)
    )
