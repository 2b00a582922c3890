"""Plays an action, one effect after another. Each sees what those before it have done."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from tracker.dice.notation import split_bonus
from tracker.engine.actions.action import (
    BLOW_CAUSE,
    WEAPON_DAMAGE,
    Action,
    Cast,
    Check,
    CheckKind,
    Damage,
    EachTarget,
    Effects,
    EndCondition,
    GiveOrders,
    Heal,
    LeaveZone,
    Luck,
    Order,
    OwnRoll,
    Recharge,
    Remind,
    Save,
    SetCondition,
    SharedRoll,
    Use,
)
from tracker.engine.actions.mechanics import (
    CheckResult,
    DamageRolls,
    Mechanics,
    RolledAmount,
    TypedAmounts,
)
from tracker.engine.battlefield.areas import Area
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import Condition
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet, AmountRolled, SaveFailed, ZoneSet
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Checked, Disengaged, Engaged
from tracker.engine.events.combatant import ConditionEnded, ConditionSet, StatusChanged
from tracker.engine.events.flow import TurnSpent
from tracker.engine.events.triggers import OrdersGiven
from tracker.engine.pending import RuleCommand
from tracker.engine.rolls import Modifiers, RollResult
from tracker.engine.rules.durations import starting_now
from tracker.engine.rules.life import heal
from tracker.engine.rules.questions import Asking, RollRequest, one_after_another
from tracker.engine.state import Fight
from tracker.engine.zones import Zone
from tracker.files.fields import MAX_LIFE
from tracker.text import signed


class Scope(NamedTuple):
    """What an effect may read. Inside `EachTarget` or a blow, a scope has exactly one target."""

    mechanics: Mechanics
    fight: Fight
    name: str
    user: Combatant | None
    targets: Sequence[Combatant]
    shared: dict[SharedRoll, int]
    hit: tuple[Attack, Blow] | None = None
    area: Area | None = None

    @property
    def actor(self) -> Combatant:
        """Returns the user, for an effect that makes no sense without one."""
        assert self.user
        return self.user

    @property
    def user_id(self) -> int | None:
        return self.user.id if self.user else None

    def for_target(self, target: Combatant) -> "Scope":
        mechanics, fight, name, user, _, shared, hit, area = self
        return Scope(mechanics, fight, name, user, (target,), shared, hit, area)

    def for_blow(self, attack: Attack, blow: Blow) -> "Scope":
        return blow_scope(self.mechanics, self.fight, attack, blow)._replace(shared=self.shared)


def scope_of(mechanics: Mechanics, fight: Fight, use: Use) -> Scope:
    return Scope(mechanics, fight, use.action.name, use.user, use.targets, {}, None, use.area)


def blow_scope(mechanics: Mechanics, fight: Fight, attack: Attack, blow: Blow) -> Scope:
    striker, target = fight.combatants[blow.striker], fight.combatants[blow.target]
    return Scope(mechanics, fight, BLOW_CAUSE, striker, (target,), {}, (attack, blow))


def attack_use(mechanics: Mechanics, fight: Fight, attack: Attack) -> Use:
    """Returns a whole attack as an action: its test, and what a hit does."""
    check = Check(attack, mechanics.on_hit(fight, attack))
    attacker, defender = (fight.combatants[each] for each in attack.both)
    return Use(Action(attack.weapon, (EachTarget((check,)),)), attacker, [defender])


def perform(mechanics: Mechanics, fight: Fight, use: Use) -> Asking[list[Event]]:
    if use.user and use.action.costs_action:
        yield [TurnSpent(use.user.id)]
    yield from run_effects(scope_of(mechanics, fight, use), use.action.effects)
    return []


def run_effects(scope: Scope, effects: Effects) -> Asking[None]:
    for effect in effects:
        match effect:
            case Damage():
                yield (yield from _damage(scope, effect))
            case Check():
                yield from _check(scope, effect)
            case EachTarget(each):
                for target in scope.targets:
                    yield from run_effects(scope.for_target(target), each)
            case SharedRoll():
                scope.shared[effect], rolls, _ = yield from roll_amount(scope, effect)
                yield [AmountRolled(scope.user_id, (rolls[0],))]
            case Heal(amount, on_user):
                healed = scope.actor if on_user else scope.targets[0]
                total = amount if isinstance(amount, int) else scope.shared[amount]
                yield heal(healed, total, scope.name)
                if healed.life and healed.status == "dead":  # By its own trigger, as it drops.
                    yield [StatusChanged(healed.id, "active", scope.name)]
            case SetCondition(condition, rounds):
                timed = starting_now(scope.fight, scope.mechanics.machine, condition, rounds)
                yield [ConditionSet(who.id, timed) for who in scope.targets if who.life]
            case EndCondition(name):
                yield [ConditionEnded(who.id, name) for who in scope.targets]
            case Recharge(name):
                if ability := scope.actor.find_ability(name):
                    yield [AbilitySet(scope.actor.id, ability.changed(ready=True), quietly=True)]
            case Remind(text):
                yield [Noted(text, by_gm=False, is_reminder=True)]
            case Order(verb, rule):
                command = RuleCommand(verb, tuple([who.id for who in scope.targets]))
                yield from one_after_another([rule(scope.fight, command)])
            case LeaveZone(ability):
                yield [_zone_left(scope, ability)]
            case GiveOrders(lines):
                yield [OrdersGiven(scope.user_id, lines, tuple([who.id for who in scope.targets]))]
            case _:
                assert_never(effect)


def roll_check(scope: Scope, kind: CheckKind) -> Asking[CheckResult]:
    mechanics, fight = scope.mechanics, scope.fight
    match kind:
        case Attack():
            tested = yield from mechanics.attack_test(fight, kind)
            hits = any(blow.striker == kind.attacker for blow in tested.blows)
            return CheckResult([Engaged(kind), tested], hits, tested.blows)
        case Cast(level):
            return (yield from mechanics.cast(scope.actor, level, scope.name))
        case Save(attribute, difficulty):
            who, purpose = scope.targets[0], f"{attribute.upper()} save"
            rolls, saves = yield from mechanics.attribute_roll(
                fight, who, attribute, difficulty, purpose
            )
            told = attribute_checked(who, "saves" if saves else "fails", rolls, purpose)
            failed: list[Event] = [] if saves else [SaveFailed(who.id, scope.user_id)]
            return CheckResult([told, *failed] if rolls else failed, not saves)
        case Luck(dice, needed, purpose, heading, outcomes):
            who = scope.actor
            roll = yield from RollRequest(who.id, purpose, dice, label=heading, is_check=True).ask()
            passes = roll.total >= needed
            return CheckResult([Checked((who.id,), outcomes[not passes], (roll,), heading)], passes)


def attribute_checked(
    who: Combatant, outcome: str, rolls: tuple[RollResult, ...], purpose: str
) -> Checked:
    heading = (rolls[0].label if rolls else "") or purpose
    return Checked((who.id,), outcome, rolls, heading, is_public=True)


def roll_amount(scope: Scope, amount: SharedRoll | OwnRoll) -> Asking[RolledAmount]:
    dice, bonus = split_bonus(amount.dice)
    request = RollRequest(None, amount.purpose, dice, Modifiers.of(("bonus", bonus)))
    if isinstance(amount, SharedRoll):
        request.who, request.label = scope.user_id, f"{amount.purpose} of {scope.name}"
        request.wording = () if scope.user else (request.label,)
    elif amount.by_gm:
        request.about = (scope.targets[0].id,)
    else:
        request.who = scope.targets[0].id
    roll = yield from request.ask()
    return RolledAmount(min(max(0, roll.total), MAX_LIFE), (roll,))


def damage_rolls(scope: Scope, damage: Damage) -> DamageRolls:
    """Returns the damage to roll for one target. All damage but a weapon's is magical."""
    if damage.amount is None:
        assert scope.hit
        return scope.mechanics.attack_damage(scope.fight, *scope.hit)
    amount = damage.amount

    def rule() -> Asking[RolledAmount]:
        if isinstance(amount, OwnRoll):
            return (yield from roll_amount(scope, amount))
        return RolledAmount(amount if isinstance(amount, int) else scope.shared[amount])

    return DamageRolls([(rule, damage.type)], is_magical=True)


