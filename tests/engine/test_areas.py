"""Cones, lines and bursts: against plain trigonometry, as typed, and as suggested."""

from itertools import product
from math import atan2, cos, hypot, sin
from random import Random

import pytest

from tests.engine.test_map_geometry import is_barred, random_map
from tests.support import LONG, Table, d20, d20_foe, d20_pc, encounter, foe, on_map, pc
from tracker.engine.actions.targets import can_aim_at
from tracker.engine.battlefield.areas import Area, Shape, covered_squares
from tracker.engine.battlefield.grid import MapBattlefield
from tracker.engine.battlefield.squares import place_at, square_name
from tracker.engine.battlefield.units import FEET, METRES, SQUARES

HALL = " ".join(["." * 12] * 7)
CONE = {"name": "breath", "shape": "cone", "area": 6, "damage": 3}
LINE = {"name": "bolt", "shape": "line", "area": 12, "damage": 3}
BALL = {"name": "ball", "area": 2, "range": 20, "damage": 3}


def is_in_shape(form, squares, start, aim, at):
    if form == "burst":
        return hypot(at[0] - aim[0], at[1] - aim[1]) <= squares + 1e-9
    turn = atan2(at[0] - start[0], at[1] - start[1]) - atan2(aim[0] - start[0], aim[1] - start[1])
    far = hypot(at[0] - start[0], at[1] - start[1])
    ahead, aside = far * cos(turn), abs(far * sin(turn))
    width = ahead if form == "cone" else 1
    return 1e-9 < ahead <= squares + 1e-9 and aside <= width / 2 + 1e-9


@pytest.mark.parametrize("seed", range(150 if LONG else 2))
@pytest.mark.parametrize("form", ["cone", "line", "burst"])
def test_a_shape_covers_the_squares_that_trigonometry_finds(seed, form):
    random, terrain, ground, floor = random_map(seed, tiles="............#+%_")
    for unit, lengths in ((METRES, (3, 4, 9)), (FEET, (15, 30)), (SQUARES, (2, 5))):
        (start, aim), length = random.sample(floor, 2), random.choice(lengths)
        shape, origin = Shape(form, length), aim if form == "burst" else start
        area = Area(shape, (place_at(*aim),))
        if form != "burst":
            field = MapBattlefield(terrain, 0, unit)
            area = field.directed(shape, place_at(*start), place_at(*aim))
        assert covered_squares(terrain, unit, area) == [
            place_at(*at)
            for at, tile in ground.items()
            if tile not in "#+"
            and is_in_shape(form, length / unit.square, start, aim, at)
            and not is_barred(ground, origin, at, "#+")
        ]


def hurt(table):
    return {who.name for who in table.fight.order if who.life < who.max_life}


def hall(ability, *squares, rows=HALL, size=1, **options):
    """The mage is on B4 with its friend on C4, and each foe is named after its square."""
    mage = pc("Mage", at="B4", size=size, abilities=[ability])
    foes = [foe(f"On{at}x", at=at) for at in squares]
    friends = [pc("Pal", at="C4")] if size == 1 else []
    return Table(on_map(rows, mage, *friends, *foes, **options))


@pytest.mark.parametrize(
    ("ability", "aim", "caught"),
    [
        (CONE, "at H4", "Pal OnD3x OnF2x OnF4x"),  # Four squares ahead, it is four wide.
        (CONE | {"spares": "friends"}, "at square H4", "OnD3x OnF2x OnF4x"),
        (CONE | {"targets": 2}, "at H4", "Pal OnD3x"),
        (LINE, "at L4", "Pal OnF4x OnG4x OnJ4x"),
        (LINE, "at OnF2x", "OnD3x OnF2x Pal"),
        (BALL | {"area": 3}, "at G3", "OnF2x OnF4x OnG4x"),
    ],
)
def test_an_area_is_aimed_at_a_square(ability, aim, caught):
    table = hall(ability, "D3", "F1", "F2", "F4", "G4", "J4", "K4")
    table.say(f"use Mage {ability['name']} {aim}")
    expected = set(caught.split())
    assert hurt(table) == expected == hurt(table.restart())
    assert not hurt(table.say("undo"))


def test_a_large_body_breathes_from_its_nearest_square_and_is_caught_by_any():
    assert hurt(hall(CONE, "G5", "H5", size=2).say("use Mage breath at L5")) == {"OnG5x"}
    text = on_map(HALL, pc("Mage", at="A3", abilities=[LINE]), foe("Ogre", at="F1", size=3))
    assert hurt(Table(text).say("use Mage bolt at L3")) == {"Ogre"}


@pytest.mark.parametrize("ability", [LINE, BALL | {"area": 1}])
def test_an_area_is_aimed_at_the_part_of_a_large_body_that_shows(ability):
    rows = "...#... ....... ....... ......."
    text = on_map(rows, pc("Mage", at="A1", abilities=[ability]), foe("Ogre", at="E1", size=3))
    assert hurt(Table(text).say(f"use Mage {ability['name']} at Ogre")) == {"Ogre"}


