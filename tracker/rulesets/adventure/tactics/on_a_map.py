"""Where it is suggested that somebody goes on a map."""

from tracker.engine.battlefield.protocol import Mover, Paths
from tracker.engine.combatants.combatant import Place
from tracker.rulesets.adventure.derived_stats import derived_stats
from tracker.rulesets.adventure.melee import roles
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight
from tracker.rulesets.adventure.tactics import formation

_WAYS_FROM_A_NARROW = 2


def suggested_square(
    fight: AdventureFight,
    ground: Paths,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
    in_formation: bool,
) -> Place:
    """Returns the square to go to, or the combatant's own to stay. `enemy` is the nearest one."""
    mover = _making_way_for_the_front(fight, ground, who)
    fighters = formation.fighters_among(formation.friends_of(fight, who)) if in_formation else []
    stays_back = roles.stays_back(who) and any(_is_of_use(fight, ground, each) for each in fighters)
    to_its_place, is_exposed = mover.move_left, False
    if stays_back and ground.can_see(who, enemy):
        to_its_place, is_exposed = formation.way_behind_the_front(fight, who, enemy, fighters)

    shoots = who.sheet.can_shoot and who.flanking is None
    if shoots and (
        place := ground.place_to_shoot_from(mover, is_exposed, fight.options.is_own_cover_free)
    ):
        return place
    if is_exposed:
        return ground.place_to_back_off_to(mover, -to_its_place)
    if shoots and (move := ground.advance_to_a_view(mover)):
        return move.end
    if not (shoots or stays_back):
        shooters = [each for each in fight.enemies_of(who) if roles.stays_back(each)]
        if move := ground.shelter(mover, shooters, who.ability_range):
            return move.end
    if stays_back:
        move = ground.advance(mover, max(0, to_its_place))
        return move.start if move.stopped_by else move.end
    if in_formation and _should_hold_the_narrows(fight, ground, mover, who, enemy):
        return ground.place_of(who)
    return _advance_with(fight, ground, mover, who, enemy, fighters)


def _making_way_for_the_front(
    fight: AdventureFight, ground: Paths, who: AdventureCombatant
) -> Mover:
    """Returns a mover that leaves free the squares where friends with `front` will meet enemies."""
    mover = RANGES.mover(fight, who)
    for friend in () if who.front else fight.order:
        if friend.front and friend.side == who.side and _is_yet_to_advance(fight, friend):
            theirs = RANGES.mover(fight, friend)._replace(everyone=mover.everyone)
            if (move := ground.advance(theirs, theirs.move_left)).stopped_by:
                there = friend.standing_at(move.end)
                mover = mover._replace(everyone=[*mover.everyone, there])
    return mover


def _is_yet_to_advance(fight: AdventureFight, who: AdventureCombatant) -> bool:
    stays = who.opponents or who.helpless or who.sheet.can_shoot or who.id in fight.acted
    return who.in_play and not (stays or formation.never_moves(fight, who))


def _is_of_use(fight: AdventureFight, ground: Paths, fighter: AdventureCombatant) -> bool:
    """Says whether to wait behind a fighter. Behind a blocked one, that could last for ever."""
    if fighter.opponents or formation.never_moves(fight, fighter):
        return True
    mover = RANGES.mover(fight, fighter)._replace(
        move_left=derived_stats(fight, fighter).move, has_moved=False
    )
    move = ground.advance(mover, mover.move_left)
    return bool(move.length or move.stopped_by)


def _should_hold_the_narrows(
    fight: AdventureFight,
    ground: Paths,
    mover: Mover,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
) -> bool:
    """Says whether an outnumbered combatant should wait for the enemy in its door or passage."""
    if who.flying or ground.ways_from(ground.place_of(who)) > _WAYS_FROM_A_NARROW:
        return False
    is_outnumbered = len(mover.enemies) > 1 + len(formation.friends_of(fight, who))
    leaves_it = ground.ways_from(ground.advance(mover, mover.move_left).end) > _WAYS_FROM_A_NARROW
    return is_outnumbered and leaves_it and _can_wait_for(fight, ground, who, enemy)


def _advance_with(
    fight: AdventureFight,
    ground: Paths,
    mover: Mover,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
    fighters: list[AdventureCombatant],
) -> Place:
    """Returns where to advance to, keeping the pace of nearby fighters until the melee begins."""
    at_full_speed = ground.advance(mover, mover.move_left)
    if not fighters or any(friend.opponents for friend in fighters):
        return at_full_speed.end
    pace = mover.move_left
    for friend in fighters:
        if ground.distance(who, friend) > formation.TOGETHER or not ground.can_see(who, friend):
            continue
        if not formation.never_moves(fight, friend):
            pace = min(pace, derived_stats(fight, friend).move)
        elif _can_wait_for(fight, ground, who, enemy):
            return at_full_speed.start
    if at_full_speed.stopped_by or pace == mover.move_left:
        return at_full_speed.end
    slowly = ground.advance(mover, pace)
    return slowly.end if slowly.length else at_full_speed.end


def _can_wait_for(
    fight: AdventureFight,
    ground: Paths,
    who: AdventureCombatant,
    enemy: AdventureCombatant,
) -> bool:
    """Says whether the enemies are still coming: the nearest is not shut out, nor here yet."""
    theirs = RANGES.mover(fight, enemy)
    has_arrived = any(ground.in_reach(enemy, each) for each in theirs.enemies)
    is_coming = not has_arrived and ground.can_get_at_an_enemy(theirs)
    return is_coming and formation.will_all_come(fight, who)
