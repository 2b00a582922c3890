"""Getting away in `adventure`: one who breaks is gone, with no parting blow."""

from tracker.engine.events import Event
from tracker.engine.events.combatant import StatusChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.commands import check_undecided, named_in
from tracker.rulesets.adventure.phases import MACHINE
from tracker.rulesets.adventure.sheet import (
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
)
from tracker.rulesets.common.flight import Flight, check_can_flee


class AdventureFlight(Flight[AdventureSheet, AdventureOptions]):
    def run_away(self, who: AdventureCombatant) -> Event:
        return StatusChanged(who.id, "fled")

    def gives_quarter(self, fight: AdventureFight) -> bool:
        return fight.options.quarter


FLIGHT_RULES = AdventureFlight(MACHINE)


def flee(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    check_undecided(fight)
    return [FLIGHT_RULES.run_away(check_can_flee(fight, who)) for who in named_in(fight, command)]
