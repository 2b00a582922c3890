"""The `[[triggers]]` of a game's file: abilities with a `when` that everybody has."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from tracker.dice.formulas import TARGET, Node
from tracker.engine.actions.action import Check, EachTarget, Effects, Remind
from tracker.engine.actions.compiling import compile_rider
from tracker.engine.combatants.abilities import Ability
from tracker.engine.events.abilities import AbilitySet
from tracker.engine.events.combatant import Marked
from tracker.engine.pending import ENCOUNTER, Happening
from tracker.engine.triggers.prepared import PreparedTriggers
from tracker.engine.triggers.queue import Firing, Trigger
from tracker.rulesets.from_file.actions.mechanics import GameMechanics
from tracker.rulesets.from_file.actions.outcomes import adding
from tracker.rulesets.from_file.actions.tracks import overflow_of
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.comparisons import is_true
from tracker.rulesets.from_file.game.definition import TriggerRule
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight


class CommonTrigger(NamedTuple):
    rule: TriggerRule
    ability: Ability
    if_saved: Ability | None


class CommonTriggers:
    def __init__(
        self, mechanics: GameMechanics, calculator: Calculator, prepared: PreparedTriggers
    ) -> None:
        self._mechanics, self._calculator, self._prepared = mechanics, calculator, prepared
        self._triggers: list[Trigger] = []

    def add(self, triggers: Iterable[CommonTrigger]) -> None:
        self._triggers += [
            Trigger(each.ability.name, when, partial(self._plan, each))
            for each in triggers
            if (when := each.ability.heard_at)
        ]

    def triggers(self, who: Fighter) -> list[Trigger]:
        """Returns the game's triggers, but for those that an ability of the same name replaces."""
        return [each for each in self._triggers if not who.find_ability(each.name)]

    def _plan(
        self, trigger: CommonTrigger, fight: GameFight, owner: Fighter, happening: Happening
    ) -> Firing | None:
        rule, ability, _ = trigger
        # Marks count its uses, since its owner has no copy of it that could.
        limit = rule.uses or ability.fires_once(has_owner=True)
        marks = (f"{ability.name} fired {times}" for times in range(limit))
        if limit and not (unused := next((at for at in marks if at not in owner.marks), "")):
            return None
        if not (firing := self._prepared.plan(ability, fight, owner, happening)):
            return None
        subject, other = (fight.combatants.get(each or ENCOUNTER) for each in happening[1:3])
        target = other if subject is owner else subject
        if not target and any(name.startswith(TARGET) for name in rule.names):
            return None
        given = self._words(fight, owner, subject, happening)
        plan = partial(self._calculator.plan, who=owner, target=target, given=given)
        if not is_true(rule.if_, lambda text: plan(text).total([])):
            return None
        payment = [each for each in firing.payment if not isinstance(each, AbilitySet)]
        payment += [Marked(owner.id, unused)] if limit else []
        more = adding(rule.adds, plan, target=target.id if target else None)
        more += (Remind(f"{owner.name}: {rule.text}"),) if rule.text else ()
        action = firing.use.action
        effects = tuple(
            EachTarget(self._with_more(trigger, each.effects, more))
            if isinstance(each, EachTarget)
            else each
            for each in action.effects
        )
        use = firing.use._replace(action=action._replace(effects=effects))
        return firing._replace(use=use, payment=tuple(payment))

    def _with_more(self, trigger: CommonTrigger, effects: Effects, more: Effects) -> Effects:
        """Puts the effects that no ability has where its own are: after any save has failed."""
        if not (effects and isinstance(check := effects[0], Check)):
            return *effects, *more
        saved, conditions = trigger.if_saved, self._mechanics.conditions
        otherwise = compile_rider(saved, conditions, False).effects if saved else ()
        return (Check(check.kind, check.then + more, check.otherwise + otherwise),)

    def _words(
        self, fight: GameFight, owner: Fighter, subject: Fighter | None, happening: Happening
    ) -> dict[str, Node]:
        side = [who for who in fight.present() if who.side == owner.side]
        damage = happening.amount if happening.when in ("is hurt", "before a drop") else 0
        words = {
            "overflow": overflow_of(subject, damage) if subject else 0,
            "fallen": sum(who.status in ("dead", "unconscious") for who in side),
            "side_size": len(side),
            "round": fight.round,
        }
        return self._calculator.unless_own(words) | {"damage": damage}
