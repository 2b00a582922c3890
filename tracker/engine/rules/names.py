"""Finds combatants by name, start of a name, card number, pattern, side or list."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from tracker.engine.combatants.combatant import Combatant
from tracker.errors import IncompleteCommand, Refusal, unknown_word
from tracker.text import (
    WORD,
    fold,
    fold_loosely,
    join_words,
    nearest,
    quoted,
    starts_words_of,
    unquote,
    words_start_with,
)

_LIST_ITEM = re.compile(r"""(?:"[^"]*"|“[^”]*”|^\s*'[^']*'|(?<=,)\s*'[^']*'|[^,])+""")
_CARD_NUMBER = re.compile(r"#([0-9]{1,9})")
_MAX_WORDS = 120


class _NoMatch(Refusal):
    pass


class _NearMiss(_NoMatch):
    """It offers the name that was probably meant."""


class _BareNumber(_NoMatch):
    """It may be a card's number, or an amount before which the WHO was left out."""


class Named(NamedTuple):
    """As much of a combatant as it takes to find it."""

    id: int
    name: str
    side: str
    removed: bool = False


class NameIndex:
    def __init__(
        self,
        everyone: Sequence[Combatant | Named],
        tags: Mapping[int, str] | None = None,
        groups: Mapping[str, Sequence[int]] | None = None,
    ) -> None:
        """`groups` are further words for WHO, folded. A group may be empty."""
        self._present = [who for who in everyone if not who.removed]
        self._ids = {fold(who.name): who.id for who in self._present}
        self._removed = {fold(who.name) for who in everyone if who.removed} - self._ids.keys()
        self._tags = {fold(tag): who_id for who_id, tag in (tags or {}).items()}
        self._groups = groups or {}
        self._resolved: dict[str, list[int]] = {}

    def is_whole_name(self, text: str) -> bool:
        return fold(text) in self._ids

    def split(self, text: str, words_after: int, usage: str) -> tuple[list[int], str]:
        """The longest start of the text that names somebody and leaves so many words after it."""
        ends = [word.end() for word in WORD.finditer(text)]
        cuts = ends[: max(0, min(len(ends) - words_after, _MAX_WORDS))]
        cuts = [cut for cut in cuts if text[cut - 1] != "," or fold(text[:cut]) in self._ids]
        has_exact_name = any(fold(text[:cut]) in self._ids for cut in cuts)
        # `damage Goblin 2` lacks an amount: it does not hurt the only goblin left by 2.
        if not cuts or (words_after and not has_exact_name and fold(text) in self._ids):
            raise IncompleteCommand(usage)
        misses = []
        for loosely in (False, True):
            for cut in reversed(cuts):
                try:
                    return self._resolve_list(text[:cut], loosely), text[cut:].strip()
                except _NoMatch as miss:
                    if fold(text[:cut]) in self._removed:
                        raise
                    misses.append(miss)
            if words_after and any(
                fold_loosely(name).endswith(fold_loosely(text)) for name in self._ids
            ):
                raise IncompleteCommand(usage)
        if words_after and isinstance(misses[-1], _BareNumber):
            if not any(text.split()[0] == str(who.id) for who in self._present):
                raise IncompleteCommand(usage)
            raise _NoMatch(f"{IncompleteCommand(usage)}. {misses[-1]}")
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
        return self._resolve_list(text, loosely=True)

    def resolve_with_repeats(self, text: str) -> list[int]:
        """Returns each as often as the list names it."""
        items = [item.strip() for item in _LIST_ITEM.findall(text) if item.strip()]
        return [who_id for item in items for who_id in self.resolve(item)]

    def _resolve_list(self, text: str, loosely: bool) -> list[int]:
        """`loosely`: what matches no other way may match any word of a name, without its marks."""
        if fold(text) in self._ids:
            return [self._ids[fold(text)]]
        items = [item.strip() for item in _LIST_ITEM.findall(text) if item.strip()]
        if not items:
            raise _NoMatch("Name somebody.")
        for item in items:
            if item not in self._resolved:
                found = self._find(item) or (self._find_loosely(item) if loosely else [])
                if not found and fold(unquote(item)) not in self._groups:
                    raise self._no_match(unquote(item))
                self._resolved[item] = found
        return list(dict.fromkeys(who_id for item in items for who_id in self._resolved[item]))

    def _find(self, item: str) -> list[int]:
        wanted = fold(unquote(item))
        if wanted in self._ids:
            return [self._ids[wanted]]
        if wanted in self._groups:
            return list(self._groups[wanted])
        if wanted in self._removed:
            raise _NoMatch(f"{unquote(item)} has been removed from the fight.")
        if card := _CARD_NUMBER.fullmatch(wanted):
            return [who.id for who in self._present if who.id == int(card[1])]
        if "*" in wanted or "?" in wanted:
            pattern = wanted.replace("[", "[[]")
            return [who_id for name, who_id in self._ids.items() if fnmatchcase(name, pattern)]
        if side := [who.id for who in self._present if wanted in ("all", fold(who.side))]:
            return side
        starts = wanted.split()
        begun = [who for who in self._present if words_start_with(fold(who.name).split(), starts)]
        tagged = [who for who in self._present if who.id == self._tags.get(wanted)]
        return _at_most_one(item, begun if len(begun) == 1 else tagged or begun)

    def _find_loosely(self, item: str) -> list[int]:
        wanted = fold_loosely(unquote(item))
        if wanted.isdigit() or wanted in self._groups:
            return []
        if "*" in wanted or "?" in wanted:
            return [who.id for who in self._present if fnmatchcase(fold_loosely(who.name), wanted)]
        if side := [who.id for who in self._present if wanted == fold_loosely(who.side)]:
            return side
        whole = [who for who in self._present if fold_loosely(who.name) == wanted]
        return _at_most_one(
            item, whole or [who for who in self._present if starts_words_of(who.name, wanted)]
        )

    def _no_match(self, typed: str) -> _NoMatch:
        if card := _CARD_NUMBER.fullmatch(typed):
            return _NoMatch(f"No card has the number {card[1]}.")
        if typed.isdigit():
            return _BareNumber(f"Write a card's number as #{typed[:9]}.")
        names = [who.name for who in self._present] if len(typed) < 100 else []
        miss = _NearMiss if nearest(typed, names) else _NoMatch
        return miss(str(unknown_word("combatant", typed, names)))


def _at_most_one(typed: str, matches: list[Combatant | Named]) -> list[int]:
    if len(matches) > 1:
        names = [who.name for who in matches[:4]]
        if len(matches) > 4:
            names.append("more")
        raise Refusal(f"{quoted(typed)} could be {join_words(names, 'or')}.")
    return [who.id for who in matches]
