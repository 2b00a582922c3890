"""Where a mover on a map can go, and by which way.

These are functions of immutable values, and are cached: the forecast meets the same positions in
fight after fight.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, islice, takewhile
from math import inf
from typing import NamedTuple

from tracker.engine.battlefield.bodies import footprint, overlapping
from tracker.engine.battlefield.search import (
    AlternatingSearch,
    Obstacles,
    Path,
    Search,
    places_beside,
    step_costs,
)
from tracker.engine.battlefield.sight import can_see, field_of_view, has_cover, is_hindered
from tracker.engine.battlefield.squares import DIAGONAL_STEP, STEP, straight_length
from tracker.engine.battlefield.terrain import CLOSED_DOOR, Terrain
from tracker.engine.combatants.combatant import Place

_CACHED = 4096
# In decimetres.
_PASSING_A_FRIEND = 2 * (DIAGONAL_STEP - STEP) + 1  # Just more than it costs to step round one.
_LONGEST_DETOUR = 300  # With a longer way round, it is better to queue.
_CLEAR_OF_ENEMIES = 60
_FARTHEST_SHELTER = 120
_MAX_TARGETS_TRIED = 8
_MAX_VIEWS_TRIED = 4
_MAX_TRIED_IN_VAIN = 1_000


class Walker(NamedTuple):
    terrain: Terrain  # As its body finds it, and so are the obstacles.
    start: Place
    obstacles: Obstacles
    real_terrain: Terrain  # For sight and reach.
    size: int = 1
    diagonals: int = 0  # It is 1 after an odd number of diagonal steps in this turn.

    def step_costs(self, path: Path) -> Iterator[int]:
        return step_costs(self.terrain, self.start, path, self.diagonals)

    def search(self, obstacles: Obstacles, *goals: Place) -> Search | AlternatingSearch:
        if self.terrain.diagonals == "5-10-5":
            return AlternatingSearch(self.terrain, self.start, obstacles, self.diagonals, goals)
        return Search(self.terrain, [self.start], obstacles, goals)

    def beside(self, squares: frozenset[Place]) -> frozenset[Place]:
        """Returns the places from which it would have one of the squares in reach."""
        return overlapping(places_beside(self.real_terrain, squares), self.size)


class Allowance(NamedTuple):
    length: int
    has_free_step: bool  # One step is then allowed, whatever it costs.


class Route(NamedTuple):
    path: Path
    arrives: bool  # If not, it leads to the back of a queue, or as near as the ground allows.


@lru_cache(maxsize=_CACHED)
def route_to_square(walker: Walker, goal: Place) -> Route:
    """Finds the way to a square. If enemies block every way, it leads up to the first of them."""
    _, start, obstacles, *_ = walker
    for among in (obstacles, Obstacles(opens_doors=obstacles.opens_doors)):
        search = walker.search(among, goal)
        if any(place == goal for place, _ in search):
            path = tuple(takewhile(lambda at: at not in obstacles.blocked, search.path_to(goal)))
            stops = [index for index, place in enumerate(path, 1) if place in obstacles.stops]
            path = path[: stops[0]] if stops else path
            return Route(path, arrives=(path[-1] if path else start) == goal)
    return Route((), arrives=False)


@lru_cache(maxsize=_CACHED)
def route_to_enemy(walker: Walker, enemies: frozenset[Place]) -> Route:
    """Finds the way to the nearest free square beside one of the enemies."""
    terrain, start, obstacles, *_ = walker
    if not enemies:
        return Route((), arrives=False)
    goals = walker.beside(enemies)
    search = Search(terrain, [start], obstacles, goals, _PASSING_A_FRIEND)
    queue_head, longest, entered = None, inf, []
    # Where there is no way, each of hundreds would otherwise search the whole map in every round.
    has_a_way = not goals.isdisjoint(_region_of(walker))
    for place, cost in search if has_a_way else islice(search, _MAX_TRIED_IN_VAIN):
        if cost + search.heuristic(place) > longest:
            break
        if place in goals and place not in obstacles.taken:
            return Route(search.path_to(place), arrives=True)
        if place in goals and queue_head is None:
            queue_head, longest = place, cost + _LONGEST_DETOUR
        entered.append(place)
    if queue_head is None:
        nearest = _nearest(start, enemies)[0]
        queue_head = min(entered, key=lambda place: straight_length(place, nearest))
    return Route(search.path_to(queue_head), arrives=False)


def dead_end(walker: Walker, enemies: frozenset[Place]) -> Place | None:
    """Returns where the ground stops the walker, if not even a queue leads to an enemy."""
    end = (walker.start, *route_to_enemy(walker, enemies).path)[-1]
    return None if end in walker.beside(enemies) else end


@lru_cache(maxsize=_CACHED)
def route_to_a_view(walker: Walker, enemies: frozenset[Place]) -> Route:
    """Finds the way to the nearest free square that has an enemy in sight and none beside it."""
    terrain, start, obstacles, real_terrain, *_ = walker
    views = [
        field_of_view(real_terrain, enemy) for enemy in _nearest(start, enemies)[:_MAX_VIEWS_TRIED]
    ]
    search = Search(terrain, [start], obstacles, cost_of_passing=_PASSING_A_FRIEND)
    if all(view.isdisjoint(_region_of(walker)) for view in views):
        return Route((), arrives=False)
    unfit = obstacles.taken | obstacles.stops
    for place, _ in search:
        if place not in unfit and any(place in view for view in views):
            return Route(search.path_to(place), arrives=True)
    return Route((), arrives=False)


@lru_cache(maxsize=_CACHED)
def nearest_shelter(walker: Walker, shooters: frozenset[Place]) -> Place:
    """Returns the nearest free square that no shooter sees, or else one in cover, or the start."""
    terrain, start, obstacles, real_terrain, *_ = walker
    eyes, in_cover = _nearest(start, shooters)[:_MAX_TARGETS_TRIED], None
    for place, cost in Search(terrain, [start], obstacles):
        if cost > _FARTHEST_SHELTER:
            break
        if place not in obstacles.taken and terrain.tiles[place] != CLOSED_DOOR:
            if not (seen_from := [eye for eye in eyes if can_see(real_terrain, eye, place)]):
                return place
            if not in_cover and all(has_cover(real_terrain, eye, place) for eye in seen_from):
                in_cover = place
    return in_cover or start


@lru_cache(maxsize=_CACHED)
def progress_along(walker: Walker, path: Path, allowance: Allowance) -> tuple[Path, int]:
    """Returns the affordable part of the path, or a step aside if friends fill that part."""
    _, start, obstacles, real_terrain, *_ = walker
    part = affordable_part(walker, path, allowance)
    ahead = next((place for place in path if place not in obstacles.taken), None)
    if part[0] or ahead is None:
        return part
    options = [
        place
        for place in reachable(walker, allowance)
        if place not in obstacles.stops and can_see(real_terrain, place, ahead)
    ]
    aside = min([start, *options], key=lambda place: straight_length(place, ahead))
    return affordable_part(walker, route_to_square(walker, aside).path, allowance)


@lru_cache(maxsize=_CACHED)
def affordable_part(walker: Walker, path: Path, allowance: Allowance) -> tuple[Path, int]:
    """Returns the path up to the last free square within the allowance, and what that costs."""
    best: tuple[Path, int] = (), 0
    for count, cost in enumerate(accumulate(walker.step_costs(path)), 1):
        if cost > allowance.length and not (count == 1 and allowance.has_free_step):
            break
        if path[count - 1] not in walker.obstacles.taken:
            best = path[:count], cost
    return best


@lru_cache(maxsize=256)
def reachable(walker: Walker, allowance: Allowance) -> Mapping[Place, int]:
    """Returns the squares on which the walker can end its move, its own too, with their costs."""
    terrain, start, obstacles, *_ = walker
    search = walker.search(obstacles)
    if terrain.diagonals != "5-5-5":
        costs = dict(takewhile(lambda found: found[1] <= allowance.length, search))
    else:  # The search only ranks the paths, and each is then counted by the rule.
        near = dict(takewhile(lambda found: found[1] <= 1.1 * allowance.length + 2 * STEP, search))
        counted = {at: sum(walker.step_costs(search.path_to(at))) for at in near}
        costs = {at: cost for at, cost in counted.items() if cost <= allowance.length}
    for offset, _, is_door in terrain.steps(start) if allowance.has_free_step else ():
        if start + offset not in costs and (obstacles.opens_doors or not is_door):
            (costs[start + offset],) = walker.step_costs((start + offset,))
    return {place: cost for place, cost in costs.items() if place not in obstacles.taken}


@lru_cache(maxsize=_CACHED)
def farthest_from(walker: Walker, allowance: Allowance, enemies: frozenset[Place]) -> Place:
    costs, beside = reachable(walker, allowance), walker.beside(enemies)
    return min(costs, key=lambda place: (place in beside, -_gap(place, enemies), costs[place]))


@lru_cache(maxsize=_CACHED)
def place_to_shoot_from(
    walker: Walker,
    allowance: Allowance,
    enemies: frozenset[Place],
    backs_off: bool,
    own_is_free: bool,
) -> Place | None:
    """Returns the nearest square within the move that has a clear shot, or else a hindered one."""
    start, real_terrain = walker.start, walker.real_terrain
    targets = _nearest(start, enemies)
    ranked = []
    for place, cost in reachable(walker, allowance).items():
        if place != start and place in walker.obstacles.stops:
            continue
        tried = targets if place == start else targets[:_MAX_TARGETS_TRIED]
        if seen := [target for target in tried if can_see(real_terrain, place, target)]:
            is_poor = all(is_hindered(real_terrain, place, target, own_is_free) for target in seen)
            if not (is_poor or backs_off):
                return place
            ranked.append((-_gap(place, enemies) if backs_off else 0, is_poor, cost, place))
    return min(ranked)[-1] if ranked else None


@lru_cache(maxsize=_CACHED)
def has_way_out(walker: Walker, enemies: frozenset[Place]) -> bool:
    """Says whether the walker can flee off the map's edge or, on a map with no exit, well clear."""
    terrain, start, obstacles, *_ = walker

    def is_on_edge(place: Place) -> bool:
        return terrain.is_on_edge(place) or terrain.is_on_edge(footprint(place, walker.size)[-1])

    has_exit = any(
        is_on_edge(place)
        for place, _ in Search(terrain, [start], Obstacles(opens_doors=obstacles.opens_doors))
    )
    # One who runs away stops for nobody, so only the enemies' own squares bar it.
    running = Search(terrain, [start], obstacles._replace(stops=frozenset()))
    if has_exit:
        return any(is_on_edge(place) for place, _ in running)
    return any(_gap(place, enemies) >= _CLEAR_OF_ENEMIES for place, _ in running)


def _region_of(walker: Walker) -> frozenset[Place]:
    """Returns the squares that the ground lets the walker get to, whoever stands on them."""
    terrain, start, obstacles, *_ = walker
    regions = _regions_found(terrain, obstacles.opens_doors)
    if not (region := next((each for each in regions if start in each), None)):
        search = Search(terrain, [start], Obstacles(opens_doors=obstacles.opens_doors))
        regions.append(region := frozenset(place for place, _ in search))
    return region


@lru_cache(maxsize=32)
def _regions_found(terrain: Terrain, opens_doors: bool) -> list[frozenset[Place]]:
    return []


def _nearest(start: Place, enemies: frozenset[Place]) -> list[Place]:
    return sorted(enemies, key=lambda enemy: (straight_length(start, enemy), enemy))


def _gap(place: Place, enemies: frozenset[Place]) -> float:
    return min((straight_length(place, enemy) for enemy in enemies), default=inf)
