"""Aiming a shot or a throw in `adventure`."""

from math import inf

from tracker.engine.actions.attacks import Attacks
from tracker.engine.actions.targets import in_range
from tracker.engine.combatants.attack import Attack, Blow, pair_of
from tracker.engine.events import Event
from tracker.engine.events.combat import Paired
from tracker.engine.events.combatant import SheetChanged
from tracker.engine.pending import RuleCommand
from tracker.engine.rules.budget import end_turn
from tracker.engine.rules.commands import ANYWAY, check_sight, named_in, turn_holder
from tracker.errors import Refusal
from tracker.rulesets.adventure.actions.mechanics import MECHANICS
from tracker.rulesets.adventure.derived_stats import mean_melee_damage
from tracker.rulesets.adventure.melee.front import ward_at_hand
from tracker.rulesets.adventure.melee.locks import lock_test, targetable_enemies
from tracker.rulesets.adventure.phases import DAMAGE, TEST
from tracker.rulesets.adventure.ranges import COVER, RANGES
from tracker.rulesets.adventure.sheet import (
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
)
from tracker.rulesets.adventure.tactics import formation
from tracker.rulesets.common.options import keeps_formation


class AdventureAttacks(Attacks[AdventureSheet, AdventureOptions]):
    def suggested_target(
        self, fight: AdventureFight, who: AdventureCombatant
    ) -> AdventureCombatant | None:
        """Returns the nearest enemy in sight, preferring one neither locked nor in cover."""
        battlefield = fight.battlefield
        enemies = in_range(fight, who, targetable_enemies(fight, who), None if swoops(who) else inf)
        if swoops(who):
            return max(
                enemies, key=lambda at: mean_melee_damage(fight, who, at) / at.life, default=None
            )
        enemies.sort(key=lambda enemy: battlefield.distance(who, enemy))
        if keeps_formation(fight, who):
            return formation.best_shot(fight, who, enemies)
        if battlefield.paths:
            enemies.sort(key=lambda enemy: fight.has_cover(who, enemy))
        is_locked = lock_test(fight)
        unlocked = (enemy for enemy in enemies if not is_locked(fight, enemy))
        return next(unlocked, enemies[0] if enemies else None)

    def spend(self, fight: AdventureFight, attack: Attack) -> list[Event]:
        sheet = fight.combatants[attack.attacker].sheet
        if attack.thrown:
            return _let_go_of_weapon(fight.combatants[attack.attacker])
        if not (sheet.ranged and sheet.ranged.ammo):
            return []
        ranged = sheet.ranged.changed(ammo=sheet.ranged.ammo - 1)
        summary = "" if ranged.ammo else "is out of ammunition"
        return [SheetChanged(attack.attacker, sheet.changed(ranged=ranged), summary)]

    def hypothetical_attack(
        self, one: AdventureCombatant, other: AdventureCombatant, length: int | None
    ) -> Attack:
        if length is None:
            return Attack(one.id, other.id, "melee")
        _check_can_shoot(one)
        return _shot(one, other, length)

    def aim(self, fight: AdventureFight, command: RuleCommand) -> Attack:
        shooter = turn_holder(fight)
        if swoops(shooter):
            return self._aim_swoop(fight, shooter, command)
        _check_can_shoot(shooter)
        return self._aim_shot(fight, shooter, command)

    def begin(self, fight: AdventureFight, command: RuleCommand) -> list[Event]:
        attack = self.aim(fight, command)
        if attack.style != "melee":
            return self.engage(fight, attack)
        return [Paired((pair_of(*attack.both),)), *end_turn(turn_holder(fight))]

    def _aim_swoop(
        self, fight: AdventureFight, flier: AdventureCombatant, command: RuleCommand
    ) -> Attack:
        target = self.target_of(fight, flier, command)
        if not fight.battlefield.in_reach(flier, target):
            raise Refusal(
                f"{target.name} is out of {flier.name}'s reach. Move beside it first. "
                f"To overrule: pair #{flier.id}, #{target.id}"
            )
        guard = next((each for each in fight.order if ward_at_hand(fight, each) is target), None)
        return Attack(flier.id, (guard or target).id, "melee")

    def ruled(self, fight: AdventureFight, attack: Attack, blows: tuple[Blow, ...]) -> list[Event]:
        if attack.style == "melee" and not fight.attack:
            raise Refusal("A swoop only locks. Take it, and rule on the blow in the melee.")
        return super().ruled(fight, attack, blows)

    def aim_throw(self, fight: AdventureFight, command: RuleCommand) -> Attack:
        """Aims a throw. The command names the thrower before the target, unless it has the turn."""
        if len(command.who) > 2:
            raise Refusal("Name one target.")
        if len(command.who) == 2:
            thrower, command = named_in(fight, command)[0], command._replace(who=command.who[1:])
        else:
            thrower = turn_holder(fight)
        if not (weapon := thrower.sheet.weapon):
            raise Refusal(f"{thrower.name} has no weapon in hand.")
        if (weapon.is_natural or thrower.nature != "sentient") and ANYWAY not in command.words:
            raise Refusal(
                f"{thrower.name} cannot throw its {weapon.name}. "
                f"To overrule, add the word {ANYWAY}."
            )
        return self._aim_shot(fight, thrower, command)._replace(thrown=(weapon.name, weapon.damage))

    def _aim_shot(
        self, fight: AdventureFight, shooter: AdventureCombatant, command: RuleCommand
    ) -> Attack:
        target = self.target_of(fight, shooter, command)
        bands = [band for band in RANGES.bands if band.name in command.words]
        if len(bands) > 1:
            raise Refusal("A shot has one range band.")
        if ANYWAY not in command.words:
            check_sight(fight, shooter, target)
        metres = bands[0].typical if bands else fight.battlefield.distance(shooter, target)
        shot = _shot(shooter, target, metres)
        words = command.words
        if fight.has_cover(shooter, target):
            words = (COVER, *words)
        raised = [(word, RANGES.hindrances[word]) for word in words if word in RANGES.hindrances]
        raised += [("GM", number) for number in command.numbers]
        return shot._replace(difficulty=(*shot.difficulty, *raised))

    def attack_for_command(self, fight: AdventureFight, command: RuleCommand) -> Attack | None:
        if command.name == "move" and fight.turn is not None:
            who = fight.combatants[fight.turn]
            enemy = RANGES.enemy_met(fight, who, RANGES.plan_move(fight, who, command))
            return Attack(fight.turn, enemy, "melee") if enemy else None
        if command.name == "throw":
            return self.aim_throw(fight, command)
        return super().attack_for_command(fight, command)


