"""The changes that balancing may make, each kind as a ladder from easier to harder."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tracker.content.encounters.encounter import Encounter
from tracker.content.entries.entry import Entry
from tracker.content.entries.reader import read_entry
from tracker.content.library.library import CREATURES, Library
from tracker.dice.distribution import TooManyOutcomes, count_totals
from tracker.engine.combatants.combatant import FOES, PARTY
from tracker.engine.rulings.written_conditions import WrittenCondition
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE
from tracker.text import fold

_TIMES_AS_MANY = 4  # The most foes that are tried, against those that there are.
_ANY_LIFE = (50, 200)  # Percent. Beyond these it is another creature.
A_LITTLE_LIFE = (70, 130)
_LIFE_STEP = 2
_MOST_EDGE = 8
_EDGE_EFFECTS = ("test", "damage")
_TOUGH, _WEAK = "tough", "weak"
_MOST_KINDS = 40  # A library may hold thousands.
_MOST_OF_A_NEW_KIND = 8
_CONSTANT_AT_THE_END = re.compile(r"(.*?[0-9)])\s*([-+])\s*([0-9]+)")


class Ladder(NamedTuple):
    """The versions of an encounter on each side of it, the nearest first."""

    easier: Sequence[Encounter] = ()
    harder: Sequence[Encounter] = ()


def foes_of(encounter: Encounter) -> list[int]:
    """Returns the indexes of the entries to change. A third side stays as it is, beside foes."""
    others = [
        (index, entry)
        for index, entry in enumerate(encounter.entries)
        if not (entry.in_party or entry.player or entry.side == PARTY) and entry.basics.count
    ]
    return [index for index, entry in others if entry.side == FOES] or [i for i, _ in others]


def mean_life(entry: Entry) -> float:
    if isinstance(life := entry.basics.lp, int):
        return life
    with suppress(TooManyOutcomes):
        ways = count_totals(life)
        return max(1, sum(total * each for total, each in ways.items()) / sum(ways.values()))
    return 1


def edge_of(entry: Entry) -> int:
    """Returns what balancing has added to the entry's tests and damage."""
    for condition in filter(_is_edge, entry.basics.conditions):
        return int(next(iter(condition.effects.values())))
    return 0


def edge_effects(encounter: Encounter) -> list[str]:
    return [effect for effect in _EDGE_EFFECTS if effect in encounter.ruleset.effects]


def by_count(encounter: Encounter) -> Ladder:
    foes = sum(encounter.entries[index].fixed_count for index in foes_of(encounter))
    return Ladder(
        list(_ever_fewer(encounter)),
        list(islice(_ever_more(encounter), max(8, foes * (_TIMES_AS_MANY - 1)))),
    )


def by_life(
    encounter: Encounter, only: Sequence[int] = (), within: tuple[int, int] = _ANY_LIFE
) -> Ladder:
    """Scales the life of all foes, or only of those entries."""

    def rungs(percents: range) -> list[Encounter]:
        found = [encounter]
        for percent in percents:
            for index in only or foes_of(encounter):  # One at a time makes the steps finer.
                entry = _with_life(encounter.entries[index], percent)
                if entry != found[-1].entries[index]:
                    found.append(_with_entries(found[-1], {index: entry}))
        return found[1:]

    return Ladder(
        rungs(range(100 - _LIFE_STEP, within[0] - 1, -_LIFE_STEP)),
        rungs(range(100 + _LIFE_STEP, within[1] + 1, _LIFE_STEP)),
    )


def by_edge(encounter: Encounter) -> Ladder:
    """Gives all foes a condition that adds to their tests and damage, or takes from them."""
    if not (effects := edge_effects(encounter)):
        return Ladder()

    def rung(step: int) -> Encounter:
        changed = {i: _with_edge(encounter.entries[i], step, effects) for i in foes_of(encounter)}
        return _with_entries(encounter, changed)

    steps = range(1, _MOST_EDGE + 1)
    return Ladder([rung(-step) for step in steps], [rung(step) for step in steps])


