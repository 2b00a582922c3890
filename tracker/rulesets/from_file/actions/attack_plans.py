"""An attack's formulas, filled in for its attacker, its target and its weapon, and their dice."""

from dataclasses import replace
from functools import cached_property, lru_cache, partial

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import parse_formula
from tracker.engine.actions.action import Effects
from tracker.engine.actions.mechanics import DamageRolls, RolledAmount, damage_roll
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.events.combat import Tested
from tracker.engine.rolls import NO_MODIFIERS, Modifier, Modifiers
from tracker.engine.rules.questions import CALLED_TOTAL, TOTAL, Asking, Phrase, RollRequest
from tracker.engine.rules.rule_cache import cached_rule
from tracker.rulesets.from_file.actions.aiming import COVER, EDGES
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.game.calculator import Calculator
from tracker.rulesets.from_file.game.conditions import amounts, dice_amounts, edge_of, trait_of
from tracker.rulesets.from_file.game.definition import (
    DOUBLE,
    DOUBLE_DICE,
    AttackRule,
    in_favour,
    is_as_good_as,
    is_roll_under,
    worst_success,
)
from tracker.rulesets.from_file.game.rolling import (
    FormulaResult,
    roll_plan,
    with_dice_added,
    with_edge,
)
from tracker.rulesets.from_file.game.sheet import GameFight


class AttackPlans:
    """Works out each of an attack's rolls on first use, so that a failing one blocks no other."""

    def __init__(
        self,
        rule: AttackRule,
        calculator: Calculator,
        arsenal: Arsenal,
        fight: GameFight,
        attack: Attack,
    ) -> None:
        self.rule, self._calculator, self.attack = rule, calculator, attack
        who, target = (fight.combatants[each] for each in attack.both)
        # Copies, since the plans are worked out later and outlive this copy of the fight.
        self._who, self._target = replace(who), replace(target)
        self.weapon = arsenal.weapon_of(self._who, attack.weapon, attack.level)
        self.is_called_out = arsenal.calls_totals(who) and not self.weapon.name
        traits = [trait_of(each) for each in who.abilities if each.name in attack.traits]
        self._own = [each for each in calculator.in_force(who) if each.name not in attack.lapsed]
        self._own += traits
        self._theirs = calculator.in_force(target)
        self.effects: Effects | None = None  # What a hit does, once `on_hit` has compiled it.
        self._distance = int(fight.battlefield.distance(self._who, self._target))
        # Where there are no distances, it goes by the weapon.
        is_in_reach = fight.battlefield.in_reach(who, target)
        self.is_near = is_in_reach if fight.battlefield.has_distances else self.weapon.is_close

    @cached_property
    def edge(self) -> int:
        exposed = "exposed_near" if self.is_near else "exposed_far"
        reasons = [*amounts(self._own, "advantage"), *amounts(self._theirs, exposed)]
        reasons += [each for each in self.attack.circumstances if each[0] in EDGES]
        return edge_of(reasons) if self.rule.advantage else 0

    @cached_property
    def roll(self) -> RollPlan:
        return with_edge(self._plan(self.rule.roll or "0"), self.edge, self.rule.hits)

    @cached_property
    def added_dice(self) -> list[tuple[str, str]]:
        return dice_amounts(self._own, "test")

    @cached_property
    def circumstances(self) -> list[Modifier]:
        """Returns cover and the GM's bonus, which are missing from a player's called total."""
        changes = dict(self.attack.circumstances)
        amounts = [(COVER, -self.rule.cover * changes.get(COVER, 0)), ("GM", changes.get("GM", 0))]
        return in_favour(self.rule.hits, [each for each in amounts if each[1]])

    @cached_property
    def added_to_roll(self) -> list[Modifier]:
        return in_favour(self.rule.hits, amounts(self._own, "test")) + self.circumstances

    @cached_property
    def against(self) -> RollPlan:
        return self._plan(self.rule.against or "0")

    @cached_property
    def critical(self) -> int | None:
        return self._plan(self.rule.critical).total([]) if self.rule.critical else None

    @cached_property
    def is_always_critical(self) -> bool:
        return self.is_near and bool(amounts(self._theirs, "critical_near"))

    @cached_property
    def stopped(self) -> list[Modifier]:
        """Returns what the target's conditions take off the damage."""
        return amounts(self._theirs, "protection", -1)

    @cached_property
    def added_to_damage(self) -> list[Modifier]:
        return amounts(self._own, "damage") + self.stopped

    @cached_property
    def fumble(self) -> int | None:
        return self._plan(self.rule.fumble).total([]) if self.rule.fumble else None

    @cached_property
    def damage(self) -> list[tuple[RollPlan, str]]:
        return self._by_type(self.rule.damage, 1)

    @cached_property
    def critical_damage(self) -> list[tuple[RollPlan, str]]:
        """Plans a critical hit's damage. Damage that is simply doubled is rolled as usual."""
        how = self.rule.critical_damage
        formula = self.rule.damage if how in (DOUBLE, DOUBLE_DICE) else how
        return self._by_type(formula, 2 if how == DOUBLE_DICE else 1)

    @cached_property
    def typical_damage(self) -> int:
        return max(0, sum(plan.typical for plan, _ in self.damage))

    def _by_type(self, formula: str, dice_times: int) -> list[tuple[RollPlan, str]]:
        """Plans the damage by type. The game's formula covers the first, and others are added."""
        (_, kind), *others = self.weapon.parts
        others += [(dice, kind) for _, dice in dice_amounts(self._own, "damage") if dice[0] != "-"]
        less = "".join(dice for _, dice in dice_amounts(self._own, "damage") if dice[0] == "-")
        formula = f"({formula}) {less}" if less else formula
        added = [
            (self._calculator.plan(dice, self._who, dice_times=dice_times), each)
            for dice, each in others
        ]
        return [(self._plan(formula, dice_times), kind), *added]

    def _plan(self, formula: str, dice_times: int = 1) -> RollPlan:
        given = {
            "attack.bonus": self.weapon.bonus,
            "attack.damage": parse_formula(self.weapon.parts[0][0]).tree,
            "distance": self._distance,
        }
        return self._calculator.plan(formula, self._who, self._target, given, dice_times)


