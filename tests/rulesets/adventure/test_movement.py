from random import Random

import pytest

from tests.support import BOW, Table, encounter, foe, pc


def apart(distance, **sheet):
    return Table(encounter(pc("A", **sheet), foe("B"), distance=distance))


def test_two_metres_lock_and_three_do_not():
    assert apart(2).at == (1, "test", None)
    assert apart(3).at == (1, "move", "A")


def test_pcs_go_first_then_npcs_each_in_file_order():
    table = Table(encounter(pc("Dog", player=False), pc("B"), foe("G"), pc("A"), distance=30))
    assert table.names == ["B", "A", "Dog", "G"]


@pytest.mark.parametrize(
    ("sheet", "metres"), [({"dex": 14}, 4), ({"dex": 15}, 5), ({"move": 9}, 9)]
)
def test_the_allowance(sheet, metres):
    table = apart(30, **sheet)
    table.refuses(f"move {metres + 1}", f"can move {metres} m")
    table.refuses(f"move -{metres + 1}", f"can move {metres} m")
    assert table.say("")["A"].position == metres


def test_a_move_stops_at_two_metres_and_whoever_is_caught_loses_its_turn():
    table = apart(4).say("move 3")
    assert table["A"].position == 2
    assert table.at == (1, "test", None)


def test_moving_away_stops_at_the_enemy_behind():
    table = Table(encounter(pc("A", move=9), foe("B"), foe("C", at=-7), distance=5))
    assert table.say("move -9")["A"].position == -5


def test_a_shooter_keeps_its_turn_after_moving_unless_it_is_locked():
    assert apart(30, ranged=BOW).say("move 3").at == (1, "move", "A")
    assert apart(5, ranged=BOW).say("move 3").at == (1, "test", None)


def test_a_shooter_prefers_an_enemy_who_is_not_locked():
    table = Table(encounter(pc("A"), pc("S", at=-9, ranged=BOW), foe("Near"), foe("Far", at=40)))
    assert table.session.question.command.who == (table["Far"].id,)


def test_one_who_holds_stays():
    assert apart(30, holds=True).say("")["A"].position == 0


def test_four_against_six_is_six_pairs():
    table = Table(encounter(*map(pc, "ABCD"), foe("G", count=6)))
    assert table.pairs == {"A G 1", "B G 2", "C G 3", "D G 4", "A G 5", "B G 6"}


def test_a_newcomer_takes_a_foe_off_an_outnumbered_friend():
    table = Table(encounter(pc("A"), pc("B"), pc("Late", at=-4), foe("G", count=3)))
    assert table.say("").pairs == {"A G 1", "B G 2", "A G 3"}
    assert table.say("next", "next", "next", "").pairs == {"Late G 1", "B G 2", "A G 3"}


def pairs_by_the_book(people, pairs):
    """The lock-in as the rules page words it, with no thought for speed."""

    def opponents(who):
        return [other for pair in pairs if who in pair for other in pair - {who}]

    for who, (side, at) in people.items():
        near = [n for n, (s, place) in people.items() if s != side and abs(place - at) < 3]
        if near and not opponents(who):
            ranking = {
                enemy: (
                    len(opponents(enemy)),
                    not any(
                        people[f][0] == side and len(opponents(f)) > 1 for f in opponents(enemy)
                    ),
                    abs(people[enemy][1] - at),
                    enemy,
                )
                for enemy in near
            }
            pairs.append({who, min(near, key=ranking.get)})
    for pair in sorted(pairs, key=sorted):
        if all(len(opponents(who)) > 1 for who in pair):
            pairs.remove(pair)
    return pairs


@pytest.mark.parametrize("seed", range(40))
def test_lock_in_agrees_with_the_plain_reading_over_two_rounds(seed):
    random = Random(seed)
    people = {f"N{n:02}": (random.choice("abc"), random.randint(0, 6)) for n in range(14)}
    first = dict(list(people.items())[:9])
    table = Table(encounter(*(foe(n, side=s, at=at, holds=True) for n, (s, at) in first.items())))
    expected = []
    for round_number, present in ((1, first), (2, people)):
        while table.at[:2] != (round_number, "test"):
            table.say("next")
        expected = pairs_by_the_book(present, expected)
        assert table.pairs == {" ".join(sorted(pair)) for pair in expected}
        for name, (side, at) in people.items():
            if name not in table.names:
                table.say(f"add {name} str 9 dex 9 lp 9 side {side} at {at} flees_below 0")


def test_the_gms_pair_locks_any_two_and_is_never_dropped_as_needless():
    assert apart(30).say("pair A, B").at == (1, "test", None)
    table = Table(encounter(pc("A"), pc("B"), foe("G", count=2))).say("pair A, G 2")
    assert table.say("next", "next", "next").pairs == {"A G 2", "A G 1", "B G 2"}


def test_free_lifts_the_locks_until_the_end_of_its_next_turn():
    table = apart(2).say("free A")
    assert table.at == (2, "move", "A")
    assert table.say("next").at == (2, "test", None)
    assert table.say("free A", "move -3").at == (3, "move", "B")


def test_a_flanker_passes_the_melee_and_locks_only_its_target():
    table = Table(encounter(pc("A", move=6), pc("B"), foe("G"), foe("Mage", at=8, holds=True)))
    table.say("flank A, Mage")
    while table.at[2] != "A":
        table.say("next")
    table.say("", "next")
    assert table["A"].position == 6
    assert table.pairs == {"A Mage", "B G"}


@pytest.mark.parametrize(
    ("band", "low", "high"),
    [("locked", 0, 2), ("short", 3, 20), ("medium", 21, 50), ("long", 51, 999)],
)
def test_placing_by_band(band, low, high):
    assert low <= apart(30).say(f"place B {band}")["B"].position <= high


def test_placing_apart_ends_a_pair():
    assert apart(2).say("place B 3").pairs == set()


def test_like_npcs_move_as_a_group_in_one_step():
    table = Table(encounter(pc("A"), foe("G", count=3), foe("Orc"), distance=30)).say("next")
    assert table.say("group").at == (1, "move", "Orc")
    assert [who.position for who in table.fight.order] == [0, 27, 27, 27, 30]
    table.say("undo", "group -2")
    assert [who.position for who in table.fight.order] == [0, 32, 32, 32, 30]


def test_one_who_changes_sides_stops_fighting_its_new_friends():
    table = Table(encounter(pc("A"), foe("B"), foe("C"), distance=30))
    assert table.say("pair A, B", "set B side party").pairs == {"B C"}
