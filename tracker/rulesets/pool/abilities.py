"""What abilities need of `pool`: a pool against a difficulty, and defense."""

from tracker.engine.rolls import Modifiers
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.engine.ruleset import AttributeRoll
from tracker.rulesets.common.abilities import BaseAbilities
from tracker.rulesets.common.conditions import CONDITIONS
from tracker.rulesets.pool.derived_stats import MIN_DAMAGE, derived_stats, strength_test
from tracker.rulesets.pool.phases import MACHINE
from tracker.rulesets.pool.sheet import PoolCombatant, PoolFight, PoolOptions, PoolSheet


class PoolAbilities(BaseAbilities[PoolSheet, PoolOptions]):
    attributes = ("str", "agl")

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


ABILITIES = PoolAbilities(MACHINE, CONDITIONS)
