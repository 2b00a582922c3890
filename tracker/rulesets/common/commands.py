"""The GM's commands that mean the same in every game."""

from dataclasses import replace
from functools import partial

from tracker.engine.battlefield.bodies import body_of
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
    after = fight.combatants | {
        who.id: who.standing_at(move.after) for who, move in zip(named, moves, strict=True)
    }
    parted = tuple(
        (one, other)
        for one, other in fight.pairs
        if (one in command.who or other in command.who)
        and not battlefield.in_reach(after[one], after[other])
    )
    return [*moves, Unpaired(parted)] if parted else [*moves]


def _destinations(
    ranges: RangeRules, fight: Fight, named: list[Combatant], command: RuleCommand
) -> list[Place]:
    battlefield, taken = fight.battlefield, fight.taken_places(but=command.who)
    band = next((band for band in ranges.bands if band.name in command.words), None)
    places = []
    for who in named:
        if not band:
            places.append(_nearest_to_goal(fight, who, command, taken))
        elif enemies := fight.enemies_of(who):
            facing = ranges.mover(fight, who).enemies
            places.append(battlefield.place_at_distance(who, band.typical, enemies, facing, taken))
        else:
            give = "a square" if fight.battlefield.paths else "a number"
            raise Refusal(f"{who.name} has no enemy in sight to measure a band from. Give {give}.")
        taken.update(battlefield.squares_of(replace(who, position=places[-1])))
    return places


def _nearest_to_goal(
    fight: Fight, who: Combatant, command: RuleCommand, taken: set[Place]
) -> Place:
    """Returns the free place nearest to the one named. One who is placed alone must get that."""
    battlefield = fight.battlefield
    if command.numbers:
        number_in(command, "a place on the line", -MAX_METRES, MAX_METRES)
    wanted = battlefield.read_place(goal_of(command), body_of(who))
    (place,) = battlefield.free_places(wanted, 1, taken, body_of(who))
    if len(command.who) == 1 and place != wanted:
        square = min(taken.intersection(battlefield.squares_of(who.standing_at(wanted))))
        there = (each for each in fight.order if square in battlefield.squares_of(each))
        holder = next(each for each in there if each.is_on_the_field and each is not who)
        raise Refusal(f"{holder.name} stands on {battlefield.describe(square)}.")
    return place
