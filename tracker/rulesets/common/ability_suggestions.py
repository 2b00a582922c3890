"""When a turn's suggestion is to use an ability."""

from collections.abc import Callable

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.sheet import OptionsT, SheetT
from tracker.engine.pending import RuleCommand
from tracker.engine.state import Fight
from tracker.rulesets.common.abilities import BaseAbilities

_LEAST_WORTH = 1
_CHANCE_OF_CASTING = 0.7


def suggested_use(
    abilities: BaseAbilities[SheetT, OptionsT],
    fight: Fight[SheetT, OptionsT],
    who: Combatant[SheetT],
    worth_of_attacking: Callable[[Fight[SheetT, OptionsT], Combatant[SheetT]], float],
    after_moving: bool = False,
) -> RuleCommand | None:
    """Any quick one that is worth using, and then the best, if it beats what it would cost."""
    if (who.player and not fight.is_forecast) or who.helpless:
        return None
    has_begun_turn = who.id == fight.turn and bool(
        (fight.moved and not after_moving) or fight.attacks_made
    )
    best, best_worth = None, 0.0
    for ability in who.abilities:
        if abilities.why_unusable(who, ability) or (who.id, ability.name) in fight.used_abilities:
            continue
        if has_begun_turn and not ability.quick:
            continue
        worth, targets = abilities.targeting(fight, who, ability).best_use()
        if ability.spell is not None:
            worth *= _CHANCE_OF_CASTING
        if worth >= _LEAST_WORTH and (ability.quick or worth > best_worth):
            ids = (who.id, *[target.id for target in targets])
            best, best_worth = RuleCommand("use", ids, words=(ability.name,)), worth
            if ability.quick:
                return best
    return best if best and best_worth > worth_of_attacking(fight, who) else None


def first_dice_of_use(
    abilities: BaseAbilities[SheetT, OptionsT], who: Combatant[SheetT], command: RuleCommand
) -> str:
    ability = who.find_ability(command.words[0])
    return abilities.first_dice(who, ability) if ability else ""