ATTACKS = AdventureAttacks(MECHANICS, TEST, DAMAGE)


def swoops(who: AdventureCombatant) -> bool:
    """Says whether its attack is a swoop, by which a flier locks with one enemy for a round."""
    return who.flying and not who.sheet.can_shoot


def _shot(shooter: AdventureCombatant, target: AdventureCombatant, metres: float) -> Attack:
    band = RANGES.shot_band(metres)
    return Attack(shooter.id, target.id, "shot", ((f"{band.name} range", band.difficulty),))


def _let_go_of_weapon(who: AdventureCombatant) -> list[Event]:
    sheet = who.sheet
    if not sheet.weapon:
        return []
    summary = f"is without the {sheet.weapon.name}"
    if sheet.spare:
        summary += f" (swap takes up the {sheet.spare.name})"
    thrown = (*sheet.thrown, sheet.weapon)
    return [SheetChanged(who.id, sheet.changed(weapon=None, thrown=thrown), summary)]


def _check_can_shoot(who: AdventureCombatant) -> None:
    if not who.sheet.ranged:
        raise Refusal(
            f"{who.name} has nothing to shoot or throw. Move, or: set #{who.id} ranged NAME"
        )
    if not who.sheet.can_shoot:
        raise Refusal(f"{who.name} is out of ammunition. To overrule: set #{who.id} ammo 1")
