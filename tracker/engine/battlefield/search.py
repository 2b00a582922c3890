"""The search for cheapest paths over a map, among those who stand on it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from tracker.engine.battlefield.sight import box_around
from tracker.engine.battlefield.squares import (
    ROW_STRIDE,
    SEARCHED_DIAGONAL,
    STEP,
    Diagonals,
    is_diagonal,
    walking_length,
)
from tracker.engine.battlefield.terrain import NEIGHBOURS, Terrain
from tracker.engine.combatants.combatant import Place

Path = tuple[Place, ...]  # The squares entered, in order.
_Stand = tuple[Place, int]  # With 1 if an odd number of diagonal steps has led there.


class Obstacles(NamedTuple):
    """What is in one mover's way, apart from the ground."""

    taken: frozenset[Place] = frozenset()  # No move ends on these.
    blocked: frozenset[Place] = frozenset()  # No move passes these.
    stops: frozenset[Place] = frozenset()  # A move that enters one of these ends there.
    opens_doors: bool = True


NO_OBSTACLES = Obstacles()


@lru_cache(maxsize=1024)
def places_beside(terrain: Terrain, places: frozenset[Place]) -> frozenset[Place]:
    return frozenset(
        place + offset
        for place in places
        for offset in NEIGHBOURS
        if terrain.are_beside(place, place + offset)
    )


class Search:
    """A search that yields each square that can be entered with its cost, the cheapest first."""

    def __init__(
        self,
        terrain: Terrain,
        starts: Iterable[Place],
        obstacles: Obstacles = NO_OBSTACLES,
        goals: Collection[Place] = (),
        cost_of_passing: int = 0,
    ) -> None:
        """Sets up the search. With `goals` it is A*: the most promising squares come first."""
        self._terrain, self._obstacles, self._cost_of_passing = terrain, obstacles, cost_of_passing
        self._costs = dict.fromkeys(starts, 0)
        self._came_from: dict[Place, Place] = {}
        self.heuristic = (
            _least_length_to(goals, SEARCHED_DIAGONAL[terrain.diagonals])
            if goals
            else lambda place: 0
        )

    def __iter__(self) -> Iterator[tuple[Place, int]]:
        terrain, costs, heuristic = self._terrain, self._costs, self.heuristic
        taken, blocked, stops, opens_doors = self._obstacles
        # Of two equal prospects, the one that has got farther is tried first.
        queue = sorted((heuristic(start), 0, start) for start in costs)
        while queue:
            _, negative_cost, place = heappop(queue)
            if (cost := -negative_cost) > costs[place]:
                continue
            yield place, cost
            if cost and place in stops:
                continue
            if cost and place in taken:
                cost += self._cost_of_passing
            for offset, step_cost, is_door in terrain.steps(place):
                entered, total = place + offset, cost + step_cost
                if entered in blocked or (is_door and not opens_doors):
                    continue
                if total < costs.get(entered, total + 1):
                    costs[entered], self._came_from[entered] = total, place
                    heappush(queue, (total + heuristic(entered), -total, entered))

    def path_to(self, place: Place) -> Path:
        backwards = []
        while place in self._came_from:
            backwards.append(place)
            place = self._came_from[place]
        return tuple(reversed(backwards))


class AlternatingSearch:
    """Searches as `Search` does, under 5-10-5, where a step's cost depends on those before it."""

    def __init__(
        self,
        terrain: Terrain,
        start: Place,
        obstacles: Obstacles,
        diagonals: int,
        goals: Collection[Place] = (),
    ) -> None:
        self._terrain, self._obstacles, self._start = terrain, obstacles, (start, diagonals % 2)
        self._heuristic = _least_length_to(goals, STEP) if goals else lambda place: 0
        self._came_from: dict[_Stand, _Stand | None] = {}
        self._best: dict[Place, _Stand] = {}

    def __iter__(self) -> Iterator[tuple[Place, int]]:
        _, blocked, stops, opens_doors = self._obstacles
        # Of two ways that count the same, the one that is shorter by the ruler goes first.
        queue: list[tuple[int, int, int, _Stand, _Stand | None]] = [(0, 0, 0, self._start, None)]
        while queue:
            _, ruled, cost, stand, before = heappop(queue)
            if stand in self._came_from:
                continue
            self._came_from[stand], (place, odd) = before, stand
            if self._best.setdefault(place, stand) == stand:
                yield place, cost
            for offset, searched, is_door in (
                () if cost and place in stops else self._terrain.steps(place)
            ):
                entered = place + offset
                after = entered, odd ^ is_diagonal(place, entered)
                if entered in blocked or (is_door and not opens_doors) or after in self._came_from:
                    continue
                total = cost + (_counted(searched, "5-10-5", odd) if after[1] != odd else searched)
                heappush(
                    queue, (total + self._heuristic(entered), ruled + searched, total, after, stand)
                )

    def path_to(self, place: Place) -> Path:
        backwards, stand = [], self._best[place]
        while before := self._came_from[stand]:
            backwards.append(stand[0])
            stand = before
        return tuple(reversed(backwards))


def _counted(cost: int, rule: Diagonals, diagonals_before: int) -> int:
    """Returns what a diagonal step counts for, which the search has taken to cost so much."""
    searched = SEARCHED_DIAGONAL[rule]
    counted = 2 * STEP if rule == "5-10-5" and diagonals_before % 2 else STEP
    return 2 * counted if cost == 2 * searched else cost - searched + counted


def _least_length_to(goals: Collection[Place], diagonal: int) -> Callable[[Place], int]:
    """Returns a heuristic that measures to the box round the goals, so many are as quick as one."""
    top, bottom, left, right = box_around(goals)

    def least_length(place: Place) -> int:
        row, column = divmod(place, ROW_STRIDE)
        return walking_length(
            max(top - row, row - bottom, 0), max(left - column, column - right, 0), diagonal
        )

    return least_length


def step_costs(terrain: Terrain, start: Place, path: Path, diagonals: int = 0) -> Iterator[int]:
    """Yields what each step counts for under the house rule, after so many `diagonals`."""
    for before, place in zip((start, *path), path, strict=False):
        cost = next(cost for offset, cost, _ in terrain.steps(before) if before + offset == place)
        if terrain.diagonals != "exact" and is_diagonal(before, place):
            cost = _counted(cost, terrain.diagonals, diagonals)
            diagonals += 1
        yield cost
