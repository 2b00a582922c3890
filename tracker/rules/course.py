"""What comes next in a fight, under any ruleset."""

from tracker.fight.events import Event
from tracker.fight.events.course import Reopened
from tracker.fight.events.people import Changed, Joined, StatusChanged
from tracker.fight.questions import Step
from tracker.fight.state import Fight
from tracker.rules.protocol import Ruleset
from tracker.rules.shared.conditions import count_down
from tracker.rules.shared.rounds import begin_round, standing_sides


def upkeep(fight: Fight, ruleset: Ruleset) -> list[Event] | None:
    """The first thing that follows by itself from what has happened."""
    if fight.decided:
        return None
    if fight.disturbed:
        for check in ruleset.upkeep:
            if events := check(fight):
                return events
        fight.disturbed = False  # A hint, and no part of the fight's state.
    return count_down(fight) if fight.has_timers else None


def next_step(fight: Fight, ruleset: Ruleset) -> Step | None:
    """None while the fight waits in setup, and when it is over."""
    if (fight.disturbed or fight.has_timers) and (events := upkeep(fight, ruleset)):
        return events
    return ruleset.steps[fight.phase](fight)


def reopening(fight: Fight, ruleset: Ruleset, ruling: list[Event]) -> list[Event]:
    """A new round, if the GM's ruling has just given the winners an enemy."""
    if not fight.decided or len(standing_sides(fight)) < 2:
        return []
    for event in ruling:
        match event:
            case Joined(number) | StatusChanged(number) | Changed(number, "side"):
                who = fight.combatants[number]
                if who.standing and who.side != fight.winner:
                    return [Reopened(), *begin_round(fight, ruleset.machine)]
    return []
