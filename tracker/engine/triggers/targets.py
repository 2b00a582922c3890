"""Whom a prepared trigger works on."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.ability_targets import is_harmful, is_helpful
from tracker.engine.actions.targets import (
    Aim,
    area_aimed,
    caught_by,
    is_in_range,
    is_inside,
    without_the_spared,
)
from tracker.engine.battlefield.areas import Area
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.when import TURN_EDGES, When
from tracker.engine.pending import ENCOUNTER, Happening
from tracker.engine.state import Fight
from tracker.engine.triggers.names import named_by
from tracker.engine.triggers.traps import places_or_none

WITH_NO_OTHER_PARTY: tuple[When, ...] = ("round begins", "initiative", *TURN_EDGES)


class Aimed(NamedTuple):
    targets: list[Combatant]
    area: Area | None = None


def aim_trigger(
    abilities: Abilities,
    fight: Fight,
    owner: Combatant | None,
    ability: Ability,
    happening: Happening,
) -> Aimed:
    """Returns whom the trigger works on: as `at` or `on` says, or else the other party."""
    if ability.at:
        return _at_place(abilities, fight, owner, ability, happening)
    if ability.on:
        ids = named_by(fight, owner.id if owner else None, ability.on)
        aims = [fight.combatants[each] for each in ids]
        aims = [
            who
            for who in aims
            if who is owner or (not who.dormant and (who.is_on_the_field or not who.is_active))
        ]
    else:
        aims = _other_party(abilities, fight, owner, ability, happening)
    if ability.area is not None:
        return aimed_around(abilities, fight, owner, ability, aims)
    if not ability.has_effect:
        return Aimed(aims)
    # Its own trigger may heal one who has just dropped.
    aims = [
        who
        for who in aims
        if abilities.mechanics.can_affect(ability, who) or (who is owner and ability.heals_targets)
    ]
    return Aimed([who for who in aims if not who.removed][: ability.targets])


def _other_party(
    abilities: Abilities,
    fight: Fight,
    owner: Combatant | None,
    ability: Ability,
    happening: Happening,
) -> list[Combatant]:
    subject, other = (fight.combatants.get(each or ENCOUNTER) for each in happening[1:3])
    helps = is_helpful(ability, abilities.condition_of(ability))
    if not owner:
        party = subject if helps or ability.range == 0 else other or subject
        return [party] if party else []
    if ability.range == 0 and not ability.shape:
        return [owner]
    parties = [who for who in (other, subject) if who and who is not owner]
    if helps:
        parties = [who for who in reversed(parties) if who.side == owner.side] or [owner]
    elif happening.when == "enters" and subject:
        parties = [subject]
    elif not parties and (happening.when in WITH_NO_OTHER_PARTY or ability.shape):
        targeting = abilities.targeting(fight, owner, ability)
        first = targeting.possible_targets()[:1] if ability.has_effect else []
        return targeting.caught(first[0]) if first and ability.area is None else first
    parties.sort(key=lambda who: who.side == owner.side)
    if ability.range:
        parties = [who for who in parties if is_in_range(fight, owner, who, ability.range)]
    return parties[:1]


def _at_place(
    abilities: Abilities,
    fight: Fight,
    owner: Combatant | None,
    ability: Ability,
    happening: Happening,
) -> Aimed:
    ground, shape = fight.battlefield, abilities.action_of(ability).shape
    places = places_or_none(ground, ability.at or "")
    if not (shape and places):
        there = [
            who
            for who in _exposed(abilities, fight, ability)
            if places & set(ground.squares_of(who))
        ]
        return Aimed(without_the_spared(ability, owner, there)[: ability.targets])
    if owner or not ability.shape:
        return aimed_around(abilities, fight, owner, ability, [min(places)])
    # An encounter's cone or line starts at its square, and points at the other party.
    aims = _other_party(abilities, fight, None, ability, happening)
    if not aims:
        return Aimed([])
    area = ground.directed(shape, min(places), ground.square_facing(aims[0], min(places)))
    inside = [who for who in _exposed(abilities, fight, ability) if is_inside(ground, area, who)]
    return Aimed(without_the_spared(ability, None, inside)[: ability.targets], area)


def aimed_around(
    abilities: Abilities,
    fight: Fight,
    owner: Combatant | None,
    ability: Ability,
    aims: Sequence[Aim],
) -> Aimed:
    """Returns all who are in the area as it is laid on each aim. A zone stays at the first."""
    shape, exposed = abilities.action_of(ability).shape, _exposed(abilities, fight, ability)
    if not (shape and aims):
        return Aimed([])
    harms = is_harmful(ability, abilities.condition_of(ability))
    caught = {
        who.id: who for aim in aims for who in caught_by(fight, owner, shape, aim, exposed, harms)
    }
    targets = without_the_spared(ability, owner, caught.values())[: ability.targets]
    return Aimed(targets, area_aimed(fight, owner, shape, aims[0]))


def _exposed(abilities: Abilities, fight: Fight, ability: Ability) -> list[Combatant]:
    """Returns those whom an area can catch."""
    return [
        who
        for who in fight.present()
        if who.in_play
        or (who.status == "unconscious" and abilities.mechanics.can_affect(ability, who))
    ]
