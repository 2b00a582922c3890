"""Opposed pools of d3, damage in d6, and pools against a difficulty."""

from collections import Counter
from functools import partial

from tracker.engine.actions.abilities import Abilities
from tracker.engine.actions.attacks import Attacks
from tracker.engine.actions.mechanics import AttributeRoll, DamageRolls, Mechanics, plain_damage
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.events.combat import Tested
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifiers
from tracker.engine.rules.budget import TurnBudget
from tracker.engine.rules.commands import check_can_strike
from tracker.engine.rules.questions import Asking, Phrase, RollRequest
from tracker.engine.rules.rule_cache import cached_rule
from tracker.rulesets.common.conditions import CONDITIONS
from tracker.rulesets.common.facing import faced_by
from tracker.rulesets.common.options import keeps_formation
from tracker.rulesets.pool.derived_stats import (
    MIN_DAMAGE,
    PoolRoll,
    derived_stats,
    strength_test,
    typical_blow,
)
from tracker.rulesets.pool.front import are_all_at_hand, enemies_at_hand, guard_of
from tracker.rulesets.pool.phases import DAMAGE, MACHINE, TEST
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight, PoolOptions, PoolSheet

_CROWDING = 0.25  # How much each friend who attacks a target takes from its appeal.


def agility_roll(
    fight: PoolFight, who: PoolCombatant, purpose: str, against: PoolCombatant, wording: Phrase = ()
) -> RollRequest:
    dice, modifiers = derived_stats(fight, who).agility_test
    return RollRequest(who.id, purpose, dice, modifiers, (against.id,), wording)


class PoolMechanics(Mechanics[PoolSheet, PoolOptions]):
    attributes = ("str", "agl")

    def attack_test(self, fight: PoolFight, attack: Attack) -> Asking[Tested]:
        attacker, defender = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        mine = derived_stats(fight, attacker).agility_test
        theirs = derived_stats(fight, defender).agility_test
        return _test(attack, mine, theirs, fight.options.tie == "hit")()

    def attack_damage(self, fight: PoolFight, attack: Attack, blow: Blow) -> DamageRolls:
        dice, dealt = derived_stats(fight, fight.combatants[blow.striker]).damage
        stopped = derived_stats(fight, fight.combatants[blow.target]).defense
        return plain_damage(blow, dice, dealt, stopped, MIN_DAMAGE)

    def attribute_roll(
        self, fight: PoolFight, who: PoolCombatant, attribute: str, difficulty: int, purpose: str
    ) -> Asking[AttributeRoll]:
        test = (
            derived_stats(fight, who).agility_test
            if attribute == "agl"
            else strength_test(fight, who)
        )
        label = f"{purpose}, needs {difficulty}"
        request = RollRequest(who.id, purpose, *test, label=label, is_check=True)
        roll = yield from request.ask()
        return AttributeRoll((roll,), roll.total >= difficulty)

    def protection(self, fight: PoolFight, who: PoolCombatant) -> Modifiers:
        return derived_stats(fight, who).defense

    def least_damage(self, fight: PoolFight) -> int:
        return MIN_DAMAGE


class PoolAttacks(Attacks[PoolSheet, PoolOptions]):
    def suggested_target(self, fight: PoolFight, who: PoolCombatant) -> PoolCombatant | None:
        faced = faced_by(fight, who)
        if faced and are_all_at_hand(fight):
            return faced
        enemies = enemies_at_hand(fight, who)
        if faced and faced.id in [enemy.id for enemy in enemies]:
            return faced
        attackers = Counter(each.last_target for each in fight.order if each.in_play)
        if keeps_formation(fight, who):
            return max(enemies, key=partial(_appeal, fight, who, attackers), default=None)
        return min(enemies, key=lambda enemy: attackers[enemy.id], default=None)

    def target_of(
        self, fight: PoolFight, who: PoolCombatant, command: RuleCommand
    ) -> PoolCombatant:
        target = super().target_of(fight, who, command)
        check_can_strike(fight, who, target, f"To overrule: clear #{target.id} flying")
        return guard_of(fight, target) or target


@cached_rule
def _test(
    attack: Attack, my_pool: PoolRoll, their_pool: PoolRoll, tie_hits: bool, /
) -> Asking[Tested]:
    attacker, defender = attack.both
    wording = (attacker, " attacks ", defender)
    mine = yield from RollRequest(attacker, "test", *my_pool, (defender,), wording).ask()
    theirs = yield from RollRequest(defender, "test", *their_pool, (attacker,), wording).ask()
    lead = mine.total - theirs.total
    hits = lead > 0 or (lead == 0 and tie_hits)
    return Tested(attack, (mine, theirs), (Blow(attacker, defender),) if hits else ())


def _appeal(
    fight: PoolFight, who: PoolCombatant, attackers: Counter[int | None], enemy: PoolCombatant
) -> float:
    """Rates a target: best is a dangerous one, soon brought down, whom few friends attack."""
    share_of_life = typical_blow(fight, who, enemy) / enemy.life
    danger = typical_blow(fight, enemy, who)
    return share_of_life * danger / (1 + _CROWDING * attackers[enemy.id])


_MECHANICS = PoolMechanics(MACHINE, TurnBudget())
ATTACKS = PoolAttacks(_MECHANICS, TEST, DAMAGE)
ABILITIES = Abilities(_MECHANICS, CONDITIONS)
