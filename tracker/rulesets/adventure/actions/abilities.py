"""What abilities need of `adventure`: its opposed roll, its armour and its casting roll."""

from tracker.engine.combatants.abilities import Ability
from tracker.engine.rolls import Modifiers
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.engine.ruleset import AttributeRoll, Casting
from tracker.rulesets.adventure.actions import magic
from tracker.rulesets.adventure.actions.dice import opposed_roll
from tracker.rulesets.adventure.derived_stats import (
    REACH,
    attribute_modifiers,
    derived_stats,
    why_no_casting,
)
from tracker.rulesets.adventure.phases import MACHINE
from tracker.rulesets.adventure.sheet import (
    ATTRIBUTES,
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
)
from tracker.rulesets.adventure.tactics import formation
from tracker.rulesets.common.abilities import BaseAbilities
from tracker.rulesets.common.conditions import CONDITIONS
from tracker.rulesets.common.options import keeps_formation


class AdventureAbilities(BaseAbilities[AdventureSheet, AdventureOptions]):
    attributes = ATTRIBUTES
    has_spells = True

    def attribute_roll(
        self,
        fight: AdventureFight,
        who: AdventureCombatant,
        attribute: str,
        difficulty: int,
        purpose: str,
    ) -> Asking[AttributeRoll]:
        known = next(each for each in ATTRIBUTES if each == attribute)
        modifiers = attribute_modifiers(fight, who, known)
        request = RollRequest(who.id, purpose, "2d6", modifiers, is_check=True)
        return opposed_roll(request, Modifiers.of(("difficulty", difficulty)))

    def protection(self, fight: AdventureFight, who: AdventureCombatant) -> Modifiers:
        return derived_stats(fight, who).protection

    def least_damage(self, fight: AdventureFight) -> int:
        return fight.options.min_damage

    def cast(
        self, fight: AdventureFight, user: AdventureCombatant, ability: Ability
    ) -> Asking[Casting]:
        if ability.spell is None:
            return super().cast(fight, user, ability)
        return magic.casting_roll(user, ability.spell, ability.name)

    def priority(
        self, fight: AdventureFight, user: AdventureCombatant, enemy: AdventureCombatant
    ) -> float:
        return formation.priority(enemy) if keeps_formation(fight, user) else 1

    def fights_this_turn(self, fight: AdventureFight, who: AdventureCombatant) -> bool:
        ground, move = fight.battlefield, 0 if who.holds else derived_stats(fight, who).move
        return any(
            (who.sheet.can_shoot or ground.distance(who, enemy) <= REACH + move)
            and ground.can_see(who, enemy)
            for enemy in fight.enemies_of(who)
        )

    def first_dice(self, user: AdventureCombatant, ability: Ability) -> str:
        return super().first_dice(user, ability) if ability.spell is None else "2d6"

    def why_unusable(self, user: AdventureCombatant, ability: Ability) -> str | None:
        drained = None if ability.spell is None else why_no_casting(user)
        return super().why_unusable(user, ability) or drained

    def warnings(
        self, fight: AdventureFight, user: AdventureCombatant, ability: Ability
    ) -> list[str]:
        of_spell = [] if ability.spell is None else magic.spell_warnings(user, ability.spell)
        return super().warnings(fight, user, ability) + of_spell


ABILITIES = AdventureAbilities(MACHINE, CONDITIONS)
