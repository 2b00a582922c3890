"""The roll, as a round begins, that makes a used ability ready again."""

from functools import partial

from tracker.caching import cached_by_identity
from tracker.engine.actions.action import Action, Check, Luck, Recharge, Use
from tracker.engine.combatants.abilities import RECHARGE_DIE, Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.pending import Happening
from tracker.engine.state import Fight
from tracker.engine.triggers.queue import Firing, Trigger


def recharges(who: Combatant) -> list[Trigger]:
    return [
        Trigger(each.name, "before the first turn", partial(_plan, each))
        for each in who.abilities
        if not each.ready
    ]


def _plan(ability: Ability, fight: Fight, who: Combatant, happening: Happening) -> Firing | None:
    is_just_used = (who.id, ability.name) in fight.used_abilities
    if not (ability.recharge and who.is_active) or ability.uses == 0 or is_just_used:
        return None
    if ability.recharge == 1 and fight.options.has_full_turns:  # No die could fail.
        return Firing(Use(Action("recharge", (Recharge(ability.name),)), who, ()))
    return Firing(Use(_recharging(ability), who, ()))


@cached_by_identity
def _recharging(ability: Ability) -> Action:
    assert ability.recharge
    heading = f"{ability.name} recharges on {ability.recharge} or more"
    luck = Luck(RECHARGE_DIE, ability.recharge, "recharge", heading, ("is ready", "must wait"))
    return Action("recharge", (Check(luck, (Recharge(ability.name),)),))
