"""The house rules for diagonals, against networkx on squares with a parity."""

from itertools import product

import networkx
import pytest

from tests.engine.test_map_geometry import are_neighbours, is_clear_of_corners, random_map
from tests.support import LONG
from tracker.engine.battlefield import routes
from tracker.engine.battlefield.search import Obstacles
from tracker.engine.battlefield.squares import STEP, place_at


def squares_to(ground, start, is_odd, rule):
    graph = networkx.DiGraph()
    graph.add_node((start, is_odd))
    floor = [at for at in ground if ground[at] in ".~"]
    for one, other in product(floor, repeat=2):
        if are_neighbours(one, other) and is_clear_of_corners(ground, one, other):
            is_diagonal = one[0] != other[0] and one[1] != other[1]
            for odd in (False, True):
                length = 2 if rule == "5-10-5" and is_diagonal and odd else 1
                length *= 2 if ground[other] == "~" else 1
                graph.add_edge((one, odd), (other, odd != is_diagonal), weight=length)
    least = {}
    for (at, _), length in networkx.single_source_dijkstra_path_length(
        graph, (start, is_odd)
    ).items():
        least.setdefault(place_at(*at), length)
    return least


@pytest.mark.parametrize("seed", range(200 if LONG else 6))
@pytest.mark.parametrize(
    ("rule", "is_odd"), [("5-5-5", False), ("5-10-5", False), ("5-10-5", True)]
)
def test_the_least_lengths_are_those_that_networkx_finds(seed, rule, is_odd):
    random, terrain, ground, floor = random_map(seed, "........#~~")
    start, terrain = random.choice(floor), terrain._replace(diagonals=rule)
    expected = {at: STEP * n for at, n in squares_to(ground, start, is_odd, rule).items()}
    walker = routes.Walker(terrain, place_at(*start), Obstacles(), terrain, 1, is_odd)
    found = {at: sum(walker.step_costs(routes.route_to_square(walker, at).path)) for at in expected}
    assert found == expected
    within = {at: cost for at, cost in expected.items() if cost <= 6 * STEP}
    assert routes.reachable(walker, routes.Allowance(6 * STEP, has_free_step=False)) == within
