"""An attack's formulas, filled in for its attacker, its target and its weapon, and their dice."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial

from tracker.dice.evaluation import RollPlan
from tracker.dice.formulas import TARGET, Node, parse_formula
from tracker.engine.actions.mechanics import DamageRolls, RolledAmount, damage_roll
from tracker.engine.combatants.attack import Attack, Blow, Outcome
from tracker.engine.events.combat import Tested
from tracker.engine.rolls import NO_MODIFIERS, Modifier, Modifiers
from tracker.engine.rules.questions import CALLED_TOTAL, TOTAL, Asking, Phrase, RollRequest
from tracker.engine.rules.rule_cache import remembered
from tracker.errors import unknown_word
from tracker.rulesets.from_file.actions.aiming import COVER, EDGES
from tracker.rulesets.from_file.actions.arsenal import Arsenal
from tracker.rulesets.from_file.game.bands import (
    Band,
    Measure,
    band_of,
    grade_of,
    hitting_outcomes,
    margin_of,
)
from tracker.rulesets.from_file.game.calculator import NO_NAMES, Calculator
from tracker.rulesets.from_file.game.conditions import amounts, dice_amounts, edge_of, trait_of
from tracker.rulesets.from_file.game.definition import (
    DOUBLE,
    DOUBLE_DICE,
    AttackRule,
    OutcomeRule,
    in_favour,
    is_as_good_as,
    is_roll_under,
    names_in,
    worst_success,
)
from tracker.rulesets.from_file.game.rolling import (
    FormulaResult,
    roll_plan,
    with_dice_added,
    with_edge,
)
from tracker.rulesets.from_file.game.sheet import EXCEPT, GameFight
from tracker.text import keyword


def attacks_made(fight: GameFight, attack: Attack) -> int:
    """Returns how many attacks have gone before this one in its maker's turn."""
    return fight.combatants[attack.attacker].spent.attacks if fight.turn == attack.attacker else 0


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
        self._theirs = [
            at for at in calculator.in_force(target) if TARGET + at.name not in attack.lapsed
        ]
        self._made = attacks_made(fight, attack)
        self._damage_by_outcome: dict[tuple[bool, Outcome], list[tuple[RollPlan, str]]] = {}
        self._damage_rolls: dict[Blow, DamageRolls] = {}
        self._grades: dict[tuple[int, str], int] = {}
        self._distance = int(fight.battlefield.distance(self._who, self._target))
        # Where there are no distances, it goes by the weapon.
        is_in_reach = fight.battlefield.in_reach(who, target)
        self.is_near = is_in_reach if fight.battlefield.has_distances else self.weapon.is_close

    @cached_property
    def test(self) -> Callable[[], Asking[Tested]]:
        return remembered(partial(_roll_test, self))

    def damage_rolls(self, blow: Blow) -> DamageRolls:
        if blow not in self._damage_rolls:
            parts = [
                (remembered(partial(_roll_damage, self, blow, at)), kind)
                for at, (_, kind) in enumerate(self.damage)
            ]
            self._damage_rolls[blow] = DamageRolls(parts, self.counts_as_magical)
        return self._damage_rolls[blow]

    @cached_property
    def edge(self) -> int:
        return edge_of(self.edges)

    @cached_property
    def edges(self) -> list[Modifier]:
        """Returns each reason for advantage, or with an amount below 0 for disadvantage."""
        exposed = "exposed_near" if self.is_near else "exposed_far"
        reasons = [*amounts(self._own, "advantage"), *amounts(self._theirs, exposed)]
        reasons += [each for each in self.attack.circumstances if each[0] in EDGES]
        for stat in self.rule.blows_by[:1]:
            if (own := amounts(self._own, f"{stat}_attack_advantage")) and self._goes_by_force():
                reasons += own
        return reasons if self.rule.advantage else []

    def _goes_by_force(self) -> bool:
        """Says whether it is a blow or a throw, and goes by the first stat of `blows_by`."""
        who, weapon = self._who, self.weapon
        if (ability := who.find_ability(weapon.name)) and ability.level is not None:
            return False
        scores = [self._calculator.number(each, who) for each in self.rule.blows_by]
        is_blow = self.is_near if not weapon.name else weapon.is_close
        return (is_blow or weapon.name.startswith("thrown ")) and scores[0] == max(scores)

    @cached_property
    def always_hits(self) -> bool:
        return bool(amounts(self._own, "always_hits"))

    @cached_property
    def roll(self) -> RollPlan:
        return with_edge(self.plan(self.rule.roll or "0"), self.edge, self.rule.hits)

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
        return self.plan(self.rule.against or "0")

    @cached_property
    def critical(self) -> int | None:
        return self.plan(self.rule.critical).total([]) if self.rule.critical else None

    @cached_property
    def is_always_critical(self) -> bool:
        is_at_its_mercy = self.is_near and amounts(self._theirs, "critical_near")
        return bool(is_at_its_mercy or amounts(self._own, "always_critical"))

    @cached_property
    def counts_as_magical(self) -> bool:
        defences = (*self._target.sheet.resists, *self._target.sheet.immune)
        return self.weapon.magical or f"{EXCEPT}{self.weapon.material}" in defences

    @cached_property
    def stopped(self) -> list[Modifier]:
        """Returns what the target's conditions take off the damage."""
        return amounts(self._theirs, "protection", -1)

    @cached_property
    def added_to_damage(self) -> list[Modifier]:
        return amounts(self._own, "damage") + self.stopped

    @cached_property
    def fumble(self) -> int | None:
        return self.plan(self.rule.fumble).total([]) if self.rule.fumble else None

    @cached_property
    def damage(self) -> list[tuple[RollPlan, str]]:
        return self._by_type(self.rule.damage, 1)

    @cached_property
    def critical_damage(self) -> list[tuple[RollPlan, str]]:
        return self._planned(True, Outcome())

    def damage_of(self, blow: Blow) -> list[tuple[RollPlan, str]]:
        if not blow.outcome:
            return self.critical_damage if blow.is_critical else self.damage
        if (key := (blow.is_critical, blow.outcome)) not in self._damage_by_outcome:
            self._damage_by_outcome[key] = self._planned(*key)
        return self._damage_by_outcome[key]

    def _planned(self, is_critical: bool, outcome: Outcome) -> list[tuple[RollPlan, str]]:
        """Plans a blow's damage. That of a critical hit that simply doubles is rolled as usual."""
        how = self.rule.critical_damage if is_critical else DOUBLE
        formula = self.rule.damage if how in (DOUBLE, DOUBLE_DICE) else how
        margin, usual = outcome.margin or 0, None
        band = next((each for each in self.rule.outcomes if each.name == outcome.name), None)
        if band and band.damage and not band.spares_life:
            usual = self._calculator.value(formula, self._who, self._target, self._given(margin))
            formula = band.damage
        return self._by_type(formula, 2 if how == DOUBLE_DICE else 1, margin, usual)

    @cached_property
    def reads_margin(self) -> bool:
        rule = self.rule
        formulas = [each for outcome in rule.outcomes for each in outcome.amounts]
        formulas += [] if rule.critical_damage in (DOUBLE, DOUBLE_DICE) else [rule.critical_damage]
        is_ours = bool(self._calculator.unless_own({"margin": 0}))
        return is_ours and "margin" in names_in(rule.damage, *formulas)

    @cached_property
    def has_outcome(self) -> bool:
        """Says whether more matters of the roll than whether it hits."""
        return bool(self.rule.outcomes or self.rule.grades) or self.reads_margin

    def judged(self, total: int, natural: int | None, against: int) -> tuple[Outcome, Blow | None]:
        """Returns the outcome of a roll, and its blow if it hits."""
        rule, words = self.rule, ""
        measure = Measure(total, natural, margin_of(rule.hits, total, against))
        if rule.grades:
            mine, theirs = map(self._grade, (total, against), rule.graded_by)
            measure = Measure(total, natural, mine - theirs, (mine, theirs))
            words = f"{rule.grades[-1 - mine].name} against {rule.grades[-1 - theirs].name}"
        margin, is_critical = measure.margin, self.is_critical(natural)
        if self.is_fumble(natural):
            band = Band(rule.outcomes[-1] if rule.outcomes else None, False)
        elif is_critical:
            band, margin = Band(rule.outcomes[0] if rule.outcomes else None, True), max(0, margin)
        else:
            band = band_of(rule, measure, self._value)
        name = band.rule.name if band.rule else ""
        outcome = Outcome(name, margin if self.reads_margin else None, words)
        is_critical |= self.is_always_critical or bool(band.rule and band.rule.critical)
        return outcome, Blow(*self.attack.both, is_critical, outcome) if band.succeeds else None

    def ruled_blow(self, name: str = "", is_critical: bool = False) -> Blow:
        """Returns the hit that the GM has ruled: in the outcome of that name, or the plainest."""
        rule, least = self.rule, int(self.rule.hits in ("above", "below"))
        against, way = self.against.typical, -1 if is_roll_under(rule.hits) else 1

        def measure(margin: int) -> Measure:
            grades = (max(1, margin), max(1, margin) - margin) if rule.grades else None
            return Measure(against + way * margin, None, margin, grades)

        margins = hitting_outcomes(rule, lambda text: self._value(text, measure(least).words))
        named = {keyword(each.name): each for each in rule.outcomes if each.name in margins}
        if name and keyword(name) not in named:
            raise unknown_word("outcome of a hit", name, margins)
        found: list[tuple[OutcomeRule | None, int]]
        if name or (is_critical and named):
            picked = named[keyword(name)] if name else next(iter(named.values()))
            found = [(picked, margins[picked.name])]
        else:
            tried = sorted({least, *[each for each in margins.values() if each > least]})
            bands = [(band_of(rule, measure(each), self._value), each) for each in tried]
            hits = [(band.rule, margin) for band, margin in bands if band.succeeds]
            # A blow in return is no part of a plain hit, if the game has a hit without one.
            hits.sort(key=lambda hit: bool(hit[0] and (hit[0].attacker_takes or hit[0].critical)))
            found = hits or [(None, least)]
        band, margin = found[0]
        outcome = Outcome(band.name if band else "", margin if self.reads_margin else None)
        return Blow(*self.attack.both, is_critical or bool(band and band.critical), outcome)

    def is_fumble(self, natural: int | None) -> bool:
        if natural is None or self.fumble is None:
            return False
        return is_as_good_as(self.rule.hits, self.fumble, natural)

    def is_critical(self, natural: int | None) -> bool:
        if natural is None or self.critical is None:
            return False
        return is_as_good_as(self.rule.hits, natural, self.critical)

    def _grade(self, roll: int, stat: str) -> int:
        if (roll, stat) not in self._grades:
            value = self._value(stat, {})
            self._grades[roll, stat] = grade_of(self.rule.grades, roll, value, self._value)
        return self._grades[roll, stat]

    def _value(self, formula: str, words: Mapping[str, int]) -> int:
        given = self._given(0) | self._calculator.unless_own(words)
        return self._calculator.plan(formula, self._who, self._target, given).total([])

    @cached_property
    def typical_damage(self) -> int:
        return max(0, sum(plan.typical for plan, _ in self.damage))

    def _by_type(
        self, formula: str, dice_times: int, margin: int = 0, usual: Node | None = None
    ) -> list[tuple[RollPlan, str]]:
        """Plans the damage by type. The game's formula covers the first, and others are added."""
        (_, kind), *others = self.weapon.parts
        others += [(dice, kind) for _, dice in dice_amounts(self._own, "damage") if dice[0] != "-"]
        less = "".join(dice for _, dice in dice_amounts(self._own, "damage") if dice[0] == "-")
        formula = f"({formula}) {less}" if less else formula
        added = [
            (self._calculator.plan(dice, self._who, dice_times=dice_times), each)
            for dice, each in others
        ]
        given = self._given(margin) | ({} if usual is None else {"damage": usual})
        first = self._calculator.plan(formula, self._who, self._target, given, dice_times)
        return [(first, kind), *added]

    def plan(self, formula: str, given: Mapping[str, Node] = NO_NAMES) -> RollPlan:
        return self._calculator.plan(formula, self._who, self._target, {**self._given(0), **given})

    def _given(self, margin: int) -> dict[str, Node]:
        return self._calculator.unless_own({"margin": margin, "attacks_made": self._made}) | {
            "attack.bonus": self.weapon.bonus,
            "attack.damage": parse_formula(self.weapon.parts[0][0]).tree,
            "distance": self._distance,
        }


