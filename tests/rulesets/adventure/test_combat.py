import pytest

from tests.support import BOW, DUEL, Table, encounter, foe, pc
from tracker.rulesets.adventure.sheet import AdventureOptions, attribute_bonus


def test_the_books_worked_example():
    table = Table(DUEL).say("4 5", "5 5", "5 1")
    assert table.log[-4:-1] == [
        "Warrior [4][5] +1 DEX +1 level +1 reach = 12",
        "Kobold [5][5] +2 DEX +1 level = 13 Kobold hits Warrior",
        "Kobold [5][1] +1 dagger −5 gambeson = 2 Warrior 12 → 10 LP",
    ]
    assert table.at == (2, "test", None)


@pytest.mark.parametrize(("score", "bonus"), [(13, 1), (14, 2), (15, 2), (10, 0), (9, -1), (8, -1)])
def test_attribute_bonus(score, bonus):
    assert attribute_bonus(AdventureOptions().bonus, score) == bonus


@pytest.mark.parametrize(("bonus", "total"), [("score - 10", 11), ({"12": 1, "13": 5}, 13)])
def test_the_bonus_can_be_replaced(bonus, total):
    table = Table(encounter(pc("A", dex=13), foe("B"), bonus=bonus)).say(7, 2)
    assert table.log[-2].endswith(f"= {total}")


def test_an_even_tie_die_hits_nobody():
    table = Table(DUEL).say(7, 7)
    assert table.asked == "GM tie"
    assert table.say(4).at == (2, "test", None)
    assert (table["Warrior"].life, table["Kobold"].life) == (12, 6)


def test_both_blows_of_an_odd_tie_land_even_if_the_first_kills():
    table = Table(DUEL).say(7, 7, 3)
    assert table.asked == "Warrior damage"
    table.say(12, 12)
    assert (table["Kobold"].status, table["Warrior"].life) == ("dead", 12 - (12 + 1 - 5))


@pytest.mark.parametrize(("floor", "life"), [(0, 12), (1, 11)])
def test_damage_has_a_floor(floor, life):
    assert Table(DUEL).say(f"rule min_damage {floor}", 2, 12, 2)["Warrior"].life == life


def test_at_no_life_a_pc_is_unconscious_and_an_npc_dead():
    table = Table(encounter(pc("A"), pc("Squire", player=False), pc("C"), foe("B")))
    table.say("damage A, Squire 99")
    assert [(table[n].life, table[n].status) for n in ("A", "Squire")] == [
        (0, "unconscious"),
        (0, "dead"),
    ]
    assert table.say("heal A 99")["A"].status == "active"
    assert table["A"].life == 20


@pytest.mark.parametrize(("rule", "asked"), [("wound", "A damage"), ("parry", "A test")])
def test_the_outnumbered_wounds_on_each_win_unless_it_parries(rule, asked):
    table = Table(encounter(pc("A"), foe("G", count=2), outnumbered=rule))
    assert table.say(12, 2, 2, 12, 2).asked == asked


def archery(distance, **options):
    return Table(encounter(pc("A", dex=13, ranged=BOW), foe("B"), distance=distance, **options))


@pytest.mark.parametrize(("metres", "difficulty"), [(3, 5), (20, 5), (21, 7), (50, 7), (51, 10)])
def test_range_bands(metres, difficulty):
    needed = difficulty - 2  # DEX bonus and level.
    assert archery(metres, dex_roll="target").say(needed).asked == "A damage"
    assert archery(metres, dex_roll="target").say(needed - 1).asked == "B turn"


@pytest.mark.parametrize(
    ("dice", "asked"),
    [((10, 6), "A damage"), ((8, 6), "B turn"), ((9, 6, 2), "A damage"), ((9, 6, 5), "B turn")],
)
def test_an_opposed_shot_must_be_higher_and_wins_a_tie_on_even(dice, asked):
    assert archery(10).say(*dice).asked == asked


def test_a_shot_does_its_damage_on_the_spot_with_the_ranged_weapon():
    table = archery(10).say("set A weapon great sword", "set A str 14", 12, 2, 7)
    assert table["B"].life == 20 - (7 + 2 + 1)
    assert table.at == (1, "move", "B")


def test_the_gm_picks_the_band_and_raises_the_difficulty():
    table = archery(10).say("attack B long dark +3", 7, 7)
    assert "+10 long range +2 dark +3 GM = 22" in table.log[-1]


def test_a_prone_target_counts_once():
    table = archery(10).say("condition B prone", "attack B prone", 7, 7)
    assert "+5 short range +2 prone = 14" in table.log[-1]


def test_ammunition_runs_out():
    table = archery(60).say("set A ammo 1", 2, 12, "")
    assert table["A"].sheet.ranged.ammo == 0
    table.refuses("attack B", "out of ammunition")
    assert table.say("")["A"].position == 4


def test_the_gm_picks_the_next_pair():
    table = Table(encounter(pc("A"), pc("B"), foe("G", count=2)))
    assert table.say("attack G 2").asked == "B test"
    assert table.say(7, 7, 2).asked == "A test"
    table.refuses("attack B", "no test left")


def test_a_pair_is_dropped_when_one_went_down_earlier_in_the_round():
    table = Table(encounter(pc("A"), pc("B"), foe("G", lp=1), foe("Far", at=50)))
    assert table.say("", 12, 2, 12).at == (2, "move", "A")


def test_ruled_hits_and_misses():
    table = Table(DUEL)
    assert table.say("hit").asked == "Warrior damage"
    assert table.say("hit Warrior").asked == "Kobold damage"
    assert table.say("miss").at == (2, "test", None)
    assert archery(10).say("hit B").asked == "A damage"
