import pytest

from tests.support import BOW, Table, encounter, foe, pc
from tracker.content.parties.survivors import survivors

BOTH = pytest.mark.parametrize("sheet", [{}, {"agl": 2}], ids=["adventure", "pool"])


def apart(sheet, **orcs):
    entries = [pc("Ann", **sheet), pc("Bo", **sheet), foe("Orc", count=2, **sheet, **orcs)]
    return Table(encounter(*entries, distance=60))


def turns(table, count):
    """Who has the turn, as each is passed."""
    seen = []
    for _ in range(count):
        seen.append(table.at[2])
        table.say("next")
    return seen


@BOTH
def test_act_gives_the_turn_now_and_play_returns(sheet):
    assert turns(apart(sheet).say("act Orc 2").restart(), 8) == [
        *["Orc 2", "Ann", "Bo", "Orc 1"],
        *["Ann", "Bo", "Orc 1", "Orc 2"],
    ]


@BOTH
def test_a_hidden_side_springs_its_ambush(sheet):
    table = apart(sheet, hidden=True).say("act foes")
    assert turns(table, 5) == ["Orc 1", "Orc 2", "Ann", "Bo", "Ann"]


@BOTH
def test_a_side_that_holds_the_turn_gets_no_second(sheet):
    assert turns(apart(sheet).say("act party"), 3) == ["Ann", "Bo", "Orc 1"]


@BOTH
def test_interruptions_nest(sheet):
    table = apart(sheet).say("act Orc 1", "act Bo")
    assert turns(table, 4) == ["Bo", "Orc 1", "Ann", "Orc 2"]


def test_one_who_is_to_appear_later_stays_hidden():
    table = apart({}).say("add wolf appears 3", "act foes")
    assert table["Wolf"].hidden
    assert table.say("act Wolf").at == (1, "move", "Wolf")


@BOTH
def test_delay_puts_the_holder_last_for_one_round(sheet):
    table = apart(sheet).say("delay", "delay")
    assert turns(table, 6) == ["Orc 1", "Orc 2", "Ann", "Bo", "Ann", "Bo"]


def test_the_interrupted_keeps_what_is_left_of_its_move():
    table = Table(encounter(pc("Ann", ranged=BOW), foe("Orc"), distance=60))
    table.say("move 2", "act Orc", "move 3").refuses("move 2", "can move 1 m more")
    table.refuses("delay", "has begun its turn")


def melee(**ann):
    entries = [pc("Ann", **ann), pc("Cy", at=-9, ranged=BOW), foe("Orc")]
    return Table(encounter(*entries, dex_roll="target")).say("next")


def test_acting_in_the_middle_of_a_melee():
    table = melee().say(12, 2, "act Cy", 12, 3)
    assert (table["Orc"].life, table.asked) == (20 - 4, "Ann damage")
    assert table.say(7)["Orc"].life == 20 - 4 - 7


def test_half_rolled_dice_are_never_dropped():
    melee().say(12).refuses("act Cy", "half rolled")


def test_the_locked_cannot_walk_off_but_can_disengage():
    table = melee().say("act Ann")
    table.refuses("move -3", "To get away: disengage")
    table.say("next", "disengage Ann")
    assert (table.at, table.pairs) == ((1, "move", "Ann"), set())
    assert (table.say("")["Ann"].position, table.at) == (-3, (2, "move", "Ann"))


def test_a_thrown_weapon_is_gone_until_it_is_picked_up():
    ann = pc("Ann", weapon="hand axe", spare="knife")
    table = Table(encounter(ann, foe("Orc"), distance=9, dex_roll="target"))
    table.say("throw Orc", 4, 7)
    assert (table["Orc"].life, table["Ann"].sheet.weapon) == (20 - (7 + 2), None)
    table.say("next").refuses("throw Orc", "no weapon in hand")
    sheet = table.restart().say("swap Ann", "pickup Ann")["Ann"].sheet
    assert (sheet.weapon.name, sheet.spare.name, sheet.thrown) == ("hand axe", "knife", ())


@pytest.mark.parametrize("ending", ["end party", "party Band"])
def test_or_until_the_fight_is_over(ending):
    table = melee(weapon="spear").say("throw Ann, Orc", 2)
    assert table["Ann"].sheet.weapon is None
    assert survivors(table.say(ending).session.history).entries[0].sheet.weapon.name == "spear"
    assert (table["Ann"].sheet.weapon is None) == (ending != "end party")


def test_a_throw_out_of_a_melee_costs_that_rounds_blow():
    assert melee(weapon="spear").say("throw Ann, Orc", 2, 12, 2).log[-2].endswith("cannot wound")
