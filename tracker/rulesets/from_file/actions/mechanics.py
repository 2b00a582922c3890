"""How a game from a file rolls its attacks and saves, and what damage does in it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import cast

from tracker.caching import cached_by_identity
from tracker.dice.damage_types import MAGICAL
from tracker.dice.formulas import TARGET, parse_formula
from tracker.engine.actions.action import BLOW, BLOW_CAUSE, WEAPON_DAMAGE, Effects
from tracker.engine.actions.compiling import compile_rider, fate_of
from tracker.engine.actions.facts import facts_hold
from tracker.engine.actions.mechanics import (
    AttributeRoll,
    DamageRolls,
    Mechanics,
    RolledAmount,
    TypedAmounts,
    damage_roll,
)
from tracker.engine.actions.swallowing import tallied
from tracker.engine.battlefield.terrain import COVER
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack, Blow, Outcome
from tracker.engine.combatants.conditions import MAX_EFFECT, Condition, Save
from tracker.engine.combatants.facts import FELLED, hit_mark
from tracker.engine.combatants.sheet import Options
from tracker.engine.events import Event
from tracker.engine.events.combat import Tested
from tracker.engine.events.combatant import Harmed, LifeChanged, Marked, SheetChanged, StatusChanged
from tracker.engine.events.triggers import SetOff
from tracker.engine.pending import Happening
from tracker.engine.rolls import NO_MODIFIERS, Modifiers, RollResult
from tracker.engine.rules.life import heal, hurt
from tracker.engine.rules.questions import CALLED_TOTAL, Asking
from tracker.errors import Refusal
from tracker.files.fields import MAX_LIFE
from tracker.rulesets.from_file.actions.aiming import attack_with, hindrances
from tracker.rulesets.from_file.actions.attack_plans import (
    AttackPlans,
    attacks_made,
)
from tracker.rulesets.from_file.actions.attribute_rolls import AttributeRolls
from tracker.rulesets.from_file.actions.budget import GameBudget
from tracker.rulesets.from_file.actions.outcomes import Outcomes
from tracker.rulesets.from_file.actions.sight import Sight
from tracker.rulesets.from_file.actions.tracks import Tracks
from tracker.rulesets.from_file.dying import count_saves, is_down
from tracker.rulesets.from_file.game.calculator import Calculator, cache_of, life_names, reads_any
from tracker.rulesets.from_file.game.conditions import amounts, at_level, conditions_of
from tracker.rulesets.from_file.game.definition import (
    DOUBLE_DICE,
    DROPS,
    AttackRule,
    Definition,
    is_as_good_as,
    is_roll_under,
    worst_success,
)
from tracker.rulesets.from_file.game.sheet import NONMAGICAL, Fighter, GameFight, GameSheet
from tracker.rulesets.from_file.game.weapons import Weapon
from tracker.rulesets.from_file.phases import machine_for
from tracker.text import keyword


class GameMechanics(Mechanics[GameSheet, Options]):
    is_from_a_file = True

    def __init__(self, game: Definition, calculator: Calculator, budget: GameBudget) -> None:
        super().__init__(machine_for(game), budget)
        self._game, self._calculator, self.arsenal = game, calculator, budget.arsenal
        self.game_budget = budget
        self._rolls = AttributeRolls(game, calculator, self.arsenal)
        self._sight = Sight(game, calculator)
        self.conditions = conditions_of(game)
        self.rules = {keyword(name): rule for name, rule in game.conditions.items()}
        self.tracks = Tracks(game, calculator)
        self.exits = {name for name, rule in self.rules.items() if rule.becomes}
        self.outcomes = Outcomes(game, calculator, self.conditions)
        self.outcome_names = tuple(each.name for _, _, each in game.all_outcomes)
        self.stands_at_zero = game.at_zero not in DROPS
        self.has_triggers = bool(game.triggers)
        self.has_casters = game.spells is not None
        if game.concentration:
            self.concentration = self.conditions[keyword(game.concentration.condition)]
        self.attributes = tuple(game.save.stats) if game.save else ()
        formulas = (game.save.roll, game.save.against) if game.save else ()
        self.has_difficulty = any("difficulty" in parse_formula(each).names for each in formulas)
        texts = [*game.attack.model_dump().values()] if game.attack else []
        self._reads_life_or_distance = reads_any(game, texts, {*life_names(game), "distance"})
        self._counts_attacks = reads_any(game, texts, {"attacks_made"})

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
        made = attacks_made(fight, attack) if self._counts_attacks else 0
        key = attack, fight.battlefield.in_reach(who, target), made
        plans: AttackPlans
        plans, kept_for = kept.get(key, (None, None))
        if kept_for is not theirs:
            plans = AttackPlans(self.attack_rule, self._calculator, self.arsenal, fight, attack)
            kept[key] = plans, theirs
        return plans

    def attack_test(self, fight: GameFight, attack: Attack) -> Asking[Tested]:
        return self.plans(fight, attack).test()

    def attack_damage(self, fight: GameFight, attack: Attack, blow: Blow) -> DamageRolls:
        plans = self.plans(fight, attack)
        if not plans.weapon.name and self.arsenal.lists_none(fight.combatants[blow.striker]):
            return DamageRolls([(partial(self._called_damage, fight, blow), "")])
        return plans.damage_rolls(blow)

    def _called_damage(self, fight: GameFight, blow: Blow) -> Asking[RolledAmount]:
        request = damage_roll(blow, CALLED_TOTAL, NO_MODIFIERS)
        request.called, request.damage_types = "damage", self._game.damage_types
        if self.heeds_types(fight.combatants[blow.target]):
            request.called += f" and its type, as in 9 {request.damage_types[0]}"
        called = yield from request.ask()
        return RolledAmount(max(0, called.total), (called,))

    def on_hit(self, fight: GameFight, attack: Attack) -> Effects:
        who, key = fight.combatants[attack.attacker], (attack.weapon, attack.level)
        compiled = cache_of(who).on_hit
        if key not in compiled:
            compiled[key] = self._compile_hit(self.arsenal.weapon_of(who, *key))
        return compiled[key]

    def _compile_hit(self, weapon: Weapon) -> Effects:
        doubles = self.attack_rule.critical_damage == DOUBLE_DICE
        riders = [compile_rider(each, self.conditions, doubles) for each in weapon.on_hit or ()]
        bare = [each.ability for each in riders if each.ability.damage is None]
        fate = tuple([at for each in bare for at in fate_of(each, self.conditions)])
        return (WEAPON_DAMAGE._replace(on_drop=fate), *riders) if riders else BLOW

    def on_outcome(
        self, fight: GameFight, attack: Attack, outcome: Outcome, usual: Effects = ()
    ) -> Effects:
        if not outcome.name:
            return usual
        return self.outcomes.of_attack(self.plans(fight, attack), usual, outcome)

    def after_save(
        self, who: Fighter, user: int | None, usual: Effects, outcome: Outcome
    ) -> Effects:
        return self.outcomes.of_save(who, user, usual, outcome)

    def with_traits(self, fight: GameFight, attack: Attack) -> Attack:
        """Returns the attack with the attacker's traits and conditions that count for it."""
        who, target = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        lapsed = self._out_of_sight(fight, who) + self._sight.lapsed(fight, who, target)
        if who.conditions and (fight.turn != who.id or not self.is_melee(fight, attack)):
            lapsed += [name for name, _ in amounts(who.conditions, "own_blows_only")]
        lapsed += [TARGET + name for name in self._sight.lapsed(fight, target, who)]
        attack = attack._replace(lapsed=tuple(lapsed)) if lapsed else attack
        if fight.zones and (edges := self._sight.through_zones(fight, who, target)):
            attack = attack._replace(circumstances=(*attack.circumstances, *edges))
        for each in _counted_by_attack(who.abilities):
            if each.when and (
                self.arsenal.calls_totals(who) or fight.has_used_up_this_turn(who.id, each)
            ):
                continue
            if facts_hold(self, fight, each, who, target, attack):
                attack = attack._replace(traits=(*attack.traits, each.name))
        return attack

    def _sees(self, fight: GameFight, who: Fighter, other_id: int) -> bool:
        other = fight.combatants[other_id]
        return (
            other.in_play
            and fight.battlefield.can_see(who, other)
            and self.can_make_out(fight, who, other)
        )

    def can_make_out(self, fight: GameFight, who: Fighter, other: Fighter) -> bool:
        return self._sight.can_make_out(fight, who, other)

    def has_effect(self, who: Fighter, effect: str) -> bool:
        return bool(self._calculator.modifiers(who, effect))

    def _out_of_sight(self, fight: GameFight, who: Fighter) -> list[str]:
        """Names its conditions that count only in sight of a source which it cannot see."""
        return [
            each.name
            for each in who.conditions
            if each.source
            and "sight" in self.needs_of(each)
            and not self._sees(fight, who, each.source)
        ]

    def needs_of(self, condition: Condition) -> set[str | None]:
        """Returns what the condition, or any part of it, needs of its source."""
        return {self.rules[part].needs_source for part in condition.parts if part in self.rules}

    def ability_attack(
        self, fight: GameFight, user: Fighter, target: Fighter, ability: Ability
    ) -> Attack:
        level = ability.level or 0
        weapon = self.arsenal.weapon_of(user, ability.name, level)
        changes = (
            hindrances(self.arsenal, fight, user, target, weapon)
            if fight.options.has_full_turns
            else []
        )
        changes += [(COVER, 1)] if fight.has_cover(user, target) else []
        attack = attack_with(user, target, weapon, tuple(changes))._replace(level=level)
        return self.with_traits(fight, attack)

    def edge(self, fight: GameFight, attack: Attack) -> int:
        return self.plans(fight, attack).edge

    def is_melee(self, fight: GameFight, attack: Attack) -> bool:
        who, target = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        return self.arsenal.is_melee(fight, who, self.arsenal.weapon_of(who, attack.weapon), target)

    def settle_hit(self, fight: GameFight) -> Asking[None]:
        attack = fight.attack
        assert attack
        is_cancelled = yield from self.interrupt(
            fight, Happening("before a hit", *attack.both[::-1])
        )
        if turned := self.checked_again(fight):
            yield [turned]
        elif is_cancelled:
            yield [Tested(attack, (), (), is_automatic=True)]

    def checked_again(self, fight: GameFight) -> Tested | None:
        """Returns a new result if the blow would fare otherwise against what its target has now."""
        hit, hits = fight.last_hit, self.attack_rule.hits
        if not (
            hit
            and hit.rolls
            and hit.needed is not None
            and fight.blows
            and hit.attack == fight.attack
        ):
            return None
        plans = self.plans(fight, hit.attack)
        needed = worst_success(hits, against := plans.against.total([]))
        if plans.has_outcome:
            natural = next((at.shown.total for at in hit.rolls if at.purpose == "test"), None)
            outcome, blow = plans.judged(hit.rolls[-1].total, natural, against)
            if needed == hit.needed or blow == fight.blows[0]:
                return None
            blows, is_under = (blow,) if blow else (), is_roll_under(hits)
            return Tested(hit.attack, (), blows, (), needed, is_under, True, outcome=outcome)
        if is_as_good_as(hits, hit.rolls[-1].total, needed):
            return None
        return Tested(hit.attack, (), (), (), needed, is_roll_under(hits), is_automatic=True)

    @property
    def checks(self) -> tuple[str, ...]:
        return self._rolls.checks

    def attribute_roll(
        self, fight: GameFight, who: Fighter, attribute: str, difficulty: int, purpose: str
    ) -> Asking[AttributeRoll]:
        return self._rolls.check(who, attribute, difficulty, purpose)

    def save_roll(
        self, fight: GameFight, who: Fighter, save: Save, purpose: str
    ) -> Asking[AttributeRoll]:
        fails_for = fight.options.has_full_turns and self._rolls.bound_to_fail(who, save)
        if fails_for:
            return _failed(fails_for)
        return self._rolls.save(who, save, purpose, tuple(self._out_of_sight(fight, who)))

    def contest_roll(
        self, fight: GameFight, who: Fighter, choices: Sequence[str]
    ) -> Asking[RolledAmount]:
        return self._rolls.contest(who, choices)

    def passive_score(self, who: Fighter, choices: Sequence[str]) -> int:
        return self._rolls.passive(who, choices)

    def can_be_attacked(self, fight: GameFight, who: Fighter) -> bool:
        return who.in_play or bool(
            self._game.dying and fight.options.has_full_turns and is_down(who)
        )

    def can_affect(self, ability: Ability, who: Fighter) -> bool:
        dying = self._game.dying
        if dying and dying.counts_as and ability.damage is not None and is_down(who):
            return True
        return super().can_affect(ability, who)

    def stabilised(self, who: Fighter) -> list[Event]:
        dying = self._game.dying
        return count_saves(dying, who, who.sheet, dying.needed) if dying and is_down(who) else []

    def can_be_healed(self, who: Fighter, is_magical: bool) -> bool:
        needs_magic = self.has_effect(who, "only_magic_heals")
        return not self.has_effect(who, "no_healing") and (is_magical or not needs_magic)

    def as_set_on(self, who: Fighter, condition: Condition) -> Condition | None:
        if who.sheet.immune and set(condition.parts) & {*who.sheet.immune} - {
            *self._game.damage_types
        }:
            return None
        had = [each.level for each in who.conditions if each.name == condition.name]
        return self.at_level(condition, had[0] + 1) if condition.level and had else condition

    def at_level(self, condition: Condition, level: int) -> Condition:
        rule = self.rules.get(keyword(condition.name))
        if not (rule and rule.levels):
            return super().at_level(condition, level)
        if level > len(rule.levels) and level > condition.level + 1:
            raise Refusal(f"{condition.name} has {len(rule.levels)} levels.")
        return at_level(rule, condition.name, level)._replace(source=condition.source)

    def protection(self, fight: GameFight, who: Fighter) -> Modifiers:
        armour = ("armour", -self._calculator.number(self._game.armour, who))
        return Modifiers.of(armour, *self._calculator.modifiers(who, "protection", -1))

    def life_to_lose(self, who: Fighter) -> int:
        if self.tracks.are_in_use:
            return self.tracks.damage_to_drop(who) + self.temporary_life(who)
        return who.life and who.life + self.temporary_life(who)

    def add_to_track(
        self, fight: GameFight, who: Fighter, track: str, by: RolledAmount
    ) -> list[Event]:
        return self.tracks.added_to(fight, who, {track: by.total}, by.working)

    def is_dropped_by(self, who: Fighter, damage: int, added: Mapping[str, int]) -> bool:
        return self.tracks.drops(who, max(0, damage - self.temporary_life(who)), added)

    def heeds_types(self, who: Fighter) -> bool:
        sheet = who.sheet
        if sheet.resists or sheet.immune or sheet.vulnerable:
            return bool(self._game.damage_types)
        return bool(who.conditions or who.abilities) and bool(
            self._resisted(who) or self._absorbed(who) or _asks_types(who.abilities)
        )

    def _resisted(self, who: Fighter) -> set[str]:
        """Returns the types of damage that its conditions and traits make it resist."""
        return _types_after("resists_", self._calculator.in_force(who))

    def _absorbed(self, who: Fighter) -> set[str]:
        """Returns the types of damage that heal it, and do it no harm."""
        return _types_after("absorbs_", self._calculator.in_force(who))

    def after_defences(
        self, who: Fighter, parts: TypedAmounts, is_magical: bool
    ) -> tuple[int, str]:
        """Applies immunity, resistance and vulnerability to each type of damage on its own."""
        sheet = who.sheet
        if not self.heeds_types(who):
            return parts[0][0] if len(parts) == 1 else sum([amount for amount, _ in parts]), ""
        by_type: dict[str, int] = {}
        for amount, kind in parts:
            by_type[kind] = by_type.get(kind, 0) + amount
        total, texts, is_changed, resisted = 0, [], False, self._resisted(who)
        for kind, amount in by_type.items():
            plain, text = kind.removeprefix(MAGICAL), f"{amount} {kind}".strip()
            names = {plain} if is_magical or plain != kind else {plain, NONMAGICAL + plain}
            if names & {*sheet.immune, *self._absorbed(who)}:
                amount, text = 0, f"{text} ignored"
            if amount and (names & {*sheet.resists, *resisted} or "all" in resisted):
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
        fight: GameFight,
        who: Fighter,
        amount: int,
        cause: str,
        rolls: tuple[RollResult, ...] = (),
        by: int | None = None,
        working: str = "",
        parts: TypedAmounts = (),
        is_critical: bool = False,
    ) -> list[Event]:
        amount = min(amount, MAX_LIFE)
        absorbed = min(amount, self.temporary_life(who))
        through = amount - absorbed
        lost = self.tracks.life_lost(who, through) if self.tracks.are_in_use else through
        events = hurt(fight.options, who, lost, cause, rolls, by, working)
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
        if who.player and (dying := self._game.dying) and who.status != "dead" and through:
            if lost - who.life >= who.max_life:
                events = [each for each in events if not isinstance(each, StatusChanged)]
                events.append(StatusChanged(who.id, "dead", "the damage left over is all its life"))
            elif is_down(who):
                events += count_saves(dying, who, sheet, failed=1 + is_critical)
        if self.tracks.are_in_use:
            sheets = [sheet, *[each.sheet for each in events if isinstance(each, SheetChanged)]]
            events = self.tracks.after_wound(
                fight, who, cast(GameSheet, sheets[-1]), through, events
            )
        if (who.abilities or who.conditions) and who.life > lost and (taken := self._absorbed(who)):
            gain = sum(each for each, kind in parts if kind.removeprefix(MAGICAL) in taken)
            if gain and self.can_be_healed(who, True):
                events += heal(replace(who, life=who.life - lost), gain, cause)
        if by and cause == BLOW_CAUSE and fight.attack and fight.combatants[by].abilities:
            events += _record_of_hit(fight, fight.attack, fight.combatants[by], who)
        if by and (fight.has_holds or lost >= who.life > 0) and fight.turn == by:
            events += self._remembered(fight, fight.combatants[by], who, amount, lost, cause)
        if who.abilities and amount and _asks_types(who.abilities):
            kinds = {kind.removeprefix(MAGICAL) for each, kind in parts if each} - {
                "",
                *sheet.immune,
            }
            events.append(Harmed(who.id, tuple(sorted(kinds)), is_critical, amount))
        return events

    def _remembered(
        self, fight: GameFight, striker: Fighter, who: Fighter, amount: int, lost: int, cause: str
    ) -> list[Event]:
        """Returns the marks of what one has done in its turn, where a rule of its own asks."""
        events = tallied(fight, striker, amount) if striker.inside == who.id else []
        asks = striker.abilities and any(
            at.kind == "felled" for each in striker.abilities if each.only_if for at in each.facts
        )
        is_blow = (
            asks and cause == BLOW_CAUSE and fight.attack and self.is_melee(fight, fight.attack)
        )
        if is_blow and lost >= who.life > 0:
            events.append(Marked(striker.id, FELLED, until="turn ends"))
        return events


