"""Which rule runs next in a fight, under any ruleset."""

from tracker.engine.events import Event
from tracker.engine.events.triggers import HappeningsPassed
from tracker.engine.exploring.sleepers import wake_those_found
from tracker.engine.exploring.steps import exploring_step
from tracker.engine.rules.durations import count_down
from tracker.engine.rules.movement import make_room
from tracker.engine.rules.questions import Step
from tracker.engine.ruleset import Ruleset
from tracker.engine.rulings.orders import order_step
from tracker.engine.state import EXPLORE, OVER, SETUP, Fight


def upkeep(fight: Fight, ruleset: Ruleset) -> list[Event] | None:
    """Returns the first thing that follows by itself from what has happened, such as a victory."""
    if fight.needs_upkeep:
        if fight.battlefield.paths and (events := make_room(fight)):
            return events
        if fight.explores and (events := wake_those_found(fight)):
            return events
        for check in ruleset.upkeep:
            if events := check(fight):
                return events
        fight.needs_upkeep = False  # Only a hint, so no event records it.
    is_counting = fight.has_timed_conditions and not fight.decided
    return count_down(fight, ruleset.machine) if is_counting else None


def triggered_step(fight: Fight, ruleset: Ruleset) -> Step | None:
    """Returns the step of a trigger or of an order, if one is to come before all else."""
    triggers = ruleset.turns.triggers
    if not (happening := triggers.urgent(fight)):
        return None
    if happening.when != "order":
        return triggers.urgent_step(fight, happening)
    return [HappeningsPassed()] if happening.fired else order_step(fight, ruleset, happening)


def next_step(fight: Fight, ruleset: Ruleset) -> Step | None:
    """Returns the rule to run now. There is none while the fight waits in setup or is over."""
    if fight.happenings and (step := triggered_step(fight, ruleset)):
        return step
    if (fight.needs_upkeep or fight.has_timed_conditions) and (events := upkeep(fight, ruleset)):
        return events
    if fight.explores and fight.phase in (SETUP, EXPLORE, OVER):
        return exploring_step(fight, ruleset)
    return ruleset.steps[fight.phase](fight)
