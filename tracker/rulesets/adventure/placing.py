"""The GM's say over who stands where and fights whom: place, pair, free and flank."""

from tracker.engine.attack import pair_of
from tracker.engine.combatant import Combatant, Place
from tracker.engine.events import Event
from tracker.engine.events.combat import Paired, Unpaired
from tracker.engine.events.combatant import Changed, Marked, Moved
from tracker.engine.guards import check_enemies, check_in_play, named_in, number_in
from tracker.engine.movement import goal_of
from tracker.engine.pending import RuleCommand
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.files.fields import MAX_METRES
from tracker.rulesets.adventure.front import FREE
from tracker.rulesets.adventure.locks import targetable_enemies
from tracker.rulesets.adventure.ranges import RANGES


def place(fight: Fight, command: RuleCommand) -> list[Event]:
    if len(command.words) + len(command.numbers) != 1:
        raise Refusal(f"Give {'a square' if fight.map else 'a place in metres'} or one band.")
    battlefield, named = fight.battlefield, named_in(fight, command)
    moves = [
        Moved(who.id, battlefield.place_of(who), destination)
        for who, destination in zip(named, _destinations(fight, named, command), strict=True)
    ]
    after = {who.id: battlefield.place_of(who) for who in fight.order}
    after |= {move.who: move.after for move in moves}
    parted = tuple(
        (one, other)
        for one, other in fight.pairs
        if (one in command.who or other in command.who)
        and after[other] not in dict(battlefield.places_in_reach(after[one]))
    )
    return [*moves, Unpaired(parted)] if parted else [*moves]


def _destinations(fight: Fight, named: list[Combatant], command: RuleCommand) -> list[Place]:
    battlefield, taken = fight.battlefield, fight.taken_places(but=command.who)
    if not (band := next((band for band in RANGES.bands if band.name in command.words), None)):
        if command.numbers:
            number_in(command, "a place in metres", -MAX_METRES, MAX_METRES)
        wanted = battlefield.read_place(goal_of(command))
        places = battlefield.free_places(wanted, len(named), taken)
        if len(named) == 1 and places != [wanted]:
            there = (who for who in fight.order if battlefield.place_of(who) == wanted)
            holder = next(who for who in there if who.is_active and who.id not in command.who)
            raise Refusal(f"{holder.name} stands on {battlefield.describe(wanted)}.")
        return places
    places = []
    for who in named:
        if not (enemies := fight.enemies_of(who)):
            give = "a square" if fight.map else "metres"
            raise Refusal(f"{who.name} has no enemy in sight to measure a band from. Give {give}.")
        facing = targetable_enemies(fight, who)
        places.append(battlefield.place_at_distance(who, band.typical, enemies, facing, taken))
        taken.add(places[-1])
    return places


def pair(fight: Fight, command: RuleCommand) -> list[Event]:
    both = [check_in_play(who) for who in named_in(fight, command)]
    if fight.decided:
        raise Refusal("The fight is decided. Add or revive an enemy to reopen it.")
    events: list[Event] = [Marked(who.id, FREE, on=False) for who in both if FREE in who.marks]
    events += [Changed(who.id, "flanking", None) for who in both if who.flanking is not None]
    return [*events, Paired((pair_of(*command.who),), by_gm=True)]


def free(fight: Fight, command: RuleCommand) -> list[Event]:
    freed = [check_in_play(who) for who in named_in(fight, command)]
    return [
        *[Marked(who.id, FREE, until="turn ends") for who in freed],
        *_unpair(fight, command.who),
    ]


def flank(fight: Fight, command: RuleCommand) -> list[Event]:
    who, target = named_in(fight, command)
    check_enemies(who, target)
    return [Changed(who.id, "flanking", target.id), *_unpair(fight, (who.id,))]


def _unpair(fight: Fight, ids: tuple[int, ...]) -> list[Event]:
    pairs = tuple(pair for pair in fight.pairs if set(pair) & set(ids))
    return [Unpaired(pairs)] if pairs else []
