"""How far a whole turn's attacks have got, and which may still follow."""

from functools import lru_cache
from typing import NamedTuple

from tracker.engine.actions.facts import holds_of_target
from tracker.engine.combatants.combinations import (
    ANY,
    Combination,
    Slot,
    parse_combinations,
    slots_left,
)
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.game.calculator import cache_of
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.rulesets.from_file.game.weapons import Weapon
from tracker.text import fold

_Slots = tuple[Slot, ...]


class Progress(NamedTuple):
    by_action: tuple[int, ...]  # How many attacks each action has gone on.
    ways_on: tuple[_Slots, ...]  # The slots that are free, in each combination that is still open.
    is_last_a_misfit: bool  # The last attack has taken a slot that was not for it.


def progress(arsenal: Arsenal, fight: GameFight, who: Fighter, *more: str) -> Progress:
    """Sorts the attacks that `who` has made in this turn, and then `more`, into its actions."""
    cache = cache_of(who)
    if cache.combinations is None:
        cache.combinations = _combinations_of(arsenal, who)
    combinations, known = cache.combinations
    allowed = [
        slots
        for slots, facts in combinations
        if not facts or holds_of_target(fight, facts, who, who)
    ]
    return _progress(tuple(allowed), known, who.spent.weapons + more)


def attacks_to_come(
    arsenal: Arsenal, fight: GameFight, who: Fighter, target: Fighter, usual: tuple[Weapon, ...]
) -> tuple[Weapon, ...]:
    """Returns the attacks that would finish the action that has begun, with `usual` preferred."""
    made = who.spent.weapons
    if len(made) < len(usual) and all(
        at.name == name for at, name in zip(usual, made, strict=False)
    ):
        return usual[len(made) :]
    so_far = progress(arsenal, fight, who)
    if not so_far.ways_on:
        return ()
    weapons = {fold(at.name): at for at in (*arsenal.listed(who), *usual) if at.uses != 0}

    def merit(weapon: Weapon) -> tuple[bool, bool]:
        return arsenal.reaches(fight, who, weapon, target), any(weapon is at for at in usual)

    def filled(slots: _Slots) -> tuple[Weapon, ...]:
        choices = [[weapons[name] for name in slot if name in weapons] for slot in slots]
        return tuple([max(each, key=merit) for each in choices if each])

    def worth(attacks: tuple[Weapon, ...]) -> tuple[int, ...]:
        return tuple(map(sum, zip(*map(merit, attacks), strict=True)))

    rest = max(map(filled, so_far.ways_on), key=worth)
    # A PC may change weapons, but each kind is made only as often as its own count.
    return rest[: max(0, len(usual) - so_far.by_action[-1])] if who.player else rest


def _combinations_of(arsenal: Arsenal, who: Fighter) -> tuple[list[Combination], frozenset[str]]:
    """Returns its usual routines and those that its traits give, and every name that counts."""
    written = [
        at for each in who.abilities if each.combines for at in parse_combinations(each.combines)
    ]
    weapons = arsenal.listed(who)
    stand_ins = [fold(at.name) for at in weapons if who.player or not (at.count or written)]
    usual = [
        Combination(tuple([(fold(at.name), *stand_ins) for at in routine]))
        for routine in arsenal.routines(who)
    ]
    named = {name for each in written for slot in each.slots for name in slot}
    return usual + written, frozenset(named | {fold(at.name) for at in weapons})


@lru_cache(maxsize=1024)
def _progress(
    combinations: tuple[_Slots, ...], known: frozenset[str], made: tuple[str, ...]
) -> Progress:
    def ways_after(attacks: tuple[str, ...]) -> list[_Slots]:
        return [left for each in combinations if (left := slots_left(each, attacks)) is not None]

    actions: list[tuple[str, ...]] = []
    is_misfit = False
    for name in [each if each in known else ANY for each in map(fold, made)]:
        has_room = bool(actions) and any(ways_after(actions[-1]))
        is_misfit = has_room and not ways_after((*actions[-1], name))
        if has_room:
            actions[-1] += (ANY if is_misfit else name,)
        else:
            actions.append((name,))
    ways_on = filter(None, ways_after(actions[-1])) if actions else ()
    return Progress(tuple(map(len, actions)), tuple(ways_on), is_misfit)
