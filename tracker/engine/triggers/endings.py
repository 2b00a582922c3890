"""Conditions that end on a save, or when their bearer does or suffers something."""

from functools import partial

from tracker.engine.actions.action import Action, Check, Effects, EndCondition, SetCondition, Use
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition
from tracker.engine.pending import Happening
from tracker.engine.state import Fight
from tracker.engine.triggers.queue import Firing, Trigger


def condition_endings(who: Combatant) -> list[Trigger]:
    triggers: list[Trigger] = []
    for each in who.conditions:
        end: Effects = (EndCondition(each.name),)
        if each.save_ends:
            worse = tuple([SetCondition(at, at.rounds) for at in each.becomes])
            check = Check(each.save_ends, (*end, *worse) if worse else (), end)
            plan = partial(_plan, Action(each.name, (check,)))
            triggers.append(Trigger(f"save against {each.name}", "turn end", plan))
        if each.ends_when:
            plan = partial(_plan_ending, each, Action(each.name, end))
            triggers.append(Trigger(f"end of {each.name}", each.ends_when, plan))
    return triggers


def _plan(action: Action, fight: Fight, owner: Combatant, happening: Happening) -> Firing | None:
    is_due = happening.who == owner.id and owner.is_active and not fight.decided
    return Firing(Use(action, None, [owner])) if is_due else None


def _plan_ending(
    condition: Condition, action: Action, fight: Fight, owner: Combatant, happening: Happening
) -> Firing | None:
    """Ends the condition, unless it was set by the very step that has caused the happening."""
    return (
        None
        if (owner.id, condition.name) in happening.sets
        else _plan(action, fight, owner, happening)
    )
