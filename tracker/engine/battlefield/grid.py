"""A battlefield that is a map of squares."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import combinations, product, starmap
from math import hypot
from typing import Self

from tracker.engine.battlefield import routes, sight
from tracker.engine.battlefield.areas import Area, Shape, covers_square, offset_between
from tracker.engine.battlefield.bodies import (
    FLYING,
    ON_FOOT,
    Body,
    body_of,
    footprint,
    nearest_square,
    nearest_squares,
    overlapping,
    terrain_for,
)
from tracker.engine.battlefield.protocol import Move, Mover, Start
from tracker.engine.battlefield.routes import Allowance, Route, Walker
from tracker.engine.battlefield.search import Obstacles, Path, Search, places_beside, step_costs
from tracker.engine.battlefield.sight import is_hindered
from tracker.engine.battlefield.squares import (
    ODD_DIAGONAL,
    ROW_STRIDE,
    STEP,
    Diagonals,
    counted_length,
    place_at,
    row_and_column,
    square_name,
    straight_length,
)
from tracker.engine.battlefield.starts import fill_squares, starting_squares
from tracker.engine.battlefield.terrain import (
    CLOSED_DOOR,
    NEIGHBOURS,
    OPAQUE,
    STANDABLE,
    Terrain,
    tile_in_words,
)
from tracker.engine.battlefield.units import Unit
from tracker.engine.combatants.combatant import Combatant, Place, Profile
from tracker.engine.combatants.sheet import SheetT
from tracker.errors import Refusal

_FARTHEST_AIM_ASIDE = 20  # Squares.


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
        return footprint(who.position, who.size)

    def read_aim(self, at: int | str) -> Place:
        if isinstance(at, int):
            raise Refusal(f"On a map, give a square such as B2 in place of {at}.")
        return self.terrain.find_square(at)

    def square_facing(self, who: Profile, place: Place) -> Place:
        return nearest_square(who, place)

    def facing_squares(
        self, one: tuple[Place, ...], other: tuple[Place, ...]
    ) -> tuple[Place, Place]:
        if len(one) == len(other) == 1:
            return one[0], other[0]
        pairs = sorted(product(one, other), key=lambda pair: hypot(*offset_between(*pair)))
        return next((pair for pair in pairs if sight.can_see(self.terrain, *pair)), pairs[0])

    def directed(self, shape: Shape, start: Place, aim: Place) -> Area:
        return Area(shape, (start,), offset_between(start, aim))

    def covers(self, area: Area, place: Place) -> bool:
        return covers_square(self.terrain, self.unit, area, place)

    def those_inside(
        self, area: Area, among: Sequence[Combatant[SheetT]]
    ) -> list[Combatant[SheetT]]:
        covers = partial(covers_square, self.terrain, self.unit, area)
        return [who for who in among if any(map(covers, footprint(who.position, who.size)))]

    def aims_near(self, shape: Shape, places: Sequence[Place]) -> list[Place]:
        radius = min(self.unit.to_map(shape.length) // STEP, _FARTHEST_AIM_ASIDE)
        gaps = {1, max(1, radius)} if shape.form == "burst" else {1, 2}
        between = [
            place_at(
                (one // ROW_STRIDE + other // ROW_STRIDE) // 2,
                (one % ROW_STRIDE + other % ROW_STRIDE) // 2,
            )
            for one, other in combinations(places, 2)
        ]
        aside = [
            place + gap * way for gap in sorted(gaps) for place in places for way in NEIGHBOURS
        ]
        return [
            aim
            for aim in dict.fromkeys([*places, *between, *aside])
            if self.terrain.contains(aim) and self.terrain.tiles[aim] not in OPAQUE
        ]

    def line_between(self, one: Place, other: Place) -> Sequence[Place]:
        return (one, *sight.squares_crossed(one, other), other)

    def stages_of(self, move: Move) -> Sequence[Place]:
        return (*move.via, move.end) if move.end != move.start else ()

    def stop_at(self, who: Combatant, move: Move, place: Place) -> Move:
        path = (*move.via[: move.via.index(place)], place)
        ground = terrain_for(self.terrain, body_of(who))
        cost = sum(step_costs(ground, move.start, path, ODD_DIAGONAL in who.marks))
        return Move(
            move.start,
            place,
            self.unit.from_map(cost),
            None,
            path[:-1],
            _doors_on(self.terrain, path, who.size),
        )

    def read_place(self, at: int | str, body: Body = ON_FOOT) -> Place:
        place = self.read_aim(at)
        ground = terrain_for(self.terrain, FLYING if body.flies else ON_FOOT)
        if body.size > 1 and not self.can_stand(place, body):
            last = square_name(footprint(place, body.size)[-1])
            raise Refusal(
                f"Size {body.size} takes up {square_name(place)}:{last}, and that is not all floor."
            )
        return ground.check_standable(place)

    def starting_places(
        self, starts: Sequence[Start], present: Sequence[Combatant]
    ) -> list[list[Place]]:
        for start in starts:
            if start.at is not None:
                self.read_place(start.at, start.body)
        sides = {
            at: who.side for who in present if who.is_on_the_field for at in self.squares_of(who)
        }
        return starting_squares(
            self.terrain, starts, self.unit.to_map(abs(self.sides_apart)), sides
        )

    def with_rules(self, diagonals: Diagonals, lets_squeeze: bool) -> "MapBattlefield":
        terrain = self.terrain._replace(diagonals=diagonals, lets_squeeze=lets_squeeze)
        return replace(self, terrain=terrain)

    def with_tile(self, places: tuple[Place, ...], tile: str) -> "MapBattlefield":
        return MapBattlefield(self.terrain.with_tile(places, tile), self.sides_apart, self.unit)

    def without_a_square(self, everyone: Sequence[Combatant]) -> list[Combatant]:
        active = [who for who in everyone if who.in_play or who.is_on_the_field]
        tiles = self.terrain.tiles
        alone = {
            who.position for who in active if who.size == 1 and tiles[who.position] in STANDABLE
        }
        if len(alone) == len(active):
            return []
        by_claim = sorted(active, key=lambda who: (bool(who.opponents), not who.hidden, who.life))
        held: set[Place] = set()
        displaced = []
        for who in reversed(by_claim):
            fits = self.can_stand(who.position, body_of(who))
            if fits and held.isdisjoint(self.squares_of(who)):
                held.update(self.squares_of(who))
            else:
                displaced.append(who)
        return displaced[::-1]

    def can_stand(self, place: Place, body: Body) -> bool:
        return terrain_for(self.terrain, body).tiles[place] in STANDABLE

    def free_places(
        self, wanted: Place, count: int, taken: Collection[Place], body: Body = ON_FOOT
    ) -> list[Place]:
        return fill_squares(self.terrain, wanted, count, taken, body)

    def place_of(self, who: Profile) -> Place:
        return who.position

    def distance(self, one: Profile, other: Profile) -> float:
        return self.unit.from_map(
            counted_length(*nearest_squares(one, other), self.terrain.diagonals)
        )

    def nearest(self, who: Profile, among: Sequence[Combatant[SheetT]]) -> Combatant[SheetT] | None:
        here = who.position
        lengths = [
            straight_length(here, at.position)
            if at.size == who.size == 1
            else straight_length(*nearest_squares(who, at))
            for at in among
        ]
        return among[lengths.index(min(lengths))] if among else None

    def in_reach(self, one: Profile, other: Profile) -> bool:
        if one.size == other.size == 1:
            return self.terrain.are_beside(one.position, other.position)
        return any(starmap(self.terrain.are_beside, self._square_pairs(one, other)))

    def places_in_reach(self, place: Place) -> Sequence[tuple[Place, int]]:
        return _places_in_reach(self.terrain, place)

    def can_see(self, one: Profile, other: Profile) -> bool:
        if one.size == other.size == 1:
            return sight.can_see(self.terrain, one.position, other.position)
        return any(sight.can_see(self.terrain, *pair) for pair in self._square_pairs(one, other))

    def has_cover(self, one: Profile, other: Profile, own_is_free: bool = False) -> bool:
        """Whether cover hinders every line of sight between their squares."""
        if one.size == other.size == 1:
            return is_hindered(self.terrain, one.position, other.position, own_is_free)
        lines = [
            pair for pair in self._square_pairs(one, other) if sight.can_see(self.terrain, *pair)
        ]
        return bool(lines) and all(is_hindered(self.terrain, *pair, own_is_free) for pair in lines)

    def has_way_out(self, who: Combatant, everyone: Sequence[Combatant]) -> bool:
        enemies = [each for each in everyone if each.in_play and each.side != who.side]
        return routes.has_way_out(self._walker(Mover(who, enemies, everyone)), _places(enemies))

    def plan_move(self, mover: Mover, goal: int | str) -> Move:
        if isinstance(goal, str):
            return self._move_to(mover, self.terrain.find_square(goal))
        if goal < 0:
            return self.move_toward(mover, self.place_to_back_off_to(mover, -goal))
        return self.advance(mover, goal)

    def advance(self, mover: Mover, length: float) -> Move:
        walker = self._walker(mover)
        path = routes.route_to_enemy(walker, _places(mover.goals)).path if length else ()
        return self._move(
            mover, walker, *routes.progress_along(walker, path, self._allowance(mover, length))
        )

    def advance_to_a_view(self, mover: Mover) -> Move | None:
        walker, allowance = self._walker(mover), self._allowance(mover, mover.move_left)
        path, arrives = routes.route_to_a_view(walker, _places(mover.enemies))
        progress = routes.progress_along(walker, path, allowance)
        return self._move(mover, walker, *progress) if arrives else None

    def shelter(self, mover: Mover, shooters: Sequence[Combatant], own_range: float) -> Move | None:
        if not shooters:
            return None
        walker = self._walker(mover)
        end = routes.dead_end(walker, _places(mover.enemies))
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
        return self._along(mover, walker, self._route(mover, walker, goal).path)

    def way_to(self, mover: Mover, goal: Place) -> tuple[Path, float]:
        """Returns the whole path to the goal, however many turns it takes, and its length."""
        walker = self._walker(mover)
        path = self._route(mover, walker, goal).path
        return path, self.unit.from_map(sum(walker.step_costs(path)))

    def way_to_nearest(self, mover: Mover, goals: Sequence[Combatant]) -> Path:
        """Returns the whole path up to the nearest of them, which is empty if there is no way."""
        route = routes.route_to_enemy(self._walker(mover), _places(goals))
        return route.path if route.arrives else ()

    def reachable(self, mover: Mover) -> Mapping[Place, int]:
        return routes.reachable(self._walker(mover), self._allowance(mover, mover.move_left))

    def stands(self, mover: Mover, may_meet: bool) -> tuple[Place, ...]:
        walker = self._walker(mover)
        costs = routes.reachable(walker, self._allowance(mover, mover.move_left))
        unfit = () if may_meet else walker.obstacles.stops
        return tuple([place for place in costs if place not in unfit])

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
        who: Combatant,
        length: int,
        enemies: Sequence[Combatant],
        facing: Sequence[Combatant],
        taken: Collection[Place],
    ) -> Place:
        """Returns the free square, of those `who` could walk to, that best fits the distance."""
        terrain, wanted = self.terrain, self.unit.to_map(length)
        nearest = sorted(enemies, key=lambda enemy: self.distance(who, enemy))[:12]
        beside = overlapping(places_beside(terrain, _places(enemies)), who.size)

        def misfit(place: Place) -> tuple[bool, int]:
            there = who.standing_at(place)
            gap = min(straight_length(*nearest_squares(there, enemy)) for enemy in nearest)
            return (place in beside) != (wanted < 2 * STEP), abs(gap - wanted) // STEP

        tiles = terrain_for(terrain, body_of(who)).tiles
        unfree = overlapping(frozenset(taken), who.size)
        free = [
            place
            for place, _ in Search(terrain_for(terrain, Body(flies=who.flying)), [who.position])
            if tiles[place] in STANDABLE and place not in unfree
        ]
        return min(free, key=misfit, default=who.position)

    def describe(self, place: Place) -> str:
        return square_name(place)

    def as_json(self, who: Profile) -> dict[str, object]:
        _, column = row_and_column(who.position)
        return {"position": (column - 1) * STEP // 10, "square": square_name(who.position)}

    def _square_pairs(self, one: Profile, other: Profile) -> Iterator[tuple[Place, Place]]:
        return product(self.squares_of(one), self.squares_of(other))

    def _walker(self, mover: Mover) -> Walker:
        who = mover.who
        taken: list[Place] = []
        blocked: list[Place] = []
        for at in mover.everyone:
            if (at.in_play or at.is_on_the_field) and at is not who:
                squares = (at.position,) if at.size == 1 else footprint(at.position, at.size)
                taken += squares
                if at.side != who.side and at.in_play and not (at.flying or who.flying):
                    blocked += squares
        return _walker_among(
            self.terrain, who.position, body_of(who) if who.flying or who.size > 1 else ON_FOOT,
            tuple(taken), tuple(blocked), _places(mover.blockers),
            who.nature == "sentient", ODD_DIAGONAL in who.marks,
        )  # fmt: skip

    def _those_at(self, mover: Mover, goal: Place) -> list[Combatant]:
        """Returns the others on whom it would stand at that place."""
        squares = set(footprint(goal, mover.who.size))
        others = [each for each in mover.everyone if each.is_on_the_field and each is not mover.who]
        return [each for each in others if not squares.isdisjoint(self.squares_of(each))]

    def _enemy_at(self, mover: Mover, goal: Place) -> Combatant | None:
        there = self._those_at(mover, goal)
        return next((each for each in there if each.in_play and each.side != mover.who.side), None)

    def _allowance(self, mover: Mover, length: float) -> Allowance:
        return _allowance_of(self.unit, min(length, mover.move_left), mover.has_moved)

    def _route(self, mover: Mover, walker: Walker, goal: Place) -> Route:
        if goal in walker.obstacles.taken and (enemy := self._enemy_at(mover, goal)):
            return routes.route_to_enemy(walker, _places([enemy]))
        if walker.terrain.tiles[goal] not in STANDABLE + CLOSED_DOOR:
            return Route((), arrives=False)
        return routes.route_to_square(walker, goal)

    def _along(self, mover: Mover, walker: Walker, path: Path) -> Move:
        allowance = self._allowance(mover, mover.move_left)
        return self._move(mover, walker, *routes.affordable_part(walker, path, allowance))

    def _move(self, mover: Mover, walker: Walker, path: Path, cost: int) -> Move:
        move, near = _unstopped_move(walker, path, cost, self.unit)
        for at in mover.blockers if near else ():
            if at.position in near if at.size == 1 else not near.isdisjoint(self.squares_of(at)):
                return Move(move.start, move.end, move.length, at.id, move.via, move.doors)
        return move

    def _move_to(self, mover: Mover, goal: Place) -> Move:
        """Plans a move to the goal, or refuses. It may stop short beside an enemy in the way."""
        who, walker, square = mover.who, self._walker(mover), square_name(goal)
        route = self._route(mover, walker, goal)
        enemy = self._enemy_at(mover, goal) if goal in walker.obstacles.taken else None
        move = self._along(mover, walker, route.path)
        has_met = move.stopped_by or (enemy and (who.flying or enemy.flying))
        if move.end == goal or (has_met and route.path and move.end == route.path[-1]):
            return move
        if walker.terrain.tiles[goal] not in STANDABLE + CLOSED_DOOR and not enemy:
            if who.size > 1:
                self.read_place(square, body_of(who))
            raise Refusal(f"{square} is {tile_in_words(self.terrain.tiles[goal])}.")
        if goal in walker.obstacles.taken and not enemy:
            raise Refusal(f"{self._those_at(mover, goal)[0].name} stands on {square}.")
        is_an_enemys = enemy and route.path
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


def _doors_on(terrain: Terrain, path: Path, size: int) -> tuple[Place, ...]:
    entered = [at for place in path for at in footprint(place, size)]
    return tuple(dict.fromkeys([at for at in entered if terrain.tiles[at] == CLOSED_DOOR]))


@lru_cache(maxsize=4096)
def _unstopped_move(
    walker: Walker, path: Path, cost: int, unit: Unit
) -> tuple[Move, frozenset[Place]]:
    """Returns the move and, if an enemy stops it, the squares that are in reach of its end."""
    end, terrain = path[-1] if path else walker.start, walker.real_terrain
    doors = _doors_on(terrain, path, walker.size)
    body = frozenset(footprint(end, walker.size) if end in walker.obstacles.stops else ())
    move = Move(walker.start, end, unit.from_map(cost), None, path[:-1], doors)
    return move, places_beside(terrain, body)


@lru_cache(maxsize=256)
def _allowance_of(unit: Unit, length: float, has_moved: bool) -> Allowance:
    return Allowance(unit.to_map(length), not has_moved)


def _places(among: Sequence[Combatant]) -> frozenset[Place]:
    places: list[Place] = []
    for who in among:
        places += footprint(who.position, who.size) if who.size > 1 else (who.position,)
    return frozenset(places)


@lru_cache(maxsize=4096)
def _places_in_reach(terrain: Terrain, place: Place) -> tuple[tuple[Place, int], ...]:
    around = [place + offset for offset in (0, *NEIGHBOURS)]
    return tuple((at, straight_length(place, at)) for at in around if terrain.are_beside(place, at))


@lru_cache(maxsize=4096)  # The same walker then finds its cached routes with no comparing of sets.
def _walker_among(
    terrain: Terrain,
    start: Place,
    body: Body,
    taken: tuple[Place, ...],
    blocked: tuple[Place, ...],
    blockers: frozenset[Place],
    opens_doors: bool,
    diagonals: int,
) -> Walker:
    obstacles = Obstacles(
        overlapping(frozenset(taken), body.size),
        overlapping(frozenset(blocked), body.size),
        overlapping(places_beside(terrain, blockers), body.size),
        opens_doors,
    )
    return Walker(terrain_for(terrain, body), start, obstacles, terrain, body.size, diagonals)
