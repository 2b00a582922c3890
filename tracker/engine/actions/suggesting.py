"""Which ability to suggest on a turn."""

from collections.abc import Callable

from tracker.engine.actions.abilities import Abilities, use_command
from tracker.engine.actions.costs import is_repeat
from tracker.engine.actions.roaming import zone_of
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.state import Fight

_LEAST_WORTH = 1
_CHANCE_OF_CASTING = 0.7


def suggested_use(
    rules: Abilities[SheetT, OptionsT],
    fight: Fight[SheetT, OptionsT],
    who: Combatant[SheetT],
    worth_of_attacking: Callable[[Fight[SheetT, OptionsT], Combatant[SheetT]], float],
    after_moving: bool = False,
) -> RuleCommand | None:
    """Suggests a quick ability worth using, or else the best one if it beats attacking."""
    spends_nothing = who.player and not fight.is_forecast  # That is for its player to decide.
    if who.helpless or (spends_nothing and not fight.options.has_full_turns):
        return None
    has_begun_turn = who.id == fight.turn and (
        who.spent.attacks or (who.spent.move and not after_moving)
    )
    best, best_worth, free = None, 0.0, (0.0, PASS)
    opening = None  # What goes with its attacks, and so only if nothing beats those.
    for ability in who.abilities:
        if spends_nothing and not (_is_free_attack_spell(ability) or is_repeat(who, ability)):
            continue
        if not rules.may_be_suggested(fight, who, ability):
            continue
        if (who.id, ability.name) in fight.used_abilities or _has_zone(fight, who, ability):
            continue
        if has_begun_turn and not ability.is_free:
            continue
        worth, targets, aim = rules.targeting(fight, who, ability).best_use()
        if ability.spell is not None and rules.mechanics.has_spells:
            worth *= _CHANCE_OF_CASTING
        if worth < _LEAST_WORTH:
            continue
        if ability.action == "with_attacks" and not worth_of_attacking(fight, who):
            continue
        if ability.quick:
            return use_command(fight, who, ability, targets, aim)
        if ability.action == "with_attacks":
            opening = use_command(fight, who, ability, targets, aim)
        elif ability.is_free:
            free = max(free, (worth, use_command(fight, who, ability, targets, aim)))
        elif worth > best_worth:
            best, best_worth = use_command(fight, who, ability, targets, aim), worth
    if best and best_worth > max(free[0], worth_of_attacking(fight, who)):
        return best
    return free[1] if free[0] else opening


def _is_free_attack_spell(ability: Ability) -> bool:
    """Says whether it is a harmful spell of level 0 that takes the action and spends nothing."""
    is_counted = ability.costs or ability.uses is not None or ability.recharge
    return ability.spell == 0 and bool(ability.damage) and not (is_counted or ability.is_free)


def _has_zone(fight: Fight, user: Combatant, ability: Ability) -> bool:
    return bool(fight.zones and not ability.roams and zone_of(fight, user, ability))
