"""Plays an action, one effect after another. Each sees what those before it have done."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple, assert_never

from tracker.dice.notation import split_bonus
from tracker.engine.actions.action import (
    BLOW_CAUSE,
    WEAPON_DAMAGE,
    Action,
    AddToTrack,
    BreakFree,
    Cast,
    Check,
    CheckKind,
    CloseIn,
    Concentrate,
    Contest,
    Damage,
    Drain,
    EachTarget,
    Effects,
    EndCondition,
    Fate,
    GameRoll,
    GiveOrders,
    Heal,
    LeaveZone,
    Luck,
    Mixed,
    OnUser,
    Order,
    OwnRoll,
    Push,
    Recharge,
    RememberSave,
    Remind,
    Rider,
    Roam,
    SetCondition,
    SharedRoll,
    Strikes,
    Sustain,
    Teleport,
    Use,
    Weakest,
)
from tracker.engine.actions.costs import level_mark
from tracker.engine.actions.facts import facts_hold, mark_of_saving
from tracker.engine.actions.mechanics import (
    CheckResult,
    DamageRolls,
    Mechanics,
    RolledAmount,
    TypedAmounts,
)
from tracker.engine.actions.roaming import zone_of
from tracker.engine.actions.shifting import place_after_closing, pushed, teleported
from tracker.engine.battlefield.areas import Area
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack, Blow, Outcome
from tracker.engine.combatants.combatant import Combatant
from tracker.engine.combatants.conditions import (
    CONTESTED,
    DRAINED,
    LIFE_LOWERED,
    Condition,
    Save,
    beside_those_had,
)
from tracker.engine.events import Event
from tracker.engine.events.abilities import AbilitySet, AmountRolled, SaveFailed, ZoneEnded, ZoneSet
from tracker.engine.events.bookkeeping import Noted
from tracker.engine.events.combat import Checked, Disengaged, Engaged
from tracker.engine.events.combatant import (
    ConditionEnded,
    ConditionSet,
    LifeChanged,
    Marked,
    Moved,
    StatusChanged,
)
from tracker.engine.events.flow import TurnSpent
from tracker.engine.events.triggers import OrdersGiven
from tracker.engine.pending import Happening, RuleCommand
from tracker.engine.rolls import Modifiers, RollResult
from tracker.engine.rules.durations import starting_now, timed
from tracker.engine.rules.life import heal
from tracker.engine.rules.questions import Asking, RollRequest, one_after_another
from tracker.engine.state import Fight
from tracker.engine.zones import Zone
from tracker.files.fields import MAX_LIFE
from tracker.text import keyword, signed

_USUAL_ESCAPE = 10  # From a hold that has neither a difficulty nor a known source.
_DEALT = SharedRoll("dealt", "")  # Its total is the damage that the action has last dealt.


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
                had_life = scope.targets[0].life
                events, dealt = yield from _damage(scope, effect)
                if events and isinstance(change := events[0], LifeChanged):
                    scope.shared[_DEALT] = change.amount
                yield _left_alive(events, effect.on_drop) if effect.on_drop and had_life else events
                if effect.on_drop and had_life and not _stands(scope.targets[0]):
                    yield from run_effects(scope, effect.on_drop)
                if effect.then:
                    yield from run_effects(scope, effect.then(dealt))
            case AddToTrack(track, roll):
                for who in [each for each in scope.targets if each.status != "dead"]:
                    rolled = yield from roll(who.id)
                    yield [AmountRolled(each.who, (each,)) for each in rolled.rolls]
                    yield scope.mechanics.add_to_track(scope.fight, who, track, rolled)
            case Fate():
                yield from _meet_fate(scope, effect)
            case Drain():
                yield _drained(scope)
            case Check():
                yield from _check(scope, effect)
            case EachTarget(each):
                for target in effect.among(scope.targets):
                    yield from run_effects(scope.for_target(target), each)
            case OnUser(name, each):
                user, target = scope.actor, scope.targets[0]
                if user is not target and user.is_active:
                    turned = scope._replace(name=name, user=target, targets=(user,), hit=None)
                    yield from run_effects(turned, each)
            case SharedRoll():
                scope.shared[effect], rolls, _ = yield from roll_amount(scope, effect)
                yield [AmountRolled(scope.user_id, (rolls[0],))]
            case Heal(amount, on_user, is_magical):
                healed = scope.actor if on_user else scope.targets[0]
                total = amount if isinstance(amount, int) else scope.shared[amount]
                if not scope.mechanics.can_be_healed(healed, is_magical):
                    yield [Checked((healed.id,), "cannot be healed", is_public=True)]
                    continue
                yield heal(healed, total, scope.name)
                if healed.life and healed.status == "dead":  # By its own trigger, as it drops.
                    yield [StatusChanged(healed.id, "active", scope.name)]
            case SetCondition(condition, rounds):
                standing = filter(_stands, scope.targets)
                yield [_set_on(scope, who, condition, rounds) for who in standing]
            case EndCondition(name):
                yield [
                    ConditionEnded(who.id, each.name)
                    for who in scope.targets
                    for each in who.conditions
                    if each.name == name or keyword(name) in each.parts
                ]
            case Recharge(name):
                if ability := scope.actor.find_ability(name):
                    yield [AbilitySet(scope.actor.id, ability.changed(ready=True), quietly=True)]
            case Remind(text):
                yield [Noted(text, by_gm=False, is_reminder=True)]
            case Order(verb, rule):
                command = RuleCommand(verb, tuple([who.id for who in scope.targets]))
                yield from one_after_another([rule(scope.fight, command)])
            case Strikes(ability):
                yield from _strikes(scope, ability)
            case Rider():
                target = scope.targets[0]
                if _stands(target) or (effect.ability.drains and target.status != "dead"):
                    yield from run_effects(*rider_in(scope, effect))
            case Concentrate():
                yield _concentrate(scope, effect)
            case BreakFree(contest):
                yield from _break_free(scope, contest)
            case Push(length):
                if scope.user and _stands(scope.targets[0]):
                    yield pushed(scope.fight, scope.user, scope.targets[0], length)
            case CloseIn(length):
                yield [*closing_in(scope.mechanics, scope.fight, scope.actor, length)]
            case Teleport(length):
                yield teleported(scope.fight, scope.actor, length, scope.area)
            case Sustain(ability):
                yield _sustained(scope, ability)
            case Roam(ability):
                yield _roamed(scope, ability)
            case RememberSave(by_kind):
                yield [Marked(scope.targets[0].id, mark_of_saving(scope.user, scope.name, by_kind))]
            case Weakest(amount, each):
                left = amount if isinstance(amount, int) else scope.shared[amount]
                for who in sorted(scope.targets, key=lambda who: who.life):
                    if who.is_active and not who.has_condition("unconscious") and who.life <= left:
                        left -= who.life
                        yield from run_effects(scope.for_target(who), each)
            case LeaveZone(ability):
                yield [_zone_left(scope, ability)]
            case GiveOrders(lines):
                yield [OrdersGiven(scope.user_id, lines, tuple([who.id for who in scope.targets]))]
            case _:
                assert_never(effect)


def _stands(who: Combatant) -> bool:
    """Says whether it has life left, or a game that lets it fight on without."""
    return bool(who.life) or who.is_active


def _left_alive(wound: list[Event], on_drop: Effects) -> list[Event]:
    """Returns a wound that does not kill, if one whom it drops is to be stable."""
    if not any(isinstance(each, Fate) and each.condition for each in on_drop):
        return wound
    return [
        StatusChanged(each.who, "unconscious") if isinstance(each, StatusChanged) else each
        for each in wound
    ]


def _meet_fate(scope: Scope, fate: Fate) -> Asking[None]:
    who, (condition, rounds) = scope.targets[0], fate
    change = StatusChanged(who.id, "unconscious" if condition else "dead", scope.name)
    if who.status != change.status:
        yield [change]
    if condition:
        yield [*scope.mechanics.stabilised(who), _set_on(scope, who, condition, rounds)]


def _drained(scope: Scope) -> list[Event]:
    """Adds to the condition that holds the loss, so that the maximum itself is never lost."""
    who, amount = scope.targets[0], scope.shared.get(_DEALT, 0)
    had = sum(
        dict(each.effects).get(LIFE_LOWERED, 0) for each in who.conditions if each.name == DRAINED
    )
    condition = Condition(DRAINED, effects=((LIFE_LOWERED, had + amount),))
    return [ConditionSet(who.id, condition)] if amount else []


def closing_in(mechanics: Mechanics, fight: Fight, who: Combatant, length: int) -> list[Moved]:
    """Returns the move toward an enemy that an action allows, which takes nothing from a turn's."""
    if not (who.in_play and mechanics.budget.move(fight, who)):
        return []
    start, end = fight.battlefield.place_of(who), place_after_closing(fight, who, length)
    return [] if end == start else [Moved(who.id, start, end, how="closes in")]


