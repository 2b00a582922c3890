"""Turns an ability, which is the GM's short way of writing, into an action."""

import re
from collections.abc import Mapping

from tracker.dice.notation import has_dice, parse
from tracker.dice.rolling import fixed_total
from tracker.engine.actions.action import (
    Action,
    BreakFree,
    Cast,
    Check,
    CloseIn,
    Concentrate,
    Contest,
    Damage,
    Drain,
    EachTarget,
    Effects,
    EndCondition,
    Fate,
    GiveOrders,
    Heal,
    LeaveZone,
    Mixed,
    Push,
    RememberSave,
    Rider,
    Roam,
    SetCondition,
    SharedRoll,
    Strikes,
    Sustain,
    Teleport,
    Weakest,
)
from tracker.engine.battlefield.areas import Shape
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.conditions import Condition, Save, condition_named
from tracker.text import keyword

_DICE_COUNT = re.compile(r"(?<![\w)])([0-9]*)(?=d(?:[0-9%]|[fF]\b))")


def compile_ability(
    ability: Ability,
    conditions: Mapping[str, Condition],
    has_casting_roll: bool,
    shares: Mapping[int, Ability] | None = None,
) -> Action:
    """Builds the action, which rolls for casting, damage, healing and saves, in that order.

    With `shares`, each of those targets has a roll of its own.
    """
    effects: Effects
    if ability.attack is not None:
        effects = (Strikes(ability),)
    elif ability.waits:
        effects = ()
    elif ability.frees:
        effects = (BreakFree(contest_of(ability)),)
    elif shares:
        effects = tuple(
            EachTarget(sum(_parts(share, conditions), ()), who) for who, share in shares.items()
        )
    else:
        rolls, on_each, on_user = _parts(ability, conditions)
        effects = (*rolls, EachTarget(on_each), *on_user)
        if (life := _amount("life", ability.up_to_life)) is not None:
            rolled = (life,) if isinstance(life, SharedRoll) else ()
            effects = (*rolled, *rolls, Weakest(life, on_each), *on_user)
    if ability.roams:
        effects = (Roam(ability), *effects)
    if ability.repeats:
        effects = (Sustain(ability), *effects)
    if ability.concentration:
        keeps_something = bool(ability.condition or ability.lasts or ability.repeats)
        effects = (Concentrate(keeps_something, ability.rounds), *effects)
    if ability.teleports:
        effects += (Teleport(ability.teleports),)
    if ability.moves:
        effects += (CloseIn(ability.moves),)
    if ability.lasts:
        effects += (LeaveZone(ability),)
    if ability.do:
        effects += (GiveOrders(ability.do),)
    if ability.spell is not None and has_casting_roll:
        effects = (Check(Cast(ability.spell), effects),)
    shape = None
    if ability.area is not None:
        shape = Shape(ability.shape or "burst", ability.area, ability.width or 0)
    length = ability.area if ability.shape else ability.range
    return Action(ability.name, effects, not ability.is_free, length, shape)


def compile_rider(
    ability: Ability, conditions: Mapping[str, Condition], doubles_dice: bool
) -> Rider:
    """Builds what follows a blow. A critical hit doubles its dice, unless they allow a save."""

    def effects_of(each: Ability) -> Effects:
        rolls, on_target, on_user = _parts(each, conditions)
        return *rolls, *on_target, *on_user, *([GiveOrders(each.do)] if each.do else [])

    doubled = with_dice_doubled(ability) if doubles_dice else ability
    return Rider(ability, effects_of(ability), effects_of(doubled))


def with_dice_doubled(ability: Ability) -> Ability:
    is_for_criticals = ability.only_if == "critical"  # Such damage is written in full.
    if ability.save or is_for_criticals or not isinstance(ability.damage, str):
        return ability
    return ability.changed(
        damage=_DICE_COUNT.sub(lambda count: str(2 * int(count[1] or 1)), ability.damage)
    )


def condition_of(ability: Ability, conditions: Mapping[str, Condition]) -> Condition | None:
    if ability.condition is None:
        return None
    base = condition_named(ability.condition, conditions)
    return base.with_effects(ability.effects, ability.helpless)._replace(
        until=ability.until or base.until,
        ends_when=ability.ends_when or base.ends_when,
        save_ends=save_of(ability) if ability.save_ends else None,
        is_kept_up=ability.concentration,
        is_secret=ability.secret,
        escape=base.escape if ability.escape is None else ability.escape,
        ongoing=str(ability.ongoing or ""),
        ongoing_at="turn end" if ability.ongoing_at == "end" else "turn start",
        spits=_spitting(ability.spits) if ability.spits else None,
    )


