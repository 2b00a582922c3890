"""Turns what a named outcome does into the effects of an action."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from tracker.dice.evaluation import RollPlan
from tracker.engine.actions.action import (
    IN_RETURN,
    Damage,
    Effects,
    GameRoll,
    OnUser,
    Order,
    Remind,
)
from tracker.engine.actions.compiling import compile_rider
from tracker.engine.actions.mechanics import RolledAmount
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Outcome
from tracker.engine.combatants.conditions import Condition
from tracker.engine.events import Event
from tracker.engine.events.abilities import AmountRolled
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.from_file.actions.attack_plans import AttackPlans
from tracker.rulesets.from_file.actions.tracks import Tracks
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import Definition, OutcomeRule
from tracker.rulesets.from_file.game.rolling import roll_plan
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight

Planner = Callable[[str], RollPlan]


class Outcomes:
    def __init__(
        self,
        game: Definition,
        calculator: Calculator,
        tracks: Tracks,
        conditions: Mapping[str, Condition],
    ) -> None:
        self._calculator, self._tracks, self._conditions = calculator, tracks, conditions
        self._rules = {(table, each.name): each for table, _, each in game.all_outcomes}
        # By table and outcome. Only the whole ruleset can check them, so it fills this in.
        self.riders: dict[tuple[str, str], Ability] = {}

    def of_attack(self, plans: AttackPlans, outcome: Outcome) -> Effects:
        """Returns what the outcome does, besides the damage of the blow."""
        if not (rule := self._rules.get(("attack", outcome.name))):
            return ()
        rider = self.riders.get(("attack", rule.name))
        on_target = (compile_rider(rider, self._conditions, False),) if rider else ()
        plan = partial(plans.plan, margin=outcome.margin or 0)
        return *on_target, *self._others(rule, plan, *plans.attack.both)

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
                each._replace(halved=False, scale=(rule.name, scaled))
                if isinstance(each, Damage)
                else each
                for each in usual
            )
        rider = self.riders.get(("save", rule.name))
        on_target = compile_rider(rider, self._conditions, False).effects if rider else ()
        plan = partial(self._calculator.plan, who=who, given=given)
        return *usual, *on_target, *self._others(rule, plan, user, who.id)

    def _others(self, rule: OutcomeRule, plan: Planner, user: int | None, target: int) -> Effects:
        on_user = self.adding(rule.attacker_adds, plan)
        if rule.attacker_takes and user:
            wording = (f"{rule.name[0].upper()}{rule.name[1:]}: ", target, " hurts ", user)
            request = RollRequest(target, IN_RETURN, "", about=(user,), wording=wording)
            roll = partial(_rolled, plan, rule.attacker_takes, request)
            on_user = (Damage(GameRoll(roll)), *on_user)
        return (
            *self.adding(rule.adds, plan),
            *([OnUser(rule.name, on_user)] if on_user and user else []),
            *([Remind(rule.text)] if rule.text else []),
        )

    def adding(self, adds: Mapping[str, str], plan: Planner) -> Effects:
        """Returns the effect that adds these formulas to the tracks of its targets."""
        return (Order("adds", partial(self._add, adds, plan)),) if adds else ()

    def _add(
        self, adds: Mapping[str, str], plan: Planner, fight: GameFight, command: RuleCommand
    ) -> Asking[list[Event]]:
        for who in [each for each in command.who if fight.combatants[each].status != "dead"]:
            for name, formula in adds.items():
                label = name.replace("_", " ")
                rolled = yield from roll_plan(
                    plan(formula), RollRequest(who, label, "", label=label)
                )
                yield [AmountRolled(who, (roll,)) for roll in rolled.shown_rolls]
                yield self._tracks.added_to(fight, fight.combatants[who], {name: rolled.total})
        return []


def _rolled(plan: Planner, formula: str, request: RollRequest) -> Asking[RolledAmount]:
    total, rolls, working = yield from roll_plan(plan(formula), replace(request))
    return RolledAmount(max(0, total), rolls, working and f"{working} = {max(0, total)}")
