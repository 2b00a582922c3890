"""A spell with its caster's numbers filled in."""

from functools import partial

from tracker.engine.actions.costs import cast_at, with_more
from tracker.engine.combatants.abilities import AVERAGE_DIFFICULTY, Ability
from tracker.rulesets.from_file.game.calculator import Calculator, cache_of
from tracker.rulesets.from_file.game.definition import Definition
from tracker.rulesets.from_file.game.sheet import Fighter
from tracker.rulesets.from_file.game.weapons import Weapon


class Spells:
    def __init__(self, game: Definition, calculator: Calculator) -> None:
        self._rule, self._calculator = game.spells, calculator

    def cast_by(self, who: Fighter, ability: Ability, level: int) -> Ability:
        """Returns the ability at that level, with the caster's difficulty, attack and bonus."""
        if ability.level is None and not (ability.adds_bonus or ability.attack == "spell"):
            return ability
        kept = cache_of(who).spells
        written, cast = kept.get((ability.name, level), (None, ability))
        if written is not ability:
            cast = self._with_numbers(who, cast_at(ability, level))
            kept[ability.name, level] = ability, cast
        return cast

    def _with_numbers(self, who: Fighter, ability: Ability) -> Ability:
        if not (rule := self._rule):
            return ability
        number = partial(self._calculator.number, who=who)
        if ability.level is not None and ability.difficulty == AVERAGE_DIFFICULTY:
            ability = ability.changed(difficulty=number(rule.difficulty))
        if ability.attack == "spell":
            ability = ability.changed(attack=number(rule.attack))
        if ability.adds_bonus and (bonus := number(rule.bonus)):
            ability = with_more(ability.changed(adds_bonus=False), str(bonus))
        return ability

    def as_weapon(self, who: Fighter, ability: Ability, level: int) -> Weapon:
        """Returns an ability that makes an attack roll as a weapon, whose rider is all the rest."""
        cast = self.cast_by(who, ability, level)
        rest = cast.changed(damage=None, heal=None, attack=None, only_if=None, unless=None, do=())
        return Weapon.model_construct(
            name=cast.name,
            bonus=int(cast.attack or 0),
            damage=str(cast.damage),
            type=cast.damage_type,
            reach=(cast.range or None) if cast.as_melee else None,
            range=None if cast.as_melee else cast.range or None,
            magical=cast.magical or cast.level is not None,
            on_hit=(rest,) if rest.has_effect else None,
        )