def test_an_aim_that_makes_no_sense_is_refused():
    table = hall(BALL, "F4", rows=HALL.replace(".", "#", 1)).say(
        "set Mage ability gust shape cone area 6 damage 1"
    )
    table.refuses("use Mage ball at A1", "A1 is a wall")
    table.refuses("use Mage gust at B4", "Mage is on B4. Aim the cone at another square")
    table.refuses("use Mage ball at square F4:G5", "Aim at one square")
    table.refuses("use Mage ball at Z9", "off the map")
    table.refuses("use Mage ball at 12", "give a square")


@pytest.mark.parametrize(
    ("ability", "aim", "caught"),
    [
        (BALL, "12", "Far Mid"),
        (CONE, "12", "Near"),
        (CONE, "-9", "Back"),
        (LINE, "Near", "Near Mid"),
    ],
)
def test_on_the_line_a_shape_goes_one_way(ability, aim, caught):
    places = {"Back": -5, "Near": 6, "Mid": 10, "Far": 14}
    foes = [foe(name, at=at) for name, at in places.items()]
    table = Table(encounter(pc("Mage", abilities=[ability]), *foes))
    assert hurt(table.say(f"use Mage {ability['name']} at {aim}")) == set(caught.split())


def test_with_no_distances_a_shape_covers_a_side():
    table = Table(encounter(pc("Mage", agl=9, abilities=[CONE]), foe("Rat", agl=1, count=2)))
    table.refuses("use Mage breath at 12", "no distances")
    assert hurt(table.say("use Mage breath")) == {"Rat 1", "Rat 2"}


@pytest.mark.parametrize("ability", [CONE, LINE, BALL | {"area": 3, "range": 9}])
def test_the_suggested_aim_is_nearly_always_the_best_of_all_squares(ability):
    missed, tries = 0, 80 if LONG else 3
    for seed in range(tries):
        places = [place_at(*at) for at in product(range(1, 8), range(4, 10))]
        squares = map(square_name, Random(seed).sample(places, 6))
        table = hall(ability, *squares, area_aim="squares")
        fight, mage = table.fight, table["Mage"]
        targeting = table.session.ruleset.abilities.targeting(fight, mage, mage.abilities[0])

        def score(aim, targeting=targeting):
            return sum(-2 if who.player else 1 for who in targeting.caught(aim))

        aims = fight.map.terrain.standable_places()
        best = max(
            score(at) for at in aims if can_aim_at(fight, mage, at, ability.get("range", 99))
        )
        missed += best > 0 and score(targeting.best_aim()) < best
    assert missed <= tries // 10


@pytest.mark.parametrize(("area_aim", "caught"), [("creatures", 1), ("squares", 2)])
def test_a_plain_burst_is_aimed_between_two_only_by_house_rule(area_aim, caught):
    assert len(hurt(hall(BALL, "H3", "H5", area_aim=area_aim).say("use Mage ball"))) == caught


def test_in_d20_a_creature_walks_to_where_its_line_catches_most():
    bolt = LINE | {"area": 40, "damage": 9}
    party = [d20_pc(name, at=at, initiative=1) for name, at in (("Ann", "G2"), ("Bo", "I2"))]
    drake = d20_foe("Drake", at="A5", initiative=20, attacks=["bite +2 1d4"], abilities=[bolt])
    table = Table(d20(*party, drake, map=HALL.split())).say("", "")
    assert hurt(table) == {"Ann", "Bo"}


@pytest.mark.parametrize("ground", [{"map": HALL.split()}, {"distance": 40}])
def test_in_d20_a_creature_with_nothing_but_a_cone_comes_near(ground):
    places = [{"at": "A1"}, {"at": "L7"}] if "map" in ground else [{}, {}]
    wisp = d20_foe("Wisp", initiative=20, abilities=[CONE | {"area": 10}], **places[1])
    table = Table(d20(d20_pc("Ann", initiative=1, holds=True, **places[0]), wisp, **ground), "app")
    assert hurt(table.say("round", "round", "round")) == {"Ann"}


def test_in_adventure_a_creature_steps_aside_for_a_line_past_its_friend():
    entries = [
        pc("Ann", at="A4", holds=True),
        foe("Orc", at="F4", holds=True),
        foe("Witch", at="H4", abilities=[LINE]),
    ]
    table = Table(on_map(HALL, *entries, tactics="formation"), "app").say("round", "round")
    assert (table["Ann"].life, table["Orc"].life) == (17, 20)


def test_a_use_at_a_square_survives_a_restart_between_rolls_and_amend():
    table = hall(BALL | {"damage": "1d6"}, "H3", "H5").say("use Mage ball at H4").restart()
    assert table.say(4, "use Mage ball at H2", 1)["OnH5x"].life == 16
    table.say("amend 2 6")
    assert (table["OnH3x"].life, table["OnH5x"].life) == (13, 14)
