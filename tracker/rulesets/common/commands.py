"""The GM's rulings that mean the same under every ruleset."""

from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed, Removed, SheetChanged
from tracker.engine.events.flow import Reordered
from tracker.engine.ruleset import RuleCommandSpec
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import RuleCommand
from tracker.errors import Refusal
from tracker.rulesets.common.attacks import Attacks
from tracker.rulesets.common.flight import Flight, surrender
from tracker.rulesets.common.hiding import appear


def named(fight: Fight, command: RuleCommand) -> list[Combatant]:
    return [fight.combatants[number] for number in command.who]


def number_in(command: RuleCommand, what: str, lowest: int, highest: int) -> int:
    if not command.numbers or not lowest <= command.numbers[0] <= highest:
        raise Refusal(f"Give {what}, from {lowest:,} to {highest:,}.")
    return command.numbers[0]


def _hide(fight: Fight, command: RuleCommand) -> list[Event]:
    if not (seen := [who for who in named(fight, command) if not who.hidden]):
        raise Refusal(f"{named(fight, command)[0].name} is hidden already.")
    return [Changed(who.id, "hidden", True) for who in seen]


def _reveal(fight: Fight, command: RuleCommand) -> list[Event]:
    if not (hidden := [who for who in named(fight, command) if who.hidden]):
        raise Refusal(f"{named(fight, command)[0].name} is not hidden.")
    return [event for who in hidden for event in appear(who)]


def _remove(fight: Fight, command: RuleCommand) -> list[Event]:
    return [Removed(number) for number in command.who]


def _order(fight: Fight, command: RuleCommand) -> list[Event]:
    present = fight.present()
    place = number_in(command, "a place in the turn order", 1, len(present))
    return [Reordered(command.who[0], present[place - 1].rank)]


def _swap(fight: Fight, command: RuleCommand) -> list[Event]:
    events: list[Event] = []
    for who in named(fight, command):
        held, spare = who.sheet.weapon, who.sheet.spare
        if not (held or spare):
            raise Refusal(f"{who.name} has no weapon. Give one with: set #{who.id} weapon NAME")
        summary = f"takes up the {spare.name}" if spare else f"puts away the {held.name}"
        events.append(SheetChanged(who.id, who.sheet.changed(weapon=spare, spare=held), summary))
    return events


def shared_verbs(attacks: Attacks, flight: Flight) -> list[RuleCommandSpec]:
    return [
        RuleCommandSpec(
            "hit", "[WHO]", "Rule that the attack hits WHO", attacks.rule_hit, "some or none"
        ),
        RuleCommandSpec(
            "miss", "[WHO]", "Rule that the attack misses", attacks.rule_miss, "some or none"
        ),
        RuleCommandSpec("surrender", "WHO", "Give up, where the rules allow it", surrender),
        RuleCommandSpec("morale", "WHO", "Call for a flight check now", flight.morale),
        RuleCommandSpec(
            "order", "WHO N", "Give a place in the turn order", _order, "one", 1, numbers=1
        ),
        RuleCommandSpec("swap", "WHO", "Change between weapon and spare", _swap),
        RuleCommandSpec("hide", "WHO", "Make it lie in wait, unseen by the players", _hide),
        RuleCommandSpec("reveal", "WHO", "Bring the hidden into the fight", _reveal),
        RuleCommandSpec("remove", "WHO", "Take out of the fight for good", _remove),
    ]
