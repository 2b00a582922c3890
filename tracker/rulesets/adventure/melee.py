"""The test phase: the pairs fight one after another."""

from functools import lru_cache

from tracker.engine.events import Event
from tracker.engine.events.combat import Engaged
from tracker.engine.questions import Step
from tracker.engine.state import Fight
from tracker.engine.values import Attack, Pair, Phase, RuleCommand, pair_of
from tracker.errors import Refusal
from tracker.rulesets.adventure.combat import ATTACKS
from tracker.rulesets.adventure.locks import Locks, has_enemy_in_reach
from tracker.rulesets.adventure.phases import MACHINE
from tracker.rulesets.common.hiding import offer_reveal
from tracker.rulesets.common.rounds import next_turn


def test_step(fight: Fight) -> Step:
    if fight.attack:
        return ATTACKS.test_step(fight, fight.attack)
    if fight.hidden_ids and (offer := offer_reveal(fight, has_enemy_in_reach)):
        return offer
    fought = fight.fought
    for pair in fight.pairs:
        if pair not in fought:
            return [_engaged(fight, pair)]
    return [MACHINE.fire(fight.phase, "phase done")]


def _engaged(fight: Fight, pair: Pair) -> Engaged:
    first, second = fight.in_turn_order(pair)
    return _melee_between(first.id, second.id)


@lru_cache(maxsize=4096)
def _melee_between(first: int, second: int) -> Engaged:
    return Engaged(Attack(first, second, "melee"))


def _waiting(fight: Fight) -> list[Pair]:
    """The pairs still to fight, the one in hand last."""
    in_hand = pair_of(*fight.attack[:2]) if fight.attack else None
    waiting = [pair for pair in fight.pairs if pair not in fight.fought]
    return sorted(waiting, key=lambda pair: pair == in_hand)


def attack(fight: Fight, command: RuleCommand) -> list[Event]:
    if fight.turn is not None or fight.phase not in (Phase.TEST, Phase.DAMAGE):
        return ATTACKS.engage(fight, ATTACKS.aim(fight, command))
    if fight.phase is Phase.DAMAGE:
        raise Refusal("A blow has landed. Roll its damage first, or skip it with next.")
    if not command.who or command.words or command.numbers:
        raise Refusal("In the melee, attack WHO picks the pair that fights next, and no more.")
    for pair in fight.pairs:
        if pair not in fight.fought and set(command.who) <= set(pair):
            return [_engaged(fight, pair)]
    raise Refusal(f"{fight.combatants[command.who[0]].name} has no test left in this round.")


def up_next(fight: Fight) -> tuple[int, ...]:
    if fight.turn is not None or fight.phase is Phase.MOVE:
        turn = next_turn(fight, Locks(fight).spares)
        return (turn.who,) if turn else ()
    waiting = _waiting(fight)
    return waiting[0] if fight.attack and len(waiting) > 1 else ()
