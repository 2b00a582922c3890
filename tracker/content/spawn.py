"""Turns entries into combatants: names numbered, life rolled, places taken."""

from collections import Counter
from collections.abc import Sequence

from tracker.content.entries import Entry
from tracker.dice.notation import parse
from tracker.dice.rolling import FaceSource, roll
from tracker.engine.combatant import Profile
from tracker.engine.limits import MAX_COMBATANTS
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.rulesets.common.life import rolled_life, status_at_zero
from tracker.text import fold, split_number


def spawn(fight: Fight, entries: Sequence[Entry], next_face: FaceSource) -> list[Profile]:
    total = len(fight.present()) + sum(entry.basics.count for entry in entries)
    if total > MAX_COMBATANTS:
        raise Refusal(f"That makes {total:,} combatants, and the limit is {MAX_COMBATANTS}.")
    one_each = [entry for entry in entries for _ in range(entry.basics.count)]
    sides = {fold(side): side for side in fight.sides()}
    return [
        _profile(entry, name, sides.setdefault(fold(entry.side), entry.side), fight, next_face)
        for entry, name in zip(one_each, _unique_names(fight, one_each), strict=True)
    ]


def _unique_names(fight: Fight, one_each: list[Entry]) -> list[str]:
    """A name stays bare while it is the only one. A number once used is never used again."""
    used = [*fight.former_names, *(who.name for who in fight.order)]
    times_asked_for = Counter(fold(entry.basics.name) for entry in one_each)
    taken = {fold(form) for name in used for form in (name, split_number(name)[0])}
    highest_number: dict[str, int] = {}
    for name in [
        *used,
        *(name for name in times_asked_for if split_number(name)[1] and times_asked_for[name] == 1),
    ]:
        stem, number = split_number(fold(name))
        highest_number[stem] = max(highest_number.get(stem, 0), number or 1)
    names = []
    for entry in one_each:
        name = entry.basics.name
        if times_asked_for[fold(name)] > 1 or fold(name) in taken:
            stem = split_number(name)[0]
            highest_number[fold(stem)] = highest_number.get(fold(stem), 0) + 1
            name = f"{stem} {highest_number[fold(stem)]}"
        names.append(name)
    return names


def _profile(entry: Entry, name: str, side: str, fight: Fight, next_face: FaceSource) -> Profile:
    basics = entry.basics
    if isinstance(basics.lp, int):
        max_life, life = basics.lp, basics.lp - basics.wounds
    else:
        max_life, life = rolled_life(roll(parse(basics.lp), next_face).total, basics.wounds)
    return Profile(
        name=name,
        side=side,
        player=entry.player,
        life=life,
        max_life=max_life,
        sheet=entry.sheet,
        status="active" if life else status_at_zero(entry.player),
        position=entry.starting_place(fight.battlefield),
        hidden=basics.hidden or (basics.appears or 0) > max(fight.round, 1),
        appears=basics.appears,
        holds=basics.holds,
        cornered=basics.cornered,
        flees_below=basics.flees_below,
        nature=basics.nature,
        notes=basics.notes,
    )
