"""The exact odds of any action, made by combining those of its independent checks and rolls."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from math import lcm, prod
from operator import itemgetter
from typing import NamedTuple

from tracker.dice.distribution import TooManyOutcomes, combine_counts
from tracker.engine.actions.action import (
    AddToTrack,
    Check,
    CheckKind,
    Contest,
    Damage,
    EachTarget,
    Effects,
    Heal,
    Mixed,
    OnUser,
    Rider,
    SharedRoll,
    Strikes,
    Use,
)
from tracker.engine.actions.interpreter import (
    Scope,
    attack_use,
    branch_of,
    damage_rolls,
    is_immune_to_all,
    lessened,
    rider_in,
    roll_amount,
    roll_check,
    scope_of,
    strike_check,
    struck_in_turn,
)
from tracker.engine.actions.mechanics import Mechanics, RolledAmount
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.attack import Attack, Blow, Outcome
from tracker.engine.combatants.conditions import Save
from tracker.engine.rules.questions import Answer, Asking
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Fight
from tracker.odds.exact import chances_after

Chances = dict[int, Fraction]
_Branches = dict[tuple[bool, Blow | None, Outcome | None], Fraction]  # By whether it passes.
_Results = dict[tuple[bool, tuple[Blow, ...], Outcome | None], Fraction]
_NO_HARM: Chances = {0: Fraction(1)}
# The chances of damage, by what is added to the target's tracks along with it.
_Harms = dict[tuple[tuple[str, int], ...], Chances]
_NOTHING: _Harms = {(): _NO_HARM}
_MAX_PAIRS = 20_000  # Of ways to move the tracks: about a second.


class Odds(NamedTuple):
    hit: Fraction  # That the action works, and that the target's own check goes against it.
    be_hit: Fraction
    defeat: Fraction
    damage: Chances  # A miss is 0.
    outcomes: tuple[tuple[str, Fraction], ...] = ()  # Of the attack or the save, if they are named.

    @property
    def mean_damage(self) -> Fraction:
        return _mean(self.damage)


class ActionOdds(NamedTuple):
    works: Fraction
    mean_healing: Fraction  # As rolled, whatever life is missing. A failure is 0.
    targets: dict[int, Odds]


def action_odds(
    scope: Scope, effects: Effects, answered: Sequence[Answer] = (), max_paths: int | None = None
) -> ActionOdds:
    """Returns the exact odds of the effects. `answered` holds the dice fallen so far, in order."""
    walk = _Walk(answered, max_paths and max(1, max_paths // max(1, len(scope.targets))))
    walk.harm_of(scope, effects, Fraction(1))
    targets = {}
    for who in scope.targets:
        harm: Chances = defaultdict(Fraction)
        defeat, fatal = Fraction(), scope.mechanics.life_to_lose(who)
        for added, chances in walk.harm[who.id].items():
            drops = partial(scope.mechanics.is_dropped_by, who, added=dict(added))
            for amount, chance in chances.items():
                harm[amount] += chance
                if drops(amount) if added else amount >= fatal > 0:
                    defeat += chance
        harm[0] += 1 - sum(harm.values())
        possible = {amount: harm[amount] for amount in sorted(harm) if harm[amount]}
        hit, named = walk.works - walk.avoids[who.id], walk.outcomes[who.id]
        in_order = [name for name in (*scope.mechanics.outcome_names, *named) if name in named]
        outcomes = tuple({name: named[name] for name in in_order}.items())
        targets[who.id] = Odds(hit, walk.be_hit, defeat, possible, outcomes)
    return ActionOdds(walk.works, walk.healing, targets)


def use_odds(
    fight: Fight,
    ruleset: Ruleset,
    use: Use,
    answered: Sequence[Answer] = (),
    max_paths: int | None = None,
) -> ActionOdds:
    scope = scope_of(ruleset.mechanics, fight, use)
    return action_odds(scope, use.action.effects, answered, max_paths)


def attack_odds(
    fight: Fight,
    ruleset: Ruleset,
    attack: Attack,
    answered: Sequence[Answer] = (),
    max_paths: int | None = None,
) -> Odds:
    use = attack_use(ruleset.mechanics, fight, attack)
    return use_odds(fight, ruleset, use, answered, max_paths).targets[attack.defender]


class _Walk:
    """Goes through every branch of an action, with the chance of getting there."""

    def __init__(self, answered: Sequence[Answer], max_paths: int | None) -> None:
        self._answers, self._max_paths = iter(answered), max_paths
        self._has_answers, self._is_first_attack = bool(answered), True
        self._shared: dict[SharedRoll, Chances] = {}
        self.works, self.be_hit, self.healing = Fraction(1), Fraction(), Fraction()
        self.avoids: dict[int, Fraction] = defaultdict(Fraction)
        self.outcomes: dict[int, dict[str, Fraction]] = defaultdict(dict)
        self.harm: dict[int, _Harms] = defaultdict(dict)

    def harm_of(self, scope: Scope, effects: Effects, chance: Fraction) -> _Harms:
        """Returns the harm that these effects do to the scope's one target."""
        total = _NOTHING
        for effect in effects:
            match effect:
                case Damage():
                    total = _joined(total, self._dealt(scope, effect, chance))
                    if effect.amount is None or (scope.hit and effect.spares_life):
                        total = _joined(total, self._by_triggers(scope))
                case AddToTrack(track, rule):
                    amounts = self._totals(partial(rule, scope.targets[0].id))
                    moved: _Harms = {((track, by),): {0: share} for by, share in amounts.items()}
                    total = _joined(total, moved)
                case Check():
                    total = _joined(total, self._check(scope, effect, chance))
                case EachTarget(each):
                    for who in effect.among(scope.targets):
                        harm = self.harm_of(scope.for_target(who), each, chance)
                        _mix_in(self.harm[who.id], harm, chance)
                case Rider():
                    total = _joined(total, self.harm_of(*rider_in(scope, effect), chance))
                case OnUser(_, each) if isinstance(each[0], Damage):
                    self.be_hit += chance
                case Strikes(ability):
                    self._strikes(scope, ability, chance)
                case SharedRoll():
                    self._shared[effect] = self._totals(partial(roll_amount, scope, effect))
                case Heal(amount):
                    mean = amount if isinstance(amount, int) else _mean(self._shared[amount])
                    self.healing = self.works * mean
        return total

    def _by_triggers(self, scope: Scope) -> _Harms:
        """Returns the damage of the triggers that follow a blow. None of their dice has fallen."""
        assert scope.hit
        effects = scope.mechanics.sure_to_follow(scope.fight, *scope.hit, self._is_first_attack)
        return _Walk((), self._max_paths).harm_of(scope, effects, Fraction(1))

    def _strikes(self, scope: Scope, ability: Ability, chance: Fraction) -> None:
        """Adds up the attacks on each target. `hit` is the chance of the first one at it."""
        harms: dict[int, _Harms] = {}
        for who in struck_in_turn(scope, ability):
            avoided = self.avoids[who.id]
            harm = self._check(scope.for_target(who), strike_check(scope, ability, who), chance)
            self._is_first_attack = False
            if who.id in harms:
                self.avoids[who.id] = avoided
            harms[who.id] = _joined(harms.get(who.id, _NOTHING), harm)
        for who_id, harm in harms.items():
            _mix_in(self.harm[who_id], harm, chance)

    def _check(self, scope: Scope, check: Check, chance: Fraction) -> _Harms:
        if isinstance(check.kind, Save) and is_immune_to_all(scope, check):
            self.avoids[scope.targets[0].id] += 0 if scope.hit else chance
            return _NOTHING
        outcomes = self._results(scope, check.kind)
        branches: _Branches = defaultdict(Fraction)
        for (passes, blows, outcome), share in outcomes.items():
            own = next((blow for blow in blows if blow.striker == scope.user_id), None)
            branches[passes, own, outcome] += share
            self.be_hit += chance * share * (len(blows) > bool(own))
        fails = chance * sum(share for key, share in branches.items() if key[:2] == (False, None))
        if not scope.hit and any(outcome and outcome.name for _, _, outcome in branches):
            self._name_outcomes(scope.targets[0].id, check, branches, chance)
        if not isinstance(check.kind, Attack | Save | Contest):
            self.works -= fails
        elif not scope.hit:  # A rider's save does not take back the hit.
            self.avoids[scope.targets[0].id] += fails
        harm: _Harms = {}
        for (passes, blow, outcome), share in branches.items():
            inner = (
                scope.for_blow(check.kind, blow or Blow(*check.kind.both))
                if (blow or outcome) and isinstance(check.kind, Attack)
                else scope
            )
            effects = branch_of(scope, check, passes, outcome)
            _mix_in(harm, self.harm_of(inner, effects, chance * share), share)
        return harm

    def _results(self, scope: Scope, kind: CheckKind) -> _Results:
        """Returns the chances of a check. Attacks with the same `test_key` share them."""
        rule = partial(roll_check, scope, kind)
        work_out = partial(chances_after, rule, itemgetter(1, 2, 3), self._answers, self._max_paths)
        if self._has_answers or not isinstance(kind, Attack):
            return work_out()
        if (key := scope.mechanics.test_key(scope.fight, kind)) is None:
            return work_out()
        known = _known_test(scope.mechanics, key)
        if not known:
            known.append((kind, work_out()))
        earlier, results = known[0]
        ids = dict(zip(earlier.both, kind.both, strict=True))

        def renamed(blow: Blow) -> Blow:
            return blow._replace(striker=ids[blow.striker], target=ids[blow.target])

        return {
            (passes, tuple(map(renamed, blows)), outcome): share
            for (passes, blows, outcome), share in results.items()
        }

    def _name_outcomes(self, who: int, check: Check, branches: _Branches, chance: Fraction) -> None:
        """Notes the chance of each named outcome, for the first check that concerns `who`."""
        if named := self.outcomes[who]:
            return
        plain = ("miss", "hit") if isinstance(check.kind, Attack) else ("success", "failure")
        for (passes, _, outcome), share in branches.items():
            name = (outcome and outcome.name) or plain[passes]
            named[name] = named.get(name, Fraction()) + chance * share

    def _dealt(self, scope: Scope, damage: Damage, chance: Fraction) -> _Harms:
        """Returns the damage together with what follows from each amount of it."""
        amounts = self._damage(scope, damage)
        if not damage.then:
            return _NOTHING if damage.spares_life else {(): amounts}
        harms: _Harms = {}
        for amount, share in amounts.items():
            own: _Harms = {(): {0 if damage.spares_life else amount: Fraction(1)}}
            following = self.harm_of(scope, damage.then(amount), chance * share)
            _mix_in(harms, _joined(own, following), share)
        return harms

    def _damage(self, scope: Scope, damage: Damage) -> Chances:
        """Adds up the distribution of each type of damage after the target's defences."""
        if isinstance(damage.amount, Mixed):
            return self._mixed_damage(scope, damage, damage.amount)
        to_roll = damage_rolls(scope, damage)
        by_type: dict[str, Chances] = {}
        for rule, kind in to_roll.parts:
            amount = damage.amount
            rolled = self._shared[amount] if isinstance(amount, SharedRoll) else self._totals(rule)
            by_type[kind] = _added(by_type.get(kind, _NO_HARM), rolled)
        total = _NO_HARM
        lessen = partial(lessened, scope.mechanics, scope.fight, scope.targets[0], damage)
        for kind, rolled in by_type.items():
            taken: Chances = defaultdict(Fraction)
            for each, chance in rolled.items():
                taken[lessen([(each, kind)], to_roll.is_magical)[0]] += chance
            total = _added(total, taken)
        return total

    def _mixed_damage(self, scope: Scope, damage: Damage, mixed: Mixed) -> Chances:
        """Goes through the totals of all the types together, since a save halves their sum."""
        rolled = [
            {at: Fraction(1)} if isinstance(at, int) else self._shared[at] for at, _ in mixed.parts
        ]
        if prod(map(len, rolled)) > _MAX_PAIRS:
            raise TooManyOutcomes
        kinds = [kind for _, kind in mixed.parts]
        taken: Chances = defaultdict(Fraction)
        for totals in product(*rolled):
            parts = list(zip(totals, kinds, strict=True))
            amount, _ = lessened(
                scope.mechanics, scope.fight, scope.targets[0], damage, parts, True
            )
            taken[amount] += prod(each[at] for each, at in zip(rolled, totals, strict=True))
        return taken

    def _totals(self, rule: Callable[[], Asking[RolledAmount]]) -> Chances:
        return chances_after(rule, lambda rolled: rolled.total, self._answers, self._max_paths)


