import json
from fractions import Fraction

import pytest
from icepool import d, d6

from tests.support import Table, encounter, foe, pc, written
from tracker.cli.main import run
from tracker.views.chances.odds import odds_for_question

BLAST = {
    "name": "blast",
    "spell": 2,
    "damage": "3d6+1",
    "range": 30,
    "save": "dex",
    "difficulty": 4,
}


def chance(die, outcome=True):
    return Fraction(die.quantity(outcome), die.denominator())


def odds_of(capsys, *entries):
    path = str(written(encounter(*entries, distance=9)))
    assert run(["odds", path, "A", "B", "--ability", "blast", "--json"]) == 0
    return {key: Fraction(value) for key, value in json.loads(capsys.readouterr().out).items()}


@pytest.mark.parametrize("on_save", ["half", "none"])
@pytest.mark.parametrize("armour", [False, True])
def test_against_icepool(capsys, on_save, armour):
    ability = BLAST | {"on_save": on_save, "armour": armour}
    odds = odds_of(capsys, pc("A", level=3, abilities=[ability]), foe("B", dex=14, lp=7, armour=5))

    works = chance(2 @ d6 + 3 >= 2 @ d6 + 2)
    lead = (2 @ d6 + 2 + 1) - (2 @ d6 + 4)
    saves = chance(lead > 0) + chance(lead, 0) / 2
    full = (3 @ d6 + 1 - 5 * armour).map(lambda amount: max(0, amount))
    less = full // 2 if on_save == "half" else full * 0
    assert odds["hit"] == works * (1 - saves)
    assert odds["mean_damage"] == works * (saves * less.mean() + (1 - saves) * full.mean())
    assert odds["defeat"] == works * (saves * chance(less >= 7) + (1 - saves) * chance(full >= 7))


def test_pool_against_icepool(capsys):
    ability = {"name": "blast", "damage": "2d6", "save": "agl", "difficulty": 7}
    odds = odds_of(capsys, pc("A", agl=1, abilities=[ability]), foe("B", agl=3))
    saves = chance(3 @ d(3) >= 7)
    assert odds["mean_damage"] == saves * (2 @ d6 // 2).mean() + (1 - saves) * 7


def test_the_prompts_odds_count_the_dice_that_have_fallen():
    table = Table(encounter(pc("A", level=3, abilities=[BLAST]), foe("B", lp=15), distance=9))
    assert str(odds_for_question(table.say("use A blast", 12, 2, 14, 2).session)(None)) == (
        "It is 100% likely to work, 100% to hit in full and 100% to drop B. Average damage 15.0."
    )
