"""Which rule runs next in a fight, under any ruleset."""

from tracker.engine.events import Event
from tracker.engine.rules.durations import count_down
from tracker.engine.rules.movement import make_room
from tracker.engine.rules.questions import Step
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight


def upkeep(fight: Fight, ruleset: Ruleset) -> list[Event] | None:
    """Returns the first thing that follows by itself from what has happened, such as a victory."""
    if fight.needs_upkeep:
        if events := make_room(fight):
            return events
        for check in ruleset.upkeep:
            if events := check(fight):
                return events
        fight.needs_upkeep = False  # Only a hint, so no event records it.
    is_counting = fight.has_timed_conditions and not fight.decided
    return count_down(fight, ruleset.machine) if is_counting else None


def next_step(fight: Fight, ruleset: Ruleset) -> Step | None:
    """Returns the rule to run now. There is none while the fight waits in setup or is over."""
    if fight.happenings and (step := ruleset.turns.triggers.urgent_step(fight)):
        return step
    if (fight.needs_upkeep or fight.has_timed_conditions) and (events := upkeep(fight, ruleset)):
        return events
    return ruleset.steps[fight.phase](fight)
