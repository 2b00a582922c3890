"""What a combatant's stats come to, and formulas with those filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from tracker.dice.evaluation import RollPlan, plan_roll, value_of
from tracker.dice.formulas import Formula, Node, Operation, Value, parse_formula
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameSheet
from tracker.rulesets.from_file.game.weapons import Routines
from tracker.text import keyword


@dataclass(slots=True, eq=False)
class Cache:
    stats: dict[str, Node] = field(default_factory=dict)
    routines: Routines | None = None
    initiative: RollPlan | None = None
    # By the target's id, and the number of attacks already made in the turn.
    usual_attacks: dict[tuple[int, int], Attack] = field(default_factory=dict)
    # By the attack, and whether it is within reach: its `AttackPlans`, and the target's cache.
    attack_plans: dict[tuple[Attack, bool], Any] = field(default_factory=dict)

    def __reduce__(self) -> tuple[object, ...]:
        return Cache, ()  # The forecast's process fills its own.


def cache_of(who: Profile) -> Cache:
    if type(cache := getattr(who, "cache", None)) is not Cache:
        cache = Cache()
        if isinstance(who, Combatant):
            who.cache = cache
    return cache


NO_NAMES: Mapping[str, Node] = MappingProxyType({})
TARGET = "target."


class Calculator:
    def __init__(self, game: Definition) -> None:
        self._derived = {name: parse_formula(text) for name, text in game.derived.items()}
        self._life_names = ("life", keyword(game.life))

    def stat(self, who: Profile[GameSheet], name: str) -> Node:
        """Returns a stat with conditions applied. It is a number unless the stat has dice."""
        cache = cache_of(who).stats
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
        return plan_roll(formula, self._filled_in(formula, who, target, given), dice_times)

    def number(
        self, text: str, who: Profile[GameSheet], given: Mapping[str, Node] = NO_NAMES
    ) -> int:
        """Returns the value of a formula that has no dice."""
        return self.plan(text, who, given=given).total([])

    def value(self, text: str, who: Profile[GameSheet]) -> Node:
        formula = parse_formula(text)
        return value_of(formula, self._filled_in(formula, who, None, NO_NAMES))

    def _filled_in(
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
            elif target and name.startswith(TARGET):
                values.append(self.stat(target, name.removeprefix(TARGET)))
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