def roll_check(scope: Scope, kind: CheckKind) -> Asking[CheckResult]:
    mechanics, fight = scope.mechanics, scope.fight
    match kind:
        case Attack():
            tested = yield from mechanics.attack_test(fight, kind)
            hits = any(blow.striker == kind.attacker for blow in tested.blows)
            return CheckResult([Engaged(kind), tested], hits, tested.blows, tested.outcome)
        case Cast(level):
            return (yield from mechanics.cast(scope.actor, level, scope.name))
        case Contest(mine, theirs):
            who, other = scope.actor, scope.targets[0]
            own = yield from mechanics.contest_roll(fight, who, mine)
            if other is who:  # It is against all its enemies, who do not roll.
                alert = [each for each in fight.enemies_of(who) if not each.helpless]
                best = max([mechanics.passive_score(each, theirs) for each in alert], default=0)
                wins, heading = own.total > best, f"{scope.name} against {best}"
                told = Checked((who.id,), "wins" if wins else "fails", own.rolls, heading)
                return CheckResult([told], wins)
            if other.helpless:
                return CheckResult([Checked((who.id,), "wins", own.rolls, scope.name, True)], True)
            against = yield from mechanics.contest_roll(fight, other, theirs)
            wins, rolls = own.total > against.total, own.rolls + against.rolls
            outcome = "wins" if wins else "fails"
            return CheckResult([Checked((who.id,), outcome, rolls, scope.name, True)], wins)
        case Save():
            who, purpose = scope.targets[0], f"{kind.attribute.upper()} save"
            if scope.area and fight.options.has_full_turns and _is_in_cover(fight, scope.area, who):
                kind = kind._replace(has_cover=True)
            rolled = yield from mechanics.save_roll(fight, who, kind, purpose)
            rolls, saves, band, short_by, fails_for = rolled
            outcome = "saves" if saves else f"fails ({fails_for})" if fails_for else "fails"
            told = attribute_checked(who, outcome, rolls, purpose, band)
            return CheckResult([told] if rolls or fails_for else [], not saves, (), band, short_by)
        case Luck(dice, needed, purpose, heading, outcomes):
            who = scope.actor
            roll = yield from RollRequest(who.id, purpose, dice, label=heading, is_check=True).ask()
            passes = roll.total >= needed
            return CheckResult([Checked((who.id,), outcomes[not passes], (roll,), heading)], passes)


