"""Who belongs at the front of a fight, and who behind it."""

from tracker.rulesets.adventure.derived_stats import REACH, derived_stats, why_no_casting
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight

_FIGHTERS_ARMOUR = 3


def worth_at_the_front(fight: AdventureFight, who: AdventureCombatant) -> float:
    """Ranks fighters by their test, damage and armour. One who is of use from behind gets half."""
    stats = derived_stats(fight, who)
    if stats.ranked_with is not who.abilities:  # Spending one of them leaves the stats as they are.
        dealt, stopped = max(1, 7 + stats.melee_damage.total), max(1, 6 - stats.protection.total)
        worth: float = 1.2**stats.melee_test.total * dealt * stopped
        worth = worth / 2 if stays_back(who, to_heal=False) else worth
        stats.ranked_with, stats.worth_at_the_front = who.abilities, worth
    return stats.worth_at_the_front


def stays_back(who: AdventureCombatant, to_heal: bool = True) -> bool:
    """Says whether the combatant shoots, can harm from afar, or is a caster with little armour.

    Without `to_heal`, a healing spell is no reason to stay back.
    """
    if who.front:
        return False
    if (can_shoot := who.sheet.can_shoot) or not who.abilities:
        return can_shoot
    armour = who.sheet.armour.protection if who.sheet.armour else 0
    is_drained = bool(why_no_casting(who))
    for ability in who.chosen_abilities:
        if (
            ability.is_available
            and ability.farthest > REACH
            and (who.player or not ability.shape)  # From behind, it would catch its friends.
            and (to_heal or not ability.heals_targets)
        ):
            can_harm = ability.damage is not None and (ability.spell is None or not is_drained)
            is_main_work = not (ability.quick or ability.recharge)
            if is_main_work and (can_harm or armour < _FIGHTERS_ARMOUR):
                return True
    return False
