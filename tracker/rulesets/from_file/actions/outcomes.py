"""Turns what a named outcome does into the effects of an action."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from tracker.dice.evaluation import RollPlan
from tracker.engine.actions.action import (
    IN_RETURN,
    AddToTrack,
    Damage,
    Effects,
    GameRoll,
    OnUser,
    Remind,
)
from tracker.engine.actions.compiling import compile_rider
from tracker.engine.actions.mechanics import RolledAmount
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Outcome
from tracker.engine.combatants.conditions import Condition
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.from_file.actions.attack_plans import AttackPlans
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import Definition, OutcomeRule, names_in
from tracker.rulesets.from_file.game.rolling import roll_plan
from tracker.rulesets.from_file.game.sheet import Fighter

Planner = Callable[[str], RollPlan]


class Outcomes:
    def __init__(
        self,
        game: Definition,
        calculator: Calculator,
        conditions: Mapping[str, Condition],
    ) -> None:
        self._calculator, self._conditions = calculator, conditions
        self._rules = {(table, each.name): each for table, _, each in game.all_outcomes}
        # By table and outcome. Only the whole ruleset can check them, so it fills this in.
        self.riders: dict[tuple[str, str], Ability] = {}

    def of_attack(self, plans: AttackPlans, usual: Effects, outcome: Outcome) -> Effects:
        """Returns the `usual` effects of the hit or the miss, as the outcome has them."""
        if not (rule := self._rules.get(("attack", outcome.name))):
            return usual
        if rider := self.riders.get(("attack", rule.name)):
            usual = (*usual, compile_rider(rider, self._conditions, False))
        attacker, target = plans.attack.both

        def others(damage: int) -> Effects:
            words = self._calculator.unless_own({"margin": outcome.margin or 0, "damage": damage})
            return _others(rule, partial(plans.plan, given=words), attacker, target, attacker)

        return self._joined(rule, usual, others)

    def of_save(self, who: Fighter, user: int | None, usual: Effects, outcome: Outcome) -> Effects:
        """Returns the `usual` effects of making or failing the save, as the outcome has them."""
        if not (rule := self._rules.get(("save", outcome.name))):
            return usual
        given = self._calculator.unless_own({"margin": outcome.margin or 0})

        def scaled(damage: int) -> int:
            amount = self._calculator.number(rule.damage or "", who, given | {"damage": damage})
            return min(max(0, amount), MAX_LIFE)

        if rule.damage:
            usual = tuple(
                each._replace(halved=False, scale=None if rule.spares_life else (rule.name, scaled))
                if isinstance(each, Damage)
                else each
                for each in usual
            )
        rider = self.riders.get(("save", rule.name))
        on_target = compile_rider(rider, self._conditions, False).effects if rider else ()

        def others(damage: int) -> Effects:
            words = given | self._calculator.unless_own({"damage": damage})
            plan = partial(self._calculator.plan, who=who, given=words)
            return _others(rule, plan, user, who.id, who.id)

        return self._joined(rule, (*usual, *on_target), others)

    def _joined(
        self, rule: OutcomeRule, usual: Effects, others: Callable[[int], Effects]
    ) -> Effects:
        """Adds the outcome's other effects. If they read the damage, they follow from its roll."""
        formulas = (rule.attacker_takes, *rule.adds.values(), *rule.attacker_adds.values())
        is_read = "damage" in names_in(*formulas) and self._calculator.unless_own({"damage": 0})
        effects = list(usual)
        for at, each in enumerate(usual):
            if isinstance(each, Damage) and is_read:
                effects[at] = each._replace(spares_life=rule.spares_life, then=others)
                return tuple(effects)
            if isinstance(each, Damage) and rule.spares_life:
                effects[at] = Damage(0, spares_life=True)
        return *effects, *others(0)


def _others(
    rule: OutcomeRule, plan: Planner, user: int | None, target: int, roller: int
) -> Effects:
    """Returns what an outcome does besides its damage and its rider."""
    on_user = adding(rule.attacker_adds, plan, target=target)
    if rule.attacker_takes and user:
        wording = (f"{rule.name[0].upper()}{rule.name[1:]}: ", target, " hurts ", user)
        request = RollRequest(target, IN_RETURN, "", about=(user,), wording=wording)
        roll = partial(_rolled, plan, rule.attacker_takes, request)
        on_user = (Damage(GameRoll(roll)), *on_user)
    return (
        *adding(rule.adds, plan, roller, target),
        *([OnUser(rule.name, on_user)] if on_user and user else []),
        *([Remind(rule.text)] if rule.text else []),
    )


def adding(
    adds: Mapping[str, str], plan: Planner, roller: int | None = None, target: int | None = None
) -> Effects:
    """Returns the effects that add these formulas to tracks. By default, their bearer rolls."""

    def roll(name: str, bearer: int) -> Asking[RolledAmount]:
        label, who = name.replace("_", " "), roller or bearer
        request = RollRequest(who, label, "", about=() if who == bearer else (bearer,), label=label)
        rolled = yield from roll_plan(plan(adds[name]), request, target=target)
        if rolled.working:
            return RolledAmount(*rolled)
        return RolledAmount(rolled.total, rolled.shown_rolls)

    return tuple(AddToTrack(name, partial(roll, name)) for name in adds)


def _rolled(plan: Planner, formula: str, request: RollRequest) -> Asking[RolledAmount]:
    total, rolls, working = yield from roll_plan(plan(formula), replace(request))
    return RolledAmount(max(0, total), rolls, working and f"{working} = {max(0, total)}")
