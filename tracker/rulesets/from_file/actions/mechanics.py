"""How a game from a file rolls its attacks and saves, and what damage does in it."""

import re
from dataclasses import replace
from functools import partial

from tracker.dice.damage_types import MAGICAL
from tracker.dice.formulas import parse_formula
from tracker.engine.actions.mechanics import (
    AttributeRoll,
    DamageRolls,
    Mechanics,
    RolledAmount,
    TypedAmounts,
    damage_roll,
)
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.events.combatant import LifeChanged, SheetChanged, StatusChanged
from tracker.engine.rolls import NO_MODIFIERS, Modifiers, RollResult
from tracker.engine.rules.life import hurt
from tracker.engine.rules.questions import CALLED_TOTAL, TOTAL, Asking, RollRequest
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.common.conditions import condition_modifiers
from tracker.rulesets.from_file.actions.attack_plans import AttackPlans, planned_damage, roll_test
from tracker.rulesets.from_file.actions.budget import GameBudget
from tracker.rulesets.from_file.dying import count_saves, is_down
from tracker.rulesets.from_file.game.calculator import Calculator, cache_of
from tracker.rulesets.from_file.game.definition import (
    AttackRule,
    Definition,
    in_favour,
    is_as_good_as,
    worst_success,
)
from tracker.rulesets.from_file.game.rolling import roll_plan
from tracker.rulesets.from_file.game.sheet import NONMAGICAL, Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.phases import machine_for
from tracker.text import keyword


