"""A battlefield that is a map of squares."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from tracker.engine.battlefield import routes, sight
from tracker.engine.battlefield.protocol import Burst, Move, Mover, Start
from tracker.engine.battlefield.routes import Allowance, Route, Walker
from tracker.engine.battlefield.search import Obstacles, Path, Search, places_beside, step_costs
from tracker.engine.battlefield.sight import is_hindered
from tracker.engine.battlefield.squares import (
    STEP,
    row_and_column,
    square_name,
    straight_length,
)
from tracker.engine.battlefield.starts import fill_squares, starting_squares
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    NEIGHBOURS,
    STANDABLE,
    Terrain,
    tile_in_words,
)
from tracker.engine.battlefield.units import Unit
from tracker.engine.combatants.combatant import Combatant, Place, Profile
from tracker.engine.combatants.sheet import SheetT
from tracker.errors import Refusal


@dataclass(frozen=True)
class MapBattlefield:
    """A map on which each combatant holds a square. The fallen can be stepped over and on."""

    terrain: Terrain
    sides_apart: int  # On foot, for those who have no square of their own.
    unit: Unit
    has_distances = True

    @property
    def paths(self) -> Self:
        return self

    def ways_from(self, place: Place) -> int:
        return len(self.terrain.steps(place))

    def squares_of(self, who: Profile) -> tuple[Place, ...]:
        return (who.position,)

    def caught_by(
        self, shape: Burst, aim: Place, among: Sequence[Combatant[SheetT]]
    ) -> list[Combatant[SheetT]]:
        return [
            who
            for who in among
            if self.unit.from_map(straight_length(aim, who.position)) <= shape.radius
            and sight.can_see(self.terrain, aim, who.position)
        ]

    def read_place(self, at: int | str) -> Place:
        if isinstance(at, int):
            raise Refusal(f"On a map, give a square such as B2 in place of {at}.")
        return self.terrain.check_standable(self.terrain.find_square(at))

    def starting_places(
        self, starts: Sequence[Start], present: Sequence[Combatant]
    ) -> list[list[Place]]:
        for start in starts:
            if start.at is not None:
                self.read_place(start.at)
        sides = {who.position: who.side for who in present if who.is_on_the_field}
        return starting_squares(
            self.terrain, starts, self.unit.to_map(abs(self.sides_apart)), sides
        )

    def with_tile(self, places: tuple[Place, ...], tile: str) -> "MapBattlefield":
        return MapBattlefield(self.terrain.with_tile(places, tile), self.sides_apart, self.unit)

    def without_a_square(self, everyone: Sequence[Combatant]) -> list[Combatant]:
        active, tiles = [who for who in everyone if who.is_on_the_field], self.terrain.tiles
        if len({who.position for who in active if tiles[who.position] in STANDABLE}) == len(active):
            return []
        active.sort(key=lambda who: (bool(who.opponents), not who.hidden, who.life))
        holders = {who.position: who for who in active if tiles[who.position] in STANDABLE}
        return [who for who in active if holders.get(who.position) is not who]

    def free_places(self, wanted: Place, count: int, taken: Collection[Place]) -> list[Place]:
        return fill_squares(self.terrain, wanted, count, taken)

    def place_of(self, who: Profile) -> Place:
        return who.position

    def distance(self, one: Profile, other: Profile) -> float:
        return self.unit.from_map(straight_length(one.position, other.position))

    def nearest(self, who: Profile, among: Sequence[Combatant[SheetT]]) -> Combatant[SheetT] | None:
        here = who.position
        return min(among, key=lambda other: straight_length(here, other.position), default=None)

    def in_reach(self, one: Profile, other: Profile) -> bool:
        return self.terrain.are_beside(one.position, other.position)

    def places_in_reach(self, place: Place) -> Sequence[tuple[Place, int]]:
        return _places_in_reach(self.terrain, place)

    def can_see(self, one: Profile, other: Profile) -> bool:
        return sight.can_see(self.terrain, one.position, other.position)

    def has_cover(self, one: Profile, other: Profile, own_is_free: bool = False) -> bool:
        return is_hindered(self.terrain, one.position, other.position, own_is_free)

    def has_way_out(self, who: Combatant, everyone: Sequence[Combatant]) -> bool:
        enemies = [each for each in everyone if each.in_play and each.side != who.side]
        return routes.has_way_out(self._walker(Mover(who, enemies, everyone)))

    def plan_move(self, mover: Mover, goal: int | str) -> Move:
        if isinstance(goal, str):
            return self._move_to(mover, self.terrain.find_square(goal))
        if goal < 0:
            return self.move_toward(mover, self.place_to_back_off_to(mover, -goal))
        return self.advance(mover, goal)

    def advance(self, mover: Mover, length: float) -> Move:
        walker = self._walker(mover)
        path = routes.route_to_enemy(walker, _places(mover.enemies)).path if length else ()
        return self._move(
            mover, walker, *routes.progress_along(walker, path, self._allowance(mover, length))
        )

    def advance_to_a_view(self, mover: Mover) -> Move | None:
        walker, allowance = self._walker(mover), self._allowance(mover, mover.move_left)
        path, arrives = routes.route_to_a_view(walker, _places(mover.enemies))
        progress = routes.progress_along(walker, path, allowance)
        return self._move(mover, walker, *progress) if arrives else None

    def shelter(self, mover: Mover, shooters: Sequence[Combatant], own_range: float) -> Move | None:
        walker = self._walker(mover)
        end = routes.dead_end(walker, _places(mover.enemies)) if shooters else None
        if not (end and any(sight.can_see(self.terrain, at, end) for at in _places(shooters))):
            return None
        in_sight = [at for at in _places(mover.enemies) if sight.can_see(self.terrain, at, end)]
        if any(straight_length(at, end) <= self.unit.to_map(own_range) for at in in_sight):
            return None
        place = routes.nearest_shelter(walker, _places(shooters))
        return self.move_toward(mover, place)

    def can_get_at_an_enemy(self, mover: Mover) -> bool:
        return routes.route_to_enemy(self._walker(mover), _places(mover.enemies)).arrives

    def move_toward(self, mover: Mover, goal: Place) -> Move:
        """Returns a move that gets as near to the goal as this turn allows."""
        walker = self._walker(mover)
        return self._along(mover, walker, self._route(walker, goal).path)

    def way_to(self, mover: Mover, goal: Place) -> tuple[Path, float]:
        """Returns the whole path to the goal, however many turns it takes, and its length."""
        walker = self._walker(mover)
        path = self._route(walker, goal).path
        return path, self.unit.from_map(sum(step_costs(self.terrain, walker.start, path)))

    def reachable(self, mover: Mover) -> Mapping[Place, int]:
        return routes.reachable(self._walker(mover), self._allowance(mover, mover.move_left))

    def place_to_back_off_to(self, mover: Mover, length: float) -> Place:
        allowance = self._allowance(mover, length)
        return routes.farthest_from(self._walker(mover), allowance, _places(mover.enemies))

    def place_to_shoot_from(self, mover: Mover, backs_off: bool, own_is_free: bool) -> Place | None:
        allowance, enemies = self._allowance(mover, mover.move_left), _places(mover.enemies)
        return routes.place_to_shoot_from(
            self._walker(mover), allowance, enemies, backs_off, own_is_free
        )

    def place_at_distance(
        self,
        who: Profile,
        length: int,
        enemies: Sequence[Combatant],
        facing: Sequence[Combatant],
        taken: Collection[Place],
    ) -> Place:
        """Returns the free square, of those `who` could walk to, that best fits the distance."""
        terrain, wanted = self.terrain, self.unit.to_map(length)
        nearest = sorted(enemies, key=lambda enemy: self.distance(who, enemy))[:12]
        beside = places_beside(terrain, _places(enemies))

        def misfit(place: Place) -> tuple[bool, int]:
            gap = min(straight_length(place, enemy.position) for enemy in nearest)
            return (place in beside) != (wanted < 2 * STEP), abs(gap - wanted) // STEP

        free = [
            place
            for place, _ in Search(terrain, [who.position])
            if terrain.tiles[place] in STANDABLE and place not in taken
        ]
        return min(free, key=misfit, default=who.position)

    def describe(self, place: Place) -> str:
        return square_name(place)

    def as_json(self, who: Profile) -> dict[str, object]:
        _, column = row_and_column(who.position)
        return {"position": (column - 1) * STEP // 10, "square": square_name(who.position)}

    def _walker(self, mover: Mover) -> Walker:
        who = mover.who
        others = [each for each in mover.everyone if each.is_on_the_field and each is not who]
        obstacles = Obstacles(
            _places(others),
            _places([each for each in others if each.in_play and each.side != who.side]),
            _places(() if mover.can_pass else mover.enemies),
            opens_doors=who.nature == "sentient",
        )
        return Walker(self.terrain, who.position, obstacles)

    def _allowance(self, mover: Mover, length: float) -> Allowance:
        return Allowance(self.unit.to_map(min(length, mover.move_left)), not mover.has_moved)

    def _route(self, walker: Walker, goal: Place) -> Route:
        if goal in walker.obstacles.blocked:
            return routes.route_to_enemy(walker, frozenset([goal]))
        if self.terrain.tiles[goal] not in STANDABLE + CLOSED_DOOR:
            return Route((), arrives=False)
        return routes.route_to_square(walker, goal)

    def _along(self, mover: Mover, walker: Walker, path: Path) -> Move:
        allowance = self._allowance(mover, mover.move_left)
        return self._move(mover, walker, *routes.affordable_part(walker, path, allowance))

    def _move(self, mover: Mover, walker: Walker, path: Path, cost: int) -> Move:
        end, stopped_by = path[-1] if path else walker.start, None
        if end in walker.threatened:
            beside = (each for each in mover.enemies if self.terrain.are_beside(end, each.position))
            stopped_by = next(beside).id
        doors = tuple([place for place in path if self.terrain.tiles[place] == CLOSED_DOOR])
        return Move(walker.start, end, self.unit.from_map(cost), stopped_by, path[:-1], doors)

    def _move_to(self, mover: Mover, goal: Place) -> Move:
        """Plans a move to the goal, or refuses. It may stop short beside an enemy in the way."""
        who, walker, square = mover.who, self._walker(mover), square_name(goal)
        route = self._route(walker, goal)
        move = self._along(mover, walker, route.path)
        if move.end == goal or (move.stopped_by and route.path and move.end == route.path[-1]):
            return move
        tile = self.terrain.tiles[goal]
        if tile not in STANDABLE + CLOSED_DOOR:
            raise Refusal(f"{square} is {tile_in_words(tile)}.")
        if goal in walker.obstacles.taken - walker.obstacles.blocked:
            holder = next(at for at in mover.everyone if at.is_on_the_field and at.position == goal)
            raise Refusal(f"{holder.name} stands on {square}.")
        is_an_enemys = goal in walker.obstacles.blocked and route.path
        overrule = (
            f"To overrule: place #{who.id} {square_name(route.path[-1] if is_an_enemys else goal)}"
        )
        if route.arrives and not route.path:
            raise Refusal(f"{who.name} is beside {square} already.")
        if not route.arrives:
            why = "" if walker.obstacles.opens_doors else ", and cannot open doors"
            raise Refusal(f"{who.name} has no way to {square}{why}. {overrule}")
        more = " more" if mover.has_moved else ""
        raise Refusal(
            f"The way to {square} is {self.way_to(mover, goal)[1]} {self.unit.name}, "
            f"and {who.name} can move {mover.move_left} {self.unit.name}{more}. {overrule}"
        )


def _places(among: Sequence[Combatant]) -> frozenset[Place]:
    return frozenset([who.position for who in among])


@lru_cache(maxsize=4096)
def _places_in_reach(terrain: Terrain, place: Place) -> tuple[tuple[Place, int], ...]:
    around = [place + offset for offset in (0, *NEIGHBOURS)]
    return tuple((at, straight_length(place, at)) for at in around if terrain.are_beside(place, at))
