"""Conditions that end on a save, or when their bearer does or suffers something, or that hurt."""

from functools import partial

from tracker.dice.damage_types import split_by_type
from tracker.engine.actions.action import (
    Action,
    Check,
    Damage,
    Effects,
    EndCondition,
    Order,
    OwnRoll,
    SetCondition,
    Use,
)
from tracker.engine.actions.swallowing import dealt_inside, let_out
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition
from tracker.engine.events import Event
from tracker.engine.pending import Happening, RuleCommand
from tracker.engine.state import Fight
from tracker.engine.triggers.queue import Firing, Trigger


def condition_endings(who: Combatant) -> list[Trigger]:
    triggers: list[Trigger] = []
    for each in who.conditions:
        end: Effects = (EndCondition(each.name),)
        if each.ongoing:
            harm = tuple(
                Damage(int(dice) if dice.isdecimal() else OwnRoll("damage", dice, True), kind)
                for dice, kind in split_by_type(each.ongoing)
            )
            plan = partial(_plan, Action(each.name, harm))
            if each.encloses:
                plan = partial(_plan_digesting, Action(each.name, harm))
            triggers.append(Trigger(f"harm of {each.name}", each.ongoing_at, plan))
        if each.spits:
            triggers.append(Trigger("spitting out", "turn end", partial(_plan_spitting, each)))
        if each.save_ends:
            worse = tuple([SetCondition(at, at.rounds) for at in each.becomes])
            check = Check(each.save_ends, (*end, *worse) if worse else (), end)
            plan = partial(_plan_saving, each, Action(each.name, (check,)))
            # Both stages have one name, so that one turn's end brings only one save.
            last_stage = each.becomes[0] if each.becomes else each
            triggers.append(Trigger(f"save against {last_stage.name}", "turn end", plan))
        if each.ends_when:
            plan = partial(_plan_ending, each, Action(each.name, end))
            triggers.append(Trigger(f"end of {each.name}", each.ends_when, plan))
    return triggers


def _plan(action: Action, fight: Fight, owner: Combatant, happening: Happening) -> Firing | None:
    is_there = owner.is_active or (owner.player and owner.status == "unconscious")
    is_due = happening.who == owner.id and is_there and not fight.decided
    return Firing(Use(action, None, [owner])) if is_due else None


def _plan_saving(
    condition: Condition, action: Action, fight: Fight, owner: Combatant, happening: Happening
) -> Firing | None:
    """Asks for the save. A first stage that began in its bearer's turn waits for the next turn."""
    is_new = condition.counted_in == fight.round and condition.point.who == (owner.id,)
    return None if condition.becomes and is_new else _plan(action, fight, owner, happening)


def _plan_digesting(
    action: Action, fight: Fight, owner: Combatant, happening: Happening
) -> Firing | None:
    is_due = happening.who == owner.inside and owner.status != "dead" and not fight.decided
    return Firing(Use(action, None, [owner])) if is_due else None


def _plan_spitting(
    condition: Condition, fight: Fight, owner: Combatant, happening: Happening
) -> Firing | None:
    """Has the swallower save, if the one inside has dealt it enough in the turn that ends."""
    if happening.who != owner.id or not (condition.spits and owner.inside) or fight.decided:
        return None
    (enough, save), swallower = condition.spits, fight.combatants[owner.inside]
    if dealt_inside(fight, owner) < enough:
        return None
    check = Check(save, (Order("spit", _spit_out),))
    return Firing(Use(Action("spitting out", (check,)), None, [swallower]))


def _spit_out(fight: Fight, command: RuleCommand) -> list[Event]:
    return [at for who in fight.order if who.inside in command.who for at in let_out(fight, who)]


def _plan_ending(
    condition: Condition, action: Action, fight: Fight, owner: Combatant, happening: Happening
) -> Firing | None:
    """Ends the condition, unless it was set by the very step that has caused the happening."""
    return (
        None
        if (owner.id, condition.name) in happening.sets
        else _plan(action, fight, owner, happening)
    )
