"""At whom an ability is best aimed.

Worth is a rough guess in points of life. It only ranks suggestions, and is never shown as odds.
"""

from collections.abc import Callable
from functools import partial
from math import inf
from operator import itemgetter
from typing import Generic, NamedTuple, cast

from tracker.caching import cached_by_identity
from tracker.dice.rolling import typical_total
from tracker.engine.actions import roaming
from tracker.engine.actions.action import Action, Damage
from tracker.engine.actions.facts import facts_hold
from tracker.engine.actions.interpreter import closing_in, lessened
from tracker.engine.actions.mechanics import Mechanics, TypedAmounts
from tracker.engine.actions.targets import (
    Aim,
    area_aimed,
    caught_by,
    in_range,
    is_inside,
    is_kept_out,
    without_the_spared,
)
from tracker.engine.battlefield import aiming
from tracker.engine.combatants.abilities import Ability
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.combatants.conditions import HARMFUL_EFFECTS, Condition
from tracker.engine.combatants.sheet import SheetT
from tracker.engine.state import Fight
from tracker.text import keyword

_GETS_PAST_A_SAVE = {"half": 0.75, "none": 0.5}
_WORTH_OF_A_LOST_TURN = 4
_WORTH_OF_WAKING = 10
_WORTH_OF_GETTING_AWAY = 2
_WORTH_OF_CLOSING_IN = 1
_ROUNDS_THAT_MATTER = 3
_FRIENDLY_FIRE = 2  # Harm to a friend counts so many times.
_NOT_NEEDED = 0.01  # It ranks the targets, but is too little to be suggested.
_NEAR = 20  # Metres. With enemies farther off, it is too soon to ward or bless.
_MAX_AREAS_TRIED = 12
CHANCE_TO_HIT = 0.6
_WORTH_OF_LASTING = 1.5  # A zone is likely to work on some of those in it again.


def _typical(amount: int | str | None) -> float:
    return typical_total(amount) if isinstance(amount, str) else amount or 0


@cached_by_identity
def _typical_harm(ability: Ability) -> tuple[Damage, TypedAmounts]:
    parts = [(round(_typical(each)), kind) for each, kind in ability.damage_parts]
    return Damage(0, armour=ability.armour), parts


@cached_by_identity
def _is_bad(condition: Condition, ability: Ability) -> bool:
    if condition.helpless or condition.all_effects:
        return condition.helpless or any(
            str(amount).startswith("-") != (effect in HARMFUL_EFFECTS)
            for effect, amount in condition.all_effects.items()
        )
    return bool(ability.save or ability.contest)


def is_helpful(ability: Ability, condition: Condition | None) -> bool:
    """Says whether the ability plainly does its target good."""
    if ability.damage is not None or ability.save or (condition and _is_bad(condition, ability)):
        return False
    return ability.heal is not None or bool(ability.ends or (condition and condition.all_effects))


def is_harmful(ability: Ability, condition: Condition | None) -> bool:
    is_bad = bool(condition and _is_bad(condition, ability))
    return ability.damage is not None or is_bad or bool(ability.push)


class BestUse(NamedTuple, Generic[SheetT]):
    worth: float
    targets: list[Combatant[SheetT]]
    aim: Aim | None = None


