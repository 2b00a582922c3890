"""Those who lie in wait, and when revealing them is suggested."""

from collections.abc import Callable

from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed
from tracker.engine.events.flow import LeftHidden
from tracker.engine.questions import Asking, Choice
from tracker.engine.state import Combatant, Fight


def appear(who: Combatant) -> list[Event]:
    events: list[Event] = [Changed(who.id, "hidden", False)]
    return events if who.appears is None else [*events, Changed(who.id, "appears", None)]


def offer_reveal(
    fight: Fight, has_enemy_in_reach: Callable[[Fight, Combatant], bool] | None = None
) -> Asking[list[Event]] | None:
    in_sight = {who.side for who in fight.order if who.in_play}
    due = [
        who
        for who in fight.order
        if who.hidden
        and who.standing
        and who.id not in fight.left_hidden
        and (who.side not in in_sight or (has_enemy_in_reach and has_enemy_in_reach(fight, who)))
    ]
    return _reveal([who for who in due if who.side == due[0].side]) if due else None


def _reveal(group: list[Combatant]) -> Asking[list[Event]]:
    numbers = tuple(who.id for who in group)
    if (yield Choice(numbers, "reveal", ("reveal", "wait"), "reveal", skip="wait")) == "wait":
        return [LeftHidden(number) for number in numbers]
    return [event for who in group for event in appear(who)]
