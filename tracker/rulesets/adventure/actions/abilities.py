"""When an ability can be used in `adventure`, and when it is worth it."""

from tracker.engine.actions.abilities import Abilities
from tracker.engine.combatants.abilities import Ability
from tracker.rulesets.adventure.actions import magic
from tracker.rulesets.adventure.actions.mechanics import MECHANICS
from tracker.rulesets.adventure.derived_stats import (
    REACH,
    derived_stats,
    why_no_casting,
)
from tracker.rulesets.adventure.sheet import (
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
)
from tracker.rulesets.adventure.tactics import formation
from tracker.rulesets.common.conditions import CONDITIONS
from tracker.rulesets.common.options import keeps_formation


class AdventureAbilities(Abilities[AdventureSheet, AdventureOptions]):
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

    def first_dice(self, user: AdventureCombatant | None, ability: Ability) -> str:
        return super().first_dice(user, ability) if ability.spell is None else "2d6"

    def why_unusable(self, user: AdventureCombatant, ability: Ability) -> str | None:
        drained = None if ability.spell is None else why_no_casting(user)
        return super().why_unusable(user, ability) or drained

    def warnings(
        self, fight: AdventureFight, user: AdventureCombatant, ability: Ability
    ) -> list[str]:
        of_spell = [] if ability.spell is None else magic.spell_warnings(user, ability.spell)
        return super().warnings(fight, user, ability) + of_spell


ABILITIES = AdventureAbilities(MECHANICS, CONDITIONS)