def _is_in_cover(fight: Fight, area: Area, who: Combatant) -> bool:
    """Says whether cover lies between the combatant and every place at which the area starts."""
    origins = (replace(who, position=start, size=1) for start in area.starts)
    return bool(fight.battlefield.paths) and all(fight.has_cover(each, who) for each in origins)


def attribute_checked(
    who: Combatant,
    outcome: str,
    rolls: tuple[RollResult, ...],
    purpose: str,
    band: Outcome | None = None,
) -> Checked:
    own = [each for each in rolls if each.label.startswith(purpose)] or rolls  # Not a blessing's.
    heading = (own[0].label if own else "") or purpose
    return Checked((who.id,), outcome, rolls, heading, True, band.name if band else "")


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

    whole = damage.amount
    parts = whole.parts if isinstance(whole, Mixed) else [(whole, damage.type)]
    return DamageRolls([(partial(_roll_part, scope, at), kind) for at, kind in parts], True)


def _roll_part(scope: Scope, amount: int | SharedRoll | OwnRoll | GameRoll) -> Asking[RolledAmount]:
    if isinstance(amount, OwnRoll):
        return (yield from roll_amount(scope, amount))
    if isinstance(amount, GameRoll):
        rolled: RolledAmount = yield from amount.rule()
        return rolled
    return RolledAmount(amount if isinstance(amount, int) else scope.shared[amount])


