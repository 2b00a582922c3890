"""Saves, checks and contests in a game from a file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import Node
from tracker.engine.actions.mechanics import AttributeRoll, RolledAmount
from tracker.engine.combatants.attack import Outcome
from tracker.engine.combatants.conditions import MAX_EFFECT, Condition, Save
from tracker.engine.rules.questions import TOTAL, Asking, RollRequest
from tracker.engine.rules.rule_cache import remembered
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.game.bands import Measure, band_of, margin_of
from tracker.rulesets.from_file.game.calculator import Calculator, cache_of, life_names, reads_any
from tracker.rulesets.from_file.game.conditions import amounts, dice_amounts, edge_of
from tracker.rulesets.from_file.game.definition import (
    Definition,
    SaveRule,
    in_favour,
    is_as_good_as,
    names_in,
    worst_success,
)
from tracker.rulesets.from_file.game.rolling import (
    FormulaResult,
    roll_plan,
    with_dice_added,
    with_edge,
)
from tracker.rulesets.from_file.game.sheet import Fighter


class _Roll(NamedTuple):
    """One kind of roll of one attribute, with all that bears on it."""

    rule: SaveRule
    attribute: str
    effects: tuple[str, ...]  # Those of conditions that add to it.
    edges: tuple[str, ...]  # Those that give it advantage.
    adds_dice: bool = False
    cover: int = 0
    lapsed: tuple[str, ...] = ()  # The conditions that do not count for it.


class AttributeRolls:
    def __init__(self, game: Definition, calculator: Calculator, arsenal: Arsenal) -> None:
        self._game, self._calculator, self._arsenal = game, calculator, arsenal
        rules = [each.model_dump() for each in (game.save, game.check) if each]
        self._reads_life = reads_any(game, rules, life_names(game))
        self.checks = tuple(
            {name: 0 for rule in (game.save, game.check) if rule for name in rule.stats}
        )

    def save(
        self, who: Fighter, save: Save, purpose: str, lapsed: tuple[str, ...]
    ) -> Asking[AttributeRoll]:
        if not (self._game.save and save.attribute in self._game.save.stats):
            return self.check(who, save.attribute, save.difficulty, purpose)
        edges: tuple[str, ...] = ("save_advantage", f"{save.attribute}_save_advantage")
        if save.against:
            edges += tuple([f"{each}_save_advantage" for each in Condition(save.against).parts])
        magic = (
            ("magic_save_advantage", f"{save.attribute}_magic_save_advantage")
            if save.is_magical
            else ()
        )
        rule = self._game.save
        cover = rule.cover.get(save.attribute, 0) if save.has_cover else 0
        roll = _Roll(rule, save.attribute, ("test", "save"), (*edges, *magic), True, cover, lapsed)
        if self._reads_life or lapsed:
            return self._against(who, roll, save.difficulty, purpose)
        kept = cache_of(who).saves
        if (save, purpose) not in kept:
            # A copy, since the rule runs later and outlives this copy of the fight.
            start = partial(self._against, replace(who), roll, save.difficulty, purpose)
            kept[save, purpose] = remembered(start)
        return kept[save, purpose]()

    def bound_to_fail(self, who: Fighter, save: Save) -> str:
        """Returns the name of a condition that takes all of this save, if it has one."""
        stat = self._game.save.stats.get(save.attribute, "") if self._game.save else ""
        taken = self._calculator.modifiers(who, stat)
        return next((name for name, amount in taken if amount == -MAX_EFFECT), "")

    def check(
        self, who: Fighter, attribute: str, difficulty: int, purpose: str
    ) -> Asking[AttributeRoll]:
        return self._against(who, self._check(attribute), difficulty, purpose)

    def contest(self, who: Fighter, choices: Sequence[str]) -> Asking[RolledAmount]:
        best = max(map(self._check, choices), key=lambda each: self._plan(who, each, 0).typical)
        rolled = yield from self._roll(who, best, 0, f"{best.attribute} test")
        return RolledAmount(rolled.total, rolled.shown_rolls)

    def passive(self, who: Fighter, choices: Sequence[str]) -> int:
        return max(self._plan(who, self._check(each), 0).typical for each in choices)

    def _check(self, attribute: str) -> _Roll:
        """Returns the game's check of the attribute. Without one, it is tested as it saves."""
        edges = ("check_advantage", f"{attribute}_check_advantage")
        if (rule := self._game.check) and attribute in rule.stats:
            return _Roll(rule, attribute, ("test",), edges)
        assert self._game.save
        return _Roll(self._game.save, attribute, ("test", "save"), edges)

    def _given(self, who: Fighter, roll: _Roll, difficulty: int) -> dict[str, Node]:
        stat = self._calculator.value(roll.rule.stats[roll.attribute], who)
        return {"stat": stat, "difficulty": difficulty}

    def _plan(self, who: Fighter, roll: _Roll, difficulty: int) -> RollPlan:
        plan = self._calculator.plan(roll.rule.roll, who, given=self._given(who, roll, difficulty))
        label = (
            roll.attribute.upper()
            if len(roll.attribute) <= 3 or roll.rule is self._game.save
            else roll.attribute
        )
        named = tuple((label if name == "stat" else name, each) for name, each in plan.modifiers)
        return plan._replace(modifiers=named)

    def _roll(
        self, who: Fighter, roll: _Roll, difficulty: int, purpose: str
    ) -> Asking[FormulaResult]:
        hits = roll.rule.hits
        in_force = [each for each in self._calculator.in_force(who) if each.name not in roll.lapsed]
        plan = self._plan(who, roll, difficulty)
        extra = in_favour(
            hits, [each for effect in roll.effects for each in amounts(in_force, effect)]
        )
        extra += in_favour(hits, [("cover", roll.cover)] if roll.cover else [])
        edge = edge_of([each for effect in roll.edges for each in amounts(in_force, effect)])
        request = RollRequest(who.id, purpose, "", is_check=True)
        request.takes_any_total = who.player and not (plan.modifiers or extra)
        if request.takes_any_total and self._arsenal.calls_totals(who):
            request.called = TOTAL
        if edge:
            request.label = f"{purpose} with {'advantage' if edge > 0 else 'disadvantage'}"
        mine = yield from roll_plan(with_edge(plan, edge, hits), request, *extra)
        if (
            roll.adds_dice
            and not request.called
            and (dice := dice_amounts(in_force, *roll.effects))
        ):
            mine = yield from with_dice_added(mine, request, dice, hits)
        return mine

    def _against(
        self, who: Fighter, roll: _Roll, difficulty: int, purpose: str
    ) -> Asking[AttributeRoll]:
        rule = roll.rule
        mine = yield from self._roll(who, roll, difficulty, purpose)
        own = [each for each in mine.rolls if each.purpose == purpose]  # Not a blessing's dice.
        natural = own[0].shown.total if own else None
        against = RollRequest(None, "resistance", "", about=(who.id,), is_check=True)
        plan = self._calculator.plan(rule.against, who, given=self._given(who, roll, difficulty))
        theirs = yield from roll_plan(plan, against)
        needed = worst_success(rule.hits, theirs.total)
        rolls, short_by = mine.shown_rolls + theirs.shown_rolls, abs(needed - mine.total)
        if mine.rolls and not theirs.rolls:
            # The dice that conditions add come first, and have labels of their own.
            at = (
                len(rolls) - 1
                if rolls[0].label in {each.name for each in self._calculator.in_force(who)}
                else 0
            )
            labelled = rolls[at]._replace(label=f"{purpose} against {needed}")
            rolls = (*rolls[:at], labelled, *rolls[at + 1 :])
        if not rule.outcomes:
            return AttributeRoll(
                rolls, is_as_good_as(rule.hits, mine.total, needed), None, short_by
            )

        def value_of(formula: str, words: "Mapping[str, int]") -> int:
            given = self._given(who, roll, difficulty) | self._calculator.unless_own(words)
            return self._calculator.number(formula, who, given)

        margin = margin_of(rule.hits, mine.total, theirs.total)
        band, succeeds = band_of(rule, Measure(mine.total, natural, margin), value_of)
        is_read = band and "margin" in names_in(*band.amounts)
        outcome = Outcome(band.name if band else "", margin if is_read else None)
        return AttributeRoll(rolls, succeeds, outcome, short_by)