def _spitting(text: str) -> tuple[int, Save]:
    damage, attribute, difficulty = text.split()
    return int(damage), Save(attribute, int(difficulty))


def fate_of(ability: Ability, conditions: Mapping[str, Condition]) -> Effects:
    """Returns what follows for one whom the ability, or the blow that it rides on, takes to 0."""
    if not ability.fate:
        return ()
    name, rounds = ability.fate
    return (Fate(None if keyword(name) == "dead" else condition_named(name, conditions), rounds),)


def save_of(ability: Ability) -> Save | None:
    at_stake = ability.condition or ""
    return (
        Save(ability.save, ability.difficulty, ability.is_magical, at_stake)
        if ability.save
        else None
    )


def contest_of(ability: Ability) -> Contest:
    mine, _, theirs = (ability.contest or "").partition(" against ")
    return Contest(tuple(mine.split(" or ")), tuple(theirs.split(" or ")))


def _parts(
    ability: Ability, conditions: Mapping[str, Condition]
) -> tuple[Effects, Effects, Effects]:
    """Returns the rolls that all targets share, what each suffers, and what the user then gets."""
    damage, healing = _damage_of(ability), _amount("healing", ability.heal)
    in_full: Effects = ()
    if_saved: Effects = ()
    if damage is not None:
        fate = fate_of(ability, conditions)
        in_full = (harm := Damage(damage, ability.damage_type, ability.armour, on_drop=fate),)
        if_saved = (harm._replace(halved=True),) if ability.on_save == "half" else ()
    elif healing is not None:
        in_full = if_saved = (Heal(healing, is_magical=ability.is_magical),)
    if ability.drains:
        in_full += (Drain(),)
    if ability.ends:
        in_full += (EndCondition(ability.ends),)
    if condition := condition_of(ability, conditions):
        rounds = ability.rounds
        if ability.starts_as:
            worse = (condition._replace(rounds=rounds),)
            condition, rounds = condition_named(ability.starts_as, conditions), None
            condition = condition._replace(save_ends=save_of(ability), becomes=worse)
        in_full += (SetCondition(condition, rounds),)
    if ability.push:
        in_full += (Push(ability.push),)
    if ability.remembers_saves:
        remember = RememberSave(any(each.kind == "target saved before" for each in ability.facts))
        if_saved += (remember,)
        in_full += (remember,) if ability.save_ends else ()  # It will, before it is free.
    if ability.contest:
        in_full = (Check(contest_of(ability), in_full),)
    elif save := save_of(ability):
        in_full = (Check(save, in_full, if_saved, _worse(ability, conditions)),)
    amounts = [each for each, _ in damage.parts] if isinstance(damage, Mixed) else [damage]
    rolls = tuple([each for each in (*amounts, healing) if isinstance(each, SharedRoll)])
    drains = damage is not None and healing is not None
    return rolls, in_full, (Heal(healing, on_user=True),) if drains and healing else ()


def _worse(ability: Ability, conditions: Mapping[str, Condition]) -> tuple[int, Effects] | None:
    """Returns what a badly failed save adds. It lasts as long as the ability's own condition."""
    if not (
        further := condition_of(ability.changed(condition=ability.worse, effects={}), conditions)
    ):
        return None
    skipped = (EndCondition(ability.starts_as),) if ability.starts_as else ()
    return ability.worse_by, (*skipped, SetCondition(further, ability.rounds))


def _damage_of(ability: Ability) -> int | SharedRoll | Mixed | None:
    if len(parts := ability.damage_parts) < 2:
        return _amount("damage", ability.damage)
    amounts: list[tuple[int | SharedRoll, str]] = []
    for dice, kind in parts:
        is_rolled = has_dice((parsed := parse(dice)).term)
        amount = SharedRoll(f"{kind} damage", dice) if is_rolled else max(0, fixed_total(parsed))
        amounts.append((amount, kind))
    return Mixed(tuple(amounts))


def _amount(purpose: str, written: int | str | None) -> int | SharedRoll | None:
    return SharedRoll(purpose, written) if isinstance(written, str) else written
