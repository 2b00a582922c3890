"""Who fights and who waits, where there are guards or the house rule `frontage`."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tracker.engine.combatants.combatant import MAX_COMBATANTS, Combatant, Place
from tracker.rulesets.adventure.derived_stats import derived_stats
from tracker.rulesets.adventure.melee.roles import worth_at_the_front
from tracker.rulesets.adventure.sheet import AdventureCombatant, AdventureFight
from tracker.rulesets.common.guarding import ward_of

FREE = "free"  # A mark: its locks are lifted until its turn ends.

Posts = dict[int, tuple[Place, ...]]
"""By id, the places at which each meets enemies: its own, and that of its ward."""

_Group = tuple[Place, str]  # Those of one side at one place.


def can_be_locked(who: Combatant) -> bool:
    return who.in_play and who.flanking is None and FREE not in who.marks


def has_front(fight: AdventureFight) -> bool:
    """Whether anybody may have to wait. If not, everyone in reach of an enemy fights."""
    return fight.has_guards or fight.options.frontage > 0


def front(fight: AdventureFight) -> Posts:
    """Returns the posts of the locked combatants who have a place in the melee."""
    posts = _all_posts(fight)
    melees = _Melees(fight, posts)
    return {who_id: posts[who_id] for who_id in melees.fighting(fight.options.frontage)}


def can_meet(fight: AdventureFight, posts: Posts, one: int, other: int) -> bool:
    return any(
        place in posts.get(other, ())
        for post in posts.get(one, ())
        for place, _ in fight.battlefield.places_in_reach(post)
    )


def _all_posts(fight: AdventureFight) -> Posts:
    battlefield = fight.battlefield
    lockable = [who for who in fight.order if can_be_locked(who)]
    posts: Posts = {who.id: battlefield.squares_of(who) for who in lockable}
    for guard in lockable if fight.has_guards else ():
        ward = ward_of(fight, guard)
        is_near = ward and battlefield.distance(guard, ward) <= derived_stats(fight, guard).move
        if ward and is_near and battlefield.can_see(guard, ward):
            posts.pop(ward.id, None)
            posts[guard.id] = tuple({*posts[guard.id], *battlefield.squares_of(ward)})
    return posts


class _Melees:
    """A melee is all who are joined by a chain of enemies in reach of one another."""

    def __init__(self, fight: AdventureFight, posts: Posts) -> None:
        self._fight, self._posts = fight, posts
        # Places go to those who fight already, and then to the best in melee.
        self._everyone = sorted(
            (fight.combatants[each] for each in posts),
            key=lambda who: (not who.opponents, -worth_at_the_front(fight, who), who.rank),
        )
        self._claims = {who.id: index for index, who in enumerate(self._everyone)}
        self._members: dict[_Group, list[AdventureCombatant]] = defaultdict(list)
        sides_at: dict[Place, set[str]] = defaultdict(set)
        for who in self._everyone:
            for group in self._groups_of(who):
                self._members[group].append(who)
                sides_at[group[0]].add(who.side)
        self._enemies: dict[_Group, list[_Group]] = {
            (post, side): [
                (place, other)
                for place, _ in fight.battlefield.places_in_reach(post)
                for other in sides_at.get(place, ())
                if other != side
            ]
            for post, side in self._members
        }

    def fighting(self, frontage: int) -> set[int]:
        """At most so many of a side in each melee, and each with an enemy who fights too."""
        limit, melee_of = frontage or MAX_COMBATANTS, self._melee_numbers()
        fighting: set[int] = set()
        taken: Counter[tuple[int, str]] = Counter()

        def has_room(who: AdventureCombatant) -> bool:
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

    def _groups_of(self, who: Combatant) -> list[_Group]:
        return [(post, who.side) for post in self._posts[who.id]]

    def _enemy_groups(self, who: Combatant) -> Iterator[_Group]:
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
