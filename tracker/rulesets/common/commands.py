"""The GM's commands that mean the same in every game."""

from tracker.engine.commands import Detail, RuleCommandSpec, Who
from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed, Removed
from tracker.engine.events.flow import Reordered
from tracker.engine.guards import named_in, number_in
from tracker.engine.pending import RuleCommand
from tracker.engine.state import Fight
from tracker.errors import Refusal
from tracker.rulesets.common.hiding import appear


def _hide(fight: Fight, command: RuleCommand) -> list[Event]:
    named = named_in(fight, command)
    if all(who.hidden for who in named):
        raise Refusal(f"{named[0].name} is hidden already.")
    return [Changed(who.id, "hidden", True) for who in named if not who.hidden]


def _reveal(fight: Fight, command: RuleCommand) -> list[Event]:
    named = named_in(fight, command)
    if not any(who.hidden for who in named):
        raise Refusal(f"{named[0].name} is not hidden.")
    return appear(fight, [who for who in named if who.hidden])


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
    RuleCommandSpec("reveal", "Bring the hidden into the fight", _reveal),
    RuleCommandSpec("remove", "Take out of the fight for good", _remove),
]
