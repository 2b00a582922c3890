"""Finds combatants by name, start of a name, card number, pattern, side or list."""

import re
from fnmatch import fnmatchcase

from tracker.commands.words import WORD, unquote
from tracker.engine.state import Fight
from tracker.errors import IncompleteCommand, Refusal, join_words, nearest, quoted, unknown_word
from tracker.text import fold

_LIST_ITEM = re.compile(r"""(?:"[^"]*"|“[^”]*”|^\s*'[^']*'|(?<=,)\s*'[^']*'|[^,])+""")
_MAX_WORDS = 120


class _NoMatch(Refusal):
    pass


class _NearMiss(_NoMatch):
    """It offers the name that was probably meant."""


class NameIndex:
    def __init__(self, fight: Fight) -> None:
        self._present = fight.present()
        self._ids = {fold(who.name): who.id for who in self._present}
        self._removed = {fold(who.name) for who in fight.order if who.removed} - self._ids.keys()
        self._resolved: dict[str, list[int]] = {}

    def split(self, text: str, words_after: int, usage: str) -> tuple[list[int], str]:
        """The longest start of the text that names somebody and leaves so many words after it."""
        ends = [word.end() for word in WORD.finditer(text)]
        cuts = ends[: min(len(ends) - words_after, _MAX_WORDS)] if len(ends) > words_after else []
        cuts = [cut for cut in cuts if text[cut - 1] != "," or fold(text[:cut]) in self._ids]
        exact = [cut for cut in cuts if fold(text[:cut]) in self._ids]
        # `damage Goblin 2` lacks an amount: it does not hurt the only goblin left by 2.
        if not cuts or (words_after and not exact and fold(text) in self._ids):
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

    def resolve_two(self, text: str, usage: str) -> list[int]:
        """The comma between them may be left out."""
        try:
            return self.resolve(text)
        except _NoMatch:
            if "," in text:
                raise
            first, rest = self.split(text, 1, usage)
            return first + self.resolve(rest)

    def resolve(self, text: str) -> list[int]:
        if (whole := fold(text)) in self._ids:
            return [self._ids[whole]]
        items = [item.strip() for item in _LIST_ITEM.findall(text) if item.strip()]
        if not items:
            raise _NoMatch("Name somebody.")
        for item in items:
            if item not in self._resolved:
                self._resolved[item] = self._resolve_item(item)
        return list(dict.fromkeys(who_id for item in items for who_id in self._resolved[item]))

    def _resolve_item(self, item: str) -> list[int]:
        wanted = fold(unquote(item))
        if wanted in self._ids:
            return [self._ids[wanted]]
        if wanted in self._removed:
            raise _NoMatch(f"{unquote(item)} has been removed from the fight.")
        if card := re.fullmatch(r"#([0-9]{1,9})", wanted):
            found = [who.id for who in self._present if who.id == int(card[1])]
        elif "*" in wanted or "?" in wanted:
            pattern = wanted.replace("[", "[[]")
            found = [who_id for name, who_id in self._ids.items() if fnmatchcase(name, pattern)]
        else:
            found = self._resolve_start(item, wanted)
        if found:
            return found
        if card:
            raise _NoMatch(f"No card has the number {card[1]}.")
        if wanted.isdigit():
            raise _NoMatch(f"Write a card's number as #{wanted[:9]}.")
        names = [who.name for who in self._present] if len(wanted) < 100 else []
        miss = _NearMiss if nearest(unquote(item), names) else _NoMatch
        raise miss(str(unknown_word("combatant", unquote(item), names)))

    def _resolve_start(self, item: str, wanted: str) -> list[int]:
        if side := [who.id for who in self._present if wanted in ("all", fold(who.side))]:
            return side
        starts = wanted.split()
        found = [who_id for name, who_id in self._ids.items() if _starts_with(name.split(), starts)]
        if len(found) > 1:
            names = [who.name for who in self._present if who.id in found[:4]]
            more = ["more"] if len(found) > 4 else []
            raise Refusal(f"{quoted(item)} could be {join_words([*names, *more], 'or')}.")
        return found


def _starts_with(words: list[str], starts: list[str]) -> bool:
    """`gob 2` begins `Goblin 2`, and not `Goblin 20`."""
    return 0 < len(starts) <= len(words) and all(
        word == start if word.isdigit() else word.startswith(start)
        for word, start in zip(words, starts, strict=False)
    )
