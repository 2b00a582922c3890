"""The roll, as a round begins, that makes a used ability ready again."""

from tracker.engine.combatants.abilities import RECHARGE_DIE
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet, RechargeTried
from tracker.engine.events.combat import Checked
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.engine.state import Fight


def roll_recharge(fight: Fight) -> Asking[list[Event]]:
    who_id, name = fight.to_recharge[0]
    who, tried = fight.combatants[who_id], RechargeTried(who_id, name)
    ability = who.find_ability(name)
    # A ruling may have come between the round's start and this roll.
    if not (ability and ability.recharge and who.is_active) or ability.ready or ability.uses == 0:
        return [tried]
    heading = f"{name} recharges on {ability.recharge} or more"
    request = RollRequest(
        who_id, "recharge", RECHARGE_DIE, label=heading, skip=(tried,), is_check=True
    )
    roll = yield from request.ask()
    if roll.total < ability.recharge:
        return [tried, Checked((who_id,), "must wait", (roll,), heading)]
    ready = AbilitySet(who_id, ability.changed(ready=True), quietly=True)
    return [tried, Checked((who_id,), "is ready", (roll,), heading), ready]
