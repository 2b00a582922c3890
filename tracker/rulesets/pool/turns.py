"""A turn in `pool`: attack, escape, surrender or pass."""

from tracker.engine.actions.suggesting import suggested_use
from tracker.engine.events.combatant import StatusChanged
from tracker.engine.pending import PASS, RuleCommand
from tracker.engine.rules.questions import Step
from tracker.engine.turns.loop import TurnLoop, TurnOffer
from tracker.engine.turns.rounds import TurnTest
from tracker.rulesets.common.flight import FLEEING
from tracker.rulesets.pool.combat import ABILITIES, ATTACKS
from tracker.rulesets.pool.derived_stats import derived_stats, typical_blow
from tracker.rulesets.pool.flight import FLIGHT_RULES, escape
from tracker.rulesets.pool.front import must_wait
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight, PoolOptions, PoolSheet

_ESCAPE, _SURRENDER = RuleCommand("escape"), RuleCommand("surrender")


class PoolTurns(TurnLoop[PoolSheet, PoolOptions]):
    def offer(self, fight: PoolFight, who: PoolCombatant) -> TurnOffer:
        target = ATTACKS.suggested_target(fight, who)
        options = [RuleCommand("attack", (target.id,))] if target else []
        suggestion = options[0] if target and not must_wait(fight, who) else PASS
        if FLEEING in who.marks and not who.cornered:
            suggestion = _ESCAPE
        elif who.abilities and (use := suggested_use(ABILITIES, fight, who, _worth_of_attacking)):
            options.insert(0, suggestion := use)
        if fight.is_forecast and not fight.pending_answers:  # It only takes the suggestion.
            return TurnOffer((suggestion,), suggestion)
        if not who.cornered:
            options.append(_ESCAPE)
        if not FLIGHT_RULES.why_no_surrender(fight, who):
            options.append(_SURRENDER)
        rolls = target and suggestion is not PASS
        first_roll = derived_stats(fight, who).agility_test.dice if rolls else ""
        is_check = suggestion is _ESCAPE and target is not None
        return TurnOffer((*options, PASS), suggestion, first_roll, is_check, idle_remark="passes")

    def take(self, fight: PoolFight, who: PoolCombatant, command: RuleCommand) -> Step:
        if command is _ESCAPE:
            return escape(fight, who)
        if command is _SURRENDER:
            return [StatusChanged(who.id, "surrendered")]
        return super().take(fight, who, command)

    def turn_loss_test(self, fight: PoolFight) -> TurnTest[PoolSheet, PoolOptions] | None:
        return _only_waits if fight.options.frontage else None


TURNS = PoolTurns(ATTACKS, ABILITIES)


def _only_waits(fight: PoolFight, who: PoolCombatant) -> bool:
    """Says whether an NPC loses its turn, being behind a full front with nothing else to do."""
    if who.player or FLEEING in who.marks or not must_wait(fight, who):
        return False
    return not suggested_use(ABILITIES, fight, who, _worth_of_attacking)


def _worth_of_attacking(fight: PoolFight, who: PoolCombatant) -> float:
    target = None if must_wait(fight, who) else ATTACKS.suggested_target(fight, who)
    return typical_blow(fight, who, target) if target else 0
