"""Large bodies and fliers on a map: their paths against networkx, and the room that they take."""

from itertools import pairwise, product
from math import hypot

import networkx
import pytest

from tests.engine.test_map_geometry import is_barred, is_clear_of_corners, random_map
from tests.support import (
    LONG,
    Table,
    d20,
    d20_foe,
    d20_pc,
    encounter,
    entry,
    foe,
    on_map,
    pc,
    written,
)
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.protocol import Mover
from tracker.engine.battlefield.squares import place_at, square_name
from tracker.engine.battlefield.units import SQUARES
from tracker.engine.combatants.combatant import Combatant

SEEDS = range(400 if LONG else 8)
TILES = "." * 30 + "#~~%_+'"
HALL = " ".join(["." * 8] * 5)


def under(at, size):
    return [(at[0] + down, at[1] + right) for down, right in product(range(size), repeat=2)]


def signs(ground, squares):
    return {ground.get(at, "#") for at in squares}


def touch(ground, ones, others):
    return any(
        max(abs(one[0] - other[0]), abs(one[1] - other[1])) <= 1
        and is_clear_of_corners(ground, one, other)
        for one, other in product(ones, others)
    )


def scatter(random, ground, sides):
    """Returns a body for each side for which there is room, with its squares."""
    bodies, taken = [], set()
    for side in sides:
        size, flies = random.choice([1, 2, 2, 3]), random.random() < 0.3
        free = [at for at in ground if signs(ground, set(under(at, size))) <= set(".~'")]
        if free := [at for at in free if taken.isdisjoint(under(at, size))]:
            at = random.choice(free)
            who = Combatant("X", side, False, 1, 1, None, position=place_at(*at), size=size)
            who.flying = flies
            bodies.append((who, under(at, size)))
            taken.update(under(at, size))
    return bodies


@pytest.mark.parametrize("seed", SEEDS)
def test_a_body_can_go_where_networkx_finds_a_way(seed):
    random, terrain, ground, _ = random_map(seed, TILES)
    if not (bodies := scatter(random, ground, ["ours", "ours", "theirs"])):
        return
    (who, own), *others = bodies
    enemies = [(each, squares) for each, squares in others if each.side != who.side]
    barred = {at for each, squares in enemies if not (who.flying or each.flying) for at in squares}
    graph = networkx.DiGraph()
    graph.add_node(own[0])
    for at, down, right in product(ground, (-1, 0, 1), (-1, 0, 1)):
        to = (at[0] + down, at[1] + right)
        there = signs(ground, under(to, who.size))
        swept = under((at[0], to[1]), who.size) + under((to[0], at[1]), who.size)
        if there & set("#" if who.flying else "#%_") or barred & set(under(to, who.size)):
            continue
        if down and right and signs(ground, swept) & set("#+"):
            continue
        if at == to or (at != own[0] and touch(ground, under(at, who.size), barred)):
            continue
        cost = 21 if down and right else 15
        extra = 15 if "+" in there else cost if "~" in there and not who.flying else 0
        graph.add_edge(at, to, weight=cost + extra)
    taken = {at for _, squares in others for at in squares}
    expected = {
        place_at(*at): cost
        for at, cost in networkx.single_source_dijkstra_path_length(graph, own[0]).items()
        if taken.isdisjoint(under(at, who.size))
    }
    everyone = [each for each, _ in bodies]
    mover = Mover(who, [each for each, _ in enemies], everyone, move_left=999)
    field = MapBattlefield(terrain, 0, SQUARES)
    assert field.reachable(mover) == expected
    for goal in random.sample(sorted(expected), min(3, len(expected))):
        move = field.plan_move(mover, square_name(goal))
        assert (move.end, move.length) == (goal, pytest.approx(expected[goal] / 15, abs=0.051))


@pytest.mark.parametrize("seed", SEEDS)
def test_reach_sight_cover_and_distance_go_by_the_best_two_squares(seed):
    random, terrain, ground, _ = random_map(seed, TILES + "##%")
    field, bodies = MapBattlefield(terrain, 0, SQUARES), scatter(random, ground, "abc")
    for (one, ones), (other, others) in pairwise(bodies):
        pairs = list(product(ones, others))
        lines = [pair for pair in pairs if not is_barred(ground, *pair, "#+")]
        gap = min(hypot(a[0] - b[0], a[1] - b[1]) for a, b in pairs)
        assert field.distance(one, other) == pytest.approx(gap, abs=0.09)
        assert field.in_reach(one, other) == touch(ground, ones, others)
        assert field.can_see(one, other) == bool(lines)
        if lines:
            covered = all(is_barred(ground, *pair, "%") for pair in lines)
            assert field.has_cover(one, other) == covered


