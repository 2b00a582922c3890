"""Getting away in `pool`: one who breaks must beat the quickest enemy's agility."""

from dataclasses import replace

from tracker.engine.events import Event
from tracker.engine.events.combat import Checked
from tracker.engine.events.combatant import Marked, StatusChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.budget import end_turn
from tracker.engine.rules.commands import check_undecided, named_in
from tracker.engine.rules.questions import Asking, Step
from tracker.rulesets.common.flight import FLEEING, Flight, check_can_flee
from tracker.rulesets.pool.combat import agility_roll
from tracker.rulesets.pool.phases import MACHINE
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight, PoolOptions, PoolSheet


class PoolFlight(Flight[PoolSheet, PoolOptions]):
    def run_away(self, who: PoolCombatant) -> Event:
        return Marked(who.id, FLEEING, until="status is set")

    def gives_quarter(self, fight: PoolFight) -> bool:
        return fight.options.quarter


FLIGHT_RULES = PoolFlight(MACHINE)


def escape(fight: PoolFight, who: PoolCombatant) -> Asking[list[Event]]:
    fled: list[Event] = [StatusChanged(who.id, "fled"), Marked(who.id, FLEEING, on=False)]
    chaser = max(fight.enemies_of(who), key=lambda enemy: enemy.sheet.agl, default=None)
    if not chaser:
        return fled
    mine = yield from replace(agility_roll(fight, who, "escape", chaser), is_check=True).ask()
    pursuit = replace(
        agility_roll(fight, chaser, "escape", who, (who.id, " is pursued by ", chaser.id)),
        is_check=True,
    )
    theirs = yield from pursuit.ask()
    if mine.total > theirs.total:
        return [Checked((who.id,), "escapes", (mine, theirs), is_public=True), *fled]
    return [Checked((who.id,), "cannot get away", (mine, theirs), is_public=True), *end_turn(who)]


def flee(fight: PoolFight, command: RuleCommand) -> Step:
    check_undecided(fight)
    runners = [check_can_flee(fight, who) for who in named_in(fight, command)]
    if command.who == (fight.turn,) and not fight.attack:
        return escape(fight, runners[0])
    return [FLIGHT_RULES.run_away(who) for who in runners]