def lessened(
    mechanics: Mechanics,
    fight: Fight,
    target: Combatant,
    damage: Damage,
    parts: TypedAmounts,
    is_magical: bool,
) -> tuple[int, str]:
    """Returns what the target takes after armour, halving and resistances, with the working."""
    if not (damage.armour or damage.halved or damage.scale):
        return mechanics.after_defences(target, parts, is_magical)
    rolled = sum([each for each, _ in parts])
    amount, working = rolled, ""
    if damage.armour and (protection := mechanics.protection(fight, target)).named:
        amount = max(mechanics.least_damage(fight), rolled + protection.total)
        working = "".join(f" {signed(number)} {name}" for name, number in protection.named)
    if damage.scale:
        why, scaled = damage.scale
        amount, working = scaled(amount), f"{working}, {why}"
    if damage.halved:
        amount, working = amount // 2, f"{working}, halved"
    amount, defences = mechanics.after_defences(target, _scaled_to(amount, parts), is_magical)
    return amount, ", ".join(filter(None, (working and f"{rolled}{working}", defences)))


def _scaled_to(total: int, parts: TypedAmounts) -> TypedAmounts:
    """Shares a total among the types as they were rolled, so that it is rounded only once."""
    rolled, scaled = sum([each for each, _ in parts]), []
    for each, kind in parts:
        share = total * each // rolled if rolled else total
        scaled.append((share, kind))
        total, rolled = total - share, rolled - each
    return scaled


def _at_stake(scope: Scope, check: Check) -> str:
    """Says what a save is for, where no line of the log has named what calls for it."""
    borne = [each for who in scope.targets for each in who.conditions if each.name == scope.name]
    to_be_set = [each.condition for each in check.then if isinstance(each, SetCondition)]
    if any(each.is_secret for each in (*borne, *to_be_set)):  # The players are told these words.
        return ""
    for effects, verb in ((check.then, "keep"), (check.otherwise, "stop being")):
        for each in effects:
            if isinstance(each, EndCondition) and each.name == scope.name and not scope.user:
                return f"to {verb} {each.name}"
    if not scope.hit:
        return ""
    names = [each.condition.name for each in check.then if isinstance(each, SetCondition)]
    return f"to avoid being {names[0]}" if names else f"to resist {scope.name}"


def _with_stake(rolling: Asking[CheckResult], stake: str) -> Asking[CheckResult]:
    """Adds the words to the questions of a save, and to its heading in the log."""
    try:
        asked = next(rolling)
        while True:
            asked = rolling.send(
                (yield replace(asked, stake=stake) if isinstance(asked, RollRequest) else asked)
            )
    except StopIteration as finished:
        result: CheckResult = finished.value
    told = [
        replace(each, heading=f"{each.heading} {stake}") if isinstance(each, Checked) else each
        for each in result.events
    ]
    return result._replace(events=told)


