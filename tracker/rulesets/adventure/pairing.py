"""Lock-in: who fights whom."""

from collections import defaultdict
from heapq import heappush, heapreplace

from tracker.engine.events import Event
from tracker.engine.events.combat import Paired, Unpaired
from tracker.engine.events.combatant import Changed
from tracker.engine.state import Combatant, Fight
from tracker.engine.values import Pair, Phase, pair_of
from tracker.rulesets.adventure.locks import REACH, apart, can_be_locked
from tracker.rulesets.adventure.phases import MACHINE

_IN_REACH = tuple(range(-REACH, REACH + 1))
_Appeal = tuple[int, bool, int]  # Its opponents, whether it is not ganging up, and its rank.


def lock_in(fight: Fight) -> list[Event]:
    events: list[Event] = []
    unpaired = [who for who in fight.order if not who.opponents and can_be_locked(who)]
    if unpaired or True in fight.pairs.values():
        melee = _Melee(fight)
        for who in unpaired:
            melee.join(who)
        dropped = melee.drop_needless()
        if stale := tuple([pair for pair in dropped if pair in fight.pairs]):
            events.append(Unpaired(stale))
        if fresh := tuple([pair for pair in melee.fresh if pair not in dropped]):
            events.append(Paired(fresh))
    events.append(MACHINE.fire(Phase.LOCK_IN, "phase done"))
    return events


class _Melee:
    """The pairs as they form. Queues of enemies keep a mass melee from taking quadratic time."""

    def __init__(self, fight: Fight) -> None:
        self.fight = fight
        self.fresh: list[Pair] = []
        self.opponents = {who.id: list(who.opponents) for who in fight.order}
        self.ganging_on: set[tuple[int, str]] = {
            (number, who.side)
            for who in fight.order
            if len(who.opponents) > 1
            for number in who.opponents
        }
        # For each side that seeks an enemy: by position, a heap that may hold outdated entries.
        self.queues: dict[str, dict[int, list[_Appeal]]] = {}

    def join(self, who: Combatant) -> None:
        if self.opponents[who.id] or not (enemy := self._best_enemy(who)):
            return
        self.fresh.append(pair_of(who.id, enemy.id))
        self.opponents[who.id].append(enemy.id)
        gang = self.opponents[enemy.id]
        gang.append(who.id)
        changed = [who]
        if len(gang) > 1:
            self.ganging_on.add((who.id, enemy.side))
        if len(gang) == 2:
            self.ganging_on.add((gang[0], enemy.side))
            changed.append(self.fight.combatants[gang[0]])
        for side, queues in self.queues.items():
            for each in changed:
                # An entry that has only got worse is put right when it comes to the top.
                if each.side != side and (each.id, side) in self.ganging_on and can_be_locked(each):
                    heappush(queues[each.position], self._appeal(each, side))

    def drop_needless(self) -> dict[Pair, None]:
        fight = self.fight
        left = {number: len(opponents) for number, opponents in self.opponents.items()}
        doubled = [
            pair
            for pair in (*fight.pairs, *self.fresh)
            if left[pair[0]] > 1 and left[pair[1]] > 1 and not fight.pairs.get(pair)
        ]
        dropped: dict[Pair, None] = {}
        for one, other in sorted(doubled, key=fight.ranks):
            if left[one] > 1 and left[other] > 1:
                left[one] -= 1
                left[other] -= 1
                dropped[one, other] = None
        return dropped

    def _appeal(self, enemy: Combatant, side: str) -> _Appeal:
        return len(self.opponents[enemy.id]), (enemy.id, side) not in self.ganging_on, enemy.rank

    def _queues_for(self, side: str) -> dict[int, list[_Appeal]]:
        queues = self.queues[side] = defaultdict(list)
        for enemy in self.fight.order:
            if enemy.side != side and can_be_locked(enemy):
                heappush(queues[enemy.position], self._appeal(enemy, side))
        return queues

    def _best_enemy(self, who: Combatant) -> Combatant | None:
        side, order = who.side, self.fight.order
        queues, candidates = (
            self.queues[side] if side in self.queues else self._queues_for(side),
            [],
        )
        for offset in _IN_REACH:
            if queue := queues.get(who.position + offset):
                while queue[0] != (appeal := self._appeal(order[queue[0][2]], side)):
                    heapreplace(queue, appeal)
                opponents, not_ganging, rank = queue[0]
                candidates.append((opponents, not_ganging, abs(offset), rank))
        return order[min(candidates)[3]] if candidates else None


def drop_broken_pairs(fight: Fight) -> list[Event] | None:
    combatants, broken = fight.combatants, []
    for pair, by_gm in fight.pairs.items():
        one, other = combatants[pair[0]], combatants[pair[1]]
        if not (
            one.in_play
            and other.in_play
            and (
                by_gm
                or (one.side != other.side and -REACH <= one.position - other.position <= REACH)
            )
        ):
            broken.append(pair)
    return [Unpaired(tuple(broken))] if broken else None


def end_flanking(fight: Fight) -> list[Event] | None:
    for who in fight.order:
        if who.flanking is not None:
            target = fight.combatants[who.flanking]
            ended = Changed(who.id, "flanking", None)
            if not (who.standing and target.in_play) or who.side == target.side:
                return [ended]
            if who.in_play and apart(who, target) <= REACH:
                return [ended, Paired((pair_of(who.id, target.id),), by_gm=True)]
    return None