def by_new_kind(encounter: Encounter) -> Ladder:
    """Adds a creature of the library. They are ranked by their life."""
    library, entries = Library(encounter.ruleset), encounter.entries
    here = {fold(entry.basics.name) for entry in entries}
    items = library.section(CREATURES)
    names = sorted(item.name for key, item in items.items() if not (key in here or item.is_a_pc))
    crowd = max((entries[index] for index in foes_of(encounter)), key=lambda e: e.fixed_count)
    kinds = []
    for name in names[:: len(names) // _MOST_KINDS or 1]:
        with suppress(Refusal):
            entry = read_entry({"from": name}, library)
            kinds.append(entry.with_basics(count=1, at=crowd.basics.at, side=crowd.basics.side))
    kinds.sort(key=mean_life)
    return Ladder((), [replace(encounter, entries=[*entries, entry]) for entry in kinds])


def by_more_of_the_last(encounter: Encounter) -> Ladder:
    last, counts = len(encounter.entries) - 1, range(2, _MOST_OF_A_NEW_KIND + 1)
    return Ladder((), [_with_count(encounter, last, count) for count in counts])


def _with_entries(encounter: Encounter, changed: dict[int, Entry]) -> Encounter:
    entries = [changed.get(index, entry) for index, entry in enumerate(encounter.entries)]
    return replace(encounter, entries=entries)


def _counts(encounter: Encounter) -> dict[int, int]:
    """Returns the foes' counts by index, the frailest first. A count that is dice is left alone."""
    entries = encounter.entries
    fixed = [index for index in foes_of(encounter) if isinstance(entries[index].basics.count, int)]
    return {i: entries[i].fixed_count for i in sorted(fixed, key=lambda i: mean_life(entries[i]))}


def _with_count(encounter: Encounter, index: int, count: int) -> Encounter:
    return _with_entries(encounter, {index: encounter.entries[index].with_basics(count=count)})


def _ever_more(encounter: Encounter) -> Iterator[Encounter]:
    """Groups grow in proportion. A lone chief stays alone, unless all are alone."""
    counts = _counts(encounter)
    groups = {i: count for i, count in counts.items() if count > 1} or dict([*counts.items()][:1])
    while groups:
        index = min(groups, key=lambda each: (counts[each] + 1) / groups[each])
        counts[index] += 1
        yield (encounter := _with_count(encounter, index, counts[index]))


def _ever_fewer(encounter: Encounter) -> Iterator[Encounter]:
    """Groups shrink in proportion. Then whole kinds go, the frailest first, down to one foe."""
    counts = _counts(encounter)
    first = dict(counts)
    while groups := [index for index, count in counts.items() if count > 1]:
        index = max(groups, key=lambda each: (counts[each] - 1) / first[each])
        counts[index] -= 1
        yield (encounter := _with_count(encounter, index, counts[index]))
    # A count of 0 keeps the entry's name for the triggers that use it.
    for index in [*counts][:-1]:
        yield (encounter := _with_count(encounter, index, 0))


def _with_life(entry: Entry, percent: int) -> Entry:
    life, gain = entry.basics.lp, round(mean_life(entry) * (percent - 100) / 100)
    if not gain:
        return entry
    if isinstance(life, int):
        return entry.with_basics(lp=min(MAX_LIFE, max(entry.basics.wounds + 1, life + gain)))
    if match := _CONSTANT_AT_THE_END.fullmatch(life):
        life, gain = match[1], gain + int(match[2] + match[3])
    return entry.with_basics(lp=f"{life}{gain:+}" if gain else life)


def _is_edge(condition: WrittenCondition) -> bool:
    effects = condition.effects
    is_one_number = [type(each) for each in set(effects.values())] == [int]
    return condition.name in (_TOUGH, _WEAK) and is_one_number and set(effects) <= {*_EDGE_EFFECTS}


def _with_edge(entry: Entry, step: int, effects: list[str]) -> Entry:
    conditions = [each for each in entry.basics.conditions if not _is_edge(each)]
    if edge := edge_of(entry) + step:
        name = _TOUGH if edge > 0 else _WEAK
        conditions.append(WrittenCondition(name=name, effects=dict.fromkeys(effects, edge)))
    return entry.with_basics(conditions=tuple(conditions))
