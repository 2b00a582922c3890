"""What abilities need of a game from a file: its saves, its armour and its types of damage."""

from collections.abc import Mapping

from tracker.dice.damage_types import split_by_type
from tracker.dice.formulas import parse_formula
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.conditions import Condition
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.rolls import Modifiers
from tracker.engine.rules.phases import PhaseMachine
from tracker.engine.rules.questions import TOTAL, Asking, RollRequest
from tracker.engine.ruleset import AttributeRoll
from tracker.rulesets.common.abilities import BaseAbilities
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.actions.harm import Harm
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.definition import (
    Definition,
    in_favour,
    is_as_good_as,
    worst_success,
)
from tracker.rulesets.from_file.game.rolling import roll_plan
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.movement import GameRanges


class GameAbilities(BaseAbilities[GameSheet, Options]):
    def __init__(
        self,
        game: Definition,
        machine: PhaseMachine,
        conditions: Mapping[str, Condition],
        calculator: Calculator,
        harm: Harm,
        arsenal: Arsenal,
        ranges: GameRanges,
    ) -> None:
        super().__init__(machine, conditions)
        self._ranges = ranges
        self._game, self._calculator, self._harm, self._arsenal = game, calculator, harm, arsenal
        self.attributes = tuple(game.save.stats) if game.save else ()
        formulas = (game.save.roll, game.save.against) if game.save else ()
        self.has_difficulty = any("difficulty" in parse_formula(each).names for each in formulas)

    def attribute_roll(
        self, fight: GameFight, who: Fighter, attribute: str, difficulty: int, purpose: str
    ) -> Asking[AttributeRoll]:
        rule = self._game.save
        assert rule
        given = {
            "stat": self._calculator.value(rule.stats[attribute], who),
            "difficulty": difficulty,
        }
        plan = self._calculator.plan(rule.roll, who, given=given)
        named = tuple(
            (attribute.upper() if name == "stat" else name, each) for name, each in plan.modifiers
        )
        extra = in_favour(
            rule.hits, condition_modifiers(who, "test") + condition_modifiers(who, "save")
        )
        request = RollRequest(who.id, purpose, "", is_check=True)
        request.takes_any_total = who.player and not (named or extra)
        if request.takes_any_total and self._arsenal.calls_totals(who):
            request.called = TOTAL
        mine = yield from roll_plan(plan._replace(modifiers=named), request, *extra)
        against = RollRequest(None, "resistance", "", about=(who.id,), is_check=True)
        theirs = yield from roll_plan(
            self._calculator.plan(rule.against, who, given=given), against
        )
        needed = worst_success(rule.hits, theirs.total)
        rolls = mine.shown_rolls + theirs.shown_rolls
        if mine.rolls and not theirs.rolls:
            rolls = (rolls[0]._replace(label=f"{purpose} against {needed}"), *rolls[1:])
        return AttributeRoll(rolls, is_as_good_as(rule.hits, mine.total, needed))

    def protection(self, fight: GameFight, who: Fighter) -> Modifiers:
        armour = ("armour", -self._calculator.number(self._game.armour, who))
        return Modifiers.of(armour, *condition_modifiers(who, "protection", -1))

    def fights_this_turn(self, fight: GameFight, who: Fighter) -> bool:
        ground, (close, far) = fight.battlefield, self._arsenal.routines(who)
        reaches = [each.range or each.reach or 0 for each in (*close, *far)]
        farthest = max([self._arsenal.reach, *reaches])
        farthest += 0 if who.holds else self._ranges.move_of(who)
        return any(
            ground.distance(who, enemy) <= farthest and ground.can_see(who, enemy)
            for enemy in fight.enemies_of(who)
        )

    def least_damage(self, fight: GameFight) -> int:
        return 0

    def harm(
        self, fight: GameFight, target: Fighter, ability: Ability, rolled: int, has_saved: bool
    ) -> tuple[int, str]:
        amount, working = super().harm(fight, target, ability, rolled, has_saved)
        kind = ability.type or split_by_type(str(ability.damage))[0][1]
        amount, defences = self._harm.after_defences(target, [(amount, kind)], is_magical=True)
        return amount, ", ".join(filter(None, (working, defences)))

    def life_to_lose(self, target: Fighter) -> int:
        return target.life and target.life + self._harm.temporary_life(target)

    def wound(self, target: Fighter, amount: int, cause: str, by: int, working: str) -> list[Event]:
        return self._harm.wound(target, amount, cause, (), by, working)
