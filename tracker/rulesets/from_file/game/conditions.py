"""A game's own conditions, and which conditions and traits bear on a combatant."""

from collections.abc import Iterable, Sequence

from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.conditions import Condition
from tracker.engine.rolls import Modifier
from tracker.rulesets.from_file.game.definition import ConditionRule, Definition
from tracker.text import keyword


def conditions_of(game: Definition) -> dict[str, Condition]:
    """Returns the game's conditions under each of their spellings."""
    return {
        spelling: at_level(rule, name, 1)
        for name, rule in game.conditions.items()
        for spelling in (keyword(name), *rule.spellings)
    }


def at_level(rule: ConditionRule, name: str, level: int) -> Condition:
    """Returns the condition with the effects of its levels up to that one, if it has levels."""
    level = min(level, len(rule.levels))
    condition = Condition(
        name, until=rule.until or "", ends_when=rule.ends_when, escape=rule.escape, level=level
    )
    for effects in (rule.effects, *rule.levels[:level]):
        condition = condition.with_effects(effects, rule.helpless)
    return condition


def trait_of(ability: Ability) -> Condition:
    """Returns a trait's effects, or the damage that a trigger adds, as a condition of its name."""
    effects = {"damage": ability.damage or 0} if ability.when else ability.effects
    return Condition(ability.name).with_effects(effects, False)


def amounts(conditions: Iterable[Condition], effect: str, sign: int = 1) -> list[Modifier]:
    """Returns what the conditions add to the effect, each under its own name."""
    return [
        (each.name, sign * amount)
        for each in conditions
        for name, amount in each.effects
        if name == effect
    ]


def dice_amounts(conditions: Iterable[Condition], *effects: str) -> list[tuple[str, str]]:
    return [(each.name, dice) for each in conditions for name, dice in each.dice if name in effects]


def edge_of(reasons: Sequence[Modifier]) -> int:
    """Returns 1 for advantage and -1 for disadvantage. Any number of each cancel."""
    return any(amount > 0 for _, amount in reasons) - any(amount < 0 for _, amount in reasons)
