"""When a condition runs out: after N rounds, at the point of the round where it was set."""

import re
from typing import Any, Literal, NamedTuple, cast

from tracker.engine.combatants.attack import pair_of
from tracker.engine.combatants.conditions import Condition, RoundPoint, Stage
from tracker.engine.events import Event
from tracker.engine.events.abilities import ZoneEnded, ZoneSet
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.rules.phases import PhaseMachine
from tracker.engine.state import Fight
from tracker.engine.zones import Zone


def starting_now(
    fight: Fight, machine: PhaseMachine, condition: Condition, rounds: int | None
) -> Condition:
    point = _current_point(fight, machine)
    return condition._replace(rounds=rounds, counted_in=max(fight.round, 1), point=point)


class Until(NamedTuple):
    """An end for a condition that is given in words, such as `until the end of its next turn`."""

    edge: Literal["start", "end"]
    of: Literal["round", "turn", "next turn"]
    who: int | None = None  # Whose turn. By default the one in play, or the bearer's next.


def lasting_until(
    fight: Fight, machine: PhaseMachine, condition: Condition, bearer: int, until: Until
) -> Condition:
    this_round = max(fight.round, 1)
    if until.of == "round":
        return condition._replace(rounds=1, counted_in=this_round, point=RoundPoint(edge="end"))
    is_now = until.of == "turn" and until.edge == "end"
    if is_now and not until.who and fight.attack and fight.turn is None:
        point = RoundPoint(Stage.MELEE, fight.attack.both, edge="end")
        return condition._replace(rounds=1, counted_in=this_round - 1, point=point)
    who = until.who or (is_now and fight.turn) or bearer
    is_to_come = who not in fight.acted and _current_point(fight, machine).stage is Stage.TURNS
    is_in_this_round = is_now if who == fight.turn else is_to_come
    point = RoundPoint(Stage.TURNS, (who,), edge=until.edge)
    return condition._replace(rounds=1, counted_in=this_round - is_in_this_round, point=point)


def timed(
    fight: Fight, machine: PhaseMachine, condition: Condition, bearer: int, rounds: int | None
) -> Condition:
    """Returns the condition as it starts now: for so many rounds, or else by its own `until`."""
    if rounds or not condition.until:
        return starting_now(fight, machine, condition, rounds)
    edge, _, of = condition.until.partition(" of ")
    whose = condition.source if of.startswith("my ") else bearer if of == "its turn" else None
    until = Until(cast(Any, edge), cast(Any, re.sub("^(?:my|its) ", "", of)), whose)
    return lasting_until(fight, machine, condition, bearer, until)


def count_down(fight: Fight, machine: PhaseMachine) -> list[Event]:
    events: list[Event] = []
    fight.has_timed_conditions = False  # Only a hint, so no event records it.
    for who in fight.order:
        for condition in who.conditions:
            if condition.rounds is None or who.removed:
                continue
            fight.has_timed_conditions = True
            if not _is_due(fight, machine, condition):
                continue
            if condition.rounds > 1:
                events.append(ConditionSet(who.id, _shorter(condition), quietly=True))
            else:
                events.append(ConditionEnded(who.id, condition.name))
    for zone in fight.zones:
        fight.has_timed_conditions = True
        if has_run_out(fight, machine, zone):
            events.append(ZoneEnded(zone.number, zone.ability.name))
        elif _is_due(fight, machine, zone.timer):
            events.append(ZoneSet(zone._replace(timer=_shorter(zone.timer)), quietly=True))
    return events


def has_run_out(fight: Fight, machine: PhaseMachine, zone: Zone) -> bool:
    """Says whether the zone's time is up, or the user with whom it moves is out of the fight.

    One that is only for its user's friends also needs a user who can act.
    """
    if zone.user and zone.anchor is not None:
        user = fight.combatants[zone.user]
        if not user.is_active or (user.helpless and zone.ability.spares == "enemies"):
            return True
    return zone.timer.rounds == 1 and _is_due(fight, machine, zone.timer)


def _shorter(condition: Condition) -> Condition:
    rounds = (condition.rounds or 0) - 1
    return condition._replace(rounds=rounds, counted_in=condition.counted_in + 1)


def _current_point(fight: Fight, machine: PhaseMachine) -> RoundPoint:
    stage, in_damage = machine.phases[fight.phase].stage, bool(fight.blows)
    if fight.turn is not None:
        # A shot passes through the melee's phases, but belongs to the shooter's turn.
        return RoundPoint(Stage.TURNS, (fight.turn,), in_damage)
    if fight.attack:
        return RoundPoint(stage, fight.attack.both, in_damage)
    if stage is Stage.TURNS and fight.acted:
        waiting = [who.id for who in fight.order if who.in_play and who.id not in fight.acted]
        return RoundPoint(stage, (waiting[0],)) if waiting else RoundPoint(Stage.MELEE)
    return RoundPoint(stage)


def _is_due(fight: Fight, machine: PhaseMachine, condition: Condition) -> bool:
    rounds_since = fight.round - condition.counted_in
    if rounds_since != 1:
        return rounds_since > 1
    return _has_reached(fight, _current_point(fight, machine), condition.point)


def _has_reached(fight: Fight, now: RoundPoint, point: RoundPoint) -> bool:
    if now.stage != point.stage or not point.who:
        return now.stage >= point.stage
    if set(now.who) == set(point.who):
        return point.edge != "end" and (now.in_damage or not point.in_damage)
    if point.stage is Stage.TURNS:
        done = point.who[0] in fight.acted
        still_to_come = not fight.combatants[point.who[0]].hidden
    else:
        done = pair_of(*point.who) in fight.fought
        still_to_come = pair_of(*point.who) in fight.pairs
    # If the point's combatants no longer act, it is reached when play passes their rank.
    return done or (not still_to_come and _ranks(fight, now) > _ranks(fight, point))


def _ranks(fight: Fight, point: RoundPoint) -> list[int]:
    return sorted(fight.combatants[who_id].rank for who_id in point.who)
