"""`place`: the GM puts somebody anywhere."""

from functools import partial

from tracker.engine.combatant import Combatant, Place
from tracker.engine.commands import Detail, RuleCommandSpec
from tracker.engine.events import Event
from tracker.engine.events.combat import Unpaired
from tracker.engine.events.combatant import Moved
from tracker.engine.guards import named_in, number_in
from tracker.engine.movement import check_has_distances, goal_of
from tracker.engine.pending import RuleCommand
from tracker.engine.ruleset import RangeRules
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.files.fields import MAX_METRES


def place_command(ranges: RangeRules) -> RuleCommandSpec[Fight]:
    bands = tuple(band.name for band in ranges.bands)
    return RuleCommandSpec(
        "place",
        "Put at N on the line, in a range band, or on a map's square",
        partial(_place, ranges),
        details=(Detail("N|BAND|SQUARE", bands, number=True, square=True),),
    )


def _place(ranges: RangeRules, fight: Fight, command: RuleCommand) -> list[Event]:
    check_has_distances(fight)
    if len(command.words) + len(command.numbers) != 1:
        raise Refusal(f"Give {'a square' if fight.map else 'a place on the line'} or one band.")
    battlefield, named = fight.battlefield, named_in(fight, command)
    moves = [
        Moved(who.id, battlefield.place_of(who), destination)
        for who, destination in zip(
            named, _destinations(ranges, fight, named, command), strict=True
        )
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


def _destinations(
    ranges: RangeRules, fight: Fight, named: list[Combatant], command: RuleCommand
) -> list[Place]:
    battlefield, taken = fight.battlefield, fight.taken_places(but=command.who)
    if not (band := next((band for band in ranges.bands if band.name in command.words), None)):
        if command.numbers:
            number_in(command, "a place on the line", -MAX_METRES, MAX_METRES)
        wanted = battlefield.read_place(goal_of(command))
        places = battlefield.free_places(wanted, len(named), taken)
        if len(named) == 1 and places != [wanted]:
            there = (who for who in fight.order if battlefield.place_of(who) == wanted)
            holder = next(who for who in there if who.is_on_the_field and who.id not in command.who)
            raise Refusal(f"{holder.name} stands on {battlefield.describe(wanted)}.")
        return places
    places = []
    for who in named:
        if not (enemies := fight.enemies_of(who)):
            give = "a square" if fight.map else "a number"
            raise Refusal(f"{who.name} has no enemy in sight to measure a band from. Give {give}.")
        facing = ranges.mover(fight, who).enemies
        places.append(battlefield.place_at_distance(who, band.typical, enemies, facing, taken))
        taken.add(places[-1])
    return places