@lru_cache(maxsize=256)
def _types_after(prefix: str, in_force: tuple[Condition, ...]) -> set[str]:
    effects = [name for each in in_force for name, _ in each.effects]
    return {name.removeprefix(prefix) for name in effects if name.startswith(prefix)}


@cached_by_identity
def _asks_types(abilities: tuple[Ability, ...]) -> bool:
    """Says whether an ability of its own depends on the damage that it takes."""
    facts = [fact for each in abilities if each.only_if or each.unless for fact in each.facts]
    return any(fact.kind in ("took", "damage is", "critical", "damage at most") for fact in facts)


@cached_by_identity
def _counted_by_attack(abilities: tuple[Ability, ...]) -> list[Ability]:
    """Returns the traits that may or may not count for an attack, and the triggers that join it."""
    return [
        each
        for each in abilities
        if (each.always and not each.goes_by_conditions) or each.only_adds_damage
    ]


@cached_by_identity
def _asks_of_hits(abilities: tuple[Ability, ...]) -> bool:
    return any(fact.kind == "hit with" for each in abilities for fact in each.facts)


def _record_of_hit(fight: GameFight, attack: Attack, striker: Fighter, who: Fighter) -> list[Event]:
    """Names the triggers that have joined the blow, and marks the hit if an ability asks."""
    if attack.attacker != striker.id:
        return []
    events: list[Event] = [
        SetOff(striker.id, each.name, (who.id,), striker.id, "hits")
        for each in (striker.abilities if attack.traits else ())
        if each.when and each.name in attack.traits
    ]
    if fight.turn == striker.id and _asks_of_hits(striker.abilities):
        events.append(Marked(striker.id, hit_mark(who.id, attack.weapon), until="turn ends"))
    return events


def _failed(condition: str) -> Asking[AttributeRoll]:
    yield from ()
    return AttributeRoll((), False, short_by=MAX_EFFECT, fails_for=condition)
