"""How `adventure` rolls its tests, its saves and its damage."""

from collections.abc import Hashable

from tracker.engine.actions.mechanics import (
    AttributeRoll,
    CheckResult,
    DamageRolls,
    Mechanics,
    plain_damage,
)
from tracker.engine.combatants.attack import Attack, Blow
from tracker.engine.events.combat import Tested
from tracker.engine.rolls import Modifiers, RollResult
from tracker.engine.rules.questions import Asking, RollRequest
from tracker.engine.rules.rule_cache import cached_rule
from tracker.rulesets.adventure.actions import magic
from tracker.rulesets.adventure.actions.dice import opposed_roll, tie_die
from tracker.rulesets.adventure.derived_stats import (
    DAMAGE_DICE,
    attribute_modifiers,
    damage_modifiers,
    derived_stats,
)
from tracker.rulesets.adventure.phases import MACHINE
from tracker.rulesets.adventure.ranges import BUDGET, RANGES
from tracker.rulesets.adventure.sheet import (
    ATTRIBUTES,
    AdventureCombatant,
    AdventureFight,
    AdventureOptions,
    AdventureSheet,
)


class AdventureMechanics(Mechanics[AdventureSheet, AdventureOptions]):
    attributes = ATTRIBUTES
    has_spells = True

    def attack_test(self, fight: AdventureFight, attack: Attack) -> Asking[Tested]:
        if attack.style != "melee":
            return _shot_test(fight, attack)
        one, other = fight.combatants[attack.attacker], fight.combatants[attack.defender]
        parrying: tuple[int, ...] = ()
        # Seldom so, and the forecast is faster for not asking about each.
        is_busy = one.spent.actions or other.spent.actions or one.helpless or other.helpless
        if is_busy or fight.options.outnumbered == "parry":
            parrying = tuple([who for who in attack.both if _can_only_parry(fight, who)])
        mine, theirs = derived_stats(fight, one).melee_test, derived_stats(fight, other).melee_test
        return _exchange(attack, mine, theirs, parrying)()

    def test_key(self, fight: AdventureFight, attack: Attack) -> Hashable:
        if attack.style != "melee":
            return None
        bonuses = [derived_stats(fight, fight.combatants[who]).melee_test for who in attack.both]
        return *[each.total for each in bonuses], *[
            _can_only_parry(fight, at) for at in attack.both
        ]

    def attack_damage(self, fight: AdventureFight, attack: Attack, blow: Blow) -> DamageRolls:
        striker = fight.combatants[blow.striker]
        if attack.style == "melee":
            dealt = derived_stats(fight, striker).melee_damage
        elif attack.thrown:
            dealt = damage_modifiers(fight, striker, attack.thrown)
        else:
            dealt = derived_stats(fight, striker).shot_damage
        stopped = derived_stats(fight, fight.combatants[blow.target]).protection
        # One key rolls both blows of a tie.
        is_first = len(fight.blows) < 2 or blow == fight.blows[0]
        return plain_damage(blow, DAMAGE_DICE, dealt, stopped, fight.options.min_damage, is_first)

    def cast(self, caster: AdventureCombatant, level: int, name: str) -> Asking[CheckResult]:
        return magic.casting_roll(caster, level, name)

    def attribute_roll(
        self,
        fight: AdventureFight,
        who: AdventureCombatant,
        attribute: str,
        difficulty: int,
        purpose: str,
    ) -> Asking[AttributeRoll]:
        known = next(each for each in ATTRIBUTES if each == attribute)
        modifiers = attribute_modifiers(fight, who, known)
        request = RollRequest(who.id, purpose, "2d6", modifiers, is_check=True)
        return opposed_roll(request, Modifiers.of(("difficulty", difficulty)))

    def protection(self, fight: AdventureFight, who: AdventureCombatant) -> Modifiers:
        return derived_stats(fight, who).protection

    def least_damage(self, fight: AdventureFight) -> int:
        return fight.options.min_damage


MECHANICS = AdventureMechanics(MACHINE, BUDGET)


@cached_rule
def _exchange(
    attack: Attack, my_bonus: Modifiers, their_bonus: Modifiers, parrying: tuple[int, ...], /
) -> Asking[Tested]:
    one, other = attack.both
    wording = (one, " against ", other)
    mine = yield from RollRequest(one, "test", "2d6", my_bonus, (other,), wording, waits=True).ask()
    theirs = yield from RollRequest(other, "test", "2d6", their_bonus, (one,), wording).ask()

    rolls: tuple[RollResult, ...] = (mine, theirs)
    blows: tuple[Blow, ...]
    if mine.total > theirs.total:
        blows = (Blow(one, other),)
    elif mine.total < theirs.total:
        blows = (Blow(other, one),)
    else:
        tie = yield from tie_die(attack.both, wording).ask()
        rolls += (tie,)
        blows = (Blow(one, other), Blow(other, one)) if tie.total % 2 else ()

    parried = tuple([blow.striker for blow in blows if blow.striker in parrying])
    landed = tuple([blow for blow in blows if blow.striker not in parried])
    return Tested(attack, rolls, landed, parried)


def _can_only_parry(fight: AdventureFight, who_id: int) -> bool:
    who, has_fought = fight.combatants[who_id], who_id in fight.tested
    is_outnumbered = has_fought and fight.options.outnumbered == "parry"
    return is_outnumbered or who.helpless or not BUDGET.has_action_left(fight, who)


def _shot_test(fight: AdventureFight, attack: Attack) -> Asking[Tested]:
    modifiers = derived_stats(fight, fight.combatants[attack.attacker]).shot_test
    difficulty = Modifiers.of(*RANGES.shot_difficulty(fight, attack))
    return _shot_rolls(attack, modifiers, difficulty, fight.options.dex_roll)()


@cached_rule
def _shot_rolls(
    attack: Attack, bonus: Modifiers, difficulty: Modifiers, dex_roll: str, /
) -> Asking[Tested]:
    shooter, target = attack.both
    verb = f" throws the {attack.thrown[0]} at " if attack.thrown else " shoots at "
    wording = (shooter, verb, target, f" ({dex_roll} roll)")
    request = RollRequest(shooter, "shot", "2d6", bonus, (target,), wording)
    needed = None
    if dex_roll == "opposed":
        rolls, hits, *_ = yield from opposed_roll(request, difficulty)
    else:
        roll, needed = (yield from request.ask()), difficulty.total
        rolls, hits = (roll,), roll.total >= needed
    blows = (Blow(shooter, target),) if hits else ()
    return Tested(attack._replace(difficulty=difficulty.named), rolls, blows, needed=needed)