def lessened(
    mechanics: Mechanics,
    fight: Fight,
    target: Combatant,
    damage: Damage,
    parts: TypedAmounts,
    is_magical: bool,
) -> tuple[int, str]:
    """Returns what the target takes after armour, halving and resistances, with the working."""
    if not (damage.armour or damage.halved):
        return mechanics.after_defences(target, parts, is_magical)
    ((rolled, kind),) = parts
    amount, working = rolled, ""
    if damage.armour and (protection := mechanics.protection(fight, target)).named:
        amount = max(mechanics.least_damage(fight), rolled + protection.total)
        working = "".join(f" {signed(number)} {name}" for name, number in protection.named)
    if damage.halved:
        amount, working = amount // 2, f"{working}, halved"
    amount, defences = mechanics.after_defences(target, [(amount, kind)], is_magical)
    return amount, ", ".join(filter(None, (working and f"{rolled}{working}", defences)))


def _check(scope: Scope, check: Check) -> Asking[None]:
    result = yield from roll_check(scope, check.kind)
    yield result.events
    if isinstance(attack := check.kind, Attack):
        for blow in result.blows:
            yield from run_effects(scope.for_blow(attack, blow), check.then)
        yield [Disengaged(attack)]
    if not (result.passes and result.blows):
        yield from run_effects(scope, check.then if result.passes else check.otherwise)


