"""The lines of `do`."""

import pytest

from tests.support import (
    BOW,
    Table,
    encounter,
    foe,
    on_map,
    pc,
    trigger,
)
from tracker.engine.triggers.queue import MAX_CHAIN
from tracker.errors import Refusal


def after(*lines, entries=(), rows="..+...... ........."):
    """Returns the table after a trigger with these lines has fired."""
    everyone = pc("Ann", at="A1"), foe("Orc", at="I1"), foe("Imp", count=2, at="H2"), *entries
    return Table(on_map(rows, *everyone, trigger("Orc is hurt", do=list(lines)))).say(
        "damage Orc 1"
    )


def statuses(table):
    return [who.status for who in table.fight.order]


def test_lines_run_in_order_after_the_effects():
    text = encounter(
        pc("Ann"), foe("Orc"), trigger("round 1", on="Ann", damage=1, do=["say One", "note Two"])
    )
    log = Table(text).log
    start = log.index("Ann takes 1 damage: 20 → 19 LP")
    assert log[start + 1 : start + 3] == ["Said: One", "Note: Two"]


def test_act_reveals_and_gives_turns_and_then_play_goes_on():
    table = after("act Archer", entries=[foe("Archer", at="I2", hidden=True)])
    assert (table.asked, table["Archer"].hidden) == ("Archer turn", False)
    assert table.say("next").asked == "Ann turn"


def test_hide_and_reveal():
    table = after("hide Imp", "reveal Imp 2")
    assert [who.name for who in table.fight.order if who.hidden] == ["Imp 1"]


def test_a_side_surrenders_but_for_those_who_cannot():
    others = (
        foe("Wolf", at="G1", nature="carnivore"),
        foe("Spy", at="I2", hidden=True),
        foe("Late", at="F1", appears=9),
    )
    table = after("surrender foes", entries=others)
    assert statuses(table) == ["active", *["surrendered"] * 3, "active", "surrendered", "active"]
    assert any("Wolf cannot surrender" in line for line in table.log)


def test_morale_asks_for_its_dice_and_skips_the_fallen():
    table = Table(
        encounter(
            pc("Ann"),
            foe("Orc"),
            foe("Imp", flees_below=4),
            trigger("Orc drops", do=["morale foes"]),
        )
    )
    assert table.say("damage Orc 20").asked == "Imp morale"
    assert statuses(table.restart().say(1)) == ["active", "dead", "fled"]


def test_conditions():
    table = after(
        "condition Imp* cheered 2 test +1",
        "condition Ann prone",
        "clear Imp 2 all",
        "clear Orc prone",
    )
    assert [[each.name for each in who.conditions] for who in table.fight.order] == [
        ["prone"],
        [],
        ["cheered"],
        [],
    ]
    assert table["Imp 1"].conditions[0].effects == (("test", 1),)


def test_door_and_paint_move_whoever_is_in_the_way():
    table = after("door C1", "paint A1:B1 drop")
    assert table.fight.map.terrain.rows[0][:3] == "__'"
    assert table.squares["Ann"] == "A2"


def test_set_and_end():
    table = after("set Imp side party", "set Orc holds yes", "set Orc tactics formation")
    assert [who.side for who in table.fight.order] == ["party", "foes", "party", "party"]
    assert (table["Orc"].holds, table["Orc"].tactics) == (True, "formation")
    assert after("end foes", "say Done").fight.winner == "foes"


def test_self_and_target_in_an_ability_that_is_chosen():
    howl = {"name": "howl", "damage": 1, "quick": True, "do": ["condition target prone", "flee"]}
    table = Table(encounter(pc("Ann"), foe("Imp", at=9), foe("Orc", abilities=[howl]))).say(
        "use Orc howl on Ann"
    )
    assert ([each.name for each in table["Ann"].conditions], table["Orc"].status) == (
        ["prone"],
        "fled",
    )


def test_turns_that_give_each_other_turns_stop():
    again = {"name": "again", "when": "attacks", "do": ["act self"]}
    orc = foe("Orc", ranged=BOW, holds=True, abilities=[again])
    table = Table(encounter(pc("Ann", lp=999, holds=True), orc, distance=15), dice="app").say(
        "round"
    )
    assert sum(line == "Orc shoots at Ann" for line in table.log) == 1 + MAX_CHAIN
    assert table.fight.round == 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"do": ["dance Orc"]}, '"dance" is not say'),
        ({"do": ["act Ork"]}, 'Did you mean "Orc"'),
        ({"do": ["act"]}, "act WHO"),
        ({"do": ["set Orc lp 3"]}, "holds, side or tactics"),
        ({"do": ["set Orc holds maybe"]}, "neither yes nor no"),
        ({"do": ["door B1"]}, "B1 is floor"),
        ({"do": ["paint A1 lava"]}, "Unknown ground"),
        ({"do": ["end elves"]}, "Unknown side"),
        ({"do": ["condition Orc"]}, "condition WHO NAME"),
        ({"on": "Zed"}, "Unknown combatant"),
        ({"at": "Z9"}, "off the map"),
        ({"at": 12}, "give a square"),
    ],
)
def test_a_mistake_is_an_error_with_its_line(fields, cause):
    text = on_map("....", pc("Ann"), foe("Orc"), trigger("round 2", **fields))
    with pytest.raises(Refusal, match=f"line {len(text.splitlines())}: .*{cause}"):
        Table(text)


def test_a_rout_does_not_show_the_hidden():
    spy, hound = (
        foe("Spy", at="I2", hidden=True),
        foe("Hound", at="G1", hidden=True, nature="carnivore"),
    )
    table = after("flee Spy", "surrender Hound", entries=[spy, hound])
    assert [(table[name].status, table[name].hidden) for name in ("Spy", "Hound")] == [
        ("fled", True),
        ("active", True),
    ]


def test_those_who_wait_for_a_signal_are_not_offered_before_it():
    ambush = pc("Ann", at="A1"), foe("Orc", at="I1", hidden=True)
    assert Table(on_map("." * 9, *ambush)).asked == "Orc reveal"
    table = Table(on_map("." * 9, *ambush, trigger("enters B1", do=["act Orc"])))
    assert (table.asked, table.say("move B1").asked) == ("Ann turn", "Orc turn")


def test_one_who_waits_for_a_signal_is_not_offered_even_beside_an_enemy():
    hall = pc("Ann", at="A1"), foe("Orc", at="I1"), foe("Spy", at="B1", hidden=True)
    assert Table(on_map("." * 9, *hall)).asked == "Spy reveal"
    assert Table(on_map("." * 9, *hall, trigger("round 3", do=["reveal Spy"]))).asked == "Ann turn"
