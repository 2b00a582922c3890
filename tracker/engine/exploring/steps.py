"""The rule between a dungeon's fights: leaving one, waiting for the walk, and starting the next."""

from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet, ZoneEnded
from tracker.engine.events.bookkeeping import AutopilotSet
from tracker.engine.events.combatant import ConditionEnded, StatusChanged
from tracker.engine.events.exploring import ExploringSet, FightLeft
from tracker.engine.events.flow import Decided, PhaseEntered
from tracker.engine.exploring.rooms import rooms_of
from tracker.engine.exploring.sleepers import scouts
from tracker.engine.exploring.walking import (
    in_order_of_march,
    no_way_to_sleepers,
    walk_to_nearest_sleepers,
)
from tracker.engine.pending import Happening
from tracker.engine.rules.questions import Asking, Choice, Step
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import EXPLORE, OVER, SETUP, Fight
from tracker.engine.turns.rounds import begin_round
from tracker.errors import Refusal

_GO_ON, _END, _WAIT = "go to the nearest foes", "end the exploring", "wait"
_OFF_THE_MAP = 0


def exploring_step(fight: Fight, ruleset: Ruleset) -> Step | None:
    """Returns the step of a fight that explores and is in setup, between fights or over."""
    party = [who for who in fight.involved() if who.in_party]
    if fight.phase == SETUP:
        return _set_out(fight, ruleset) if party else None
    if fight.phase == OVER:
        has_lost = fight.winner is not None and all(who.side != fight.winner for who in party)
        return None if has_lost or not scouts(fight) else _leave_the_fight(fight)
    if any(who.is_active and not who.in_party for who in fight.order):
        return begin_round(fight, ruleset.machine)
    if not scouts(fight):
        return exploring_ended(next((who.side for who in fight.order if who.is_asleep), None))
    return _ask(fight, ruleset)


def _set_out(fight: Fight, ruleset: Ruleset) -> Asking[list[Event]]:
    """Begins the exploring. A room in which one of the party starts counts as entered."""
    yield [PhaseEntered(EXPLORE)]
    for room in rooms_of(fight):
        for who in in_order_of_march(fight):
            places = _OFF_THE_MAP, fight.battlefield.place_of(who)
            arrival = Happening("enters", who.id, places=places)
            if firing := ruleset.turns.prepared.plan(room.trigger, fight, None, arrival):
                yield from ruleset.turns.triggers.play(fight, firing)
                break
    return []


def _leave_the_fight(fight: Fight) -> list[Event]:
    """Ends what was timed by the fight's rounds, and brings back those of the party who fled."""
    events: list[Event] = [ZoneEnded(each.number, each.ability.name) for each in fight.zones]
    for who in fight.involved():
        if not who.in_party:
            continue
        timed = [each for each in who.conditions if each.rounds or each.save_ends]
        events += [ConditionEnded(who.id, each.name) for each in timed]
        renewed = [each.after_fight() for each in who.abilities if each.after_fight() != each]
        events += [AbilitySet(who.id, each, quietly=True) for each in renewed]
        if who.status in ("fled", "surrendered"):
            events.append(StatusChanged(who.id, "active", "rejoins the party"))
    if fight.autopilot and fight.autopilot.goal != "auto":  # It was meant for this fight alone.
        events.append(AutopilotSet(None))
    return [*events, FightLeft(), PhaseEntered(EXPLORE)]


def _ask(fight: Fight, ruleset: Ruleset) -> Asking[list[Event]]:
    onward = _GO_ON if any(who.is_asleep and who.is_on_the_field for who in fight.order) else _END
    wording = ("Exploring: move SQUARE walks the party",)
    choice = yield from Choice((), "explore", wording, (onward, _WAIT), onward, _WAIT).ask()
    if choice == _WAIT:
        return []
    is_unattended = fight.is_forecast or fight.autopilot
    try:
        if choice == _GO_ON and not (walk := walk_to_nearest_sleepers(fight, ruleset)):
            if not is_unattended:
                raise no_way_to_sleepers(fight)
            choice = _END
    except Refusal:
        if not is_unattended:
            raise
        choice = _END
    return walk if choice == _GO_ON else exploring_ended(scouts(fight)[0].side)


def exploring_ended(winner: str | None) -> list[Event]:
    return [ExploringSet(False), Decided(winner), PhaseEntered(OVER)]