def _check(scope: Scope, check: Check) -> Asking[None]:
    mechanics, fight, kind = scope.mechanics, scope.fight, check.kind
    if isinstance(kind, Save) and is_immune_to_all(scope, check):
        return (yield from run_effects(scope, check.then))  # It says so, with no roll.
    outer = fight.attack and (fight.attack, fight.blows, fight.last_hit if fight.blows else None)
    rolling = roll_check(scope, kind)
    if isinstance(kind, Save) and not fight.is_forecast and (stake := _at_stake(scope, check)):
        rolling = _with_stake(rolling, stake)
    events, passes, blows, outcome, short_by = yield from rolling
    yield events
    is_heard = fight.has_triggers or mechanics.has_triggers
    if isinstance(kind, Attack):
        if blows and is_heard:
            yield from mechanics.settle_hit(fight)
            blows, passes, outcome = fight.blows, passes and bool(fight.blows), None
        for blow in blows:
            effects = branch_of(scope, check, True, blow.outcome)
            yield from run_effects(scope.for_blow(kind, blow), effects)
        if outcome and not blows:
            effects = mechanics.on_outcome(fight, kind, outcome)
            yield from run_effects(scope.for_blow(kind, Blow(*kind.both)), effects)
        outcome = None
        yield [Disengaged(kind, outer=outer)]
    elif isinstance(kind, Save) and passes:
        who, is_grave = scope.targets[0].id, any(isinstance(at, SetCondition) for at in check.then)
        failure = Happening("before a failure", who, scope.user_id, int(is_grave))
        if check.then and is_heard and (yield from mechanics.interrupt(fight, failure)):
            passes, outcome = False, None
        yield [SaveFailed(who, scope.user_id)] if passes else []
    if not (passes and blows):
        yield from run_effects(scope, branch_of(scope, check, passes, outcome))
    if passes and check.worse and short_by >= check.worse[0] and not _shrugs_off(scope, check):
        yield from run_effects(scope, check.worse[1])


def _shrugs_off(scope: Scope, check: Check) -> bool:
    """Says whether the target is immune to the condition that a badly failed save would add to."""
    return any(
        isinstance(each, SetCondition)
        and not (
            each.condition.becomes or scope.mechanics.as_set_on(scope.targets[0], each.condition)
        )
        for each in check.then
    )


def branch_of(scope: Scope, check: Check, passes: bool, outcome: Outcome | None) -> Effects:
    """Returns what follows the check, with what the game has for that outcome of it."""
    usual = check.then if passes else check.otherwise
    if isinstance(check.kind, Save) and check.otherwise:
        usual = _evaded(scope, check.kind, check.otherwise, usual)
    if not outcome:
        return usual
    if isinstance(check.kind, Attack):
        return scope.mechanics.on_outcome(scope.fight, check.kind, outcome, usual)
    return scope.mechanics.after_save(scope.targets[0], scope.user_id, usual, outcome)


def _evaded(scope: Scope, save: Save, if_saved: Effects, effects: Effects) -> Effects:
    """Gives one with evasion none of the damage that a save would halve, and else half of it."""
    halved = next((each for each in if_saved if isinstance(each, Damage) and each.halved), None)
    if not (halved and scope.mechanics.has_effect(scope.targets[0], f"{save.attribute}_evasion")):
        return effects
    others = tuple([each for each in effects if not isinstance(each, Damage)])
    return others if effects is if_saved else (halved, *others)


def is_immune_to_all(scope: Scope, check: Check) -> bool:
    """Says whether failing the check would only set conditions to which the target is immune."""
    return bool(check.then) and all(
        isinstance(each, RememberSave)
        or (
            isinstance(each, SetCondition)
            and not scope.mechanics.as_set_on(scope.targets[0], each.condition)
        )
        for each in check.then
    )


