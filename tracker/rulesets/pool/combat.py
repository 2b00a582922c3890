"""Opposed pools of d3, and damage in d6."""

from collections import Counter

from tracker.engine.attack import Attack, Blow
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.life import hurt
from tracker.engine.questions import Asking, Phrase, RollRequest
from tracker.rulesets.common.attacks import BaseAttacks, damage_roll
from tracker.rulesets.pool import derived_stats
from tracker.rulesets.pool.facing import faced_by
from tracker.rulesets.pool.phases import DAMAGE, MACHINE, TEST
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight, PoolOptions, PoolSheet

MIN_DAMAGE = 1


def agility_roll(
    who: PoolCombatant, purpose: str, against: PoolCombatant, wording: Phrase = ()
) -> RollRequest:
    dice, modifiers = derived_stats.agility_dice(who), derived_stats.test_modifiers(who)
    return RollRequest(who.id, purpose, dice, modifiers, (against.id,), wording)


class PoolAttacks(BaseAttacks[PoolSheet, PoolOptions]):
    def test(self, fight: PoolFight, attack: Attack) -> Asking[Tested]:
        attacker, defender = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        wording = (attacker.id, " attacks ", defender.id)
        mine = yield from agility_roll(attacker, "test", defender, wording).ask()
        theirs = yield from agility_roll(defender, "test", attacker, wording).ask()
        lead = mine.total - theirs.total
        hits = lead > 0 or (lead == 0 and fight.options.tie == "hit")
        return Tested(attack, (mine, theirs), (Blow(attacker.id, defender.id),) if hits else ())

    def damage(self, fight: PoolFight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
        striker, target = fight.combatants[blow.striker], fight.combatants[blow.target]
        dealt, stopped = (
            derived_stats.damage_modifiers(striker),
            derived_stats.defense_modifiers(target),
        )
        roll = yield from damage_roll(
            blow, derived_stats.strength_dice(striker), dealt.plus(stopped)
        ).ask()
        return hurt(target, max(MIN_DAMAGE, roll.total), "blow", (roll,), striker.id)

    def suggested_target(self, fight: PoolFight, who: PoolCombatant) -> PoolCombatant | None:
        if target := faced_by(fight, who):
            return target
        attackers = Counter(each.last_target for each in fight.order if each.in_play)
        return min(fight.enemies_of(who), key=lambda enemy: attackers[enemy.id], default=None)


ATTACKS = PoolAttacks(MACHINE, TEST, DAMAGE)
