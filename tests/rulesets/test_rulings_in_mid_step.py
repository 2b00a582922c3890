import pytest

from tests.support import Table, d20, d20_foe, d20_pc, foe, on_map, pc
from tracker.views.players.table import players_picture

SWORD = ["sword +5 1d8 slashing"]


def duel(**of_ann):
    return Table(d20(d20_pc("Ann", initiative=2, **of_ann), d20_foe("Imp", initiative=1)))


@pytest.mark.parametrize("before", [{}, {"attacks": SWORD}])
def test_other_attacks_between_a_hit_and_its_damage(before):
    table = duel(**before).say("hit Imp", "set Ann attacks axe +1 1d12+2 slashing")
    assert (table.asked, table.session.question.dice) == ("Ann damage", "1d12")
    assert table.log[-1] == "Ann's attack is made with its axe."
    assert table.say(10)["Imp"].life == 18


@pytest.mark.parametrize("rulings", [[], ["set Ann player no"]])
def test_no_attacks_between_a_hit_and_its_damage(rulings):
    table = duel(attacks=SWORD).say("hit Imp", *rulings, "set Ann attacks none")
    assert table.asked == "Ann damage"
    assert table.say(7)["Imp"].life == 23


def test_other_attacks_before_the_test():
    table = duel(attacks=SWORD).say("attack Imp", "set Ann attacks axe +1 1d12", 13)
    assert "Ann misses" in table.log[-1]


def test_an_npc_who_loses_its_attacks_before_the_test_keeps_the_turn():
    table = duel(attacks=SWORD, player=False).say("attack Imp", "set Ann attacks none")
    assert table.asked == "Ann turn"


def test_the_log_says_what_becomes_of_the_dying_who_change_hands():
    table = Table(d20(d20_pc("Ann"), d20_pc("Bo"), d20_foe("Imp"))).say("damage Ann 30")
    assert "makes no death saves and stays unconscious" in table.say("set Ann player no").log[-1]
    assert table.say("set Ann player yes").log[-1] == "Ann is a PC, and dying 0✓ 0✗."


@pytest.mark.parametrize(
    ("while_open", "tile"),
    [
        ([], "#"),
        (["place Ann C1", "place Ann A3"], "+"),
        (["place Orc E1"], "#"),
        (["paint B1:B2 floor"], "+"),
    ],
)
def test_a_secret_door_that_no_pc_saw_open_is_secret_again(while_open, tile):
    rows = ".#.S.. .#.#.. ...#.."
    table = Table(on_map(rows, pc("Ann", at="A1"), foe("Orc", at="F3")))
    table.say("door D1", *while_open).restart().say("door D1", "place Ann C1")
    assert players_picture(table.session.history).tiles[0][3] == tile
    assert table.fight.map.terrain.rows[0][3] == tile.replace("#", "S")


def test_an_ability_goes_on_without_a_target_who_is_removed():
    table = Table(d20(d20_pc("Ann", initiative=2), d20_foe("Imp", count=2, initiative=1)))
    table.say("use Ann blast damage 8d6 save dex on Imp*", 28, "remove Imp 1", 1)
    assert table["Imp 2"].life == 2
