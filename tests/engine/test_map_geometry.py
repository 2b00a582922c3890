"""Paths against networkx, and sight by its properties and against exact geometry."""

from fractions import Fraction
from itertools import product
from random import Random

import networkx
import pytest

from tests.support import LONG
from tracker.engine.battlefield import routes
from tracker.engine.battlefield.search import Obstacles, Search, places_beside, step_costs
from tracker.engine.battlefield.sight import can_see, field_of_view, has_cover
from tracker.engine.battlefield.squares import parse_square, place_at, square_name
from tracker.engine.battlefield.terrain import terrain_from_rows

pytestmark = pytest.mark.parametrize("seed", range(200 if LONG else 6))


def random_map(seed, tiles="........##~%_+'S"):
    random = Random(seed)
    height, width = random.randint(4, 12), random.randint(4, 12)
    rows = ["".join(random.choices(tiles, k=width)) for _ in range(height)]
    ground = {(y, x): tile for y, row in enumerate(rows, 1) for x, tile in enumerate(row, 1)}
    return random, terrain_from_rows(rows), ground, [at for at in ground if ground[at] in ".~'"]


def is_clear_of_corners(ground, one, other):
    corners = {(one[0], other[1]), (other[0], one[1])} - {one, other}
    return all(ground[corner] not in "#+S" for corner in corners)


def are_neighbours(one, other):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1])) == 1


def graph_of(ground, opens_doors):
    graph = networkx.DiGraph()
    graph.add_nodes_from(ground)
    for one, other in product(ground, repeat=2):
        can_enter = ground[other] in (".~'+" if opens_doors else ".~'")
        if can_enter and are_neighbours(one, other) and is_clear_of_corners(ground, one, other):
            cost = 21 if one[0] != other[0] and one[1] != other[1] else 15
            extra = {"~": cost, "+": 15}.get(ground[other], 0)
            graph.add_edge(one, other, weight=cost + extra)
    return graph


@pytest.mark.parametrize("opens_doors", [True, False])
def test_costs_are_those_that_networkx_finds(seed, opens_doors):
    random, terrain, ground, floor = random_map(seed)
    start, friend, enemy = random.sample(floor, 3)
    graph = graph_of(ground, opens_doors)
    graph.remove_node(enemy)
    for at in set(graph) - {start}:  # A move ends beside an enemy.
        if are_neighbours(at, enemy) and is_clear_of_corners(ground, at, enemy):
            graph.remove_edges_from(list(graph.out_edges(at)))
    expected = networkx.single_source_dijkstra_path_length(graph, start)
    expected = {place_at(*at): cost for at, cost in expected.items()}

    enemies = frozenset([place_at(*enemy)])
    obstacles = Obstacles(
        enemies | {place_at(*friend)}, enemies, places_beside(terrain, enemies), opens_doors
    )
    walker = routes.Walker(terrain, place_at(*start), obstacles, terrain)
    assert dict(iter(Search(terrain, [walker.start], obstacles))) == expected
    for goal, cost in expected.items():
        path, arrives = routes.route_to_square(walker, goal)
        assert (arrives, sum(step_costs(terrain, walker.start, path))) == (True, cost)
    within = {at: cost for at, cost in expected.items() if cost <= 50 and at != place_at(*friend)}
    assert routes.reachable(walker, routes.Allowance(50, has_free_step=False)) == within


def goes_through(one, other, square):
    """Whether the line between two centres has a point strictly inside the square."""
    low, high = Fraction(0), Fraction(1)
    for start, end, centre in zip(one, other, square, strict=True):
        if start == end:
            if start != centre:
                return False
        else:
            edges = sorted((centre - start + Fraction(half, 2)) / (end - start) for half in (-1, 1))
            low, high = max(low, edges[0]), min(high, edges[1])
    return low < high


def side_grazed(one, other, square):
    """1 or -1 if a corner of the square lies between two centres and on their line, else 0."""

    def side_of(y, x):
        return (other[0] - one[0]) * (x - one[1]) - (other[1] - one[1]) * (y - one[0])

    corners = product(*[(centre - 0.5, centre + 0.5) for centre in square])
    if any(side_of(y, x) == 0 and (y - one[0]) * (y - other[0]) < 0 for y, x in corners):
        return 1 if side_of(*square) > 0 else -1
    return 0


def is_barred(ground, one, other, signs):
    """Whether the line goes through such a square, or grazes one on each of its sides."""
    squares = [at for at in ground if ground[at] in signs]
    sides = {side_grazed(one, other, at) for at in squares}
    return any(goes_through(one, other, at) for at in squares) or {1, -1} <= sides


@pytest.mark.parametrize(
    ("is_found", "signs"),
    [(lambda *line: not can_see(*line), "#+S"), (has_cover, "%")],
    ids=["sight", "cover"],
)
def test_sight_and_cover_go_by_the_line_between_two_centres(seed, is_found, signs):
    random, terrain, ground, floor = random_map(seed)
    for one, other in (random.sample(floor, 2) for _ in range(60)):
        expected = is_barred(ground, one, other, signs)
        assert is_found(terrain, place_at(*one), place_at(*other)) == expected
        assert is_found(terrain, place_at(*other), place_at(*one)) == expected


def test_only_walls_and_closed_doors_stop_sight(seed):
    _, terrain, ground, floor = random_map(seed, tiles="..~%_'")
    assert field_of_view(terrain, place_at(*floor[0])) == {place_at(*at) for at in ground}


def test_a_lone_pillar_hides_just_what_lies_behind_it(seed):
    random, terrain, ground, floor = random_map(seed, tiles=".")
    eye, pillar = random.sample(floor, 2)
    terrain = terrain.with_tile((place_at(*pillar),), "#")
    expected = {place_at(*at) for at in ground if not goes_through(eye, at, pillar)}
    assert field_of_view(terrain, place_at(*eye)) == expected


def test_the_field_of_view_is_all_that_can_be_seen(seed):
    _, terrain, _, floor = random_map(seed, tiles="......#")
    for eye in (place_at(*at) for at in floor[::3]):
        expected = {place_at(*at) for at in floor if can_see(terrain, eye, place_at(*at))}
        assert field_of_view(terrain, eye) == expected


def test_squares_are_named_as_in_a_spreadsheet(seed):
    names = [square_name(place_at(seed + 1, column)) for column in (1, 26, 27, 52, 53, 200)]
    assert names == [f"{letters}{seed + 1}" for letters in ("A", "Z", "AA", "AZ", "BA", "GR")]
    assert parse_square(names[-1].lower()) == (seed + 1, 200)
