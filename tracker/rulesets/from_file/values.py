"""What a combatant's stats come to, and how a formula is rolled."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from tracker.dice.evaluation import RollPlan, plan_roll, value_of
from tracker.dice.formulas import Formula, Node, Operation, Value, parse_formula
from tracker.engine.combatant import Combatant, Profile
from tracker.engine.questions import Asking, RollRequest
from tracker.engine.rolls import Modifier, Modifiers, RollResult
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.from_file.definition import Comparison, Definition
from tracker.rulesets.from_file.sheet import Fighter, GameSheet
from tracker.text import keyword, signed

NO_NAMES: Mapping[str, Node] = MappingProxyType({})
_TARGET = "target."


class Values:
    def __init__(self, game: Definition) -> None:
        self._derived = {name: parse_formula(text) for name, text in game.derived.items()}
        self._life_names = ("life", keyword(game.life))

    def stat(self, who: Profile[GameSheet], name: str) -> Node:
        """With its conditions. It is a number unless it has dice."""
        cache: dict[str, Node] = cache_of(who)
        if name not in cache:
            if name in self._life_names or name == "max_life":
                return who.max_life if name == "max_life" else who.life
            cache[name] = self._work_out(who, name)
        return cache[name]

    def plan(
        self,
        text: str,
        who: Profile[GameSheet],
        target: Fighter | None = None,
        given: Mapping[str, Node] = NO_NAMES,
        dice_times: int = 1,
    ) -> RollPlan:
        formula = parse_formula(text)
        return plan_roll(formula, self._values(formula, who, target, given), dice_times)

    def number(
        self,
        text: str,
        who: Profile[GameSheet],
        target: Fighter | None = None,
        given: Mapping[str, Node] = NO_NAMES,
    ) -> int:
        """Of a formula that has no dice."""
        return self.plan(text, who, target, given).total([])

    def value(self, text: str, who: Profile[GameSheet]) -> Node:
        formula = parse_formula(text)
        return value_of(formula, self._values(formula, who, None, NO_NAMES))

    def _values(
        self,
        formula: Formula,
        who: Profile[GameSheet],
        target: Fighter | None,
        given: Mapping[str, Node],
    ) -> tuple[Node, ...]:
        values = []
        for name in formula.names:
            if name in given:
                values.append(given[name])
            elif target and name.startswith(_TARGET):
                values.append(self.stat(target, name.removeprefix(_TARGET)))
            else:
                values.append(self.stat(who, name))
        return tuple(values)

    def _work_out(self, who: Profile[GameSheet], name: str) -> Node:
        written = getattr(who.sheet, name)
        value: Node = written
        if written is None:
            value = self.value(self._derived[name].text, who)
        elif isinstance(written, str):
            value = self.value(written, who)
        for condition, amount in condition_modifiers(who, name):
            value = (
                value + amount
                if isinstance(value, int)
                else Operation(value, "+", Value(condition, amount))
            )
        return value


class _Cache(dict[Any, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _Cache, ()  # The forecast's process fills its own.


def cache_of(who: Profile) -> dict[Any, Any]:
    if not isinstance(who, Combatant):
        return {}
    if not isinstance(who.cache, _Cache):
        who.cache = _Cache()
    return who.cache


class Rolled(NamedTuple):
    total: int
    rolls: tuple[RollResult, ...]
    working: str = ""  # If the rolls and their modifiers do not simply add up to it.

    @property
    def natural(self) -> int | None:
        """What the dice showed."""
        return self.rolls[0].shown.total if self.rolls and self.rolls[0].dice else None

    @property
    def shown_rolls(self) -> tuple[RollResult, ...]:
        """For where the log has no place for the working: the last roll ends in the total."""
        if not self.rolls or (len(self.rolls) == 1 and self.rolls[0].total == self.total):
            return self.rolls
        *earlier, last = self.rolls
        change = (
            f"by {self.working}" if self.working else "by its bounds",
            self.total - last.total,
        )
        return (*earlier, last._replace(modifiers=(*last.modifiers, change), total=self.total))


def roll_plan(plan: RollPlan, request: RollRequest, *extra: Modifier) -> Asking[Rolled]:
    """`request` says who rolls and why. Its dice and modifiers are filled in from the plan."""
    added = sum([amount for _, amount in extra])
    if plan.tree is None and plan.dice:
        plan = plan._replace(bonus=plan.bonus + added) if added else plan
        request.dice = plan.dice[0]
        request.modifiers = Modifiers(_labelled(plan.modifiers) + extra, plan.bonus)
        request.defence += _targets_part(plan.modifiers)
        roll = yield from request.ask()
        return Rolled(plan.total([roll.shown.total]), (roll,))
    rolls: list[RollResult] = []
    for dice in plan.dice:
        rolls.append(
            (yield from replace(request, dice=dice, waits=request.waits and not rolls).ask())
        )
    shown = [roll.shown.total for roll in rolls]
    if plan.tree is not None:
        return Rolled(
            plan.total(shown) + added, tuple(rolls), plan.working(shown) + _as_text(extra)
        )
    working = (
        _as_text(_labelled(plan.modifiers) + extra).strip()
        if len(plan.modifiers + extra) > 1
        else ""
    )
    return Rolled(plan._replace(bonus=plan.bonus + added).total([]), (), working.removeprefix("+"))


@lru_cache(maxsize=4096)
def _labelled(modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    """`target.soak_bonus` is `soak bonus` in the log."""
    return tuple(
        (re.sub(r"\b(?:target|attack)\.", "", name).replace("_", " "), amount)
        for name, amount in modifiers
    )


@lru_cache(maxsize=4096)
def _targets_part(modifiers: tuple[Modifier, ...]) -> int:
    return sum(amount for name, amount in modifiers if _TARGET in name)


def _as_text(modifiers: tuple[Modifier, ...]) -> str:
    return "".join(f" {signed(amount)} {name}" for name, amount in modifiers)


def is_roll_under(hits: Comparison) -> bool:
    return hits in ("at most", "below")


def least_success(hits: Comparison, against: int) -> int:
    """The worst total that still succeeds."""
    return against + {"above": 1, "below": -1}.get(hits, 0)


def is_as_good_as(hits: Comparison, total: int, mark: int) -> bool:
    return total <= mark if is_roll_under(hits) else total >= mark


def in_favour(hits: Comparison, modifiers: list[Modifier]) -> list[Modifier]:
    """Where low rolls are good, what helps is taken off the roll."""
    return [(name, -amount) for name, amount in modifiers] if is_roll_under(hits) else modifiers
