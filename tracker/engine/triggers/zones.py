"""How a zone works on those who enter it or start a turn in it."""

from functools import partial

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.action import Concentrate, Use
from tracker.engine.actions.facts import holds_of_target
from tracker.engine.actions.targets import is_inside, without_the_spared
from tracker.engine.battlefield.protocol import Move
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.when import When
from tracker.engine.events.triggers import SetOff
from tracker.engine.pending import ENCOUNTER, Happening
from tracker.engine.rules.durations import has_run_out
from tracker.engine.state import Fight
from tracker.engine.triggers.queue import Firing, OwnerlessTrigger
from tracker.engine.triggers.traps import entry_into, stopped_from
from tracker.engine.zones import Zone

_DEEDS: dict[When, str] = {"enters": "enters", "turn start": "starts a turn in"}


def zone_triggers(abilities: Abilities, fight: Fight) -> list[OwnerlessTrigger]:
    triggers = []
    for zone in [each for each in fight.zones if not (each.ability.roams or each.ability.inert)]:
        ability = _each_time(zone.ability)
        plan = partial(_plan, abilities, zone, ability)
        triggers += [OwnerlessTrigger(f"zone #{zone.number}", when, plan) for when in _DEEDS]
    return triggers


def _each_time(ability: Ability) -> Ability:
    """Returns what the zone does to each who is in it: no casting, no cost and no orders."""
    healing = ability.heal if ability.heals_targets else None
    return ability.changed(
        spell=None,
        lasts=None,
        waits=False,
        repeats=None,
        within=None,
        do=(),
        quick=True,
        heal=healing,
        magical=ability.magical or ability.level is not None,
    )


def _plan(
    abilities: Abilities, zone: Zone, ability: Ability, fight: Fight, happening: Happening
) -> Firing | None:
    if happening.who is None or fight.decided:
        return None
    who, user = fight.combatants[happening.who], fight.combatants.get(zone.user or ENCOUNTER)
    if not _works_on(fight, zone, who):
        return None
    if has_run_out(fight, abilities.mechanics.machine, zone) or not _meets(
        fight, zone, who, happening
    ):
        return None
    set_off = SetOff(
        zone.user, ability.name, (who.id,), who.id, _DEEDS[happening.when], zone.number
    )
    action = abilities.action_of(ability)
    effects = tuple([each for each in action.effects if not isinstance(each, Concentrate)])
    return Firing(Use(action._replace(effects=effects), user, [who]), None, (set_off,), ability)


def zones_on_the_way(fight: Fight, who: Combatant, move: Move) -> list[Zone]:
    """Returns the zones that would work on the combatant as the move enters them."""
    ground = fight.battlefield
    way = (move.start, *ground.stages_of(move))
    return [
        zone
        for zone in fight.zones
        if (area := fight.area_of(zone))
        and _works_on(fight, zone, who)
        and entry_into(fight, who, way, partial(ground.covers, area)) is not None
    ]


def _works_on(fight: Fight, zone: Zone, who: Combatant) -> bool:
    if zone.ability.inert or (zone.number, who.id) in fight.zone_hits:
        return False
    return _each_time(zone.ability).has_effect and _concerns(fight, zone, who)


def _concerns(fight: Fight, zone: Zone, who: Combatant) -> bool:
    user = fight.combatants.get(zone.user or ENCOUNTER)
    if zone.ability.roams or (who is user and zone.anchor is not None):
        return False
    is_spared = not without_the_spared(zone.ability, user, [who])
    if user and zone.ability.inert and (facts := zone.ability.only_if):
        is_spared = is_spared or not holds_of_target(fight, facts, user, who)
    return who.is_on_the_field and not (is_spared or who.inside)


def conditions_within(fight: Fight, who: Combatant) -> set[str]:
    """Returns the names of the conditions that the combatant has for being in zones."""
    return {
        name
        for zone in fight.zones
        if (name := zone.ability.within)
        and _concerns(fight, zone, who)
        and _holds(fight, zone, who)
    }


def cut_by_zones(fight: Fight, who: Combatant, move: Move) -> Move:
    """Stops a move where it enters or leaves a zone with a condition, which may change the rest."""
    ground = fight.battlefield
    way, edges = (move.start, *ground.stages_of(move)), []
    for zone in fight.zones:
        if zone.ability.within and (area := fight.area_of(zone)) and _concerns(fight, zone, who):
            inside = [is_inside(ground, area, who.standing_at(place)) for place in way]
            edges += [inside.index(not inside[0])] if len(set(inside)) > 1 else []
    return stopped_from(fight, who, move, min(edges)) if edges else move


def _holds(fight: Fight, zone: Zone, who: Combatant) -> bool:
    area = fight.area_of(zone)
    return is_inside(fight.battlefield, area, who) if area else who.id in zone.members


def _meets(fight: Fight, zone: Zone, who: Combatant, happening: Happening) -> bool:
    ground = fight.battlefield
    if not (area := fight.area_of(zone)) or happening.when == "turn start":
        return _holds(fight, zone, who)
    return entry_into(fight, who, happening.places, partial(ground.covers, area)) is not None
