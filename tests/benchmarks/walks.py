"""What a walk across the largest map costs, in CPU time, with the players' map drawn."""

import time
from random import Random

from tests.benchmarks.maps import _forget
from tests.support import Table, foe, on_map, pc
from tracker.engine.battlefield.squares import place_at, square_name
from tracker.engine.exploring.walking import plan_walk
from tracker.engine.rules.movement import move_to
from tracker.views.players.table import players_picture

SIDE, GOAL = 200, place_at(194, 198)


def _floor(is_maze):
    """Returns rows with 100 sealed cells along the bottom, below open floor or a maze."""
    rows = [["#"] * SIDE for _ in range(SIDE)]
    for column in range(1, SIDE, 2):
        rows[197][column] = "."
    if not is_maze:
        for row in rows[1:195]:
            row[1:199] = "." * 198
    random, stack = Random(1), [(1, 1)] * is_maze
    rows[1][1] = "."
    while stack:
        y, x = stack[-1]
        near = [(y + 2, x), (y - 2, x), (y, x + 2), (y, x - 2)]
        if not (
            ways := [(v, u) for v, u in near if 0 < v < 195 and 0 < u < 199 and rows[v][u] == "#"]
        ):
            stack.pop()
            continue
        v, u = random.choice(ways)
        rows[v][u] = rows[(v + y) // 2][(u + x) // 2] = "."
        stack.append((v, u))
    return "\n".join(map("".join, rows))


def dungeon(is_maze):
    sleepers = [foe("Orc", at=square_name(place_at(198, at))) for at in range(2, SIDE + 1, 2)]
    return Table(
        "explore = true\n" + on_map(_floor(is_maze), pc("Hero", count=4, at="B2"), *sleepers)
    )


def _milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return f"{(time.process_time() - start) * 1000:.0f} ms"


def walks():
    for ground, is_maze in (("open floor", False), ("a maze", True)):
        table, name = dungeon(is_maze), f"200×200, {ground}, 100 sleepers"
        players_picture(table.session.history)
        _forget()
        yield f"Pointing across {name}", _milliseconds(plan_walk, table.fight, move_to(GOAL)), ""
        yield "The next square", _milliseconds(plan_walk, table.fight, move_to(GOAL - 2)), ""
        _forget()
        yield f"Walking across {name}", _milliseconds(table.say, f"move {square_name(GOAL)}"), ""
        yield "The players' map after it", _milliseconds(players_picture, table.session.history), ""