@cached_rule
def roll_test(plans: AttackPlans, /) -> Asking[Tested]:
    rule, attack = plans.rule, plans.attack
    who, target = attack.both
    if rule.roll is None:
        return Tested(attack, (), (Blow(who, target),), is_automatic=True)
    wording = _wording(attack)
    request = RollRequest(who, "test", CALLED_TOTAL, NO_MODIFIERS, (target,), wording)
    if plans.is_called_out:
        request.modifiers = Modifiers.of(*plans.circumstances)
        request.defence, request.called = request.modifiers.total, TOTAL
        if plans.edge:  # Its player rolls, and has to be told.
            request.wording += (f", with {'advantage' if plans.edge > 0 else 'disadvantage'}",)
        called = yield from request.ask()
        mine = FormulaResult(called.total, (called,))
    else:
        mine = yield from roll_plan(plans.roll, request, *plans.added_to_roll)

    if (natural := mine.natural) is not None:
        if plans.fumble is not None and is_as_good_as(rule.hits, plans.fumble, natural):
            return Tested(attack, mine.shown_rolls, (), is_fumble=True)
        if plans.critical is not None and is_as_good_as(rule.hits, natural, plans.critical):
            return Tested(attack, mine.shown_rolls, (Blow(who, target, is_critical=True),))
    if plans.added_dice and not plans.is_called_out:
        mine = yield from with_dice_added(mine, request, plans.added_dice, rule.hits)
    rolls, needed = mine.shown_rolls, None
    if plans.against.dice:
        defence = RollRequest(target, "defence", "", about=(who,), wording=wording)
        theirs = yield from roll_plan(plans.against, defence)
        rolls, mark = rolls + theirs.shown_rolls, worst_success(rule.hits, theirs.total)
    else:
        mark = needed = worst_success(rule.hits, plans.against.total([]))
    hits = is_as_good_as(rule.hits, mine.total, mark)
    blows = (Blow(who, target, plans.is_always_critical),) if hits else ()
    return Tested(
        attack, rolls, blows, (), needed, is_roll_under(rule.hits), is_automatic=not rolls
    )


@lru_cache(maxsize=256)
def planned_damage(plans: AttackPlans, blow: Blow) -> DamageRolls:
    kinds = [kind for _, kind in plans.damage]
    parts = [(partial(_roll_damage, plans, blow, at), kind) for at, kind in enumerate(kinds)]
    return DamageRolls(parts, plans.weapon.magical)


@cached_rule
def _roll_damage(plans: AttackPlans, blow: Blow, index: int, /) -> Asking[RolledAmount]:
    """Rolls one part of a blow's damage, before the target's defences against its type."""
    plan, kind = (plans.critical_damage if blow.is_critical else plans.damage)[index]
    request = damage_roll(blow, "", NO_MODIFIERS, waits=not index)
    if index:
        request.wording += (f" ({kind})",)
    else:
        request.defence = sum(amount for _, amount in plans.stopped)
    total, rolls, working = yield from roll_plan(
        plan, request, *([] if index else plans.added_to_damage)
    )
    if blow.is_critical and plans.rule.critical_damage == DOUBLE:
        total, is_last = 2 * total, index + 1 == len(plans.damage)
        working = ", ".join(filter(None, (working, "doubled" if is_last else "")))
    return RolledAmount(max(0, total), rolls, working)


def _wording(attack: Attack) -> Phrase:
    weapon = f" ({attack.weapon})" if attack.weapon else ""
    return attack.attacker, " attacks ", attack.defender, weapon
