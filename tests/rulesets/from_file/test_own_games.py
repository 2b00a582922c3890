"""What `d20` has, in a GM's own small game, and older games whose names are now words too."""

import pytest

from tests.rulesets.from_file.whole_turns import conditions, dice, pools
from tests.support import Table, d20, entry, written

GAME = """
initiative = "wits"
rests = true
[stats]
wits = 0
grit = 0
[attack]
roll = "2d6"
against = "7"
damage = "attack.damage"
advantage = true
[save]
stats = ["grit"]
roll = "2d6 + stat"
[concentration]
condition = "chanting"
save = "grit"
difficulty = "5 + damage"
[actions]
sprint = { range = 0, condition = "running" }
trip = { action = "attack", contest = "grit against grit", condition = "down" }
[conditions]
chanting = { ends_if_helpless = true }
running = { dashes = 1, until = "end of turn" }
down = { exposed_near = 1 }
weary = { levels = [{ test = "-1d4" }, { dies = 1 }] }
"""
ANN = {
    "wits": 2,
    "attacks": ["axe 3 on hit save grit difficulty 8 condition down save_ends"],
    "resources": "mana = 2 short",
    "abilities": [
        "curse range 20 condition weary concentration costs mana action bonus",
        "parry when is hit action reaction cancels",
    ],
}


def table_for(game=GAME, ann=ANN, orc=None, **top):
    written(game, "game.toml")
    orc = {"attacks": ["club 2"]} if orc is None else orc
    sides = entry("party", "Ann", hp=12, **ann), entry("foes", "Orc", hp=9, **orc)
    return Table(d20(*sides, rules="game.toml", **top))


def whole():
    return table_for(options={"turns": "full"}, distance=1)


def test_riders_and_saves_that_end():
    table = whole().say("attack Orc", "3 4", "3 4")
    assert (table["Orc"].life, conditions(table, "Orc")) == (6, ["down"])
    assert conditions(table.say("next", "next", "4 4"), "Orc") == []


def test_resources_concentration_and_levels():
    table = whole().say("use Ann curse on Orc")
    assert (pools(table, "Ann"), conditions(table, "Orc")) == ({"mana": 1}, ["weary"])
    assert conditions(table.say("damage Ann 3", "3 4"), "Orc") == []
    assert pools(table.say("rest Ann short"), "Ann") == {"mana": 2}
    assert table.say("condition Orc weary 2")["Orc"].status == "dead"


def test_its_own_actions_and_reactions():
    table = whole().say("sprint", "move -12", "y", "6 6", "y")
    assert (table["Ann"].life, table["Ann"].position) == (12, -12)
    assert dice(whole().say("trip Orc", "4 4", "3 4", "attack Orc")) == "3d6kh2"


@pytest.mark.parametrize(
    "stat",
    [
        "resources",
        "escape",
        "until",
        "levels",
        "dies",
        "crawls",
        "times",
        "action",
        "costs",
        "cost",
        "shape",
        "magical",
        "concentration",
        "resists_all",
        "not_played",
    ],
)
def test_a_stat_named_like_a_later_word_is_still_a_stat(stat):
    game = f"""
initiative = "{stat}"
[stats]
{stat} = 1
[attack]
damage = "{stat}"
[conditions]
strong = {{ {stat} = 2 }}
"""
    ann = {stat: 2, "abilities": [f"brace range 0 quick {stat} +1"]}
    table = table_for(game, ann, {}).say("use Ann brace", "condition Ann strong", "attack Orc")
    assert (table["Orc"].life, table["Ann"].status) == (4, "active")
