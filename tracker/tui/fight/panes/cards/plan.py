"""Decides how large the cards are, which of them fold into one row, and where each stands."""

from collections import defaultdict
from collections.abc import Container, Iterator
from enum import IntEnum
from itertools import groupby, islice
from typing import Literal, NamedTuple

from tracker.engine.combatants.combatant import Combatant
from tracker.text import split_number
from tracker.tui.fight.layout import BOXED_CARD_HEIGHT

_MIN_TO_FOLD = 3
_MAX_FALLEN_LISTED = 4  # Of a side. More always share a row.


class Folding(IntEnum):
    NONE = 0
    FALLEN = 1  # The fallen NPCs of a side share a row.
    IDLE = 2  # So do like NPCs who fight nobody and have no condition.
    ALIKE = 3  # So do all like NPCs.


class Item(NamedTuple):
    kind: Literal["heading", "card", "fallen", "all fallen", "folded"]
    members: list[Combatant]
    height: int = 1


Column = list[Item]

_CHOICES = [
    *[(size, Folding.NONE) for size in (4, 3, 2)],
    (2, Folding.FALLEN),
    *[(1, folding) for folding in Folding],
]


class CardPlanner:
    def __init__(
        self, height: int, fighting: Container[int], kept_apart: Container[int], has_headings: bool
    ) -> None:
        """Those in `kept_apart`, such as whoever acts, are never folded."""
        self._height, self._has_headings = height, has_headings
        self._fighting, self._kept_apart = fighting, kept_apart

    def plan(self, present: list[Combatant], columns: int) -> list[Column]:
        """The party has a column to itself if it can. A column that is too long must scroll."""
        party = [who for who in present if who.in_party]
        others = [who for who in present if not who.in_party]
        if columns == 1 or not party or not others:
            choices = [(BOXED_CARD_HEIGHT, Folding.NONE), *_CHOICES]
            return self._first_fit(present, columns, choices) or self._overfull(present, columns)

        for choices in ([(BOXED_CARD_HEIGHT, Folding.NONE)], _CHOICES[:-2]):
            if found := self._side_by_side(party, others, columns, choices):
                return found
        return (
            self._first_fit(present, columns, [(1, Folding.FALLEN)])
            or self._side_by_side(party, others, columns, _CHOICES)
            or self._first_fit(present, columns, [(1, Folding.ALIKE)])
            or self._overfull(party, 1) + self._overfull(others, columns - 1)
        )

    def _side_by_side(
        self,
        party: list[Combatant],
        others: list[Combatant],
        columns: int,
        choices: list[tuple[int, Folding]],
    ) -> list[Column] | None:
        left = self._first_fit(party, 1, choices)
        right = left and self._first_fit(others, columns - 1, choices)
        return left + right if left and right else None

    def _first_fit(
        self, members: list[Combatant], columns: int, choices: list[tuple[int, Folding]]
    ) -> list[Column] | None:
        active, rows = sum(who.is_active for who in members), columns * self._height
        for size, folding in choices:
            if folding >= Folding.IDLE or active * size <= rows:
                # One item more than there are rows already shows that they do not fit.
                items = list(islice(self._items(members, size, folding), rows + 1))
                if len(items) > rows:
                    continue
                # As few columns as will do, so that each is wide.
                for count in range(1, columns + 1):
                    flowed = _flow(items, count)
                    if all(sum(item.height for item in each) <= self._height for each in flowed):
                        return flowed
        return None

    def _overfull(self, members: list[Combatant], columns: int) -> list[Column]:
        return _flow(list(self._items(members, 1, Folding.ALIKE)), columns)

    def _items(self, members: list[Combatant], size: int, folding: Folding) -> Iterator[Item]:
        for _, of_side in groupby(members, key=lambda who: who.side):
            side = list(of_side)
            if self._has_headings:
                yield Item("heading", side)
            has_many_fallen = len([who for who in side if not who.is_active]) > _MAX_FALLEN_LISTED
            groups = self._groups(
                side, max(folding, Folding.FALLEN) if has_many_fallen else folding
            )
            fallen = groups.pop("fallen", [])
            for group in groups.values():
                if len(group) >= _MIN_TO_FOLD:
                    yield Item("folded", group)
                else:
                    yield from (_single(who, size) for who in group)
            if fallen:
                yield Item("all fallen", fallen) if len(fallen) > 1 else _single(fallen[0], size)

    def _groups(self, side: list[Combatant], folding: Folding) -> dict[object, list[Combatant]]:
        folds_fallen, folds_idle = folding >= Folding.FALLEN, folding >= Folding.IDLE
        folds_alike = folding >= Folding.ALIKE
        groups: dict[object, list[Combatant]] = defaultdict(list)
        for who in side:
            key: object = who.id
            if not who.player and who.id not in self._kept_apart:
                is_idle = who.id not in self._fighting and not who.conditions
                if not who.is_active:
                    key = "fallen" if folds_fallen else who.id
                elif folds_alike or (folds_idle and is_idle):
                    key = split_number(who.name)[0], who.hidden
            groups[key].append(who)
        return groups


def _single(who: Combatant, size: int) -> Item:
    return Item("card", [who], size) if who.is_active else Item("fallen", [who])


def _flow(items: list[Item], count: int) -> list[Column]:
    """Into so many columns of about the same length."""
    total, filled = sum(item.height for item in items), 0
    columns: list[Column] = [[] for _ in range(count)]
    for item in items:
        columns[min(count - 1, (filled + item.height // 2) * count // max(1, total))].append(item)
        filled += item.height
    return [column for column in columns if column]
