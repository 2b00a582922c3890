"""Turns entries into combatants: names numbered, life rolled, places taken."""

from collections import Counter
from collections.abc import Callable, Sequence

from tracker.content.entries import Entry
from tracker.dice.notation import parse
from tracker.dice.rolling import roll
from tracker.engine.state import Fight, Profile
from tracker.engine.values import MAX_COMBATANTS
from tracker.errors import Refusal
from tracker.rulesets.common.life import rolled_life, status_at_zero
from tracker.text import fold, split_number


def spawn(fight: Fight, entries: Sequence[Entry], face: Callable[[int], int]) -> list[Profile]:
    total = len(fight.present()) + sum(entry.basics.count for entry in entries)
    if total > MAX_COMBATANTS:
        raise Refusal(f"That makes {total:,} combatants, and the limit is {MAX_COMBATANTS}.")
    each = [entry for entry in entries for _ in range(entry.basics.count)]
    sides = {fold(side): side for side in fight.sides()}
    return [
        _profile(entry, name, sides.setdefault(fold(entry.side), entry.side), fight, face)
        for entry, name in zip(each, _names(fight, each), strict=True)
    ]


def _names(fight: Fight, each: list[Entry]) -> list[str]:
    """A name stays bare while it is the only one. A number once used is never used again."""
    used = [*fight.former_names, *(who.name for who in fight.order)]
    asked = Counter(fold(entry.basics.name) for entry in each)
    taken = {fold(form) for name in used for form in (name, split_number(name)[0])}
    highest: dict[str, int] = {}
    for name in [*used, *(name for name in asked if split_number(name)[1] and asked[name] == 1)]:
        stem, number = split_number(fold(name))
        highest[stem] = max(highest.get(stem, 0), number or 1)
    names = []
    for entry in each:
        name = entry.basics.name
        if asked[fold(name)] > 1 or fold(name) in taken:
            stem = split_number(name)[0]
            highest[fold(stem)] = highest.get(fold(stem), 0) + 1
            name = f"{stem} {highest[fold(stem)]}"
        names.append(name)
    return names


def _profile(
    entry: Entry, name: str, side: str, fight: Fight, face: Callable[[int], int]
) -> Profile:
    basics = entry.basics
    if isinstance(basics.lp, int):
        most, life = basics.lp, basics.lp - basics.wounds
    else:
        most, life = rolled_life(roll(parse(basics.lp), face).total, basics.wounds)
    return Profile(
        name=name,
        side=side,
        player=entry.player,
        life=life,
        max_life=most,
        sheet=entry.sheet,
        status="active" if life else status_at_zero(entry.player),
        position=entry.place(fight.distance),
        hidden=basics.hidden or (basics.appears or 0) > max(fight.round, 1),
        appears=basics.appears,
        holds=basics.holds,
        cornered=basics.cornered,
        flees_below=basics.flees_below,
        nature=basics.nature,
        notes=basics.notes,
    )
