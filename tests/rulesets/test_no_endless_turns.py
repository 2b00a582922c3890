"""On the suggestions, every round ends, whoever stands where."""

from random import Random

import pytest

from tests.support import (
    BOW,
    LONG,
    Table,
    d20,
    d20_foe,
    d20_pc,
    encounter,
    foe,
    on_map,
    pc,
    written,
)
from tracker.content.encounters.files import read_encounter_file
from tracker.odds.forecast import play_many
from tracker.rulesets.adventure import suggestions
from tracker.session.start import forecast_start

SURROUNDED = encounter(
    pc("Ann", weapon="sword"),
    pc("Cy", ranged=BOW),
    foe("Orc", at=2),
    foe("Wolf", at=-2),
    frontage=1,
    tactics="formation",
)
ROOMS = """
    ...#....
    .%.+..~.
    ...#_.#.
    .#S#....
    ........
"""
SQUARES = ["A1", "C2", "E1", "H2", "A5", "E4", "H5"]


def problem_of(text, seed=1):
    return play_many(forecast_start(read_encounter_file(written(text))), seed, range(3)).problem


def test_a_shooter_who_cannot_step_back_shoots():
    table = Table(SURROUNDED, "app")
    assert (table.at[2], table.session.suggested_command.name) == ("Cy", "attack")
    assert problem_of(SURROUNDED) == ""


def test_the_forecast_gives_up_on_a_round_that_never_ends(monkeypatch):
    monkeypatch.setattr(suggestions, "_unless_blocked", lambda fight, who, move: move)
    monkeypatch.setattr("tracker.odds.playout._MAX_STEPS_EACH", 2)
    assert problem_of(SURROUNDED) == "On the suggestions, round 1 never ends."


def some(random, **choices):
    return {
        name: random.choice(values) for name, values in choices.items() if random.random() < 0.4
    }


def any_fight(random, game):
    places = SQUARES if game.endswith("map") else [-6, -2, -1, 1, 2, 3, 9]
    if game.startswith("d20"):
        makers, basics = (d20_pc, d20_foe), {"hp": 8, "ac": 10, "attacks": ["jab +3 1d6"]}
        attacks = ["bow +4 1d6 range 20", "pike +4 1d6 x2 reach 10", "tail +4 1d4 x0 extra"]
        extras = {"attacks": [[each] for each in attacks], "legendary": [2], "speed": [0, 5]}
        extras |= {"at": places, "holds": [True]}
    elif game == "pool":
        makers, basics = (pc, foe), {"agl": 3, "hp": 8}
        extras = {"abilities": [["potion"], ["war cry"]], "flees_below": [6], "cornered": [True]}
    else:
        makers, basics = (pc, foe), {"lp": 8}
        extras = {"ranged": [BOW, BOW | {"ammo": 1}], "move": [0, 1, 8], "holds": [True]}
        extras |= {"abilities": [["fireball"], ["potion"], ["mend wounds"]], "flees_below": [6]}
        extras |= {"at": places, "tactics": ["charge", "formation"]}
    extras |= {"count": [2], "appears": [2], "side": ["beasts"]}
    entries = [
        make(f"{name}{letter}", **basics | (some(random, **extras) if letter != "a" else {}))
        for make, name in zip(makers, ("Hero", "Foe"), strict=True)
        for letter in "abc"
    ]
    if game.startswith("d20"):
        ground = {"map": ROOMS.split()} if game.endswith("map") else {"distance": 15}
        return d20(*entries, **ground)
    options = {"frontage": random.randint(0, 2), "tactics": random.choice(["charge", "formation"])}
    return on_map(ROOMS, *entries, **options) if game == "map" else encounter(*entries, **options)


@pytest.mark.parametrize("game", ["adventure", "map", "pool", "d20", "d20 map"])
def test_random_fights(game):
    for seed in range(600 if LONG else 12):
        text = any_fight(Random(seed), game)
        assert problem_of(text, seed) == "", text
