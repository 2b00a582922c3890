"""Those who lie in wait, and when revealing them is suggested."""

from collections.abc import Callable
from typing import Literal

from tracker.engine.combatant import Combatant
from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed
from tracker.engine.events.flow import LeftHidden
from tracker.engine.questions import Asking, Choice
from tracker.engine.state import Fight

_OPTIONS: tuple[Literal["reveal", "wait"], ...] = ("reveal", "wait")


def appear(who: Combatant) -> list[Event]:
    events: list[Event] = [Changed(who.id, "hidden", False)]
    return events if who.appears is None else [*events, Changed(who.id, "appears", None)]


def offer_reveal(
    fight: Fight, has_enemy_in_reach: Callable[[Fight, Combatant], bool] | None = None
) -> Asking[list[Event]] | None:
    """For the hidden whose side has nobody in sight, or who have an enemy in reach."""
    in_sight = {who.side for who in fight.order if who.in_play}
    due = [
        who
        for who in fight.order
        if who.hidden
        and who.is_active
        and who.id not in fight.left_hidden
        and (who.side not in in_sight or (has_enemy_in_reach and has_enemy_in_reach(fight, who)))
    ]
    return _ask_to_reveal([who for who in due if who.side == due[0].side]) if due else None


def _ask_to_reveal(group: list[Combatant]) -> Asking[list[Event]]:
    ids = tuple(who.id for who in group)
    choice = yield from Choice(ids, "reveal", ("In wait: ", ids), _OPTIONS, "reveal", "wait").ask()
    if choice == "wait":
        return [LeftHidden(who_id) for who_id in ids]
    return [event for who in group for event in appear(who)]