def _set_on(scope: Scope, who: Combatant, condition: Condition, rounds: int | None) -> Event:
    if not (own := scope.mechanics.as_set_on(who, condition._replace(source=scope.user_id))):
        return Checked((who.id,), f"cannot be {condition.name}", is_public=not condition.is_secret)
    new = timed(scope.fight, scope.mechanics.machine, own, who.id, rounds)
    if who.conditions and scope.fight.options.has_full_turns:
        new = beside_those_had(who.conditions, new)
    return ConditionSet(who.id, new)


def rider_in(scope: Scope, rider: Rider) -> tuple[Scope, Effects]:
    """Returns what the rider does after this blow, which is nothing unless its facts hold."""
    assert scope.hit
    attack, blow = scope.hit
    if not facts_hold(
        scope.mechanics, scope.fight, rider.ability, scope.user, scope.targets[0], attack, blow
    ):
        return scope, ()
    effects = rider.if_critical if blow.is_critical else rider.effects
    return scope._replace(name=rider.ability.name), effects


def strike_check(scope: Scope, ability: Ability, target: Combatant) -> Check:
    attack = scope.mechanics.ability_attack(scope.fight, scope.actor, target, ability)
    return Check(attack, scope.mechanics.on_hit(scope.fight, attack))


def struck_in_turn(scope: Scope, ability: Ability) -> list[Combatant]:
    return list(islice(cycle(scope.targets), max(ability.times, len(scope.targets))))


def _strikes(scope: Scope, ability: Ability) -> Asking[None]:
    can_be_attacked = partial(scope.mechanics.can_be_attacked, scope.fight)
    for aimed_at in struck_in_turn(scope, ability):
        if target := next(filter(can_be_attacked, (aimed_at, *scope.targets)), None):
            yield from _check(scope.for_target(target), strike_check(scope, ability, target))


def kept_up_by(fight: Fight, keeper: int) -> list[Event]:
    """Returns the events that end the conditions and the zones on which one concentrates."""
    ended: list[Event] = [
        ConditionEnded(who.id, each.name)
        for who in fight.order
        for each in who.conditions
        if each.is_kept_up and each.source == keeper
    ]
    zones = [each for each in fight.zones if each.ability.concentration and each.user == keeper]
    return ended + [ZoneEnded(each.number, each.ability.name) for each in zones]


def _concentrate(scope: Scope, effect: Concentrate) -> list[Event]:
    who, condition = scope.actor, scope.mechanics.concentration
    assert condition
    # With a source, it ends as soon as nothing is left to keep up.
    source, rounds = (who.id, None) if effect.keeps_something else (None, effect.rounds)
    started = starting_now(
        scope.fight, scope.mechanics.machine, condition._replace(source=source), rounds
    )
    return [*kept_up_by(scope.fight, who.id), ConditionSet(who.id, started, quietly=True)]


def _sustained(scope: Scope, ability: Ability) -> list[Event]:
    who, start = scope.actor, level_mark(ability)
    condition = Condition(ability.name, source=who.id, is_kept_up=ability.concentration)
    timer = starting_now(scope.fight, scope.mechanics.machine, condition, ability.repeats)
    return [
        *[Marked(who.id, each, on=False) for each in who.marks if each.startswith(start)],
        Marked(who.id, f"{start}{ability.level or 0}"),
        ConditionSet(who.id, timer, quietly=True),
    ]


def _break_free(scope: Scope, contest: Contest) -> Asking[None]:
    who, fight = scope.actor, scope.fight
    for hold in [each for each in who.conditions if each.escape is not None]:
        holder = fight.combatants.get(hold.source or 0)
        if hold.escape == CONTESTED and holder:
            events, is_free, *_ = yield from roll_check(scope.for_target(holder), contest)
        else:
            needed = hold.escape or _USUAL_ESCAPE
            rolled = yield from scope.mechanics.contest_roll(fight, who, contest.mine)
            is_free, heading = rolled.total >= needed, f"{scope.name} against {needed}"
            events = [
                Checked((who.id,), "wins" if is_free else "fails", rolled.rolls, heading, True)
            ]
        yield [*events, ConditionEnded(who.id, hold.name)] if is_free else events


