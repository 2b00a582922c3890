"""What a combatant's stats come to, and formulas with those filled in."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from tracker.dice.evaluation import RollPlan, plan_roll, value_of
from tracker.dice.formulas import TARGET, Formula, Node, Operation, Value, parse_formula
from tracker.engine.actions.action import Effects
from tracker.engine.actions.facts import holds_by_conditions
from tracker.engine.actions.mechanics import AttributeRoll
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack
from tracker.engine.combatants.combatant import Combatant, Profile
from tracker.engine.combatants.combinations import Combination
from tracker.engine.combatants.conditions import MAX_EFFECT, Condition, Save
from tracker.engine.rolls import Modifier
from tracker.engine.rules.questions import Asking
from tracker.rulesets.from_file.game.conditions import amounts, conditions_of, trait_of
from tracker.rulesets.from_file.game.definition import Definition, names_in
from tracker.rulesets.from_file.game.sheet import Fighter, GameSheet
from tracker.rulesets.from_file.game.weapons import Routines, Weapon
from tracker.text import keyword


@dataclass(slots=True, eq=False)
class Cache:
    stats: dict[str, Node] = field(default_factory=dict)
    life: tuple[int, int] | None = None  # With its maximum, once a formula has read either.
    in_force: tuple[Condition, ...] | None = None
    # By an ability's name and level: as it was written, and with its caster's numbers filled in.
    spells: dict[tuple[str, int], tuple[Ability, Ability]] = field(default_factory=dict)
    on_hit: dict[tuple[str, int], Effects] = field(default_factory=dict)  # By weapon and level.
    saves: dict[tuple[Save, str], Callable[[], Asking[AttributeRoll]]] = field(default_factory=dict)
    speed: float | None = None
    has_provisos: bool | None = None
    threat: float | None = None
    routines: Routines | None = None
    combinations: tuple[list[Combination], frozenset[str]] | None = None
    charges: list[tuple[int, Weapon]] | None = None
    initiative: RollPlan | None = None
    # By the target's id, and the number of attacks already made in the turn.
    usual_attacks: dict[tuple[int, int, tuple[str, ...]], Attack] = field(default_factory=dict)
    # By the attack, whether it is in reach and the attacks made: its plans, and the target's cache.
    attack_plans: dict[tuple[Attack, bool, int], Any] = field(default_factory=dict)

    def __reduce__(self) -> tuple[object, ...]:
        return Cache, ()  # The forecast's process fills its own.


def cache_of(who: Profile) -> Cache:
    cache = who.cache if type(who) is Combatant else None
    if type(cache) is not Cache or (cache.life and cache.life != (who.life, who.max_life)):
        cache = Cache()
        if isinstance(who, Combatant):
            who.cache = cache
    return cache


NO_NAMES: Mapping[str, Node] = MappingProxyType({})


def life_names(game: Definition) -> set[str]:
    return {"life", "max_life", keyword(game.life)}


def reads_any(game: Definition, rules: object, names: set[str]) -> bool:
    """Says whether a formula among the rules, or any derived stat, may read one of the names."""
    words = set(re.findall(r"\w+", str(rules).lower())) | names_in(*game.derived.values())
    return bool(words & names)


class Calculator:
    def __init__(self, game: Definition) -> None:
        self._derived = {name: parse_formula(text) for name, text in game.derived.items()}
        self._life_names, self._move = ("life", keyword(game.life)), game.movement.move
        self._own_names, self._flags = {*game.stats, *game.derived}, set(game.flag_names)
        counts_as = game.dying and game.dying.counts_as
        self._while_down = (conditions_of(game)[keyword(counts_as)],) if counts_as else ()

    def unless_own(self, words: Mapping[str, int]) -> dict[str, Node]:
        """Returns the words of ours for which the game has no stat of the same name."""
        own = self._own_names
        return {name: each for name, each in words.items() if name.removeprefix(TARGET) not in own}

    def in_force(self, who: Profile[GameSheet]) -> tuple[Condition, ...]:
        """Returns its conditions, and as conditions too its traits and the state of dying."""
        cache = cache_of(who)
        if cache.in_force is None:
            traits = [
                trait_of(each)
                for each in who.abilities
                if each.always and each.goes_by_conditions and holds_by_conditions(each, who)
            ]
            is_down = who.player and who.status == "unconscious" and not who.life
            cache.in_force = (*who.conditions, *traits, *(self._while_down if is_down else ()))
        return cache.in_force

    def modifiers(self, who: Profile[GameSheet], effect: str, sign: int = 1) -> list[Modifier]:
        in_force = self.in_force(who)
        return amounts(in_force, effect, sign) if in_force else []

    def total(self, who: Profile[GameSheet], effect: str) -> int:
        return sum([amount for _, amount in self.modifiers(who, effect)])

    def stat(self, who: Profile[GameSheet], name: str) -> Node:
        """Returns a stat with conditions applied. It is a number unless the stat has dice."""
        cache = cache_of(who).stats
        if name not in cache:
            if name in self._life_names or name == "max_life":
                cache_of(who).life = who.life, who.max_life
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

    def value(
        self,
        text: str,
        who: Profile[GameSheet],
        target: Fighter | None = None,
        given: Mapping[str, Node] = NO_NAMES,
    ) -> Node:
        formula = parse_formula(text)
        return value_of(formula, self._filled_in(formula, who, target, given))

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
        if name in self._flags:
            levels = [each.level or 1 for each in self.in_force(who) if name in each.parts]
            return int(who.player) if name == "is_pc" else max(levels, default=0)
        written = getattr(who.sheet, name)
        value: Node = written
        if written is None:
            value = self.value(self._derived[name].text, who)
        elif isinstance(written, str):
            value = self.value(written, who)
        for condition, amount in self.modifiers(who, name):
            if name == self._move and amount == -MAX_EFFECT:
                return 0
            value = (
                value + amount
                if isinstance(value, int)
                else Operation(value, "+", Value(condition, amount))
            )
        return value
