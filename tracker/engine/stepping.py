"""What comes next in a fight, under any ruleset."""

from collections.abc import Iterator

from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed, Joined, StatusChanged
from tracker.engine.events.flow import Reopened
from tracker.engine.questions import Step
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Phase
from tracker.rulesets.common.conditions import count_down, is_prisoner
from tracker.rulesets.common.rounds import begin_round


def upkeep(fight: Fight, ruleset: Ruleset) -> list[Event] | None:
    """The first thing that follows by itself from what has happened."""
    if fight.decided:
        return None
    if fight.needs_upkeep:
        for check in ruleset.upkeep:
            if events := check(fight):
                return events
        fight.needs_upkeep = False  # A hint, and no part of the fight's state.
    return count_down(fight) if fight.has_timers else None


def next_step(fight: Fight, ruleset: Ruleset) -> Step | None:
    """None while the fight waits in setup, and when it is over."""
    if (fight.needs_upkeep or fight.has_timers) and (events := upkeep(fight, ruleset)):
        return events
    return ruleset.steps[fight.phase](fight)


def reopening(fight: Fight, ruleset: Ruleset, ruling: list[Event]) -> list[Event]:
    """What a ruling of the GM's starts again: the fight, or the aftermath of one ruled alive."""
    if not fight.decided:
        return []
    losers = [who for who in _brought_in(fight, ruling) if who.side != fight.winner]
    if any(_renews_the_fight(fight, who) for who in losers):
        held = [
            who for who in fight.order if who.standing and who not in losers and is_prisoner(who)
        ]
        out = [StatusChanged(who.id, "surrendered", "a prisoner") for who in held]
        return [*out, Reopened(), *begin_round(fight, ruleset.machine)]
    spared = any(
        who.status in ("unconscious", "surrendered") and "recovered" not in who.marks
        for who in losers
    )
    if spared and fight.phase is Phase.OVER and Phase.AFTERMATH in ruleset.steps:
        return [ruleset.machine.fire(Phase.OVER, "decided")]
    return []


def _renews_the_fight(fight: Fight, who: Combatant) -> bool:
    """One in hiding does so when it is revealed, so that a new round does not give it away."""
    others = {each.side for each in fight.order if each.standing and each is not who}
    # After a truce, tending to one's own is no new hostility.
    is_tended = fight.winner is None and who.in_party and len(others) > 1
    is_due = who.in_play or (who.standing and who.appears is not None)
    return is_due and bool(others - {who.side}) and not is_tended


def _brought_in(fight: Fight, ruling: list[Event]) -> Iterator[Combatant]:
    for event in ruling:
        match event:
            case (
                Joined(who)
                | StatusChanged(who)
                | Changed(who, "side")
                | Changed(who, "hidden", False)
            ):
                yield fight.combatants[who]
