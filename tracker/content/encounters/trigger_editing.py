"""Changes an encounter's triggers, and keeps them in step with its names and its map."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tracker.content.encounters.encounter import Encounter
from tracker.content.encounters.triggers import name_from_when
from tracker.engine.combatants.abilities import Ability
from tracker.text import fold, keyword

_ORDERS_ON_SQUARES = ("door", "paint")
_ORDERS_WITH_NO_WHO = ("say", "note", "end", *_ORDERS_ON_SQUARES)


class AbilitySlot(NamedTuple):
    """Where an ability stands in an encounter. An index past the last is for a new one."""

    owner: int | None  # The index of an entry, or None for the encounter itself.
    number: int  # In its list, from 0.


def abilities_of(encounter: Encounter, owner: int | None) -> tuple[Ability, ...]:
    return encounter.triggers if owner is None else encounter.entries[owner].basics.abilities


def slots_in(encounter: Encounter) -> dict[AbilitySlot, Ability]:
    return {
        AbilitySlot(owner, position): ability
        for owner in (None, *range(len(encounter.entries)))
        for position, ability in enumerate(abilities_of(encounter, owner))
    }


def with_ability(encounter: Encounter, slot: AbilitySlot, *new: Ability) -> Encounter:
    """Returns the encounter with the new ability in the slot, or with none there."""
    old = abilities_of(encounter, slot.owner)
    abilities = (*old[: slot.number], *new, *old[slot.number + 1 :])
    if slot.owner is None:
        return replace(encounter, triggers=abilities)
    entries = list(encounter.entries)
    entries[slot.owner] = entries[slot.owner].with_basics(abilities=abilities)
    return replace(encounter, entries=entries)


def on_places(encounter: Encounter) -> list[Ability]:
    """Returns the abilities that name a square or a place on the line."""
    return [
        each
        for each in slots_in(encounter).values()
        if each.at
        or (each.clause and each.clause.where)
        or any(_verb(line) in _ORDERS_ON_SQUARES for line in each.do)
    ]


def naming(encounter: Encounter, name: str) -> list[Ability]:
    """Returns the abilities in which the name of this entry stands for WHO."""
    rewrite = _renamer(encounter, name, f"{name}?")
    return [each for each in slots_in(encounter).values() if _with_who(each, rewrite) != each]


def with_name_followed(encounter: Encounter, old: str, new: str) -> Encounter:
    """Returns the encounter with the new name wherever an ability has an entry's old one as WHO."""
    if any(fold(each.basics.name) == fold(old) for each in encounter.entries):
        return encounter  # Another entry still has that name.
    rewrite = _renamer(encounter, old, new)
    for slot, ability in slots_in(encounter).items():
        if (changed := _with_who(ability, rewrite)) != ability:
            if slot.owner is None and not ability.has_own_name:
                others = with_ability(encounter, slot).triggers
                changed = changed.changed(name=name_from_when(changed.when, others))
            encounter = with_ability(encounter, slot, changed)
    return encounter


def _renamer(encounter: Encounter, old: str, new: str) -> Callable[[str], str]:
    """Returns what renames `Bandit`, `Bandit 2` and `Bandit*`, and leaves `Bandit chief` alone."""
    others = {each.basics.name for each in encounter.entries if fold(each.basics.name) != fold(old)}
    names = sorted({old, *others}, key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w*])({'|'.join(map(re.escape, names))})(?!\w)(\*?)", re.I)
    is_shared = any(fold(each).startswith(fold(old)) for each in others - {new})

    def renamed(found: re.Match[str]) -> str:
        if fold(found[1]) != fold(old):
            return found[0]
        return f"{found[0]}, {new}*" if found[2] and is_shared else new + found[2]

    return lambda text: pattern.sub(renamed, text)


def _with_who(ability: Ability, rewrite: Callable[[str], str]) -> Ability:
    clause, orders = ability.clause, []
    for line in ability.do:
        verb, space, rest = line.partition(" ")
        orders.append(line if _verb(line) in _ORDERS_WITH_NO_WHO else verb + space + rewrite(rest))
    return ability.changed(
        when=clause and clause._replace(who=rewrite(clause.who)).text,
        on=ability.on and rewrite(ability.on),
        do=tuple(orders),
    )


def _verb(line: str) -> str:
    return keyword(line.partition(" ")[0])
