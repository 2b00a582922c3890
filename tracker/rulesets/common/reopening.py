"""A decided fight starts again when the GM adds or revives an enemy of the winners."""

from tracker.engine.combatants.combatant import Combatant
from tracker.engine.events import Event
from tracker.engine.events.combatant import Changed, Joined, StatusChanged
from tracker.engine.events.exploring import Woke
from tracker.engine.events.flow import Reopened
from tracker.engine.rules.phases import PhaseMachine
from tracker.engine.state import Fight
from tracker.engine.turns.rounds import begin_round
from tracker.rulesets.common.conditions import is_prisoner


def reopen_if_needed(fight: Fight, machine: PhaseMachine, ruling: list[Event]) -> list[Event]:
    losers = losers_changed_by(fight, ruling)
    if not any(_reopens_the_fight(fight, who) for who in losers):
        return []
    prisoners = [who for who in fight.order if who.is_active and is_prisoner(who)]
    left_out = [StatusChanged(who.id, "surrendered", "a prisoner") for who in prisoners]
    return [*left_out, Reopened(), *begin_round(fight, machine)]


def losers_changed_by(fight: Fight, ruling: list[Event]) -> list[Combatant]:
    """Returns a decided fight's losers whom a ruling added, revealed or gave a status or side."""
    if not fight.decided:
        return []
    changed = []
    for event in ruling:
        match event:
            case (
                Joined(who)
                | StatusChanged(who)
                | Changed(who, "side")
                | Changed(who, "hidden", False)
            ):
                changed.append(fight.combatants[who])
            case Woke(ids):
                changed += map(fight.combatants.__getitem__, ids)
    return [who for who in changed if who.side != fight.winner]


def _reopens_the_fight(fight: Fight, who: Combatant) -> bool:
    """Says whether the combatant starts a decided fight again.

    One in hiding does so only when revealed, so that a new round does not give it away.
    """
    other_sides = {each.side for each in fight.order if each.is_active and each is not who}
    # After a truce, healing a fallen PC is no new hostility.
    is_first_aid = fight.winner is None and who.in_party and len(other_sides) > 1
    takes_part = who.in_play and not is_prisoner(who)
    return takes_part and bool(other_sides - {who.side}) and not is_first_aid
