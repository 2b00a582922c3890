"""Triggers on squares and doors, and areas that stay."""

from tests.support import (
    Table,
    encounter,
    foe,
    on_map,
    pc,
    trigger,
)

HALL = "." * 12
ORC = foe("Orc", at="L1", holds=True)


def hall(*entries, rows=HALL, **ann):
    return Table(on_map(rows, pc("Ann", **{"at": "A1", "move": 12} | ann), *entries, ORC))


def test_a_move_stops_on_the_trap_which_fires_once():
    table = hall(trigger("enters D1:E1", name="Pit", damage=3)).say("move H1")
    assert (table.squares["Ann"], table["Ann"].life) == ("D1", 17)
    assert table.log[-3:-1] == ["Ann moves 4.5 m, to D1", "Ann enters D1:E1: Pit on Ann"]
    table.say("next", "move A1", "next", "move H1")
    assert (table.squares["Ann"], table["Ann"].life) == ("H1", 17)


def test_moving_within_a_trap_is_not_entering_it():
    table = hall(trigger("enters D1:E1", damage=3, uses=9)).say("move H1", "next", "move H1")
    assert (table.squares["Ann"], table["Ann"].life) == ("H1", 17)


def test_a_trap_for_the_party_lets_foes_pass():
    table = hall(trigger("party enters J1", damage=3)).say("next", "move J1")
    assert (table["Orc"].life, table.fight.triggers[0].armed) == (20, True)


def test_a_trap_takes_no_key_but_its_dice():
    table = hall(trigger("enters C1", damage="1d6", save="dex", on_save="none")).say("move H1")
    assert (table.say(5, 2, 12)["Ann"].life, table.asked) == (15, "Orc turn")


def test_placing_on_a_trap_sets_it_off_and_placing_past_it_does_not():
    table = hall(trigger("enters C1", damage=3))
    assert table.say("place Ann D1")["Ann"].life == 20
    assert table.say("place Ann C1")["Ann"].life == 17


def test_a_large_one_enters_with_any_of_its_squares():
    table = hall(trigger("enters E2", damage=3), rows="." * 12 + " " + "." * 12, size=2)
    assert (table.say("move H1").squares["Ann"], table["Ann"].life) == ("D1", 17)


def test_on_the_line():
    table = Table(
        encounter(pc("Ann", move=9), foe("Orc"), trigger("party reaches 4", damage=3), distance=30)
    )
    assert (table.say("move 9")["Ann"].position, table["Ann"].life) == (4, 17)


def test_a_trapped_door_stops_whoever_opens_it():
    table = hall(trigger("door C1 opens", damage=3), rows="..+.........").say("move F1")
    assert (table.squares["Ann"], table["Ann"].life) == ("C1", 17)


def test_a_door_that_the_gm_opens_works_on_whoever_is_beside_it():
    table = hall(trigger("door B1 opens", damage=3), rows=".+..........")
    assert table.say("door B1")["Ann"].life == 17


def test_at_a_rectangle_and_round_a_square():
    rocks = trigger("round 1", at="A1:B1", damage=1), trigger("round 1", at="K1", area=2, damage=5)
    table = hall(pc("Bo", at="B1"), pc("Cy", at="C1"), *rocks)
    assert [who.life for who in table.fight.order] == [19, 19, 20, 15]


def test_a_line_of_darts_points_at_whoever_sets_it_off():
    darts = trigger("enters C1", at="F1", shape="line", area=6, damage=2)
    table = hall(pc("Bo", at="B1"), pc("Cy", at="G1"), darts, at="A1").say("place Ann C1")
    assert [who.life for who in table.fight.order] == [18, 18, 20, 20]


def test_firing_and_disarming_by_hand():
    table = hall(trigger("enters C1", name="Pit", damage=3))
    table.refuses("trigger pit", "Name one")
    assert table.say("disarm pit", "place Ann C1")["Ann"].life == 20
    assert table.say("trigger pit")["Ann"].life == 17
    assert table.say("trigger Pit on Orc")["Orc"].life == 17
    assert table.say("arm pit", "place Ann B1", "place Ann C1")["Ann"].life == 14
    table.refuses("disarm snare", "Unknown trigger")


def test_a_trap_made_in_play_is_saved():
    table = hall().say("arm Snare when party enters C1 damage 1d6 do say Snap!", "move H1")
    assert (table.restart().say(4)["Ann"].life, "Said: Snap!" in table.log) == (16, True)
    table.refuses("arm Snare when enters Z9 damage 1", "off the map")


WALL = {"name": "wall", "range": 30, "area": 1, "damage": 2, "lasts": 2, "quick": True}


def test_a_zone_works_on_whoever_passes_through_without_stopping_it():
    table = hall(abilities=[WALL]).say("use Ann wall at C1", "move F1")
    assert (table.squares["Ann"], table["Ann"].life) == ("F1", 18)


def test_a_zone_works_as_it_is_laid_and_at_each_turn_until_it_ends():
    table = hall(abilities=[WALL]).say("use Ann wall at L1")
    assert table["Orc"].life == 18
    assert table.say(*["next"] * 4)["Orc"].life == 14
    assert (table.fight.zones, table.say("next", "next")["Orc"].life) == ((), 14)


def test_a_zone_works_once_in_a_turn():
    table = hall(abilities=[WALL]).say("use Ann wall at C1")
    assert table.say("place Ann C1", "place Ann A1", "place Ann C1")["Ann"].life == 18


def test_a_zone_that_spares_friends():
    table = hall(abilities=[WALL | {"spares": "friends"}]).say("use Ann wall at C1", "move F1")
    assert table["Ann"].life == 20


def test_a_zone_with_range_0_moves_with_its_user_and_ends_with_it():
    aura = WALL | {"range": 0, "area": 3, "lasts": 9}
    table = hall(pc("Bo", at="E1"), abilities=[aura]).say(
        "use Ann wall", "place Ann J1", "next", "next"
    )
    assert [who.life for who in table.fight.order] == [20, 20, 18]
    assert table.say("damage Ann 20").fight.zones == ()


def test_a_failed_spell_leaves_no_zone():
    table = hall(abilities=[WALL | {"spell": 1}]).say("use Ann wall at C1", 2, 12)
    assert table.fight.zones == ()


def test_a_zone_on_the_line_is_saved_and_can_be_ended():
    table = Table(encounter(pc("Ann", abilities=[WALL]), foe("Orc", move=9), distance=20))
    assert table.say("use Ann wall at 15", "next").restart().say("move 9")["Orc"].life == 18
    assert table.say("disarm wall").fight.zones == ()


def test_a_zone_with_no_distances_keeps_those_whom_it_caught():
    table = Table(encounter(pc("Ann", agl=2, abilities=[WALL]), foe("Orc", agl=1)))
    assert table.say("use Ann wall", "next")["Orc"].life == 20 - 2 - 2
    assert table["Ann"].life == 20


def test_a_trap_may_leave_a_zone():
    gas = trigger("enters C1", name="Gas", area=1, damage=1, lasts=3)
    table = hall(gas).say("move H1", "next")
    assert (table.at, table["Ann"].life) == ((2, "move", "Ann"), 18)
