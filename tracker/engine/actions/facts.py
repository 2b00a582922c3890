"""Whether the facts hold on which an ability depends."""

import re
from fractions import Fraction

from tracker.engine.actions.mechanics import Mechanics
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.facts import (
    CHALLENGE,
    FELLED,
    LAST_AMOUNT,
    LAST_HARM,
    TOOK,
    Fact,
    hit_mark,
    parse_facts,
    saved_mark,
)
from tracker.engine.state import Fight
from tracker.text import fold, split_number


def facts_hold(
    mechanics: Mechanics,
    fight: Fight,
    ability: Ability,
    owner: Combatant | None,
    target: Combatant | None,
    attack: Attack | None = None,
    blow: Blow | None = None,
) -> bool:
    """Says whether its `only_if` holds and its `unless` does not. `attack` is the owner's own.

    The odds give the `blow`, since theirs has not landed in the fight.
    """

    def is_true(fact: Fact) -> bool:
        if blow and fact.kind == "critical":
            return blow.is_critical
        if fact.kind in ("target saved", "target saved before"):
            mark = mark_of_saving(owner, ability.name, fact.kind == "target saved before")
            return bool(target and mark in target.marks)
        return _is_true(mechanics, fight, fact, owner or target, target, attack)

    def holds(text: str) -> bool:
        return any(all(map(is_true, group)) for group in parse_facts(text))

    if ability.only_if and not holds(ability.only_if):
        return False
    return not (ability.unless and holds(ability.unless))


def mark_of_saving(user: Combatant | None, ability: str, by_kind: bool) -> str:
    """Returns the mark of one who has saved against this user's ability, or any of its kind's."""
    if user and by_kind:
        return saved_mark(split_number(user.name)[0], ability)
    return saved_mark(user.id if user else None, ability)


def _is_true(
    mechanics: Mechanics,
    fight: Fight,
    fact: Fact,
    owner: Combatant | None,
    target: Combatant | None,
    attack: Attack | None,
) -> bool:
    if not owner:
        return False
    hit = fight.last_hit if fight.last_hit and fight.last_hit.attack == attack else None
    match fact.kind:
        case "half life":
            return owner.is_badly_hurt
        case "helpless":
            return owner.helpless
        case "swallowed":
            inside = [who for who in fight.order if who.inside == owner.id and who.status != "dead"]
            return len(inside) >= int(fact.detail)
        case "felled":
            return FELLED in owner.marks
        case "holding":
            held = [who for who in fight.order if who.in_play and who.is_held_by(owner.id)]
            if not fact.detail:
                return bool(held)
            return sum(who is not target for who in held) >= int(fact.detail)
        case "struck by":
            blow = fight.attack
            return bool(blow and blow.defender == owner.id and fact.detail in fold(blow.weapon))
        case "damage at most":
            last = [each for each in owner.marks if each.startswith(LAST_AMOUNT)]
            return any(int(each.removeprefix(LAST_AMOUNT)) <= int(fact.detail) for each in last)
        case "took":
            return TOOK + fact.detail in owner.marks
        case "damage is":
            return LAST_HARM + fact.detail in owner.marks
        case "critical":
            return (
                bool(hit and hit.is_critical) if attack else f"{LAST_HARM}critical" in owner.marks
            )
        case "charged":
            moved = owner.spent.move if owner.id == fight.turn or not hit else hit.moved
            return moved >= int(fact.detail) and has_charged(fight, owner, target, int(fact.detail))
        case "advantage" | "disadvantage":
            wanted = 1 if fact.kind == "advantage" else -1
            return attack is not None and mechanics.edge(fight, attack) == wanted
        case "melee":
            if attack:
                return mechanics.is_melee(fight, attack)
            return target is not None and fight.battlefield.in_reach(owner, target)
        case "target seen":
            return target is not None and mechanics.can_make_out(fight, owner, target)
        case "target immune":
            return target is not None and not mechanics.as_set_on(target, Condition(fact.detail))
        case "target has":
            return target is not None and mechanics.has_effect(target, fact.detail)
        case "is":
            return owner.has_condition(fact.detail)
        case "with":
            return attack is not None and fold(attack.weapon) == fact.detail
    return target is not None and _is_true_of_target(fight, fact, owner, target, "")


def has_charged(fight: Fight, who: Combatant, target: Combatant | None, length: int) -> bool:
    """Says whether `who` has come at least that much nearer to the target in this turn."""
    if not (target and who.spent.stops):
        return True
    ground = fight.battlefield
    farthest = max(ground.distance(who.standing_at(each), target) for each in who.spent.stops)
    # Distances on a map are rounded.
    return farthest - ground.distance(who, target) > length - ground.unit.square / 2


def holds_of_target(
    fight: Fight, facts: str, owner: Combatant, target: Combatant, weapon: str = ""
) -> bool:
    """Says whether facts hold that can be told before an attack with that weapon is made."""
    return any(
        all(_is_true_of_target(fight, fact, owner, target, weapon) for fact in group)
        for group in parse_facts(facts)
    )


def _is_true_of_target(
    fight: Fight, fact: Fact, owner: Combatant, target: Combatant, weapon: str
) -> bool:
    has_attacked = owner.id == fight.turn and owner.spent.attacks > 0
    match fact.kind:
        case "is":
            return owner.has_condition(fact.detail)
        case "first attack":
            return not has_attacked
        case "unused":
            return not (
                has_attacked and fold(fact.detail or weapon) in map(fold, owner.spent.weapons)
            )
        case "new target":
            return not (has_attacked and owner.last_target == target.id)
        case "target just hit":
            hit = fight.last_hit
            return bool(has_attacked and hit and hit.attack.both == (owner.id, target.id))
        case "target was":
            had_it = (target.id, fact.detail) in fight.ended_this_round
            return had_it or target.has_condition(fact.detail)
        case "hit with":
            return hit_mark(target.id, fact.detail) in owner.marks
        case "target challenge":
            written = dict(target.texts).get("Challenge", "")
            return bool(re.fullmatch(CHALLENGE, written)) and Fraction(written) <= Fraction(
                fact.detail
            )
        case "target yet to act":
            return fight.round == 1 and target.id not in fight.acted
        case "target hurt":
            return target.life < target.max_life
        case "target size":
            return target.size <= int(fact.detail) + owner.size * fact.detail.startswith("+")
        case "target may be":
            return not target.kinds or fact.detail in target.kinds
        case "target held":
            return target.is_held_by(owner.id)
        case "target is":
            return target.has_condition(fact.detail) or fact.detail in (
                *target.kinds,
                *fold(target.name).split(),
            )
        case "target free":
            return not target.is_held_by(owner.id)
        case "target holding":
            return owner.is_held_by(target.id)
        case "target half life":
            return target.is_badly_hurt
    friends = [who for who in fight.order if who.in_play and who.side == owner.side]
    able = [who for who in friends if who.id != owner.id and not who.helpless]
    if fight.battlefield.has_distances:
        return any(fight.battlefield.in_reach(who, target) for who in able)
    # With no distances, those stand beside each other who fight each other.
    return any(who.last_target == target.id or target.last_target == who.id for who in able)


def holds_by_conditions(ability: Ability, owner: Profile) -> bool:
    """Says whether an ability counts whose facts are all about its owner's conditions."""

    def holds(text: str) -> bool:
        groups = parse_facts(text)
        return any(all(owner.has_condition(fact.detail) for fact in each) for each in groups)

    return (not ability.only_if or holds(ability.only_if)) and not (
        ability.unless and holds(ability.unless)
    )
