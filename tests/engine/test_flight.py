"""The condition `flying`, in every game."""

import pytest

from tests.support import BOW, Table, d20, d20_foe, d20_pc, encounter, entry, foe, on_map, pc

FLIES = {"conditions": ["flying"]}
CHASM = "..____.. ..____.. ..____.."


def over_the_chasm(*more, **fields):
    return Table(on_map(CHASM, pc("Ann", at="A1"), foe("Bat", at="E2", **FLIES | fields), *more))


@pytest.mark.parametrize("line", ["clear Bat flying", "damage Bat 20", "surrender Bat"])
def test_a_flier_comes_down_on_the_nearest_free_floor(line):
    table = over_the_chasm(foe("Rat", at="H3"))
    assert table.say(line).squares["Bat"] == "G2"
    assert table.say("undo").squares["Bat"] == "E2"


def test_a_flier_lands_when_its_time_is_up():
    table = over_the_chasm(holds=True).say("condition Bat flying 1", "round", "round")
    assert table.restart().squares["Bat"] == "G2"


def test_a_large_flier_lands_though_one_corner_is_over_an_island():
    rows = "._... __... __..."
    table = Table(on_map(rows, pc("Ann", at="E3"), foe("Roc", at="A1", size=2, **FLIES)))
    assert table.say("clear Roc flying").squares["Roc"] == "C1"


def test_a_flier_over_a_drop_can_be_put_in_a_band():
    assert over_the_chasm().say("place Bat locked").squares["Bat"] in ("B1", "A2", "B2")


def beside(*entries, **options):
    return Table(encounter(*entries, foe("Bat", lp=99, **FLIES), **options), "app")


@pytest.mark.parametrize("frontage", [0, 1])
def test_only_the_one_on_whom_it_swoops_fights_it_and_only_in_that_round(frontage):
    table = beside(pc("Ann", lp=99), pc("Bo", lp=99), frontage=frontage)
    table.say("next", "next", "dice table", "attack Bo")
    assert table.pairs == {"Bo Bat"}
    table.say("dice app", "round")
    assert (table.at, table.pairs) == ((2, "move", "Ann"), set())


def test_a_swoop_cannot_be_ruled_to_hit():
    beside(pc("Ann")).say("next").refuses("hit", "A swoop only locks")


def test_a_guard_meets_a_swoop_at_its_ward():
    table = beside(pc("Ann", at=-3), pc("Bo")).say("guard Ann, Bo", "pass", "pass", "dice table")
    assert table.say("attack Bo").pairs == {"Ann Bat"}


def test_taking_wing_ends_a_lock_that_a_flanker_has_made():
    table = Table(encounter(pc("Ann"), foe("Bat"), foe("Rat", at=30))).say("flank Ann, Bat")
    assert table.pairs == {"Ann Bat"}
    assert table.say("condition Bat flying").pairs == set()
    assert table.say("pair Ann, Bat").pairs == {"Ann Bat"}  # The GM outranks that.


@pytest.mark.parametrize("line", ["attack Bat", "throw Bat"])
def test_shots_and_throws_reach_a_flier(line):
    table = beside(pc("Ann", ranged=BOW, weapon="spear")).say("dice table", line)
    assert table.asked.startswith("Ann")
    assert table.fight.attack.style == "shot"


def test_an_outnumbered_flier_does_not_take_a_drop_for_a_narrow_passage():
    rows = "........_______ " * 3
    entries = pc("Ann", at="A1", count=2, move=1), foe("Bat", at="N2", move=12, **FLIES)
    table = Table(on_map(rows, *entries, tactics="formation"), "app").say("round")
    assert table.squares["Bat"] != "N2"


def test_in_pool_it_is_struck_only_by_one_whom_it_has_attacked():
    entries = pc("Ann", agl=2, hp=99), pc("Bo", agl=1, hp=99), foe("Bat", agl=5, hp=99, **FLIES)
    table = Table(encounter(*entries), "app").say("attack Bo", "miss")
    table.refuses("attack Bat", "Bat is flying, and has not attacked Ann")
    assert table.say("pass").session.suggested_command.name == "attack"


def test_in_pool_a_flier_neither_guards_nor_fills_the_front():
    entries = pc("Ann", agl=9), foe("Bat", agl=1, **FLIES), foe("Rat", agl=1)
    table = Table(encounter(*entries, frontage=1)).say("guard Bat, Rat")
    assert table.session.suggested_command.who == (table["Rat"].id,)


def test_in_d20_blades_and_legendary_actions_wait_for_its_attack():
    ann = d20_pc("Ann", initiative=1, hp=99, attacks=["sword +5 1d8"], legendary=1)
    bo = d20_pc("Bo", initiative=20, attacks=["axe +5 1d8", "bow +4 1d6 range 80"])
    bat = d20_foe("Bat", initiative=10, hp=99, attacks=["bite +2 1"], **FLIES)
    table = Table(d20(ann, bo, bat), "app")
    table.refuses("attack Bat axe", "is flying")
    table.refuses("legendary Ann, Bat", "is flying")
    table.say("attack Bat", "attack Ann")
    assert any("bow" in line for line in table.log)
    assert table.session.suggested_command.name == "attack"


def test_in_d20_a_flier_closes_in_for_its_better_attack():
    attacks = ["bite +5 3d8", "spit +2 1 range 60"]
    bat = d20_foe("Bat", initiative=20, attacks=attacks, **FLIES)
    table = Table(d20(d20_pc("Ann", initiative=1), bat, distance=20))
    assert table.session.suggested_command[::2] == ("move", (15,))


def test_in_basic_it_crosses_a_drop():
    entries = (
        entry("party", "Ann", hp=5, at="B1", initiative=99),
        entry("foes", "Rat", hp=5, at="H3"),
    )
    table = Table(d20(*entries, rules="basic", map=CHASM.split()), "app")
    table.refuses("move G1", "no way to G1")
    assert table.say("condition Ann flying", "move G1").squares["Ann"] == "G1"
