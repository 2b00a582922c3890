"""The party's walk: in single file behind its leader, as far as the next thing that happens."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tracker.engine.battlefield.bodies import body_of, footprint, terrain_for
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.protocol import Move, Mover
from tracker.engine.battlefield.search import Path
from tracker.engine.battlefield.squares import STEP, square_name, straight_length
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    OPEN_DOOR,
    SECRET_DOOR,
    STANDABLE,
    tile_in_words,
)
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.combatants.conditions import PRONE
from tracker.engine.events import Event
from tracker.engine.events.abilities import ZoneEnded, ZoneSet
from tracker.engine.events.combatant import ConditionEnded, ConditionSet, Moved
from tracker.engine.exploring.sleepers import notices, scouts, watchers_along
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import check_in_play, named_in
from tracker.engine.rules.movement import move_to, walk
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.engine.triggers.traps import squares_at, traps_on_the_way
from tracker.errors import Refusal
from tracker.text import join_words

_NEAR_SQUARES = 8  # From nearer, a follower finds its own way. From farther, it keeps to the trail.


def in_order_of_march(fight: Fight) -> list[Combatant]:
    """Returns the party as the GM has ordered it, and else those with `front` first."""
    given = {who_id: index for index, who_id in enumerate(fight.march)}
    return sorted(
        scouts(fight), key=lambda who: (given.get(who.id, len(given)), not who.front, who.id)
    )


class _NoWay(Refusal):
    """It names no secret door, since that takes a second search, which the cursor can spare."""

    def __init__(self, who: Combatant, goal: Place) -> None:
        super().__init__(f"No way leads to {square_name(goal)}.")
        self.who, self.goal = who, goal


class PlannedWalk(NamedTuple):
    walkers: list[Combatant]  # The leader is first.
    path: Path  # All the way to the square that was given.
    lead: Move  # The leader's, as far as it gets.
    stopped_by: str  # The name of the trigger or of the sleeper that cuts it short.


def plan_walk(fight: Fight, command: RuleCommand) -> PlannedWalk:
    """Returns where the command's walk would stop, and why. Refuses one that cannot begin."""
    ground = _map_of(fight)
    if len(command.words) != 1 or command.numbers:
        raise Refusal("Give the square to walk to, as in: move G5")
    goal = ground.terrain.find_square(command.words[0])
    walkers = [check_in_play(who) for who in named_in(fight, command)] or in_order_of_march(fight)
    if not walkers:
        raise Refusal("Nobody of the party can walk.")
    leader, tile = walkers[0], ground.terrain.tiles[goal]
    if tile not in STANDABLE + CLOSED_DOOR and not leader.flying:
        raise Refusal(f"{square_name(goal)} is {tile_in_words(tile)}.")
    if ground.place_of(leader) == goal:
        raise Refusal(f"{leader.name} is on {square_name(goal)} already.")
    if not (path := _way(fight, leader, goal)):
        raise _NoWay(leader, goal)
    if not command.who:
        walkers += [who for who in fight.involved() if who.in_party and who.status == "unconscious"]
    unseen, sleeper = _until_a_foe_is_seen(fight, leader, path)
    taken = fight.taken_places(but=[who.id for who in walkers])
    lead, trap = _as_far_as_it_gets(fight, leader, unseen, taken)
    if not lead:
        raise Refusal(f"There is no room for {leader.name} that way.")
    return PlannedWalk(walkers, path, lead, trap or sleeper)


def walk_to(fight: Fight, ruleset: Ruleset, command: RuleCommand) -> list[Event]:
    """Walks those whom the command names, or else the whole party, toward its square."""
    try:
        walkers, _, lead, _ = plan_walk(fight, command)
    except _NoWay as no_way:
        mover, goal = _mover(no_way.who), no_way.goal
        advice = _secret_doors_on(fight, lambda ground: ground.way_to(mover, goal)[0])
        raise Refusal(f"{no_way}{advice}") from None
    return _walk(fight, ruleset, walkers, lead)


def walk_to_nearest_sleepers(fight: Fight, ruleset: Ruleset) -> list[Event]:
    """Returns the walk toward the nearest sleepers, which is empty if none can be reached."""
    path = _way_to_sleepers(fight, _map_of(fight))
    return walk_to(fight, ruleset, move_to(path[-1])) if path else []


def no_way_to_sleepers(fight: Fight) -> Refusal:
    advice = _secret_doors_on(fight, lambda ground: _way_to_sleepers(fight, ground))
    return Refusal(f"No way leads to the other foes.{advice}")


def _way_to_sleepers(fight: Fight, ground: MapBattlefield) -> Path:
    sleepers = [who for who in fight.order if who.is_asleep and who.is_on_the_field]
    return ground.way_to_nearest(_mover(in_order_of_march(fight)[0]), sleepers)


def _secret_doors_on(fight: Fight, find_way: Callable[[MapBattlefield], Path]) -> str:
    """Returns a sentence on the secret doors that bar a way. It is empty if none is to blame."""
    ground = _map_of(fight)
    tiles = ground.terrain.tiles
    secret = tuple([place for place, tile in enumerate(tiles) if tile == SECRET_DOOR])
    path = find_way(ground.with_tile(secret, CLOSED_DOOR)) if secret else ()
    if not (doors := [square_name(place) for place in path if tiles[place] == SECRET_DOOR]):
        return ""
    are = "doors at {} are" if doors[1:] else "door at {} is"
    return f" The secret {are.format(join_words(doors))} in the way: door {doors[0]}"


