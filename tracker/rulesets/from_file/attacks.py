"""The test and the damage of an attack, by the game's formulas."""

import re
from typing import cast

from tracker.engine.attack import Attack, Blow
from tracker.engine.commands import RuleCommandSpec, Who
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.guards import turn_holder
from tracker.engine.pending import RuleCommand
from tracker.engine.phases import PhaseMachine
from tracker.engine.questions import CALLED_TOTAL, TOTAL, Asking, Phrase, RollRequest
from tracker.engine.rolls import NO_MODIFIERS, Modifiers, RollResult
from tracker.engine.sheet import Options
from tracker.errors import Refusal
from tracker.rulesets.common.attacks import BaseAttacks, damage_roll
from tracker.rulesets.from_file import aiming
from tracker.rulesets.from_file.arsenal import Arsenal
from tracker.rulesets.from_file.attack_plans import AttackPlans
from tracker.rulesets.from_file.comparisons import is_as_good_as, is_roll_under, worst_success
from tracker.rulesets.from_file.definition import DOUBLE, AttackRule, Definition
from tracker.rulesets.from_file.harm import Harm
from tracker.rulesets.from_file.phases import DAMAGE, TEST
from tracker.rulesets.from_file.rolling import FormulaResult, roll_plan
from tracker.rulesets.from_file.sheet import Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.values import Values, cache_of
from tracker.text import keyword


class GameAttacks(BaseAttacks[GameSheet, Options]):
    def __init__(self, game: Definition, machine: PhaseMachine, values: Values, harm: Harm) -> None:
        super().__init__(machine, TEST, DAMAGE)
        self._game, self._values, self._harm = game, values, harm
        self.arsenal = Arsenal(game, values)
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
        rule, (who, target) = self._rule, attack.both
        if rule.roll is None:
            return Tested(attack, (), (Blow(who, target),), is_automatic=True)
        plans, wording = self._plans(fight, attack), _wording(attack)
        request = RollRequest(who, "test", CALLED_TOTAL, NO_MODIFIERS, (target,), wording)
        if self.arsenal.calls_totals(fight.combatants[who]):
            request.modifiers = Modifiers.of(*plans.circumstances)
            request.defence, request.called = request.modifiers.total, TOTAL
            called = yield from request.ask()
            mine = FormulaResult(called.total, (called,))
        else:
            mine = yield from roll_plan(plans.roll, request, *plans.added_to_roll)

        if (natural := mine.natural) is not None:
            if plans.fumble is not None and is_as_good_as(rule.hits, plans.fumble, natural):
                return Tested(attack, mine.shown_rolls, (), is_fumble=True)
            if plans.critical is not None and is_as_good_as(rule.hits, natural, plans.critical):
                return Tested(attack, mine.shown_rolls, (Blow(who, target, is_critical=True),))
        rolls, needed = mine.shown_rolls, None
        if plans.against.dice:
            defence = RollRequest(target, "defence", "", about=(who,), wording=wording)
            theirs = yield from roll_plan(plans.against, defence)
            rolls, mark = rolls + theirs.shown_rolls, worst_success(rule.hits, theirs.total)
        else:
            mark = needed = worst_success(rule.hits, plans.against.total([]))
        blows = (
            (Blow(who, target, plans.is_always_critical),)
            if is_as_good_as(rule.hits, mine.total, mark)
            else ()
        )
        return Tested(
            attack, rolls, blows, (), needed, is_roll_under(rule.hits), is_automatic=not rolls
        )

    def damage(self, fight: GameFight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
        who, target = fight.combatants[blow.striker], fight.combatants[blow.target]
        if self.arsenal.calls_totals(who):
            return (yield from self._called_damage(blow, target))
        plans = self._plans(fight, attack)
        parts: list[tuple[int, str]] = []
        rolls: tuple[RollResult, ...] = ()
        workings = []
        is_doubled = blow.is_critical and self._rule.critical_damage == DOUBLE
        for plan, kind in plans.critical_damage if blow.is_critical else plans.damage:
            request = damage_roll(blow, "", NO_MODIFIERS, waits=not parts)
            if parts:
                request.wording += (f" ({kind})",)
            else:
                request.defence = sum([amount for _, amount in plans.stopped])
            rolled = yield from roll_plan(plan, request, *([] if parts else plans.added_to_damage))
            parts.append((max(0, rolled.total) * (2 if is_doubled else 1), kind))
            rolls += rolled.rolls
            workings.append(rolled.working)
        amount, defences = self._harm.after_defences(target, parts, plans.weapon.magical)
        working = ", ".join(filter(None, [*workings, "doubled" if is_doubled else "", defences]))
        return self._harm.wound(
            target, amount, "blow", rolls, who.id, working and f"{working} = {amount}"
        )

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
            return AttackPlans(self._rule, self._values, self.arsenal, fight, attack)
        kept, theirs = cache_of(who), cache_of(target)
        key = attack, fight.battlefield.in_reach(who, target)
        plans, kept_for = kept.get(key, (None, None))
        if kept_for is not theirs:
            plans = AttackPlans(self._rule, self._values, self.arsenal, fight, attack)
            kept[key] = plans, theirs
        return cast(AttackPlans, plans)


def _wording(attack: Attack) -> Phrase:
    return (
        attack.attacker,
        " attacks ",
        attack.defender,
        f" ({attack.weapon})" if attack.weapon else "",
    )
