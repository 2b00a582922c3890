"""The GM's commands that mean the same in every game."""

from functools import partial

from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.events import Event
from tracker.engine.events.combat import Unpaired
from tracker.engine.events.combatant import Changed, Moved, Removed
from tracker.engine.events.flow import Reordered
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import Detail, RuleCommandSpec, Who, named_in, number_in
from tracker.engine.rules.movement import check_has_distances, goal_of
from tracker.engine.ruleset import RangeRules
from tracker.engine.state import Fight
from tracker.engine.turns.hiding import reveal
from tracker.errors import Refusal
from tracker.files.fields import MAX_METRES


def _hide(fight: Fight, command: RuleCommand) -> list[Event]:
    named = named_in(fight, command)
    if all(who.hidden for who in named):
        raise Refusal(f"{named[0].name} is hidden already.")
    return [Changed(who.id, "hidden", True) for who in named if not who.hidden]


def _remove(fight: Fight, command: RuleCommand) -> list[Event]:
    return [Removed(who_id) for who_id in command.who]


def _order(fight: Fight, command: RuleCommand) -> list[Event]:
    present = fight.present()
    place = number_in(command, "a place in the turn order", 1, len(present))
    return [Reordered(command.who[0], present[place - 1].rank)]


COMMON_COMMANDS: list[RuleCommandSpec[Fight]] = [
    RuleCommandSpec(
        "order", "Give a place in the turn order", _order, Who("one"), (Detail("N", number=True),)
    ),
    RuleCommandSpec("hide", "Make it lie in wait, unseen by the players", _hide),
    RuleCommandSpec("reveal", "Bring the hidden into the fight", reveal),
    RuleCommandSpec("remove", "Take out of the fight for good", _remove),
]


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
        raise Refusal(
            f"Give {'a square' if fight.battlefield.paths else 'a place on the line'} or one band."
        )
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
            give = "a square" if fight.battlefield.paths else "a number"
            raise Refusal(f"{who.name} has no enemy in sight to measure a band from. Give {give}.")
        facing = ranges.mover(fight, who).enemies
        places.append(battlefield.place_at_distance(who, band.typical, enemies, facing, taken))
        taken.add(places[-1])
    return places
