"""Who is locked in melee: anyone with an enemy in reach, unless freed or on the flank."""

from collections.abc import Callable

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.state import Fight
from tracker.rulesets.adventure.melee.front import Posts, can_be_locked, front, has_front
from tracker.rulesets.adventure.sheet import AdventureFight


def targetable_enemies(fight: Fight[SheetT], who: Combatant) -> list[Combatant[SheetT]]:
    """Returns the enemies open to attack. A flanker has only its target, and others ignore it."""
    if who.flanking is not None:
        target = fight.combatants[who.flanking]
        return [target] if target.in_play and target.side != who.side else []
    enemies = fight.enemies_of(who)
    if not fight.has_flankers:
        return enemies
    return [enemy for enemy in enemies if enemy.flanking in (None, who.id)]


def has_enemy_in_reach(fight: Fight, who: Combatant) -> bool:
    in_reach = fight.battlefield.in_reach
    for enemy in targetable_enemies(fight, who):
        if in_reach(who, enemy) and fight.can_strike(who, enemy):
            return True
    return False


def is_locked(fight: AdventureFight, who: Combatant) -> bool:
    return lock_test(fight)(fight, who)


def lock_test(fight: AdventureFight) -> Callable[[Fight, Combatant], bool]:
    """Returns a quick test of whether a combatant is locked, valid until the fight changes."""
    if not has_front(fight):
        return _is_in_reach_of_an_enemy
    fighting: Posts | None = None

    def has_a_place(_: Fight, who: Combatant) -> bool:
        nonlocal fighting
        if who.opponents:
            return True
        if fighting is None:
            if not (fight.has_guards or _is_in_reach_of_an_enemy(fight, who)):
                return False
            fighting = front(fight)
        return who.id in fighting

    return has_a_place


def _is_in_reach_of_an_enemy(fight: Fight, who: Combatant) -> bool:
    if who.opponents:
        return True
    if can_be_locked(who):
        side, in_reach = who.side, fight.battlefield.in_reach
        for other in fight.order:
            if (
                other.in_play
                and other.side != side
                and in_reach(who, other)
                and can_be_locked(other)
            ):
                return True
    return False
