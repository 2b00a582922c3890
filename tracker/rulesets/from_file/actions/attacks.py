"""The test and the damage of an attack, by the game's formulas."""

import re
from functools import partial

from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Engaged, Tested
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import NO_MODIFIERS
from tracker.engine.rules.commands import RuleCommandSpec, Who, turn_holder
from tracker.engine.rules.phases import PhaseMachine
from tracker.engine.rules.questions import CALLED_TOTAL, TOTAL, Asking
from tracker.engine.ruleset import DamageParts
from tracker.errors import Refusal
from tracker.rulesets.common.attacks import BaseAttacks, damage_roll
from tracker.rulesets.common.facing import faced_by
from tracker.rulesets.from_file.actions import aiming
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.actions.attack_plans import (
    AttackPlans,
    roll_damage,
    roll_damage_part,
    roll_test,
)
from tracker.rulesets.from_file.actions.harm import Harm
from tracker.rulesets.from_file.game.calculator import Calculator, cache_of
from tracker.rulesets.from_file.game.definition import AttackRule, Definition
from tracker.rulesets.from_file.game.sheet import Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.phases import DAMAGE, TEST
from tracker.text import keyword


class GameAttacks(BaseAttacks[GameSheet, Options]):
    def __init__(
        self, game: Definition, machine: PhaseMachine, calculator: Calculator, harm: Harm
    ) -> None:
        super().__init__(machine, TEST, DAMAGE)
        self._game, self._calculator, self._harm = game, calculator, harm
        self.arsenal, self._lists_attacks = Arsenal(game, calculator), game.lists_attacks
        texts = game.attack.model_dump().values() if game.attack else ()
        words = set(re.findall(r"\w+", " ".join(map(str, texts)).lower()))
        self._reads_life_or_distance = bool(
            words & {"life", "max_life", keyword(game.life), "distance"}
        )
        self.switches = (*aiming.ADVANTAGES,) if game.attack and game.attack.advantage else ()

    @property
    def _rule(self) -> AttackRule:
        if not self._game.attack:
            raise Refusal(f"The {self._game.name} rules resolve no attacks. Use damage and heal.")
        return self._game.attack

    def weapon_names(self, who: Fighter) -> list[str]:
        return [each.name for each in self.arsenal.listed(who)]

    def suggested_target(self, fight: GameFight, who: Fighter) -> Fighter | None:
        faced = faced_by(fight, who)
        if faced and (not fight.battlefield.has_distances or self.can_attack(fight, who, faced)):
            return faced
        enemies = fight.enemies_of(who)
        if fight.battlefield.has_distances:
            enemies = [each for each in enemies if self.can_attack(fight, who, each)] or enemies
        return aiming.preferred_target(fight, who, enemies)

    def can_attack(self, fight: GameFight, who: Fighter, target: Fighter) -> bool:
        weapon = aiming.next_weapon(self.arsenal, fight, who, target)
        return weapon is not None and self.arsenal.reaches(fight, who, weapon, target)

    def aim(self, fight: GameFight, command: RuleCommand) -> Attack:
        who, _ = turn_holder(fight), self._rule
        if not self.switches and {*aiming.ADVANTAGES, *aiming.SHORT_FORMS} & {*command.words}:
            raise Refusal(f"The {self._game.name} rules have no advantage.")
        target = self.target_of(fight, who, command)
        return aiming.aimed_attack(
            self.arsenal, fight, who, target, command.words, sum(command.numbers)
        )

    def usual_attack(self, fight: GameFight, who: Fighter, target: Fighter) -> Attack:
        """That of the turn's holder on an enemy, with the weapon that is due."""
        if fight.battlefield.has_distances:
            return aiming.aimed_attack(self.arsenal, fight, who, target, (), 0)
        kept = cache_of(who).usual_attacks
        if (key := (target.id, fight.attacks_made)) not in kept:
            kept[key] = aiming.aimed_attack(self.arsenal, fight, who, target, (), 0)
        return kept[key]

    def hypothetical_attack(self, one: Fighter, other: Fighter, length: int | None) -> Attack:
        (close, far), _ = self.arsenal.routines(one), self._rule
        routine = (close or far) if length is None or length <= self.arsenal.reach else far
        if not routine or self.arsenal.calls_totals(one):
            raise Refusal(
                f"{one.name} has no {'' if length is None else 'such '}attack on its sheet."
            )
        if length is not None and length > self.arsenal.reach:
            farthest = max(each.range or 0 for each in routine)
            if not (routine := tuple(each for each in routine if length <= (each.range or 0))):
                unit = self._game.movement.measure.name
                raise Refusal(f"That is out of range: {one.name} attacks up to {farthest} {unit}.")
        return aiming.attack_with(one, other, routine[0])

    def attacks_per_turn(self, fight: GameFight, attack: Attack) -> int:
        who, target = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        close, far = self.arsenal.routines(who)
        if len(close) <= 1 and len(far) <= 1:  # As for most, so the forecast is spared the rest.
            return 1
        if not self.arsenal.weapon_of(who, attack.weapon).is_close:
            return len(far)
        return len(aiming.routine_against(self.arsenal, fight, who, target) or close)

    def first_dice(self, fight: GameFight, attack: Attack) -> str:
        """Those that may be typed as soon as the attack is suggested."""
        if self.arsenal.calls_totals(fight.combatants[attack.attacker]):
            return TOTAL
        plans = self._plans(fight, attack)
        plan = plans.roll if self._rule.roll else plans.damage[0][0]
        return plan.dice[0] if plan.dice else ""

    def typical_damage(self, fight: GameFight, attack: Attack) -> int:
        return self._plans(fight, attack).typical_damage

    def test(self, fight: GameFight, attack: Attack) -> Asking[Tested]:
        return roll_test(self._plans(fight, attack))

    def damage(self, fight: GameFight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
        plans, target = self._plans(fight, attack), fight.combatants[blow.target]
        if plans.is_called_out or self._has_lost_its_attacks(fight.combatants[blow.striker]):
            return (yield from self._called_damage(blow, target))
        parts, rolls, working = yield from roll_damage(plans, blow)
        amount, defences = self._harm.after_defences(target, parts, plans.weapon.magical)
        working = ", ".join(filter(None, [working, defences]))
        return self._harm.wound(
            target, amount, "blow", rolls, blow.striker, working and f"{working} = {amount}"
        )

    def damage_parts(self, fight: GameFight, attack: Attack, blow: Blow) -> DamageParts | None:
        plans, target = self._plans(fight, attack), fight.combatants[blow.target]
        if len(plans.damage) == 1:
            return None

        def amount(index: int) -> Asking[int]:
            return (yield from roll_damage_part(plans, blow, index)).total

        def after_defences(rolled: int, kind: str) -> int:
            return self._harm.after_defences(target, [(rolled, kind)], plans.weapon.magical)[0]

        rolls = [(partial(amount, index), kind) for index, (_, kind) in enumerate(plans.damage)]
        return DamageParts(rolls, after_defences, target.life + self._harm.temporary_life(target))

    def drop_if_invalid(self, fight: GameFight) -> list[Event] | None:
        """Also gives the attack another weapon if a ruling has taken its own away."""
        if (events := super().drop_if_invalid(fight)) or not (attack := fight.attack):
            return events
        who, target = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        if attack.weapon in (self.weapon_names(who) or [""]):
            if self._has_lost_its_attacks(who) and not fight.blows:
                return self.drop_untried(fight, attack)
            return None
        weapon = aiming.next_weapon(self.arsenal, fight, who, target)
        name = weapon.name if weapon else ""
        how = f"is made with its {name}" if name else "goes on without a weapon on its sheet"
        return [Engaged(attack._replace(weapon=name)), Noted(f"{who.name}'s attack {how}.", False)]

    def _has_lost_its_attacks(self, who: Fighter) -> bool:
        return self._lists_attacks and not (who.player or who.sheet.attacks)

    def _called_damage(self, blow: Blow, target: Fighter) -> Asking[list[Event]]:
        request = damage_roll(blow, CALLED_TOTAL, NO_MODIFIERS)
        request.called, request.damage_types = "damage", self._game.damage_types
        if self._harm.heeds_types(target):
            request.called += f" and its type, as in 9 {request.damage_types[0]}"
        called = yield from request.ask()
        parts = called.shown.by_type or [(max(0, called.total), "")]
        amount, defences = self._harm.after_defences(target, parts, is_magical=False)
        working = defences and f"{defences} = {amount}"
        return self._harm.wound(target, amount, "blow", (called,), blow.striker, working)

    def commands(self) -> list[RuleCommandSpec[GameFight]]:
        critical = RuleCommandSpec(
            "crit",
            "Rule that the attack is a critical hit",
            self._rule_critical,
            Who(optional=True),
            is_about_open_step=True,
        )
        return [*super().commands(), critical] if self._rule.critical else super().commands()

    def _rule_critical(self, fight: GameFight, command: RuleCommand) -> list[Event]:
        attack = fight.attack or self.aim(fight, command)
        return self.ruled(fight, attack, (Blow(*attack.both, is_critical=True),))

    def _plans(self, fight: GameFight, attack: Attack) -> AttackPlans:
        """Kept for as long as neither's stats change, since the forecast asks again and again."""
        who, target = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        if self._reads_life_or_distance:
            return AttackPlans(self._rule, self._calculator, self.arsenal, fight, attack)
        kept, theirs = cache_of(who).attack_plans, cache_of(target)
        key = attack, fight.battlefield.in_reach(who, target)
        plans: AttackPlans
        plans, kept_for = kept.get(key, (None, None))
        if kept_for is not theirs:
            plans = AttackPlans(self._rule, self._calculator, self.arsenal, fight, attack)
            kept[key] = plans, theirs
        return plans