@lru_cache(maxsize=256)
def _known_test(mechanics: Mechanics, key: Hashable) -> list[tuple[Attack, _Results]]:
    """Returns the place where one attack with such a test is kept, with its chances."""
    return []


def _mean(chances: Chances) -> Fraction:
    return sum((amount * chance for amount, chance in chances.items()), Fraction())


def _mix_in(total: _Harms, part: _Harms, share: Fraction) -> None:
    for added, chances in part.items():
        mixed = total.setdefault(added, defaultdict(Fraction))
        for amount, chance in chances.items():
            mixed[amount] += share * chance


def _joined(one: _Harms, other: _Harms) -> _Harms:
    """Returns the harm of two independent effects together."""
    if one is _NOTHING or other is _NOTHING:
        return other if one is _NOTHING else one
    if len(one) * len(other) > _MAX_PAIRS:
        raise TooManyOutcomes
    total: _Harms = {}
    for first, own in one.items():
        for second, theirs in other.items():
            added = Counter(dict(first))
            added.update(dict(second))
            _mix_in(total, {tuple(sorted(added.items())): _added(own, theirs)}, Fraction(1))
    return total


def _added(one: Chances, other: Chances) -> Chances:
    """Returns the distribution of the sum of two independent amounts."""
    if one is _NO_HARM:
        return other
    # Whole numbers multiply far faster than fractions.
    scales = [lcm(*[chance.denominator for chance in each.values()]) for each in (one, other)]
    left, right = (
        {amount: int(chance * scale) for amount, chance in each.items()}
        for each, scale in zip((one, other), scales, strict=True)
    )
    counts = combine_counts(left, "+", right)
    return {amount: Fraction(ways, prod(scales)) for amount, ways in counts.items()}