def _zone_left(scope: Scope, ability: Ability) -> ZoneSet:
    fight, user = scope.fight, scope.user
    timer = starting_now(fight, scope.mechanics.machine, Condition(ability.name), ability.lasts)
    follows = user is not None and ability.range == 0 and not ability.at and user.is_active
    anchor = fight.battlefield.place_of(user) if user and follows else None
    caught = tuple([who.id for who in scope.targets])
    number = max([each.number for each in fight.zones], default=0) + 1
    members = () if scope.area else caught
    return ZoneSet(Zone(number, ability, scope.user_id, timer, scope.area, anchor, members), caught)


def strike(mechanics: Mechanics, fight: Fight, attack: Attack, blow: Blow) -> Asking[list[Event]]:
    """Deals a blow that has no rider. Most have none, and the forecast is faster with no scope."""
    rolls, target = mechanics.attack_damage(fight, attack, blow), fight.combatants[blow.target]
    return _deal(mechanics, fight, target, WEAPON_DAMAGE, rolls, BLOW_CAUSE, blow.striker)


def _damage(scope: Scope, damage: Damage) -> Asking[list[Event]]:
    rolls, by = damage_rolls(scope, damage), scope.user_id
    return _deal(scope.mechanics, scope.fight, scope.targets[0], damage, rolls, scope.name, by)


def _deal(
    mechanics: Mechanics,
    fight: Fight,
    target: Combatant,
    damage: Damage,
    to_roll: DamageRolls,
    cause: str,
    by: int | None,
) -> Asking[list[Event]]:
    parts: list[tuple[int, str]] = []
    rolls: tuple[RollResult, ...] = ()
    workings: tuple[str, ...] = ()
    for rule, kind in to_roll.parts:
        total, own_rolls, working = yield from rule()
        # A player who calls out damage may name its types.
        parts += (own_rolls and own_rolls[0].shown.by_type) or [(total, kind)]
        rolls += own_rolls
        if working:
            workings += (working,)
    amount, working = lessened(mechanics, fight, target, damage, parts, to_roll.is_magical)
    if working or workings:
        working = ", ".join(filter(None, [*workings, working]))
        working += f" = {amount}" if damage.amount is None else ""
    return mechanics.wound(target, amount, cause, rolls, by, working)