def test_a_large_body_needs_a_door_as_wide_as_itself_and_opens_all_of_it():
    def behind(doors):
        rows = " ".join(f"...{sign}...." for sign in doors)
        return Table(on_map(rows, pc("Ogre", size=2, at="B1", move=12), foe("Rat", at="H3")))

    behind("#+#").refuses("move E1", "no way to E1")
    table = behind("++#").say("move E1")
    assert [row[3] for row in table.fight.map.terrain.rows] == ["'", "'", "#"]


def test_placing_and_adding_leave_room_for_all_of_it():
    table = Table(on_map(HALL, pc("Ann", at="D2"), foe("Ogre", size="large", at="G4")))
    table.refuses("place Ogre H1", "H1:I2, and that is not all floor")
    table.refuses("place Ogre C1", "Ann stands on D2")
    table.refuses("place Ann H5", "Ogre stands on H5")
    table.refuses("paint H5 wall", "Ogre stands on H5")
    table.say("add Troll str 10 dex 10 lp 9 size huge at F3")
    assert len(table.fight.taken_places()) == 1 + 4 + 9
    assert {each["name"]: each["size"] for each in table.json["combatants"]}["Troll"] == 3


def test_one_who_grows_makes_way_itself():
    table = Table(on_map(HALL, pc("Ann", at="B2", lp=5), pc("Bo", at="A1"), foe("Rat", at="H5")))
    table.say("set Bo size 2")
    assert (table.squares["Ann"], len(table.fight.taken_places())) == ("B2", 6)
    table.say("damage Rat 1", "add Imp str 1 dex 1 lp 1", "damage Rat 99", "set Rat size 2")
    assert table.squares["Rat"] == "G4"  # Even the dead stay on the map.
    Table(on_map("... ...", pc("Ann"), foe("Rat"))).refuses("set Rat size 3", "too little floor")


def test_one_who_gets_up_under_a_large_body_stands_beside_it():
    entries = pc("Ann", at="B2"), pc("Bo", at="H5"), foe("Ogre", size=3, at="E1", lp=50)
    table = Table(on_map(HALL, *entries)).say("damage Ann 20", "place Ogre A1", "heal Ann 1")
    assert (table.squares["Ogre"], table.squares["Ann"] in ("D2", "B4")) == ("A1", True)


def test_a_band_is_measured_from_the_near_side_of_a_large_body():
    rows = " ".join(["." * 30] * 4)
    table = Table(on_map(rows, pc("Ann", at="AD1"), foe("Titan", size=4, at="A1")))
    table.say("place Ann short")
    assert table.fight.battlefield.distance(table["Ann"], table["Titan"]) == pytest.approx(10, 0.15)


def test_size_changes_nothing_on_the_line():
    table = Table(encounter(pc("Ann"), foe("Ogre", size=4), distance=9)).say("set Ann size 2")
    assert table.fight.battlefield.distance(table["Ann"], table["Ogre"]) == 9


def test_size_takes_up_squares_in_d20():
    table = Table(
        d20(d20_pc("Ann", at="A1"), d20_foe("Ogre", size="huge", at="C1"), map=HALL.split())
    )
    assert len(table.fight.taken_places()) == 10


def test_in_basic_size_stays_a_further_field():
    entries = entry("party", "Ann", hp=5, size="Medium"), entry("foes", "Ogre", hp=9, size=12)
    table = Table(d20(*entries, rules="basic")).say("set Ogre size 14")
    assert (table["Ogre"].size, table["Ogre"].sheet.further_fields) == (1, {"size": "14"})


@pytest.mark.parametrize(("stat", "squares"), [("size", 1), ("wits", 4)])
def test_in_a_game_with_a_stat_of_that_name_size_stays_the_stat(stat, squares):
    written(f'name = "delve"\nlife = "HP"\n[stats]\n{stat} = 0\n', "delve.toml")
    entries = entry("party", "Ann", hp=5), entry("foes", "Ogre", hp=9, size=3)
    table = Table(d20(*entries, rules="delve.toml", map=HALL.split())).say("set Ogre size 2")
    assert len(table.fight.taken_places()) == 1 + squares