def _mover(who: Combatant) -> Mover:
    """Returns one who walks past everybody. Somebody opens the doors even for an animal."""
    return Mover(replace(who, nature="sentient"), [], [])


def _way(fight: Fight, who: Combatant, goal: Place) -> Path:
    return _map_of(fight).way_to(_mover(who), goal)[0]


def _walk(fight: Fight, ruleset: Ruleset, walkers: list[Combatant], lead: Move) -> list[Event]:
    leader, ground = walkers[0], _map_of(fight)
    taken = fight.taken_places(but=[who.id for who in walkers])
    events, after = walk(leader, lead), fight.copy()
    taken.update(squares_at(fight, leader, lead.end))
    trail = [*[ground.place_of(who) for who in reversed(walkers)], *lead.via]
    for event in events:
        event.apply(after)
    for who in walkers[1:]:
        for event in (own := _follow(after, after.combatants[who.id], lead, trail, taken)):
            event.apply(after)
        events += own
        taken.update(ground.squares_of(after.combatants[who.id]))
    move = ruleset.mechanics.budget.move(fight, leader)
    for event in (passing := _time_passes(fight, int(lead.length // move) if move else 0)):
        event.apply(after)
    moved = {event.who for event in events if isinstance(event, Moved)}
    rising = [each for who in walkers if who.id in moved for each in _stand_up(after, who.id)]
    return [*passing, *rising, *events]


def _stand_up(fight: Fight, who_id: int) -> list[Event]:
    """Ends `prone`, and whatever else a game makes one crawl by, unless one cannot get up."""
    who = fight.combatants[who_id]
    lying = [each for each in who.conditions if each.name == PRONE or "crawls" in each.all_effects]
    can_rise = who.is_active and not who.helpless
    return [ConditionEnded(who.id, each.name) for each in lying if can_rise and not each.is_kept_up]


def _until_a_foe_is_seen(fight: Fight, who: Combatant, path: Path) -> tuple[Path, str]:
    """Returns the path up to the first square that wakes a sleeper, and that sleeper's name."""
    ground, sleepers = _map_of(fight), [each for each in fight.order if each.is_asleep]
    watchers = watchers_along(ground, sleepers, path, who.size) if who.in_party else {}
    there = replace(who)
    for index, place in enumerate(path if watchers else ()):
        there.position, tiles = place, ground.terrain.tiles
        if doors := tuple([at for at in footprint(place, who.size) if tiles[at] == CLOSED_DOOR]):
            ground = ground.with_tile(doors, OPEN_DOOR)
        for sleeper in watchers.get(place, ()):
            if notices(ground, sleeper, there, is_fighting=False):
                return path[: index + 1], sleeper.name
    return path, ""


def _as_far_as_it_gets(
    fight: Fight, who: Combatant, path: Path, taken: set[Place]
) -> tuple[Move | None, str]:
    """Returns the move along the path to a free square, and the name of any trap that ends it."""
    ground = _map_of(fight)
    if not path:
        return None, ""
    whole = ground.stop_at(who, Move(ground.place_of(who), path[-1], 0, via=path), path[-1])
    stages = ground.stages_of(whole)
    met = [(index, trap.ability.name) for index, trap in traps_on_the_way(fight, who, whole)]
    count, name = min(met, default=(len(stages), ""))
    for place in reversed(stages[:count]):
        if taken.isdisjoint(squares_at(fight, who, place)):
            return whole if place == whole.end else ground.stop_at(who, whole, place), name
    return None, ""


def _follow(
    fight: Fight, who: Combatant, lead: Move, trail: list[Place], taken: set[Place]
) -> list[Event]:
    """Moves a follower to the last free square of the trail. One who has fallen is carried."""
    ground = _map_of(fight)
    here, tiles = ground.place_of(who), terrain_for(ground.terrain, body_of(who)).tiles
    fitting = (
        at
        for at in reversed(trail)
        if tiles[at] in STANDABLE and taken.isdisjoint(squares_at(fight, who, at))
    )
    if (goal := next(fitting, here)) == here:
        return []
    is_far = (
        straight_length(here, goal) > _NEAR_SQUARES * STEP and who.size == 1 and goal in lead.via
    )
    to_the_trail = _way(fight, who, lead.start) if is_far else ()
    path = (
        (*to_the_trail, *lead.via[: lead.via.index(goal) + 1])
        if to_the_trail
        else _way(fight, who, goal)
    )
    if to_the_trail and any(tiles[at] not in STANDABLE for at in lead.via):  # The leader flies.
        path = _way(fight, who, goal)
    move, _ = _as_far_as_it_gets(fight, who, path, taken)
    return walk(who, move) if move else []


def _time_passes(fight: Fight, rounds: int) -> list[Event]:
    """Counts a walk's rounds off the conditions and zones that are timed."""
    events: list[Event] = []
    for who in fight.involved() if rounds else ():
        for each in who.conditions:
            if each.rounds and each.rounds > rounds:
                events.append(
                    ConditionSet(who.id, each._replace(rounds=each.rounds - rounds), quietly=True)
                )
            elif each.rounds or each.save_ends:
                events.append(ConditionEnded(who.id, each.name))
    for zone in fight.zones if rounds else ():
        left = (zone.timer.rounds or 0) - rounds
        shorter = ZoneSet(zone._replace(timer=zone.timer._replace(rounds=left)), quietly=True)
        events.append(shorter if left > 0 else ZoneEnded(zone.number, zone.ability.name))
    return events


def _map_of(fight: Fight) -> MapBattlefield:
    assert fight.map  # An encounter with no map cannot explore.
    return fight.map
