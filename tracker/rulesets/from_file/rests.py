"""Short and long rests."""

from functools import partial
from typing import get_args

from tracker.engine.combatants.conditions import LIFE_LOWERED
from tracker.engine.combatants.resources import Rest
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet
from tracker.engine.events.combatant import (
    ConditionEnded,
    ConditionSet,
    Marked,
    ResourcesSet,
    SheetChanged,
)
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import Detail, RuleCommandSpec, named_in, number_in
from tracker.engine.rules.life import heal
from tracker.engine.rules.questions import Asking
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.from_file.actions.mechanics import GameMechanics
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight
from tracker.rulesets.from_file.lapsing import WAS_DOWN

_ROUNDS_IN: dict[Rest, int] = {"short": 600, "long": 4_800}  # One hour and eight, at 6 s a round.


def rest_command(mechanics: GameMechanics) -> RuleCommandSpec[GameFight]:
    details = (
        Detail("short|long", get_args(Rest), optional=True),
        Detail("N", number=True, optional=True),
    )
    return RuleCommandSpec(
        "rest",
        "Take a long rest, or a short one that heals N",
        partial(_rest, mechanics),
        details=details,
    )


def _rest(mechanics: GameMechanics, fight: GameFight, command: RuleCommand) -> Asking[list[Event]]:
    rest: Rest = "short" if "short" in command.words else "long"
    healed = number_in(command, "the life regained", 0, MAX_LIFE) if command.numbers else 0
    living = [who for who in named_in(fight, command) if who.status != "dead"]
    if not living:
        raise Refusal("The dead do not rest.")
    events: list[Event] = []
    for who in living:
        resources = tuple([each.after_rest(rest) for each in who.resources])
        events.append(ResourcesSet(who.id, resources, f"takes a {rest} rest"))
        events += [
            AbilitySet(who.id, each.after_fight(), quietly=True)
            for each in who.abilities
            if not each.ready
        ]
        if amount := who.max_life - who.life if rest == "long" else healed:
            events += heal(who, amount, "rest")
        events += [Marked(who.id, WAS_DOWN, on=False)] if amount and WAS_DOWN in who.marks else []
        events += [
            ConditionEnded(who.id, each.name)
            for each in who.conditions
            if each.rounds is not None and each.rounds <= _ROUNDS_IN[rest] and not each.level
        ]
        events += _after_a_night(mechanics, who) if rest == "long" else []
    yield events
    # Each of these changes holds the whole sheet, so it has to start from the rested one.
    return [each for who in living for each in mechanics.tracks.after_rest(who, rest)]


def _after_a_night(mechanics: GameMechanics, who: Fighter) -> list[Event]:
    """Takes away temporary life, a drain, and one level of each condition that has levels."""
    events: list[Event] = (
        [SheetChanged(who.id, who.sheet.changed(temp=0), "")]
        if mechanics.temporary_life(who)
        else []
    )
    for each in who.conditions:
        if each.level > 1:
            events.append(ConditionSet(who.id, mechanics.at_level(each, each.level - 1)))
        elif each.level or LIFE_LOWERED in each.all_effects:
            events.append(ConditionEnded(who.id, each.name))
    return events
