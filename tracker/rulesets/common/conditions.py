"""Conditions: the ones that ship, what they add to a roll, and when they run out."""

from typing import Literal

from tracker.engine.events import Event
from tracker.engine.events.combatant import ConditionEnded, ConditionSet
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Condition, Modifier, Phase, RoundPoint, pair_of

Effect = Literal["test", "damage", "protection", "shot"]
EFFECTS: tuple[Effect, ...] = ("test", "damage", "protection", "shot")

BUILT_IN = {
    condition.name: condition
    for condition in (
        Condition("prone", test=-2, shot=2),
        Condition("stunned", helpless=True),
        Condition("shielded", protection=1, shot=2),
        Condition("bound", test=-4, helpless=True),
    )
}

_TURNS, _MELEE, _AFTERWARDS = range(3)


def effects(who: Combatant, effect: Effect, sign: int = 1) -> list[Modifier]:
    return [(c.name, sign * getattr(c, effect)) for c in who.conditions if getattr(c, effect)]


def has_condition(who: Combatant, *names: str) -> bool:
    return any(condition.name in names for condition in who.conditions)


def is_prisoner(who: Combatant) -> bool:
    return has_condition(who, "bound", "enslaved")


def timed(fight: Fight, condition: Condition, rounds: int | None) -> Condition:
    """The condition, lasting from this point of the round."""
    return condition._replace(rounds=rounds, counted_in=max(fight.round, 1), point=_now(fight))


def count_down(fight: Fight) -> list[Event]:
    events: list[Event] = []
    for who in fight.order:
        for condition in who.conditions:
            if condition.rounds is None or who.removed or not _is_due(fight, condition):
                continue
            if condition.rounds > 1:
                shorter = condition._replace(
                    rounds=condition.rounds - 1, counted_in=condition.counted_in + 1
                )
                events.append(ConditionSet(who.id, shorter, quietly=True))
            else:
                events.append(ConditionEnded(who.id, condition.name))
    return events


def _stage(fight: Fight) -> int:
    if fight.phase in (Phase.FLIGHT, Phase.AFTERMATH, Phase.OVER):
        return _AFTERWARDS
    return _MELEE if fight.turn is None and fight.phase in (Phase.TEST, Phase.DAMAGE) else _TURNS


def _now(fight: Fight) -> RoundPoint:
    stage, in_damage = _stage(fight), fight.phase == Phase.DAMAGE
    if fight.turn is not None:
        return RoundPoint(stage, (fight.turn,), in_damage)
    if fight.attack:
        return RoundPoint(stage, fight.attack[:2], in_damage)
    if stage == _TURNS and fight.acted:
        waiting = [who.id for who in fight.order if who.in_play and who.id not in fight.acted]
        return RoundPoint(stage, (waiting[0],)) if waiting else RoundPoint(_MELEE)
    return RoundPoint(stage)


def _is_due(fight: Fight, condition: Condition) -> bool:
    rounds_since = fight.round - condition.counted_in
    return rounds_since > 1 or (rounds_since == 1 and _has_reached(fight, condition.point))


def _has_reached(fight: Fight, point: RoundPoint) -> bool:
    now = _now(fight)
    if now.stage != point.stage or not point.who:
        return now.stage >= point.stage
    if set(now.who) == set(point.who):
        return now.in_damage or not point.in_damage
    if point.stage == _TURNS:
        done = point.who[0] in fight.acted
        still_to_come = not fight.combatants[point.who[0]].hidden
    else:
        done = pair_of(*point.who) in fight.fought
        still_to_come = pair_of(*point.who) in fight.pairs
    # A point whose owners no longer act is reached when play passes their place in the order.
    return done or (not still_to_come and _ranks(fight, now) > _ranks(fight, point))


def _ranks(fight: Fight, point: RoundPoint) -> list[int]:
    return sorted(fight.combatants[number].rank for number in point.who)
