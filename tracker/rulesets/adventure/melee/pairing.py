"""Lock-in: who fights whom."""

from collections import defaultdict
from heapq import heappush, heapreplace
from itertools import product, starmap

from tracker.engine.combatants.attack import Pair, pair_of
from tracker.engine.combatants.combatant import Combatant, Place
from tracker.engine.events import Event
from tracker.engine.events.combat import Paired, Unpaired
from tracker.engine.events.combatant import Changed
from tracker.engine.rules.phases import PHASE_DONE
from tracker.engine.state import Fight
from tracker.rulesets.adventure.derived_stats import mean_melee_damage
from tracker.rulesets.adventure.melee.front import (
    can_be_locked,
    can_meet,
    front,
    has_front,
    ward_at_hand,
)
from tracker.rulesets.adventure.phases import LOCK_IN, MACHINE
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight
from tracker.rulesets.common.options import keeps_formation

# The lowest is joined first: its number of opponents, False if it is ganging up, and its rank.
_Priority = tuple[int, bool, int]


_MAX_ENEMIES_COMPARED = 8  # At each place, by one in formation.


def lock_in(fight: AdventureFight) -> list[Event]:
    return [*new_pairs(fight), MACHINE.transition(LOCK_IN, PHASE_DONE)]


def new_pairs(fight: AdventureFight) -> list[Event]:
    events: list[Event] = []
    unpaired = [who for who in fight.order if not who.opponents and can_be_locked(who)]
    if unpaired or any(fight.pairs.values()):
        pairing = _Pairing(fight)
        for who in unpaired:
            pairing.find_opponent(who)
        needless = pairing.needless_pairs()
        if dropped := tuple([pair for pair in needless if pair in fight.pairs]):
            events.append(Unpaired(dropped))
        if added := tuple([pair for pair in pairing.new_pairs if pair not in needless]):
            events.append(Paired(added))
    return events


class _Pairing:
    """Holds the pairs as they form. Heaps of enemies keep a mass melee from quadratic time."""

    def __init__(self, fight: AdventureFight) -> None:
        self.new_pairs: list[Pair] = []
        self._fight = fight
        if has_front(fight):
            self._posts = front(fight)
        else:
            squares_of = fight.battlefield.squares_of
            lockable = [who for who in fight.order if who.in_play and can_be_locked(who)]
            self._posts = {who.id: squares_of(who) for who in lockable}
        self._opponents = {who.id: who.opponents for who in fight.order}
        # An id with a side, if that combatant is one of several against a member of the side.
        self._ganging_up: set[tuple[int, str]] = {
            (opponent, who.side)
            for who in fight.order
            if len(who.opponents) > 1
            for opponent in who.opponents
        }
        # For each side, its enemies by place. A heap may hold outdated entries.
        self._heaps: dict[str, dict[Place, list[_Priority]]] = {}

    def find_opponent(self, who: AdventureCombatant) -> None:
        if self._opponents[who.id] or not (enemy := self._best_enemy(who)):
            return
        self.new_pairs.append(pair_of(who.id, enemy.id))
        self._opponents[who.id] = (enemy.id,)
        gang = self._opponents[enemy.id] = (*self._opponents[enemy.id], who.id)
        if len(gang) > 1:
            self._mark_ganging_up(who, enemy.side)
        if len(gang) == 2:
            self._mark_ganging_up(self._fight.combatants[gang[0]], enemy.side)

    def needless_pairs(self) -> dict[Pair, None]:
        """Returns, in turn order, the pairs whose members would both keep another opponent."""
        fight = self._fight
        count = {who_id: len(each) for who_id, each in self._opponents.items() if len(each) > 1}
        if len(count) < 2:
            return {}
        candidates = [
            pair
            for pair in (*fight.pairs, *self.new_pairs)
            if pair[0] in count and pair[1] in count and not fight.pairs.get(pair)
        ]
        needless: dict[Pair, None] = {}
        for one, other in sorted(candidates, key=fight.ranks):
            if count[one] > 1 and count[other] > 1:
                count[one] -= 1
                count[other] -= 1
                needless[one, other] = None
        return needless

    def _mark_ganging_up(self, who: Combatant, on_side: str) -> None:
        self._ganging_up.add((who.id, on_side))
        # A better priority needs a new entry. A worse one is corrected when it comes to the top.
        if on_side in self._heaps and who.side != on_side:
            for place in self._posts.get(who.id, ()):
                heappush(self._heaps[on_side][place], self._priority(who, on_side))

    def _priority(self, enemy: Combatant, side: str) -> _Priority:
        return len(self._opponents[enemy.id]), (enemy.id, side) not in self._ganging_up, enemy.rank

    def _enemies_by_place(self, side: str) -> dict[Place, list[_Priority]]:
        if side not in self._heaps:
            heaps = self._heaps[side] = defaultdict(list)
            for enemy in self._fight.order:
                if enemy.side != side:
                    for place in self._posts.get(enemy.id, ()):
                        heappush(heaps[place], self._priority(enemy, side))
        return self._heaps[side]

    def _best_enemy(self, who: AdventureCombatant) -> AdventureCombatant | None:
        fight, heaps, candidates = self._fight, self._enemies_by_place(who.side), []
        order, in_formation = fight.order, keeps_formation(fight, who)
        for post in self._posts.get(who.id, ()):
            for place, distance in fight.battlefield.places_in_reach(post):
                if not (heap := heaps.get(place)):
                    continue
                while heap[0] != (current := self._priority(order[heap[0][-1]], who.side)):
                    heapreplace(heap, current)
                if not in_formation:
                    opponents, is_alone, rank = current
                    candidates.append((opponents, is_alone, 0.0, distance, rank))
                    continue
                for *_, rank in heap[:_MAX_ENEMIES_COMPARED]:
                    opponents, is_alone, _ = self._priority(order[rank], who.side)
                    damage = mean_melee_damage(fight, who, order[rank])
                    candidates.append((opponents, is_alone, -damage, distance, rank))
        return order[min(candidates)[-1]] if candidates else None