def _zone_left(scope: Scope, ability: Ability) -> ZoneSet:
    fight, user = scope.fight, scope.user
    machine, timer = scope.mechanics.machine, Condition(ability.name)
    if user and ability.until and not ability.condition:
        ending = timer._replace(source=user.id, until=ability.until)
        timer = timed(fight, machine, ending, user.id, None)
    else:
        timer = starting_now(fight, machine, timer, ability.lasts)
    follows = user is not None and ability.range == 0 and not ability.at and user.is_active
    anchor = fight.battlefield.place_of(user) if user and follows else None
    caught = tuple([who.id for who in scope.targets])
    members = () if scope.area else caught
    zone = Zone(
        _next_zone_number(fight), ability, scope.user_id, timer, scope.area, anchor, members
    )
    return ZoneSet(zone, () if ability.waits else caught)


def _next_zone_number(fight: Fight) -> int:
    return max([each.number for each in fight.zones], default=0) + 1


def _roamed(scope: Scope, ability: Ability) -> list[Event]:
    """Lays or moves the zone that holds the place. It lasts as its user's condition does."""
    fight, user = scope.fight, scope.actor
    timer = next((each for each in user.conditions if each.name == ability.name), None)
    if not (scope.area and timer):
        return []
    old = zone_of(fight, user, ability)
    number = old.number if old else _next_zone_number(fight)
    zone = Zone(number, ability, user.id, timer, scope.area)
    return [] if zone == old else [ZoneSet(zone)]


def strike(
    mechanics: Mechanics, fight: Fight, attack: Attack, blow: Blow
) -> Asking[tuple[list[Event], int]]:
    """Deals a blow that has no rider. Most have none, and the forecast is faster with no scope."""
    rolls, target = mechanics.attack_damage(fight, attack, blow), fight.combatants[blow.target]
    return _deal(
        mechanics, fight, target, WEAPON_DAMAGE, rolls, BLOW_CAUSE, blow.striker, blow.is_critical
    )


def _damage(scope: Scope, damage: Damage) -> Asking[tuple[list[Event], int]]:
    rolls, by = damage_rolls(scope, damage), scope.user_id
    is_critical = bool(scope.hit and damage.amount is None and scope.hit[1].is_critical)
    return _deal(
        scope.mechanics, scope.fight, scope.targets[0], damage, rolls, scope.name, by, is_critical
    )


def _deal(
    mechanics: Mechanics,
    fight: Fight,
    target: Combatant,
    damage: Damage,
    to_roll: DamageRolls,
    cause: str,
    by: int | None,
    is_critical: bool,
) -> Asking[tuple[list[Event], int]]:
    parts: tuple[tuple[int, str], ...] = ()
    rolls: tuple[RollResult, ...] = ()
    workings: tuple[str, ...] = ()
    for rule, kind in to_roll.parts:
        total, own_rolls, working = yield from rule()
        # A player who calls out damage may name its types.
        parts += (own_rolls and own_rolls[0].shown.by_type) or ((total, kind),)
        rolls += own_rolls
        if working:
            workings += (working,)
    if damage is WEAPON_DAMAGE:  # Its rolls have counted the armour.
        amount, working = mechanics.after_defences(target, parts, to_roll.is_magical)
    else:
        amount, working = lessened(mechanics, fight, target, damage, parts, to_roll.is_magical)
    if working or workings:
        working = ", ".join(filter(None, [*workings, working]))
        working += f" = {amount}" if damage.amount is None else ""
    if damage.halved:  # One who absorbs it gains only what is dealt.
        parts = tuple([(each // 2, kind) for each, kind in parts])
    if damage.spares_life:  # The event holds the rolls, and tells the triggers of the hit.
        life = target.life
        return [
            LifeChanged(target.id, "harm", cause, 0, life, life, by, rolls, (), working, True)
        ], amount
    events = mechanics.wound(fight, target, amount, cause, rolls, by, working, parts, is_critical)
    return events, amount