class GameMechanics(Mechanics[GameSheet, Options]):
    def __init__(self, game: Definition, calculator: Calculator, budget: GameBudget) -> None:
        super().__init__(machine_for(game), budget)
        self._game, self._calculator, self.arsenal = game, calculator, budget.arsenal
        self.attributes = tuple(game.save.stats) if game.save else ()
        formulas = (game.save.roll, game.save.against) if game.save else ()
        self.has_difficulty = any("difficulty" in parse_formula(each).names for each in formulas)
        texts = game.attack.model_dump().values() if game.attack else ()
        words = set(re.findall(r"\w+", " ".join(map(str, texts)).lower()))
        changing = {"life", "max_life", keyword(game.life), "distance"}
        self._reads_life_or_distance = bool(words & changing)

    @property
    def attack_rule(self) -> AttackRule:
        if not self._game.attack:
            raise Refusal(f"The {self._game.name} rules resolve no attacks. Use damage and heal.")
        return self._game.attack

    def plans(self, fight: GameFight, attack: Attack) -> AttackPlans:
        """Returns the attack's formulas. They are kept until either combatant's stats change."""
        who, target = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        if self._reads_life_or_distance:
            return AttackPlans(self.attack_rule, self._calculator, self.arsenal, fight, attack)
        kept, theirs = cache_of(who).attack_plans, cache_of(target)
        key = attack, fight.battlefield.in_reach(who, target)
        plans: AttackPlans
        plans, kept_for = kept.get(key, (None, None))
        if kept_for is not theirs:
            plans = AttackPlans(self.attack_rule, self._calculator, self.arsenal, fight, attack)
            kept[key] = plans, theirs
        return plans

    def attack_test(self, fight: GameFight, attack: Attack) -> Asking[Tested]:
        return roll_test(self.plans(fight, attack))

    def attack_damage(self, fight: GameFight, attack: Attack, blow: Blow) -> DamageRolls:
        plans = self.plans(fight, attack)
        if self.arsenal.lists_none(fight.combatants[blow.striker]):
            return DamageRolls([(partial(self._called_damage, fight, blow), "")])
        return planned_damage(plans, blow)

    def _called_damage(self, fight: GameFight, blow: Blow) -> Asking[RolledAmount]:
        request = damage_roll(blow, CALLED_TOTAL, NO_MODIFIERS)
        request.called, request.damage_types = "damage", self._game.damage_types
        if self.heeds_types(fight.combatants[blow.target]):
            request.called += f" and its type, as in 9 {request.damage_types[0]}"
        called = yield from request.ask()
        return RolledAmount(max(0, called.total), (called,))

    def attribute_roll(
        self, fight: GameFight, who: Fighter, attribute: str, difficulty: int, purpose: str
    ) -> Asking[AttributeRoll]:
        rule = self._game.save
        assert rule
        given = {
            "stat": self._calculator.value(rule.stats[attribute], who),
            "difficulty": difficulty,
        }
        plan = self._calculator.plan(rule.roll, who, given=given)
        named = tuple(
            (attribute.upper() if name == "stat" else name, each) for name, each in plan.modifiers
        )
        extra = in_favour(
            rule.hits, condition_modifiers(who, "test") + condition_modifiers(who, "save")
        )
        request = RollRequest(who.id, purpose, "", is_check=True)
        request.takes_any_total = who.player and not (named or extra)
        if request.takes_any_total and self.arsenal.calls_totals(who):
            request.called = TOTAL
        mine = yield from roll_plan(plan._replace(modifiers=named), request, *extra)
        against = RollRequest(None, "resistance", "", about=(who.id,), is_check=True)
        theirs = yield from roll_plan(
            self._calculator.plan(rule.against, who, given=given), against
        )
        needed = worst_success(rule.hits, theirs.total)
        rolls = mine.shown_rolls + theirs.shown_rolls
        if mine.rolls and not theirs.rolls:
            rolls = (rolls[0]._replace(label=f"{purpose} against {needed}"), *rolls[1:])
        return AttributeRoll(rolls, is_as_good_as(rule.hits, mine.total, needed))

    def protection(self, fight: GameFight, who: Fighter) -> Modifiers:
        armour = ("armour", -self._calculator.number(self._game.armour, who))
        return Modifiers.of(armour, *condition_modifiers(who, "protection", -1))

    def life_to_lose(self, who: Fighter) -> int:
        return who.life and who.life + self.temporary_life(who)

    def heeds_types(self, who: Fighter) -> bool:
        sheet = who.sheet
        return bool(self._game.damage_types and (sheet.resists or sheet.immune or sheet.vulnerable))

    def after_defences(
        self, who: Fighter, parts: TypedAmounts, is_magical: bool
    ) -> tuple[int, str]:
        """Applies immunity, resistance and vulnerability to each type of damage on its own."""
        sheet = who.sheet
        if not self.heeds_types(who):
            return sum([amount for amount, _ in parts]), ""
        by_type: dict[str, int] = {}
        for amount, kind in parts:
            by_type[kind] = by_type.get(kind, 0) + amount
        total, texts, is_changed = 0, [], False
        for kind, amount in by_type.items():
            plain, text = kind.removeprefix(MAGICAL), f"{amount} {kind}".strip()
            names = {plain} if is_magical or plain != kind else {plain, NONMAGICAL + plain}
            if names & {*sheet.immune}:
                amount, text = 0, f"{text} ignored"
            if amount and names & {*sheet.resists}:
                amount, text = amount // 2, f"{text} halved"
            if amount and names & {*sheet.vulnerable}:
                amount, text = amount * 2, f"{text} doubled"
            total, is_changed = total + amount, is_changed or amount != by_type[kind]
            texts.append(text)
        return total, " + ".join(texts) if is_changed else ""

    def temporary_life(self, who: Fighter) -> int:
        return who.sheet.temp if self._game.temporary_life else 0

    def wound(
        self,
        who: Fighter,
        amount: int,
        cause: str,
        rolls: tuple[RollResult, ...] = (),
        by: int | None = None,
        working: str = "",
    ) -> list[Event]:
        amount = min(amount, MAX_LIFE)
        absorbed = min(amount, self.temporary_life(who))
        through = amount - absorbed
        events = hurt(who, through, cause, rolls, by, working)
        sheet = who.sheet
        if absorbed:
            change = events[0]
            assert isinstance(change, LifeChanged)
            text = f"{working}, " if working else ""
            events[0] = replace(
                change, amount=amount, working=f"{text}{absorbed} on temporary life"
            )
            sheet = sheet.changed(temp=sheet.temp - absorbed)
            events.append(SheetChanged(who.id, sheet, ""))
        if (dying := self._game.dying) and who.player and who.status != "dead" and through:
            if through - who.life >= who.max_life:
                events = [each for each in events if not isinstance(each, StatusChanged)]
                events.append(StatusChanged(who.id, "dead", "the damage left over is all its life"))
            elif is_down(who):
                events += count_saves(dying, who, sheet, failed=1)
        return events
