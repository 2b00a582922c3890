"""An attack's formulas, filled in for its attacker, its target and its weapon, and their dice."""

import re
from dataclasses import replace
from functools import cached_property, lru_cache, partial

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import parse_formula
from tracker.engine.actions.mechanics import DamageRolls, RolledAmount, damage_roll
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.events.combat import Tested
from tracker.engine.rolls import NO_MODIFIERS, Modifier, Modifiers
from tracker.engine.rules.questions import CALLED_TOTAL, TOTAL, Asking, Phrase, RollRequest
from tracker.engine.rules.rule_cache import cached_rule
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.from_file.actions.aiming import ADVANTAGES, COVER
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import (
    DOUBLE,
    DOUBLE_DICE,
    AttackRule,
    in_favour,
    is_as_good_as,
    is_roll_under,
    worst_success,
)
from tracker.rulesets.from_file.game.rolling import FormulaResult, roll_plan
from tracker.rulesets.from_file.game.sheet import GameFight

_PLAIN_DICE = re.compile(r"([0-9]+)(d(?:[0-9]+|%))")


class AttackPlans:
    """Works out each of an attack's rolls on first use, so that a failing one blocks no other."""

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
        """Returns cover and the GM's bonus, which are missing from a player's called total."""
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
        """Returns what the target's conditions take off the damage."""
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
        """Plans a critical hit's damage. Damage that is simply doubled is rolled as usual."""
        how = self.rule.critical_damage
        formula = self.rule.damage if how in (DOUBLE, DOUBLE_DICE) else how
        return self._by_type(formula, 2 if how == DOUBLE_DICE else 1)

    @cached_property
    def typical_damage(self) -> int:
        return max(0, sum(plan.typical for plan, _ in self.damage))

    def _by_type(self, formula: str, dice_times: int) -> list[tuple[RollPlan, str]]:
        """Plans the damage by type. The game's formula covers the first, and others are added."""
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


@cached_rule
def roll_test(plans: AttackPlans, /) -> Asking[Tested]:
    rule, attack = plans.rule, plans.attack
    who, target = attack.both
    if rule.roll is None:
        return Tested(attack, (), (Blow(who, target),), is_automatic=True)
    wording = _wording(attack)
    request = RollRequest(who, "test", CALLED_TOTAL, NO_MODIFIERS, (target,), wording)
    if plans.is_called_out:
        request.modifiers = Modifiers.of(*plans.circumstances)
        request.defence, request.called = request.modifiers.total, TOTAL
        called = yield from request.ask()
        mine = FormulaResult(called.total, (called,))
    else:
        mine = yield from roll_plan(plans.roll, request, *plans.added_to_roll)

    if (natural := mine.natural) is not None:
        if plans.fumble is not None and is_as_good_as(rule.hits, plans.fumble, natural):
            return Tested(attack, mine.shown_rolls, (), is_fumble=True)
        if plans.critical is not None and is_as_good_as(rule.hits, natural, plans.critical):
            return Tested(attack, mine.shown_rolls, (Blow(who, target, is_critical=True),))
    rolls, needed = mine.shown_rolls, None
    if plans.against.dice:
        defence = RollRequest(target, "defence", "", about=(who,), wording=wording)
        theirs = yield from roll_plan(plans.against, defence)
        rolls, mark = rolls + theirs.shown_rolls, worst_success(rule.hits, theirs.total)
    else:
        mark = needed = worst_success(rule.hits, plans.against.total([]))
    hits = is_as_good_as(rule.hits, mine.total, mark)
    blows = (Blow(who, target, plans.is_always_critical),) if hits else ()
    return Tested(
        attack, rolls, blows, (), needed, is_roll_under(rule.hits), is_automatic=not rolls
    )


@lru_cache(maxsize=256)
def planned_damage(plans: AttackPlans, blow: Blow) -> DamageRolls:
    kinds = [kind for _, kind in plans.damage]
    parts = [(partial(_roll_damage, plans, blow, at), kind) for at, kind in enumerate(kinds)]
    return DamageRolls(parts, plans.weapon.magical)


@cached_rule
def _roll_damage(plans: AttackPlans, blow: Blow, index: int, /) -> Asking[RolledAmount]:
    """Rolls one part of a blow's damage, before the target's defences against its type."""
    plan, kind = (plans.critical_damage if blow.is_critical else plans.damage)[index]
    request = damage_roll(blow, "", NO_MODIFIERS, waits=not index)
    if index:
        request.wording += (f" ({kind})",)
    else:
        request.defence = sum(amount for _, amount in plans.stopped)
    total, rolls, working = yield from roll_plan(
        plan, request, *([] if index else plans.added_to_damage)
    )
    if blow.is_critical and plans.rule.critical_damage == DOUBLE:
        total, is_last = 2 * total, index + 1 == len(plans.damage)
        working = ", ".join(filter(None, (working, "doubled" if is_last else "")))
    return RolledAmount(max(0, total), rolls, working)


def _wording(attack: Attack) -> Phrase:
    weapon = f" ({attack.weapon})" if attack.weapon else ""
    return attack.attacker, " attacks ", attack.defender, weapon
