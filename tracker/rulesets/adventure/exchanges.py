"""The test phase: the pairs fight one after another."""

from functools import lru_cache

from tracker.engine.combatants.attack import Attack, Pair
from tracker.engine.events import Event
from tracker.engine.events.combat import Engaged
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.phases import PHASE_DONE
from tracker.engine.rules.questions import Step
from tracker.engine.turns.hiding import offer_reveal
from tracker.errors import Refusal
from tracker.rulesets.adventure.actions.attacks import ATTACKS
from tracker.rulesets.adventure.melee.locks import has_enemy_in_reach
from tracker.rulesets.adventure.phases import DAMAGE, MACHINE, TEST
from tracker.rulesets.adventure.sheet import AdventureFight


def test_step(fight: AdventureFight) -> Step:
    if fight.attack:
        return ATTACKS.test_step(fight)
    if fight.hidden_ids and (offer := offer_reveal(fight, has_enemy_in_reach)):
        return offer
    fought = fight.fought
    for pair in fight.pairs:
        if pair not in fought:
            return [_engage(fight, pair)]
    return [MACHINE.transition(TEST, PHASE_DONE)]


def _engage(fight: AdventureFight, pair: Pair) -> Engaged:
    one, other = pair
    is_in_order = fight.combatants[one].rank < fight.combatants[other].rank
    return _melee_between(one, other) if is_in_order else _melee_between(other, one)


@lru_cache(maxsize=4096)  # The forecast asks for the same few again and again.
def _melee_between(first: int, second: int) -> Engaged:
    return Engaged(Attack(first, second, "melee"))


def attack(fight: AdventureFight, command: RuleCommand) -> list[Event]:
    """Begins a shot on a turn. In the melee, picks the pair that fights next."""
    if fight.turn is not None or fight.phase not in (TEST, DAMAGE):
        return ATTACKS.begin(fight, command)
    if fight.phase == DAMAGE:
        raise Refusal("A blow has landed. Roll its damage first, or skip it with next.")
    if not command.who or command.words or command.numbers:
        raise Refusal("In the melee, attack WHO picks the pair that fights next, and no more.")
    for pair in fight.pairs:
        if pair not in fight.fought and set(command.who) <= set(pair):
            return [_engage(fight, pair)]
    raise Refusal(f"{fight.combatants[command.who[0]].name} has no test left in this round.")
