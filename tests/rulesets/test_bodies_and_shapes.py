"""Whole fights on the suggestions, with random sizes, fliers and shapes."""

from random import Random

import pytest

from tests.rulesets.test_no_endless_turns import problem_of, some
from tests.support import BOW, LONG, Table, d20, d20_foe, d20_pc, encounter, foe, on_map, pc


def any_fight(random, game):
    far = 5 if game.startswith("d20") else 2
    abilities = [
        {"name": "breath", "shape": "cone", "area": 4 * far, "damage": "1d6", "recharge": 5},
        {"name": "bolt", "shape": "line", "area": 6 * far, "damage": 3},
        {"name": "gust", "shape": "cone", "area": 2 * far, "damage": 2, "spares": "friends"},
        {"name": "ball", "area": far, "range": 6 * far, "damage": 2, "targets": 2, "lasts": 2},
        {"name": "wing", "when": "round 2", "range": 0, "condition": "flying", "rounds": 2},
    ]
    extras = {"size": [2, 2, 3], "conditions": [["flying"]], "side": ["beasts"]}
    extras["abilities"] = [[each] for each in abilities]
    if game.startswith("d20"):
        makers, basics = (d20_pc, d20_foe), {"hp": 8, "ac": 10, "attacks": ["jab +3 1d6"]}
        extras |= {"attacks": [["bow +4 1d6 range 20"], ["tail +4 1d4 extra"]], "legendary": [1]}
    else:
        makers, basics = (pc, foe), {"agl": 3, "hp": 8} if game == "pool" else {"lp": 8}
        extras |= {"front": [True]} | ({} if game == "pool" else {"ranged": [BOW]})
    entries = [
        make(f"{name}{letter}", **basics | some(random, **extras))
        for make, name in zip(makers, ("Hero", "Foe"), strict=True)
        for letter in "abc"
    ]
    entries[0] = entries[0].replace('side = "beasts"', "")
    entries[-1] = entries[-1].replace('side = "beasts"', "")
    rows = ["." * 5 + "".join(random.choices("." * 14 + "#~%__+", k=6)) + "." * 5 for _ in range(9)]
    if game.startswith("d20"):
        return d20(*entries, **{"map": rows} if game.endswith("map") else {"distance": 40})
    options = {"frontage": random.randint(0, 2), "tactics": random.choice(["charge", "formation"])}
    if game == "map":
        return on_map(" ".join(rows), *entries, **options)
    return encounter(*entries, distance=14, **options)


def check_room(fight):
    """Nobody overlaps another, nor is where its body cannot be."""
    taken = []
    for who in fight.order if fight.map else ():
        squares = fight.map.squares_of(who)
        ground = ".~'%_" if who.flying and who.is_active else ".~'"
        assert who.status == "fled" or {fight.map.terrain.tiles[at] for at in squares} <= {*ground}
        taken += squares if who.in_play else ()
    assert len(taken) == len(set(taken))


@pytest.mark.parametrize("game", ["adventure", "map", "pool", "d20", "d20 map"])
def test_random_fights(game):
    for seed in range(150 if LONG else 2):
        text = any_fight(Random(seed), game)
        table = Table(text, "app", seed)
        while not table.fight.decided and table.fight.round < 6:
            check_room(table.say("round").fight)
        assert table.fight == table.restart().fight, text
        assert problem_of(text, seed) == "", text
        table.session.close()
