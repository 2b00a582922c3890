"""The suggestions of one who keeps formation: where to stand, and whom to shoot."""

from collections import Counter

from tracker.rulesets.adventure.derived_stats import derived_stats, mean_shot_damage
from tracker.rulesets.adventure.locks import REACH
from tracker.rulesets.adventure.magic import why_no_casting
from tracker.rulesets.adventure.options import AdventureFight
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import AdventureCombatant

_TOGETHER = 6  # Metres. Nobody waits for a friend who is farther off.
_BEHIND = 3  # Metres from the fighters back to the shooters and casters.
_MAX_FRIENDS_WATCHED = 12  # So that a turn in a mass fight stays quick.
_FIGHTERS_ARMOUR = 3
_SHOOTERS_FIRST = 3  # They do harm for as long as they live, and risk nothing for it.
_CROWDING = 0.5  # How much each friend who shoots at a target takes from its appeal.


def best_shot(
    fight: AdventureFight, who: AdventureCombatant, enemies: list[AdventureCombatant]
) -> AdventureCombatant | None:
    """One that it can hit and hurt, and at whom few of its friends shoot."""
    shooters = Counter(
        each.last_target for each in fight.order if each.side == who.side and each.id in fight.acted
    )

    def appeal(enemy: AdventureCombatant) -> float:
        share_of_life = min(1, mean_shot_damage(fight, who, enemy) / enemy.life)
        difficulty = RANGES.shot_band(fight.battlefield.distance(who, enemy)).difficulty
        crowding = 1 + _CROWDING * shooters[enemy.id]
        return share_of_life * priority(enemy) / difficulty**2 / crowding

    return max(enemies, key=appeal, default=None)


def priority(enemy: AdventureCombatant) -> int:
    return _SHOOTERS_FIRST if _stays_back(enemy) else 1


def metres_to_move(
    fight: AdventureFight, who: AdventureCombatant, enemy: AdventureCombatant
) -> int:
    """Toward its nearest enemy, or away if negative."""
    left = RANGES.metres_left(fight, who)
    friends = [
        each for each in fight.order if each.side == who.side and each.in_play and each is not who
    ]
    fighters = [each for each in friends if not (each.helpless or _stays_back(each))]
    if fighters and _stays_back(who):
        metres = _keep_back(fight, who, enemy, fighters)
    elif who.sheet.can_shoot:
        metres = 0
    else:
        metres = _join_melee(fight, who, enemy, friends) or _keep_line(fight, who, enemy, fighters)
    return max(-left, min(metres, left))


def _stays_back(who: AdventureCombatant) -> bool:
    """A shooter, one who can harm from afar, or a caster with little armour."""
    if who.sheet.can_shoot or not who.abilities:
        return who.sheet.can_shoot
    armour = who.sheet.armour.protection if who.sheet.armour else 0
    is_drained = bool(why_no_casting(who))
    for ability in who.abilities:
        if ability.is_available and (ability.range or 0) > REACH:
            can_harm = ability.damage is not None and (ability.spell is None or not is_drained)
            is_main_work = not (ability.quick or ability.recharge)
            if is_main_work and (can_harm or armour < _FIGHTERS_ARMOUR):
                return True
    return False


def _keep_back(
    fight: AdventureFight,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
    fighters: list[AdventureCombatant],
) -> int:
    distance = fight.battlefield.distance
    gap, front_gap = distance(who, enemy), min(distance(each, enemy) for each in fighters)
    is_exposed = gap <= front_gap and gap <= REACH + derived_stats(fight, enemy).move
    to_its_place = gap - front_gap - _BEHIND
    if is_exposed:
        return to_its_place
    return 0 if who.sheet.can_shoot else max(0, to_its_place)


def _join_melee(
    fight: AdventureFight,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
    friends: list[AdventureCombatant],
) -> int:
    """0 if no friend is in one."""
    battlefield = fight.battlefield
    gap = battlefield.distance(who, enemy)
    if any(battlefield.in_reach(friend, enemy) for friend in friends):
        return gap - REACH
    enemies = fight.enemies_of(who)
    attackers = [
        each
        for friend in friends[:_MAX_FRIENDS_WATCHED]
        for each in enemies
        if battlefield.in_reach(friend, each)
    ]
    if not (attacker := battlefield.nearest(who, attackers)):
        return 0
    way = battlefield.distance(who, attacker)
    is_behind = battlefield.distance(enemy, attacker) >= gap + way
    is_threatened = gap <= REACH + derived_stats(fight, enemy).move
    return REACH - way if is_behind and not is_threatened else gap - REACH


def _keep_line(
    fight: AdventureFight,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
    fighters: list[AdventureCombatant],
) -> int:
    """No farther than the hindmost of the fighters beside it gets in this round."""
    distance, goal = fight.battlefield.distance, REACH
    for friend in fighters:
        if distance(who, friend) > _TOGETHER:
            continue
        if _never_moves(fight, friend):
            if _will_all_come(fight, who):
                goal = max(goal, distance(friend, enemy))
        else:
            to_come = 0 if friend.id in fight.acted else derived_stats(fight, friend).move
            goal = max(goal, distance(friend, enemy) - to_come)
    return max(0, distance(who, enemy) - goal)


def _never_moves(fight: AdventureFight, who: AdventureCombatant) -> bool:
    return who.holds or not derived_stats(fight, who).move


def _will_all_come(fight: AdventureFight, who: AdventureCombatant) -> bool:
    """If its enemies will not, to wait for them could last for ever."""
    return not any(
        _never_moves(fight, enemy) or _stays_back(enemy) for enemy in fight.enemies_of(who)
    )