def _roll_test(plans: AttackPlans, /) -> Asking[Tested]:
    tested = yield from _roll_to_hit(plans)
    return replace(tested, edges=tuple(plans.edges)) if plans.edges and tested.rolls else tested


def _roll_to_hit(plans: AttackPlans) -> Asking[Tested]:
    rule, attack = plans.rule, plans.attack
    who, target = attack.both
    if rule.roll is None or plans.always_hits:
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
        mine = yield from roll_plan(plans.roll, request, *plans.added_to_roll, target=target)

    natural = mine.natural
    if not plans.has_outcome:
        if plans.is_fumble(natural):
            return Tested(attack, mine.shown_rolls, (), is_fumble=True)
        if plans.is_critical(natural):
            return Tested(attack, mine.shown_rolls, (Blow(who, target, is_critical=True),))
    if plans.added_dice and not plans.is_called_out:
        mine = yield from with_dice_added(mine, request, plans.added_dice, rule.hits)
    rolls, needed = mine.shown_rolls, None
    if plans.against.dice:
        defence = RollRequest(target, "defence", "", about=(who,), wording=wording)
        theirs = yield from roll_plan(plans.against, defence)
        rolls, against = rolls + theirs.shown_rolls, theirs.total
    else:
        needed = worst_success(rule.hits, against := plans.against.total([]))
    outcome, blow = None, None
    if plans.has_outcome:
        outcome, blow = plans.judged(mine.total, natural, against)
    elif is_as_good_as(rule.hits, mine.total, worst_success(rule.hits, against)):
        blow = Blow(who, target, plans.is_always_critical)
    return Tested(
        attack, rolls, (blow,) if blow else (), (), needed, is_roll_under(rule.hits),
        is_automatic=not rolls, is_fumble=plans.is_fumble(natural), outcome=outcome,
    )  # fmt: skip


def _roll_damage(plans: AttackPlans, blow: Blow, index: int, /) -> Asking[RolledAmount]:
    """Rolls one part of a blow's damage, before the target's defences against its type."""
    plan, kind = plans.damage_of(blow)[index]
    request = damage_roll(blow, "", NO_MODIFIERS, waits=not index)
    if index:
        request.wording += (f" ({kind})",)
    else:
        request.defence = sum(amount for _, amount in plans.stopped)
    total, rolls, working = yield from roll_plan(
        plan, request, *([] if index else plans.added_to_damage), target=blow.target
    )
    if blow.is_critical and plans.rule.critical_damage == DOUBLE:
        total, is_last = 2 * total, index + 1 == len(plans.damage)
        working = ", ".join(filter(None, (working, "doubled" if is_last else "")))
    return RolledAmount(max(0, total), rolls, working)


def _wording(attack: Attack) -> Phrase:
    weapon = f" ({attack.weapon})" if attack.weapon else ""
    return attack.attacker, " attacks ", attack.defender, weapon
