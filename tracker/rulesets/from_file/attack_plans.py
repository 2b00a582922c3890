"""An attack's formulas, filled in for its attacker, its target and its weapon."""

import re
from dataclasses import replace
from functools import cached_property

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import parse_formula
from tracker.engine.attack import Attack
from tracker.engine.rolls import Modifier
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.from_file.aiming import ADVANTAGES, COVER
from tracker.rulesets.from_file.arsenal import Arsenal
from tracker.rulesets.from_file.calculator import Calculator
from tracker.rulesets.from_file.comparisons import in_favour, is_roll_under
from tracker.rulesets.from_file.definition import DOUBLE, DOUBLE_DICE, AttackRule
from tracker.rulesets.from_file.sheet import GameFight

_PLAIN_DICE = re.compile(r"([0-9]+)(d(?:[0-9]+|%))")


class AttackPlans:
    """Each is worked out when first asked for, so that one that fails holds up no other."""

    def __init__(
        self,
        rule: AttackRule,
        calculator: Calculator,
        arsenal: Arsenal,
        fight: GameFight,
        attack: Attack,
    ) -> None:
        self.rule, self._calculator, self.attack = rule, calculator, attack
        who, target = (fight.combatants[each] for each in attack.both)
        # Copies, since the plans are worked out later and outlive this copy of the fight.
        self._who, self._target = replace(who), replace(target)
        self.weapon = arsenal.weapon_of(self._who, attack.weapon)
        self.is_called_out = arsenal.calls_totals(who)
        self._distance = int(fight.battlefield.distance(self._who, self._target))
        # Where there are no distances, it goes by the weapon.
        is_in_reach = fight.battlefield.in_reach(who, target)
        self.is_near = is_in_reach if fight.battlefield.has_distances else self.weapon.is_close

    @cached_property
    def roll(self) -> RollPlan:
        plan = self._plan(self.rule.roll or "0")
        exposed = "exposed_near" if self.is_near else "exposed_far"
        reasons = [
            *condition_modifiers(self._who, "advantage"),
            *condition_modifiers(self._target, exposed),
        ]
        reasons += [each for each in self.attack.circumstances if each[0] in ADVANTAGES]
        edge = any(amount > 0 for _, amount in reasons) - any(amount < 0 for _, amount in reasons)
        if not (
            edge
            and self.rule.advantage
            and plan.dice
            and (dice := _PLAIN_DICE.fullmatch(plan.dice[0]))
        ):
            return plan
        keep = "kh" if (edge > 0) != is_roll_under(self.rule.hits) else "kl"
        return plan._replace(dice=(f"{int(dice[1]) + 1}{dice[2]}{keep}{dice[1]}", *plan.dice[1:]))

    @cached_property
    def circumstances(self) -> list[Modifier]:
        """Cover and the GM's bonus, which a total that a player calls out lacks."""
        changes = dict(self.attack.circumstances)
        amounts = [(COVER, -self.rule.cover * changes.get(COVER, 0)), ("GM", changes.get("GM", 0))]
        return in_favour(self.rule.hits, [each for each in amounts if each[1]])

    @cached_property
    def added_to_roll(self) -> list[Modifier]:
        return (
            in_favour(self.rule.hits, condition_modifiers(self._who, "test")) + self.circumstances
        )

    @cached_property
    def against(self) -> RollPlan:
        return self._plan(self.rule.against or "0")

    @cached_property
    def critical(self) -> int | None:
        return self._plan(self.rule.critical).total([]) if self.rule.critical else None

    @cached_property
    def is_always_critical(self) -> bool:
        return self.is_near and bool(condition_modifiers(self._target, "critical_near"))

    @cached_property
    def stopped(self) -> list[Modifier]:
        """What the target's conditions take off the damage."""
        return condition_modifiers(self._target, "protection", -1)

    @cached_property
    def added_to_damage(self) -> list[Modifier]:
        return condition_modifiers(self._who, "damage") + self.stopped

    @cached_property
    def fumble(self) -> int | None:
        return self._plan(self.rule.fumble).total([]) if self.rule.fumble else None

    @cached_property
    def damage(self) -> list[tuple[RollPlan, str]]:
        return self._by_type(self.rule.damage, 1)

    @cached_property
    def critical_damage(self) -> list[tuple[RollPlan, str]]:
        """Damage that is simply doubled is rolled as usual."""
        how = self.rule.critical_damage
        formula = self.rule.damage if how in (DOUBLE, DOUBLE_DICE) else how
        return self._by_type(formula, 2 if how == DOUBLE_DICE else 1)

    @cached_property
    def typical_damage(self) -> int:
        return max(0, sum(plan.typical for plan, _ in self.damage))

    def _by_type(self, formula: str, dice_times: int) -> list[tuple[RollPlan, str]]:
        """The game's formula covers the first type of damage. Any others are simply added."""
        (_, kind), *others = self.weapon.parts
        added = [
            (self._calculator.plan(dice, self._who, dice_times=dice_times), each)
            for dice, each in others
        ]
        return [(self._plan(formula, dice_times), kind), *added]

    def _plan(self, formula: str, dice_times: int = 1) -> RollPlan:
        given = {
            "attack.bonus": self.weapon.bonus,
            "attack.damage": parse_formula(self.weapon.parts[0][0]).tree,
            "distance": self._distance,
        }
        return self._calculator.plan(formula, self._who, self._target, given, dice_times)
