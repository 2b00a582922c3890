"""Opposed pools of d3, and damage in d6."""

from collections import Counter
from functools import partial

from tracker.engine.attack import Attack, Blow
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.life import hurt
from tracker.engine.pending import RuleCommand
from tracker.engine.questions import Asking, Phrase, RollRequest
from tracker.rulesets.common.attacks import BaseAttacks, damage_roll
from tracker.rulesets.common.facing import faced_by
from tracker.rulesets.common.options import keeps_formation
from tracker.rulesets.pool import derived_stats
from tracker.rulesets.pool.front import enemies_at_hand, guard_of
from tracker.rulesets.pool.phases import DAMAGE, MACHINE, TEST
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight, PoolOptions, PoolSheet

_CROWDING = 0.25  # How much each friend who attacks a target takes from its appeal.


def agility_roll(
    fight: PoolFight, who: PoolCombatant, purpose: str, against: PoolCombatant, wording: Phrase = ()
) -> RollRequest:
    dice, modifiers = derived_stats.agility_test(fight, who)
    return RollRequest(who.id, purpose, dice, modifiers, (against.id,), wording)


class PoolAttacks(BaseAttacks[PoolSheet, PoolOptions]):
    def test(self, fight: PoolFight, attack: Attack) -> Asking[Tested]:
        attacker, defender = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        wording = (attacker.id, " attacks ", defender.id)
        mine = yield from agility_roll(fight, attacker, "test", defender, wording).ask()
        theirs = yield from agility_roll(fight, defender, "test", attacker, wording).ask()
        lead = mine.total - theirs.total
        hits = lead > 0 or (lead == 0 and fight.options.tie == "hit")
        return Tested(attack, (mine, theirs), (Blow(attacker.id, defender.id),) if hits else ())

    def damage(self, fight: PoolFight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
        striker, target = fight.combatants[blow.striker], fight.combatants[blow.target]
        dice, dealt = derived_stats.damage_dealt(fight, striker)
        stopped = derived_stats.defense_modifiers(target)
        roll = yield from damage_roll(blow, dice, dealt, stopped).ask()
        return hurt(target, max(derived_stats.MIN_DAMAGE, roll.total), "blow", (roll,), striker.id)

    def suggested_target(self, fight: PoolFight, who: PoolCombatant) -> PoolCombatant | None:
        enemies = enemies_at_hand(fight, who)
        faced = faced_by(fight, who)
        if faced and any(enemy is faced for enemy in enemies):
            return faced
        attackers = Counter(each.last_target for each in fight.order if each.in_play)
        if keeps_formation(fight, who):
            return max(enemies, key=partial(_appeal, fight, who, attackers), default=None)
        return min(enemies, key=lambda enemy: attackers[enemy.id], default=None)

    def target_of(
        self, fight: PoolFight, who: PoolCombatant, command: RuleCommand
    ) -> PoolCombatant:
        target = super().target_of(fight, who, command)
        return guard_of(fight, target) or target


def _appeal(
    fight: PoolFight, who: PoolCombatant, attackers: Counter[int | None], enemy: PoolCombatant
) -> float:
    """A dangerous enemy whom it can bring down soon, and whom few of its friends attack."""
    share_of_life = derived_stats.typical_blow(fight, who, enemy) / enemy.life
    danger = derived_stats.typical_blow(fight, enemy, who)
    return share_of_life * danger / (1 + _CROWDING * attackers[enemy.id])


ATTACKS = PoolAttacks(MACHINE, TEST, DAMAGE)