class Targeting(Generic[SheetT]):
    def __init__(
        self,
        mechanics: Mechanics[SheetT],
        fight: Fight[SheetT],
        user: Combatant[SheetT],
        ability: Ability,
        action: Action,
        condition: Condition | None,
        priority: Callable[[Combatant[SheetT]], float],
        fights_this_turn: Callable[[Combatant[SheetT]], bool],
        gain_each_round: Callable[[Combatant[SheetT], Condition], float | None],
    ) -> None:
        self._mechanics, self._fight, self._user = mechanics, fight, user
        self._ability, self._action = ability, action
        self._condition, self._priority = condition, priority
        self._fights_this_turn, self._gain_each_round = fights_this_turn, gain_each_round
        self._is_harmful = is_harmful(ability, condition)
        self._everyone = [
            who
            for who in fight.order
            if who.in_play
            or who is user
            or (
                who.status == "unconscious"
                and not who.removed
                and mechanics.can_affect(ability, who)
            )
        ]
        self._place = roaming.where_it_is(fight, user, ability) if ability.roams else None
        self._worths: dict[int, float] = {}
        self._first_at: dict[tuple[Place, ...], Combatant[SheetT]] = {}
        self._caught: dict[object, list[Combatant[SheetT]]] = {}  # By the aim.
        if ability.damage is not None:
            self._harm, self._typical_damage = _typical_harm(ability)

    def possible_targets(self) -> list[Combatant[SheetT]]:
        """Returns the combatants at whom the ability can be aimed, the suggested one first."""
        user, ability = self._user, self._ability
        ranked = [who for _, who in self._ranked()]
        # Unless told otherwise, whoever is hurt drinks its own potion.
        if ability.heals_targets and ability.range is None and user.life < user.max_life:
            ranked.sort(key=lambda who: who is not user)
        if self._is_harmful and not any(who.side != user.side for who in ranked):
            return [user] if self._action.range == 0 else []
        return ranked

    def best_use(self) -> BestUse[SheetT]:
        """Returns the use that does the user's side most good."""
        ranked, ability = self._ranked(), self._ability
        best = (
            BestUse(ranked[0][0], self.caught(ranked[0][1]), ranked[0][1])
            if ranked
            else BestUse(0, [])
        )
        if best.worth <= 0 and (nearer := self._place_nearer()) is not None:
            return BestUse(_WORTH_OF_CLOSING_IN, [], nearer)
        if self._aims_at_squares() and (place := self._best_place(best.worth)) is not None:
            caught = self.caught(place)
            best = max(
                best, BestUse(sum(map(self._worth, caught)), caught, place), key=itemgetter(0)
            )
        works_again = ability.lasts and not ability.inert
        return best._replace(worth=best.worth * _WORTH_OF_LASTING) if works_again else best

    def best_aim(self) -> Aim | None:
        """Returns where to aim if the GM does not say. It is None if nobody is in range."""
        may_be_a_place = self._aims_at_squares() or self._place is not None
        if may_be_a_place and isinstance(aim := self.best_use().aim, int):
            return aim
        return next(iter(self.possible_targets()), None)

    def best_stand(self, stands: tuple[Place, ...]) -> tuple[Place | None, float]:
        """Returns the square from which a cone or a line does most good, and how much."""
        ground, shape = self._fight.battlefield, self._action.shape
        assert shape
        return aiming.best_stand(ground, shape, self._user.size, stands, self._prizes(inf))

    def caught(self, aim: Aim) -> list[Combatant[SheetT]]:
        key = (aim,) if isinstance(aim, int) else aim.id
        if key not in self._caught:
            self._caught[key] = self._find_caught(aim)
        return self._caught[key]

    def _find_caught(self, aim: Aim) -> list[Combatant[SheetT]]:
        fight, user, ability = self._fight, self._user, self._ability
        if shape := self._action.shape:
            caught = caught_by(fight, user, shape, aim, self._everyone, self._is_harmful)
            if self._may_catch_user() and (isinstance(aim, int) or fight.options.has_full_turns):
                area = area_aimed(fight, user, shape, aim)
                caught += [user] if area and is_inside(fight.battlefield, area, user) else []
            if ability.only_if or ability.unless:
                holds = partial(facts_hold, self._mechanics, fight, ability, user)
                caught = list(filter(holds, caught))
            caught = without_the_spared(ability, user, caught) if ability.spares else caught
            return caught[: ability.targets]
        if isinstance(aim, int):
            return [who for who in self._everyone if aim in fight.battlefield.squares_of(who)][:1]
        if not ability.targets:
            return [cast("Combatant[SheetT]", aim)]
        others = [who for who in self._in_range() if who is not aim and self._worth(who) > 0]
        others.sort(key=self._worth, reverse=True)
        return [cast("Combatant[SheetT]", aim), *others][: ability.targets]

    def _place_nearer(self) -> Place | None:
        """Returns where an ability with a place of its own goes to get nearer to an enemy."""
        fight, user, start = self._fight, self._user, self._place
        if start is None or not (enemies := fight.enemies_of(user)):
            return None
        nearest = min(enemies, key=lambda who: roaming.gap(fight, start, who, user))
        end = roaming.moved_toward(fight, user, self._ability, start, nearest)
        return None if end == start else end

    def _may_catch_user(self) -> bool:
        """Says whether the area is one that its user can be caught in, by the game's rules."""
        ability = self._ability
        return self._mechanics.is_from_a_file and ability.range != 0 and not ability.shape

    def _aims_at_squares(self) -> bool:
        """Says whether suggestions may aim beside those whom they are to catch."""
        ability, fight = self._ability, self._fight
        if not (self._action.shape and self._action.range and fight.battlefield.has_distances):
            return False
        return bool(
            ability.shape or ability.lasts or ability.spares or fight.options.aims_at_squares
        )

    def _best_place(self, to_beat: float) -> Place | None:
        ground, user, (_, _, _, length, shape) = self._fight.battlefield, self._user, self._action
        assert shape and length
        farthest = 3 * length / 2 if self._ability.shape else length + shape.length
        near = self._prizes(farthest)
        if sum(max(0, worth) for _, worth in near) <= to_beat + _NOT_NEEDED:
            return None
        return aiming.best_aim(ground, shape, int(length), ground.squares_of(user), near)

    def _prizes(self, farthest: float) -> list[aiming.Prize]:
        ground, user = self._fight.battlefield, self._user
        return [
            (ground.squares_of(who), self._worth(who))
            for who in without_the_spared(self._ability, user, self._everyone)
            if (who is not user or self._may_catch_user())
            and ground.distance(user, who) <= farthest
        ]

    def _in_range(self) -> list[Combatant[SheetT]]:
        if self._place is None:
            reached = in_range(self._fight, self._user, self._everyone, self._action.range)
        else:
            can_strike = partial(roaming.can_strike, self._fight, self._user, self._ability)
            others = [who for who in self._everyone if who.side != self._user.side]
            reached = list(filter(can_strike, in_range(self._fight, self._user, others, inf)))
        if self._is_harmful:  # An area may catch the dying, but is not aimed at them.
            reached = [who for who in reached if who.is_active]
        if self._ability.contest and self._fight.has_fliers:
            reached = [who for who in reached if self._fight.can_strike(self._user, who)]
        if self._ability.area is None and (self._ability.only_if or self._ability.unless):
            holds = partial(facts_hold, self._mechanics, self._fight, self._ability, self._user)
            reached = list(filter(holds, reached))
        return [who for who in reached if who is not self._user] if self._ability.shape else reached

    def _ranked(self) -> list[tuple[float, Combatant[SheetT]]]:
        """Returns everyone in range with the worth of aiming at it, the best first."""
        user, ability, distance = self._user, self._ability, self._fight.battlefield.distance
        candidates = self._in_range()
        if len(candidates) > 1:
            candidates.sort(
                key=lambda who: (
                    (who.side == user.side) == self._is_harmful,
                    -self._worth(who) * (1 if who.side == user.side else self._priority(who)),
                    who is not user,
                    distance(user, who),
                )
            )
        if ability.area is None:
            worths = [self._worth(who) for who in candidates]
            if candidates and ability.targets:
                worths[0] = sum(map(self._worth, self.caught(candidates[0])))
            return list(zip(worths, candidates, strict=True))
        tried, others = candidates[:_MAX_AREAS_TRIED], candidates[_MAX_AREAS_TRIED:]
        ranked = [(self._worth_of_area(who), who) for who in tried]
        return sorted(ranked, key=lambda each: -each[0]) + [(0, who) for who in others]

    def _worth_of_area(self, aim: Combatant[SheetT]) -> float:
        ground = self._fight.battlefield
        # Aimed at two who stand together, an area with no limit on its targets catches the same.
        if ground.has_distances and aim is not self._user and not self._ability.targets:
            aim = self._first_at.setdefault(ground.squares_of(aim), aim)
        return sum(map(self._worth, self.caught(aim)))

    def _worth(self, target: Combatant[SheetT]) -> float:
        """Returns what the user's side gains if the ability works on this target."""
        if target.id not in self._worths:
            gain = self._gain_in_life(target)
            gain += self._gain_by_condition(target) if self._condition else 0
            gain += self._gain_by_cure(target) if self._ability.ends else 0
            if self._ability.moves and target is self._user:
                gain += bool(closing_in(self._mechanics, self._fight, target, self._ability.moves))
            if self._ability.teleports and self._is_pressed(target):
                gain += _WORTH_OF_GETTING_AWAY
            if target.conditions and is_kept_out(self._ability, target):
                gain = 0
            if target.side != self._user.side:
                gain = -gain
            elif gain < 0:
                gain *= _FRIENDLY_FIRE
            self._worths[target.id] = gain
        return self._worths[target.id]

    def _is_pressed(self, who: Combatant[SheetT]) -> bool:
        """Says whether it fights from afar, and could get away from an enemy in reach."""
        fight = self._fight
        is_shooter = fight.battlefield.has_distances and who.ability_range > 0
        return is_shooter and bool(in_range(fight, who, fight.enemies_of(who), None))

    def _gain_in_life(self, target: Combatant[SheetT]) -> float:
        ability = self._ability
        if ability.damage is not None:
            parts = self._typical_damage
            harm, _ = lessened(self._mechanics, self._fight, target, self._harm, parts, True)
            if not target.life:
                return -_WORTH_OF_WAKING if target.side == self._user.side else 0
            if ability.attack is not None:
                harm = round(harm * ability.times * CHANCE_TO_HIT)
            # A little more for one whom it would finish off.
            worth = min(harm, target.life) + (harm >= target.life) * _WORTH_OF_A_LOST_TURN
            return -worth * (_GETS_PAST_A_SAVE[ability.on_save] if ability.save else 1)
        if ability.heal is not None and not self._mechanics.can_be_healed(
            target, ability.is_magical
        ):
            return 0
        healed = min(_typical(ability.heal), target.max_life - target.life)
        if target.status == "unconscious":
            return healed + _WORTH_OF_WAKING
        is_free = (
            ability.quick and ability.uses is None and ability.spell is None and not ability.costs
        )
        return healed if target.is_badly_hurt or is_free else healed * _NOT_NEEDED

    def _gain_by_condition(self, target: Combatant[SheetT]) -> float:
        condition, ability = self._condition, self._ability
        if not condition or any(each.name == condition.name for each in target.conditions):
            return 0
        if not (target.life and self._mechanics.as_set_on(target, condition)):
            return 0
        if ability.contest and target is self._user:  # Only the GM knows where one can hide.
            return 0
        if ability.up_to_life and target.life > _typical(ability.up_to_life):
            return 0
        if (gain := self._gain_each_round(target, condition)) is not None:
            return gain * self._rounds_it_counts(condition) * self._chance_it_takes(target, gain)
        each_round = sum(abs(amount) for _, amount in condition.effects) / 2
        if condition.helpless:
            each_round += _WORTH_OF_A_LOST_TURN
        worth = each_round * min(ability.rounds or _ROUNDS_THAT_MATTER, _ROUNDS_THAT_MATTER)
        if _is_bad(condition, ability):
            return -worth * (_GETS_PAST_A_SAVE["none"] if ability.save else 1)
        if target.opponents:
            return worth
        if ability.rounds and (ability.uses or ability.recharge):  # It is too scarce to waste.
            return worth if self._fights_this_turn(target) else worth * _NOT_NEEDED
        battlefield = self._fight.battlefield
        enemy = battlefield.nearest(target, self._fight.enemies_of(target))
        gap = battlefield.distance(target, enemy) if enemy else _NEAR
        return worth * max(_NOT_NEEDED, 1 - gap / _NEAR)

    def _rounds_it_counts(self, condition: Condition) -> float:
        if condition.until or condition.ends_when:
            return 1
        rounds = min(self._ability.rounds or _ROUNDS_THAT_MATTER, _ROUNDS_THAT_MATTER)
        return min(rounds, 2) if condition.save_ends or condition.escape is not None else rounds

    def _chance_it_takes(self, target: Combatant[SheetT], gain: float) -> float:
        """Returns the chance that the condition is set. It is next to none if it is too soon."""
        ability = self._ability
        if ability.save or ability.contest or ability.attack is not None:
            return _GETS_PAST_A_SAVE["none"]
        return 1 if gain < 0 or self._fights_this_turn(target) else _NOT_NEEDED

    def _gain_by_cure(self, target: Combatant[SheetT]) -> float:
        cured = [
            each for each in target.conditions if keyword(self._ability.ends or "") in each.parts
        ]
        losses = [self._gain_each_round(target, each) or -_WORTH_OF_A_LOST_TURN for each in cured]
        return -sum(losses)
