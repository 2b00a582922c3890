"""Undo and amend: in long fights, and among rolls of every kind."""

import pytest

from tests.support import Table, d20, d20_foe, d20_pc, encounter, foe, pc

MELEE = encounter(pc("Ann", lp=999), foe("Orc"))


def test_undo_and_amend_far_into_a_long_fight():
    table = Table(MELEE).say(*["damage Ann 1"] * 126, "fall Ann 4", 6, *["damage Ann 1"] * 3)
    assert table.say("amend 1 2")["Ann"].life == 999 - 129 - 2
    assert table.say("fall Ann 4", 5, "amend 1 1")["Ann"].life == 999 - 129 - 2 - 1
    assert table.say(*["undo"] * 4)["Ann"].life == 999 - 129 - 6
    assert table.say(*["undo"] * 5, *["damage Ann 10"] * 4, "undo")["Ann"].life == 999 - 126 - 30
    assert table.restart()["Ann"].life == 999 - 126 - 30


def test_a_die_whose_step_was_skipped_is_not_counted_among_the_rolls():
    table = Table(MELEE).say("fall Ann 4", 6, 9, "next")
    assert table.say("amend 1 2")["Ann"].life == 999 - 2


def test_a_die_that_was_dropped_is_not_taken_for_a_like_one_that_follows():
    table = Table(MELEE).say("fall Ann, Orc 4", 6, "next", "fall Ann 4", 5)
    assert table.say("amend 1 2")["Ann"].life == 999 - 2


def test_both_dice_that_were_held_for_a_tie_count_once():
    table = Table(MELEE).say("fall Ann 4", 6, 7, 7, 2)
    table.refuses("amend 5 1", "has 4 rolls")
    assert table.say("amend 4 2")["Ann"].life == 999 - 2


def test_a_roll_before_the_fight_begins_can_be_amended():
    table = Table(encounter(pc("Ann"))).say("fall Ann 4", 6, "fall Ann 4", 5)
    assert table.say("amend 2 1")["Ann"].life == 20 - 1 - 5


def test_an_abilitys_amount_can_be_amended():
    table = Table(MELEE).say("use Ann zap damage 1d6 on Orc", 6)
    assert table.say("amend 1 2")["Orc"].life == 20 - 2


def test_initiative_can_be_amended():
    table = Table(d20(d20_pc("Ann"), d20_foe("Orc"))).say(15, 10)
    assert (table.names, table.say("amend 2 5").names) == (["Ann", "Orc"], ["Orc", "Ann"])


@pytest.mark.parametrize("ruling", ["rule min_damage 9", "set Ann str 24"])
def test_an_amended_save_keeps_its_rulings(ruling):
    table = Table(MELEE).say("fall Ann 4", 6, ruling, "amend 1 2").restart()
    assert table.say(12, 2, 2)["Orc"].life == 20 - 9
