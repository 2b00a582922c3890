"""What an event amounts to, in the words that triggers listen for."""

from collections.abc import Sequence

from tracker.engine.actions.action import BLOW_CAUSE
from tracker.engine.battlefield.protocol import Move
from tracker.engine.battlefield.terrain import OPEN_DOOR
from tracker.engine.combatants.combatant import UP_AT_ZERO, Combatant, Place
from tracker.engine.combatants.when import When
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilityUsed, SaveFailed
from tracker.engine.events.combat import Disengaged
from tracker.engine.events.combatant import LifeChanged, Moved, StatusChanged
from tracker.engine.events.flow import (
    CountReached,
    RoundBegan,
    TurnBegan,
    TurnEnded,
    TurnPassed,
    TurnSpent,
)
from tracker.engine.events.terrain import SquaresChanged
from tracker.engine.pending import Happening
from tracker.engine.state import Fight

# The events in which each kind may be found, so that the others need not be looked at.
FOUND_IN: dict[When, tuple[type, ...]] = {
    "round begins": (RoundBegan,),
    "before the first turn": (RoundBegan,),
    "between turns": (TurnEnded, TurnSpent),
    "turn start": (TurnBegan, TurnPassed),
    "turn end": (TurnEnded, TurnPassed),
    "attacks": (Disengaged, AbilityUsed),
    "hits": (LifeChanged,),
    "is hit": (LifeChanged,),
    "is hurt": (LifeChanged,),
    "half life": (LifeChanged,),
    "drops": (LifeChanged, StatusChanged),
    "fails a save": (SaveFailed,),
    "enters": (Moved,),
    "door opens": (SquaresChanged,),
    "is attacked": (Disengaged,),
    "initiative": (CountReached,),
    "before a drop": (LifeChanged,),
    # A rule asks about these while it runs, so they are never queued.
    "before a hit": (),
    "before a failure": (),
    "casts": (),
    "is targeted": (),
}


def happenings_in(fight: Fight, event: Event) -> list[Happening]:
    """Returns what has happened in an event that has been applied to the fight."""
    match event:
        case LifeChanged():
            return _of_life(fight, event)
        case RoundBegan():
            return [Happening("round begins"), Happening("before the first turn")]
        case TurnBegan(who):
            return _turn_edge(fight, "turn start", who)
        case TurnPassed(who, edge):
            return _turn_edge(fight, edge, who)
        case TurnEnded(who):
            return [*_turn_edge(fight, "turn end", who), Happening("between turns", who)]
        case TurnSpent(who):
            return [Happening("between turns", who)]
        case Disengaged(attack, remark=""):
            ways = [attack.both, attack.both[::-1]] if attack.style == "melee" else [attack.both]
            made = [way for way in ways if _can_attack(fight, way[0])]
            suffered = [Happening("is attacked", *way[::-1]) for way in made]
            return [*[Happening("attacks", *way) for way in made], *suffered]
        case CountReached(count):
            return [Happening("initiative", amount=count)]
        case AbilityUsed(who, name, targets):
            return _of_ability(fight, fight.combatants[who], name, targets)
        case SaveFailed(who, by):
            return [Happening("fails a save", who, by)]
        case StatusChanged(who, "dead" | "unconscious") if _was_up(fight.combatants[who]):
            return [Happening("drops", who)]  # By a ruling or a rule, and not for lack of life.
        case Moved(who, before, after, length, via) if before != after:
            walked = fight.battlefield.stages_of(Move(before, after, 0, via=via)) if length else ()
            return [Happening("enters", who, places=(before, *(walked or (after,))))]
        case SquaresChanged(places, sign, by) if sign == OPEN_DOOR:
            return [Happening("door opens", by or _beside(fight, places[0]), places=places)]
    return []


def _was_up(who: Combatant) -> bool:
    return bool(who.life) or UP_AT_ZERO in who.marks


def _of_life(fight: Fight, event: LifeChanged) -> list[Happening]:
    who, by, found = event.who, event.by, []
    if event.change == "harm" and event.cause == BLOW_CAUSE:
        found += [Happening("hits", by, who), Happening("is hit", who, by)]
    if event.change == "harm" and event.amount:
        found.append(Happening("is hurt", who, by, event.amount))
    if event.before and not event.after and UP_AT_ZERO not in fight.combatants[who].marks:
        found.append(Happening("drops", who, by))
        if event.change == "harm":  # It goes first, since it may leave the others nothing to hear.
            found.insert(0, Happening("before a drop", who, by, event.amount))
    elif 2 * event.after <= fight.combatants[who].max_life < 2 * event.before:
        found.append(Happening("half life", who, by))
    return found


def _turn_edge(fight: Fight, edge: When, who: int) -> list[Happening]:
    """Returns the start or the end of a turn, unless that combatant has had one in this round."""
    return [] if (edge, who) in fight.turn_edges else [Happening(edge, who)]


def _can_attack(fight: Fight, who: int) -> bool:
    return not fight.combatants[who].helpless


def _of_ability(
    fight: Fight, user: Combatant, name: str, targets: Sequence[int]
) -> list[Happening]:
    """Counts a harmful ability as one attack, on the first enemy among its targets."""
    ability = user.find_ability(name)
    if not ability or ability.when or (ability.damage is None and not ability.save):
        return []
    if ability.attack is not None:  # Each of its attack rolls counts by itself.
        return []
    enemies = [each for each in targets if fight.combatants[each].side != user.side]
    return [Happening("attacks", user.id, enemy) for enemy in enemies[:1]]


def _beside(fight: Fight, door: Place) -> int | None:
    """Returns who has most likely opened a door for which the GM has named nobody."""
    ground = fight.battlefield
    near = {place for place, _ in ground.places_in_reach(door)}
    there = [who for who in fight.order if who.in_play and near & set(ground.squares_of(who))]
    there.sort(key=lambda who: (who.id != fight.turn, not who.player))
    return there[0].id if there else None
