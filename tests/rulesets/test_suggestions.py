"""Suggestions that a GM would take."""

import pytest

from tests.support import BOW, Table, d20, d20_foe, d20_pc, encounter, foe, on_map, pc
from tracker.views.prompt import prompt_for


def test_the_best_in_melee_hold_the_door_and_stay_in_it():
    party = [
        pc("Archer", dex=16, weapon="dagger", ranged=BOW, armour="leather"),
        pc("Mage", level=3, weapon="staff", abilities=["flame dart"]),
        pc("Priest", str=12, lp=99, weapon="mace", armour="leather", abilities=["mend wounds"]),
        pc("Knight", str=15, dex=12, lp=99, weapon="sword", armour="mail"),
    ]
    text = encounter(*party, foe("Rat", count=9, lp=4), distance=4, frontage=2, tactics="formation")
    table = Table(text, dice="app").say(*["next"] * 4, "auto")
    locked = " ".join(line for line in table.log if line.startswith("Locked"))
    assert [name in locked for name in ("Archer", "Mage", "Priest", "Knight")] == [0, 0, 1, 1]


def reinforcements(*others):
    late = foe("Wolf", count=2, at="B1", appears=3)
    return Table(on_map("....... .......", pc("Ann", at="A1", holds=True), late, *others))


@pytest.mark.parametrize("others", [[], [foe("Orc", at="G2", holds=True)]])
def test_those_who_appear_later_are_not_there_until_then(others):
    table = reinforcements(*others)
    while table.at[0] < 3:
        assert "reveal" not in table.asked
        assert table["Wolf 1"].hidden
        table.say("")
    assert not table["Wolf 1"].hidden


@pytest.mark.parametrize("arrival", [["round", "round"], ["reveal Wolf*"], ["set Wolf* hidden no"]])
def test_they_take_up_no_square_and_then_take_a_free_one(arrival):
    table = reinforcements().say("move B1", *arrival)
    assert table.squares["Ann"] == "B1"
    assert len(set(table.squares.values())) == 3


def test_one_who_is_there_keeps_the_square_that_a_later_one_names_too():
    assert reinforcements(foe("Orc", at="B1")).squares["Orc"] == "B1"


def test_the_gm_may_bring_on_a_beaten_sides_reinforcements_early():
    table = reinforcements(foe("Orc", at="G2")).say("damage Orc 99", "next")
    assert prompt_for(table.session)[:2] == ("Due in round 3: Wolf 1 and Wolf 2", "wait")


@pytest.mark.parametrize(("gap", "rages"), [(16, False), (7, False), (5, True), (2, True)])
def test_a_single_rage_is_kept_until_it_counts(gap, rages):
    table = Table(encounter(pc("Ann"), foe("Orc", move=3, abilities=["rage"]), distance=gap))
    if table.at[2] == "Ann":
        table.say("next")
    assert (prompt_for(table.session).space == "use rage") == rages


@pytest.mark.parametrize(("gap", "rages"), [(40, False), (35, True)])
def test_so_it_is_in_a_game_from_a_file(gap, rages):
    rage = "rage range 0 rounds 3 damage +3 uses 1 quick"
    orc = d20_foe("Orc", initiative=2, attacks=["axe +1 1d6"], abilities=[rage])
    table = Table(d20(d20_pc("Ann", initiative=1), orc, distance=gap))
    assert (prompt_for(table.session).space == "use rage") == rages


@pytest.mark.parametrize("rules", ["adventure", "d20"])
@pytest.mark.parametrize(
    ("rows", "goes_to"),
    [
        ("._....... ._....... ._.......", "G2"),
        ("._....... ._.....#. ._.......", "I2"),
        ("._....... ._.....%. ._.......", "I2"),
    ],
)
def test_one_who_cannot_reach_an_archer_waits_or_takes_cover(rules, rows, goes_to):
    text = on_map(rows, pc("Ann", at="A2", ranged=BOW), foe("Orc", at="G2", move=9))
    if rules == "d20":
        ann = d20_pc("Ann", at="A2", initiative=2, attacks=["bow +1 1d6 range 80"])
        orc = d20_foe("Orc", at="G2", initiative=1, attacks=["axe +1 1d6"])
        text = d20(ann, orc, map=rows.split())
    table = Table(text)
    for _ in range(2):
        table.say("next", "round")
        assert table.squares["Orc"] == goes_to


@pytest.mark.parametrize(
    "sheet", [{"weapon": "iron jaws damage 4"}, {"weapon": "club", "nature": "carnivore"}]
)
def test_a_dragon_has_nothing_to_throw_unless_the_gm_says_so(sheet):
    table = Table(encounter(pc("Ann"), foe("Dragon", **sheet), distance=20)).say("next")
    table.refuses("throw Ann", "cannot throw its")
    assert table.say("throw Ann anyway").asked == "Dragon shot"


@pytest.mark.parametrize("rules", ["adventure", "d20"])
@pytest.mark.parametrize(
    ("row", "rule", "is_hindered"),
    [
        (".%....", "counts", True),
        (".%....", "free", False),
        (".%.%..", "free", True),
        ("....%.", "free", True),
        (".%.", "free", True),
    ],
)
def test_an_archers_own_cover(rules, row, rule, is_hindered):
    end = f"{'ABCDEF'[len(row) - 1]}1"
    text = on_map(row, pc("Ann", at="A1", ranged=BOW), foe("Orc", at=end))
    if rules == "d20":
        ann = d20_pc("Ann", at="A1", initiative=2, attacks=["bow +1 1d6 range 80"])
        text = d20(ann, d20_foe("Orc", at=end, initiative=1), map=[row])
    table = Table(text).say(f"rule own_cover {rule}").restart().say("attack Orc")
    attack = table.fight.attack
    assert ("cover" in dict(attack.difficulty + attack.circumstances)) == is_hindered
    assert table.session.ruleset.recommended_options().own_cover == "free"


def test_a_side_that_is_hurt_does_not_include_those_still_to_come():
    table = reinforcements(foe("Orc", at="G2")).say("damage foes 5", "damage Wolf 1 1")
    assert [table[name].life for name in ("Orc", "Wolf 1", "Wolf 2")] == [15, 19, 20]


@pytest.mark.parametrize(("reach", "goes_to"), [(5, "I2"), (10, "C2")])
def test_one_whose_missile_falls_short_takes_cover_too(reach, goes_to):
    ann = d20_pc("Ann", at="A2", initiative=2, attacks=["bow +1 1d6 range 80"])
    orc = d20_foe("Orc", at="G2", initiative=1, attacks=[f"dart +1 1d6 range {reach}"])
    table = Table(d20(ann, orc, map=["._.......", "._.....#.", "._......."]))
    assert table.say("next", "").squares["Orc"] == goes_to
