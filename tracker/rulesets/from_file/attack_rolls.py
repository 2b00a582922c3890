"""The dice of an attack whose formulas are filled in: for its test, and for its damage."""

from typing import NamedTuple

from tracker.engine.attack import Attack, Blow
from tracker.engine.events.combat import Tested
from tracker.engine.questions import CALLED_TOTAL, TOTAL, Asking, Phrase, RollRequest
from tracker.engine.rolls import NO_MODIFIERS, Modifiers, RollResult
from tracker.engine.rule_cache import cached_rule
from tracker.rulesets.common.attacks import damage_roll
from tracker.rulesets.from_file.attack_plans import AttackPlans
from tracker.rulesets.from_file.comparisons import is_as_good_as, is_roll_under, worst_success
from tracker.rulesets.from_file.definition import DOUBLE
from tracker.rulesets.from_file.rolling import FormulaResult, roll_plan


class RolledDamage(NamedTuple):
    """Before the target's defences against types of damage."""

    parts: tuple[tuple[int, str], ...]  # Each amount with its type.
    rolls: tuple[RollResult, ...]
    working: str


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
    hits = is_as_good_as(rule.hits, mine.total, mark)
    blows = (Blow(who, target, plans.is_always_critical),) if hits else ()
    return Tested(
        attack, rolls, blows, (), needed, is_roll_under(rule.hits), is_automatic=not rolls
    )


@cached_rule
def roll_damage(plans: AttackPlans, blow: Blow, /) -> Asking[RolledDamage]:
    parts: list[tuple[int, str]] = []
    rolls: tuple[RollResult, ...] = ()
    workings = []
    for index, (_, kind) in enumerate(plans.damage):
        rolled = yield from roll_damage_part(plans, blow, index)
        parts.append((rolled.total, kind))
        rolls += rolled.rolls
        workings.append(rolled.working)
    if _is_doubled(plans, blow):
        workings.append("doubled")
    return RolledDamage(tuple(parts), rolls, ", ".join(filter(None, workings)))


def roll_damage_part(plans: AttackPlans, blow: Blow, index: int) -> Asking[FormulaResult]:
    plan, kind = (plans.critical_damage if blow.is_critical else plans.damage)[index]
    request = damage_roll(blow, "", NO_MODIFIERS, waits=not index)
    if index:
        request.wording += (f" ({kind})",)
    else:
        request.defence = sum(amount for _, amount in plans.stopped)
    rolled = yield from roll_plan(plan, request, *([] if index else plans.added_to_damage))
    return rolled._replace(total=max(0, rolled.total) * (2 if _is_doubled(plans, blow) else 1))


def _is_doubled(plans: AttackPlans, blow: Blow) -> bool:
    return blow.is_critical and plans.rule.critical_damage == DOUBLE


def _wording(attack: Attack) -> Phrase:
    weapon = f" ({attack.weapon})" if attack.weapon else ""
    return attack.attacker, " attacks ", attack.defender, weapon
