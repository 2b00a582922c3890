"""Who fights and who waits, where there are guards or the house rule `frontage`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from tracker.engine.battlefield.protocol import Battlefield
from tracker.engine.combatants.combatant import MAX_COMBATANTS, Combatant, Place
from tracker.rulesets.adventure.derived_stats import derived_stats
from tracker.rulesets.adventure.melee.roles import worth_at_the_front
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight
from tracker.rulesets.common.guarding import ward_of

FREE = "free"  # A mark: its locks are lifted until its turn ends.

Posts = dict[int, tuple[Place, ...]]
"""By id, the places at which each meets enemies: its own, and that of its ward."""

_Group = tuple[Place, str]  # Those of one side at one place.


class _Fighter(NamedTuple):
    id: int
    side: str
    posts: tuple[Place, ...]


def can_be_locked(who: Combatant) -> bool:
    return who.in_play and who.flanking is None and FREE not in who.marks and not who.flying


def has_front(fight: AdventureFight) -> bool:
    """Says whether anybody may have to wait. If not, everyone in reach of an enemy fights."""
    return fight.has_guards or fight.options.frontage > 0


def front(fight: AdventureFight) -> Posts:
    """Returns the posts of the locked combatants who have a place in the melee."""
    posts = _all_posts(fight)
    # Places go to those with `front`, then to those who fight already, then to the best in melee.
    claims = [
        (not who.front, not who.opponents, -worth_at_the_front(fight, who), who.rank, who)
        for who in map(fight.combatants.__getitem__, posts)
    ]
    everyone = tuple([(who.id, who.side, posts[who.id]) for *_, who in sorted(claims)])
    fighting = _fighting(fight.battlefield, everyone, fight.options.frontage)
    return {who_id: posts[who_id] for who_id in fighting}


@lru_cache(maxsize=2048)  # The forecast meets the same positions in fight after fight.
def _fighting(
    ground: Battlefield, everyone: tuple[tuple[int, str, tuple[Place, ...]], ...], frontage: int
) -> set[int]:
    return _Melees(ground, tuple(starmap(_Fighter, everyone))).fighting(frontage)


def can_meet(fight: AdventureFight, posts: Posts, one: int, other: int) -> bool:
    return any(
        place in posts.get(other, ())
        for post in posts.get(one, ())
        for place, _ in fight.battlefield.places_in_reach(post)
    )


def ward_at_hand(fight: AdventureFight, guard: AdventureCombatant) -> Combatant | None:
    """Returns the guard's ward, if the guard sees it within one move and is free to step in."""
    if not ((ward := ward_of(fight, guard)) and can_be_locked(guard)):
        return None
    is_near = fight.battlefield.distance(guard, ward) <= derived_stats(fight, guard).move
    return ward if is_near and fight.battlefield.can_see(guard, ward) else None


def _all_posts(fight: AdventureFight) -> Posts:
    battlefield = fight.battlefield
    lockable = [who for who in fight.order if who.in_play and can_be_locked(who)]
    posts: Posts = {who.id: battlefield.squares_of(who) for who in lockable}
    for guard in lockable if fight.has_guards else ():
        if ward := ward_at_hand(fight, guard):
            posts.pop(ward.id, None)
            posts[guard.id] = tuple({*posts[guard.id], *battlefield.squares_of(ward)})
    return posts


class _Melees:
    """Groups fighters into melees: all who are joined by a chain of enemies in reach."""

    def __init__(self, ground: Battlefield, everyone: tuple[_Fighter, ...]) -> None:
        self._everyone = everyone
        self._claims = {who.id: index for index, who in enumerate(self._everyone)}
        self._members: dict[_Group, list[_Fighter]] = defaultdict(list)
        sides_at: dict[Place, set[str]] = defaultdict(set)
        for who in self._everyone:
            for group in self._groups_of(who):
                self._members[group].append(who)
                sides_at[group[0]].add(who.side)
        self._enemies: dict[_Group, list[_Group]] = {
            (post, side): [
                (place, other)
                for place, _ in ground.places_in_reach(post)
                for other in sides_at.get(place, ())
                if other != side
            ]
            for post, side in self._members
        }

    def fighting(self, frontage: int) -> set[int]:
        """Picks at most `frontage` of a side in each melee, each with an enemy who fights too."""
        limit, melee_of = frontage or MAX_COMBATANTS, self._melee_numbers()
        fighting: set[int] = set()
        taken: Counter[tuple[int, str]] = Counter()

        def has_room(who: _Fighter) -> bool:
            return who.id in fighting or taken[melee_of[who.id], who.side] < limit

        for who in self._everyone:
            if who.id in fighting or not has_room(who):
                continue
            # A group's first has the best claim, so if any of it fights or can, that one does.
            enemies = [self._members[group][0] for group in self._enemy_groups(who)]
            enemies.sort(key=lambda enemy: (enemy.id not in fighting, self._claims[enemy.id]))
            if enemy := next(filter(has_room, enemies), None):
                for each in (who, enemy):
                    taken[melee_of[each.id], each.side] += each.id not in fighting
                    fighting.add(each.id)
        return fighting

    def _groups_of(self, who: _Fighter) -> list[_Group]:
        return [(post, who.side) for post in who.posts]

    def _enemy_groups(self, who: _Fighter) -> Iterator[_Group]:
        return (enemy for group in self._groups_of(who) for enemy in self._enemies[group])

    def _melee_numbers(self) -> dict[int, int]:
        numbers: dict[int, int] = {}
        visited: set[_Group] = set()
        for number, first in enumerate(self._members):
            unvisited = [first]
            while unvisited:
                if (group := unvisited.pop()) not in visited:
                    visited.add(group)
                    unvisited += self._enemies[group]
                    for who in self._members[group]:
                        numbers[who.id] = number
                        unvisited += self._groups_of(who)
        return numbers
