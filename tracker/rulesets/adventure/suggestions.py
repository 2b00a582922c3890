"""What is suggested on a turn in `adventure`."""

from collections.abc import Sequence
from typing import cast

from tracker.engine.actions.suggesting import suggested_use
from tracker.engine.combatants.combatant import Place
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.movement import move_to
from tracker.rulesets.adventure.actions.abilities import ABILITIES
from tracker.rulesets.adventure.actions.attacks import ATTACKS, swoops
from tracker.rulesets.adventure.derived_stats import REACH, mean_melee_damage, mean_shot_damage
from tracker.rulesets.adventure.melee.front import FREE
from tracker.rulesets.adventure.melee.locks import targetable_enemies
from tracker.rulesets.adventure.melee.roles import stays_back
from tracker.rulesets.adventure.ranges import RANGES
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight
from tracker.rulesets.adventure.tactics import formation
from tracker.rulesets.adventure.tactics.on_a_map import suggested_square
from tracker.rulesets.common.approach import place_to_aim_from, shapes_to_use
from tracker.rulesets.common.options import keeps_formation

# Rough chances of landing a blow, against which an ability is weighed.
_MELEE_HITS, _SHOT_HITS = 0.5, 0.3


def suggested_ability(fight: AdventureFight, who: AdventureCombatant) -> RuleCommand | None:
    return suggested_use(ABILITIES, fight, who, _worth_of_attacking) if who.abilities else None


def suggested_action(fight: AdventureFight, who: AdventureCombatant) -> RuleCommand:
    """Suggests what a combatant who is not locked does with its turn."""
    battlefield = fight.battlefield
    enemies = targetable_enemies(fight, who)
    goals = RANGES.mover(fight, who).goals if fight.has_fliers else enemies
    enemy = battlefield.nearest(who, cast("Sequence[AdventureCombatant]", goals))
    is_disengaging = fight.interruptions and FREE in who.marks and not who.spent.move
    if is_disengaging and enemy and battlefield.in_reach(who, enemy):
        return _move(fight, who, -int(RANGES.move_left(fight, who)))
    if use := suggested_ability(fight, who):
        return use

    if swoops(who) and (prey := ATTACKS.suggested_target(fight, who)):
        return RuleCommand("attack", (prey.id,))

    may_move = enemy and not who.holds
    in_formation = who.flanking is None and keeps_formation(fight, who)
    takes_position = may_move and not who.spent.move
    if (
        enemy
        and takes_position
        and (move := _take_position(fight, who, enemy, in_formation)) != PASS
    ):
        return move
    may_shoot = who.sheet.can_shoot and who.flanking is None
    if may_shoot and (target := ATTACKS.suggested_target(fight, who)):
        return RuleCommand("attack", (target.id,))
    if enemy and may_move and not (in_formation or battlefield.paths):
        gap = battlefield.distance(who, enemy) - REACH
        return _move(fight, who, int(max(0, min(RANGES.move_left(fight, who), gap))))
    return PASS


def _take_position(
    fight: AdventureFight, who: AdventureCombatant, enemy: AdventureCombatant, in_formation: bool
) -> RuleCommand:
    if not (ground := fight.battlefield.paths):
        return (
            _move(fight, who, formation.metres_to_move(fight, who, enemy)) if in_formation else PASS
        )
    if formation.never_moves(fight, who):
        return PASS
    if who.abilities and (square := _place_to_aim_from(fight, who)):
        return move_to(square)
    square = suggested_square(fight, ground, who, enemy, in_formation)
    return PASS if square == ground.place_of(who) else _unless_blocked(fight, who, move_to(square))


def _place_to_aim_from(fight: AdventureFight, who: AdventureCombatant) -> Place | None:
    """Returns a square for next turn's cone or line. A fighter with a breath charges instead."""
    shapes = [
        each
        for each in shapes_to_use(ABILITIES, fight, who)
        if not (each.quick or each.recharge) or stays_back(who)
    ]
    if not shapes or who.sheet.can_shoot or who.front or who.flanking is not None:
        return None
    return place_to_aim_from(ABILITIES, fight, RANGES.mover(fight, who), shapes, may_meet=False)


def _move(fight: AdventureFight, who: AdventureCombatant, metres: int) -> RuleCommand:
    return _unless_blocked(fight, who, RuleCommand("move", numbers=(metres,))) if metres else PASS


def _unless_blocked(
    fight: AdventureFight, who: AdventureCombatant, move: RuleCommand
) -> RuleCommand:
    """Passes in place of a shooter's blocked move.

    A shooter keeps its turn after a move, so a blocked one would be suggested for ever.
    """
    if (who.sheet.can_shoot or who.flying) and not RANGES.plan_move(fight, who, move).length:
        return PASS
    return move


def _worth_of_attacking(fight: AdventureFight, who: AdventureCombatant) -> float:
    opponents = [fight.combatants[each] for each in who.opponents]
    if not opponents and (enemy := fight.battlefield.nearest(who, fight.enemies_of(who))):
        if fight.battlefield.in_reach(who, enemy) and fight.can_strike(who, enemy):
            opponents = [enemy]
        elif who.sheet.can_shoot and fight.battlefield.can_see(who, enemy):
            return _SHOT_HITS * min(enemy.life, mean_shot_damage(fight, who, enemy))
    return _MELEE_HITS * sum(
        min(enemy.life, mean_melee_damage(fight, who, enemy)) for enemy in opponents
    )