def drop_broken_pairs(fight: AdventureFight) -> list[Event] | None:
    if not fight.pairs:
        return None
    combatants, in_reach, broken = fight.combatants, fight.battlefield.in_reach, []
    posts = front(fight) if has_front(fight) else None
    for pair, by_gm in fight.pairs.items():
        one, other = combatants[pair[0]], combatants[pair[1]]
        if not (one.in_play and other.in_play):
            broken.append(pair)
        elif one.flying or other.flying:  # A flier's pair lasts only for the round of its making.
            is_of_this_round = not fight.swoops.isdisjoint((pair, pair[::-1]))
            if not (is_of_this_round and (by_gm or _meet_in_flight(fight, one, other))):
                broken.append(pair)
        elif not by_gm:
            meet = can_meet(fight, posts, *pair) if posts is not None else in_reach(one, other)
            if not meet or one.side == other.side:
                broken.append(pair)
    return [Unpaired(tuple(broken))] if broken else None


def _meet_in_flight(
    fight: AdventureFight, one: AdventureCombatant, other: AdventureCombatant
) -> bool:
    """Says whether two enemies are in reach of each other, or one is of the other's ward."""
    ones, others = ([who, *filter(None, [ward_at_hand(fight, who)])] for who in (one, other))
    in_reach = fight.battlefield.in_reach
    return one.side != other.side and any(starmap(in_reach, product(ones, others)))


def end_flanking(fight: Fight) -> list[Event] | None:
    """Ends a flanking move when its target is gone, or is reached and locked."""
    for who in fight.order if fight.has_flankers and not fight.decided else ():
        if who.flanking is not None:
            target = fight.combatants[who.flanking]
            ended = Changed(who.id, "flanking", None)
            if not (who.is_active and target.in_play) or who.side == target.side:
                return [ended]
            is_reached = fight.battlefield.in_reach(who, target) and fight.can_strike(who, target)
            if who.in_play and is_reached:
                return [ended, Paired((pair_of(who.id, target.id),), by_gm=True)]
    return None
