"""Those who lie in wait, and when revealing them is suggested."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Literal

from tracker.engine.actions.action import Action, Order, Use
from tracker.engine.battlefield.bodies import body_of
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed, Moved
from tracker.engine.events.exploring import Woke
from tracker.engine.events.flow import LeftHidden
from tracker.engine.pending import Happening, RuleCommand
from tracker.engine.rules.commands import named_in
from tracker.engine.rules.questions import Asking, Choice
from tracker.engine.state import Fight
from tracker.engine.triggers.names import named_by
from tracker.engine.triggers.queue import Firing, Trigger
from tracker.errors import Refusal
from tracker.text import keyword

_OPTIONS: tuple[Literal["reveal", "wait"], ...] = ("reveal", "wait")


def appear(fight: Fight, group: Sequence[Combatant]) -> list[Event]:
    """Reveals the group. One whose place has been taken meanwhile comes at the nearest free one."""
    events: list[Event] = []
    taken = fight.taken_places()
    for who in group:
        if (who.is_active or who.is_asleep) and not who.is_on_the_field:
            place = free = fight.battlefield.place_of(who)
            with suppress(Refusal):
                (free,) = fight.battlefield.free_places(place, 1, taken, body_of(who))
            events += [Moved(who.id, place, free)] if free != place else []
            taken.update(fight.battlefield.squares_of(who.standing_at(free)))
        events.append(Changed(who.id, "hidden", False))
        events += [] if who.appears is None else [Changed(who.id, "appears", None)]
    return events


def woken(fight: Fight, named: Iterable[Combatant]) -> list[Event]:
    """Wakes those of them who are dormant, and with each sleeper the others of its entry."""
    ids = [
        each
        for who in named
        if who.dormant
        for each in (who.wakes_with if who.is_asleep else (who.id,))
    ]
    dormant = tuple([each for each in dict.fromkeys(ids) if fight.combatants[each].dormant])
    return [Woke(dormant)] if dormant else []


def reveal(fight: Fight, command: RuleCommand) -> list[Event]:
    named = named_in(fight, command)
    if not any(who.hidden or who.dormant for who in named):
        raise Refusal(f"{named[0].name} is not hidden.")
    return woken(fight, named) + appear(fight, [who for who in named if who.hidden])


def arrival(who: Combatant) -> list[Trigger]:
    return [Trigger("appears", "round begins", _plan_arrival)] if who.appears and who.hidden else []


def _plan_arrival(fight: Fight, owner: Combatant, happening: Happening) -> Firing | None:
    """Brings on all who are due at once, since the players number those who come together."""
    hidden = [fight.combatants[who_id] for who_id in fight.hidden_ids]
    due = [who for who in hidden if who.appears and who.appears <= fight.round]
    return Firing(Use(Action("appears", (Order("reveal", reveal),)), None, due)) if due else None


def offer_reveal(
    fight: Fight, has_enemy_in_reach: Callable[[Fight, Combatant], bool] | None = None
) -> Asking[list[Event]] | None:
    """Offers to reveal the hidden who have an enemy in reach, or whose side has nobody in sight."""
    in_sight = {who.side for who in fight.order if who.in_play}
    hidden = [
        who
        for who in fight.order
        if who.hidden and who.is_active and who.id not in fight.left_hidden
    ]
    awaited = _awaited(fight)
    in_sight |= {fight.combatants[each].side for each in awaited}
    due = [
        who
        for who in hidden
        if who.is_on_the_field
        and who.id not in awaited
        and (who.side not in in_sight or (has_enemy_in_reach and has_enemy_in_reach(fight, who)))
    ]
    if not due:
        # The GM may not wish to play out the rounds until the reinforcements of a beaten side come.
        beaten = {who.side for who in fight.involved() if not who.is_active}
        beaten -= {who.side for who in fight.involved() if who.is_on_the_field}
        due = [who for who in hidden if who.side in beaten]
        due = [who for who in due if who.appears == min(each.appears or 0 for each in due)]
    return _ask_to_reveal(fight, [who for who in due if who.side == due[0].side]) if due else None


def _awaited(fight: Fight) -> set[int]:
    """Returns those whom an armed trigger is to bring out of hiding.

    With nobody at the table, it might never be set off, so then none is waited for.
    """
    if fight.is_forecast or (fight.autopilot and fight.autopilot.goal != "round"):
        return set()
    ids: set[int] = set()
    for owner, ability in fight.prepared_triggers():
        for verb, _, names in (line.partition(" ") for line in ability.do if ability.is_available):
            if keyword(verb) in ("reveal", "act"):
                ids.update(named_by(fight, owner.id if owner else None, names or "self"))
    return ids


def _ask_to_reveal(fight: Fight, group: list[Combatant]) -> Asking[list[Event]]:
    ids, comes_in = tuple(who.id for who in group), min(who.appears or 0 for who in group)
    wording = (f"Due in round {comes_in}: " if comes_in else "In wait: ", ids)
    suggestion: Literal["reveal", "wait"] = "wait" if comes_in else "reveal"
    choice = yield from Choice(ids, "reveal", wording, _OPTIONS, suggestion, "wait").ask()
    return [LeftHidden(who_id) for who_id in ids] if choice == "wait" else appear(fight, group)
