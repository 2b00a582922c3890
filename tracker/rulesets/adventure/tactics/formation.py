"""The suggestions of one who keeps formation: where to stand, and whom to shoot."""

from collections import Counter

from tracker.rulesets.adventure.derived_stats import REACH, derived_stats, mean_shot_damage
from tracker.rulesets.adventure.melee.roles import stays_back
from tracker.rulesets.adventure.ranges import COVER, RANGES
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight

TOGETHER = 6  # Metres. Nobody waits for a friend who is farther off.
_BEHIND = 3  # Metres from the fighters back to the shooters and casters.
_MAX_FRIENDS_WATCHED = 12  # So that a turn in a mass fight stays quick.
_SHOOTERS_FIRST = 3  # They do harm for as long as they live, and risk nothing for it.
_CROWDING = 0.5  # How much each friend who shoots at a target takes from its appeal.


def best_shot(
    fight: AdventureFight, who: AdventureCombatant, enemies: list[AdventureCombatant]
) -> AdventureCombatant | None:
    """Picks an enemy whom the shooter can hit and hurt, and at whom few of its friends shoot."""
    shooters = Counter(
        each.last_target for each in fight.order if each.side == who.side and each.id in fight.acted
    )

    def appeal(enemy: AdventureCombatant) -> float:
        share_of_life = min(1, mean_shot_damage(fight, who, enemy) / enemy.life)
        difficulty = RANGES.shot_band(fight.battlefield.distance(who, enemy)).difficulty
        if fight.has_cover(who, enemy):
            difficulty += RANGES.hindrances[COVER]
        crowding = 1 + _CROWDING * shooters[enemy.id]
        return share_of_life * priority(enemy) / difficulty**2 / crowding

    return max(enemies, key=appeal, default=None)


def priority(enemy: AdventureCombatant) -> int:
    return _SHOOTERS_FIRST if stays_back(enemy) else 1


def metres_to_move(
    fight: AdventureFight, who: AdventureCombatant, enemy: AdventureCombatant
) -> int:
    """Returns how far to move toward the nearest enemy. A negative number means away."""
    left = RANGES.move_left(fight, who)
    friends = friends_of(fight, who)
    fighters = fighters_among(friends)
    if fighters and stays_back(who):
        metres = _keep_back(fight, who, enemy, fighters)
    elif who.sheet.can_shoot:
        metres = 0
    else:
        metres = _join_melee(fight, who, enemy, friends) or _keep_line(fight, who, enemy, fighters)
    return int(max(-left, min(metres, left)))


def friends_of(fight: AdventureFight, who: AdventureCombatant) -> list[AdventureCombatant]:
    side = who.side
    return [each for each in fight.order if each.side == side and each.in_play and each is not who]


def fighters_among(friends: list[AdventureCombatant]) -> list[AdventureCombatant]:
    return [each for each in friends if not (each.helpless or stays_back(each))]


def _keep_back(
    fight: AdventureFight,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
    fighters: list[AdventureCombatant],
) -> float:
    to_its_place, is_exposed = way_behind_the_front(fight, who, enemy, fighters)
    if is_exposed:
        return to_its_place
    return 0 if who.sheet.can_shoot else max(0, to_its_place)


def way_behind_the_front(
    fight: AdventureFight,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
    fighters: list[AdventureCombatant],
) -> tuple[float, bool]:
    """Returns the metres forward to a place behind the front, and whether `who` is exposed now."""
    distance = fight.battlefield.distance
    gap, front_gap = distance(who, enemy), min(distance(each, enemy) for each in fighters)
    is_exposed = gap <= front_gap and gap <= REACH + derived_stats(fight, enemy).move
    return gap - front_gap - _BEHIND, is_exposed


def _join_melee(
    fight: AdventureFight,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
    friends: list[AdventureCombatant],
) -> float:
    """Returns the metres to move to join a friend's melee, or 0 if no friend is in one."""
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
) -> float:
    """Returns the metres to advance without passing where the hindmost fighter nearby will get."""
    distance = fight.battlefield.distance
    goal: float = REACH
    for friend in fighters:
        if distance(who, friend) > TOGETHER:
            continue
        if never_moves(fight, friend):
            if will_all_come(fight, who):
                goal = max(goal, distance(friend, enemy))
        else:
            to_come = 0 if friend.id in fight.acted else derived_stats(fight, friend).move
            goal = max(goal, distance(friend, enemy) - to_come)
    return max(0, distance(who, enemy) - goal)


def never_moves(fight: AdventureFight, who: AdventureCombatant) -> bool:
    return who.holds or not derived_stats(fight, who).move


def will_all_come(fight: AdventureFight, who: AdventureCombatant) -> bool:
    """Says whether every enemy will advance. If not, waiting for them could last for ever."""
    return not any(
        never_moves(fight, enemy) or stays_back(enemy) for enemy in fight.enemies_of(who)
    )
