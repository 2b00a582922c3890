"""A map in words, and what the players know of it."""

from contextlib import suppress
from random import Random

import pytest

from tests.support import LONG, Table, foe, on_map, pc
from tracker.errors import Refusal
from tracker.views.lines import plain
from tracker.views.maps import gm_map_lines
from tracker.views.players.story import PlayersLog
from tracker.views.players.table import players_map_lines, players_picture, players_view
from tracker.views.recaps.formats import FORMATS

VAULT = "########## #..#.....# #..+..%..# #S######## #..####### ##########"


def all_they_get(table):
    history = table.session.history
    recaps = [each.write([history], True) for each in FORMATS.values()]
    recaps.append(FORMATS["markdown"].text([history], True, False))
    story = [*map(plain, PlayersLog(history).lines())]
    return str([players_view(history), players_map_lines(history), story, recaps])


def test_the_map_and_the_positions_in_words():
    table = Table(on_map("'.%. ...#", pc("Ann", at="A1"), foe("Orc", at="D1")))
    assert gm_map_lines(table.fight) == [
        "    A  B  C  D",
        "  1 An .  %  Or",
        "  2 .  .  .  #",
        ". floor · # wall · ' open door · % cover",
        "An: Ann, at A1, in a doorway, 4.5 m west of Orc, with cover between them",
        "Or: Orc, at D1, 4.5 m east of Ann, with cover between them",
    ]


def test_they_know_only_what_a_pc_has_seen_and_a_secret_door_is_a_wall():
    table = Table(on_map(VAULT, pc("Ann", at="C3"), foe("Ghoul", at="I3")))
    assert players_picture(table.session.history).tiles == ["####", "#..#", "#..+", "####"]
    assert "Ghoul" not in all_they_get(table.say("damage Ghoul 3"))
    assert players_picture(table.say("door D3").session.history).tiles[2] == "#..'..%..#"
    assert "Ghoul comes into sight" in all_they_get(table)


def test_a_foe_is_shown_only_while_in_sight_and_the_ground_is_remembered():
    table = Table(on_map(VAULT, pc("Ann", at="C3"), foe("Ghoul", at="I3"))).say(
        "door D3", "door D3"
    )
    before = all_they_get(table)
    assert [each.name for each in players_view(table.session.history).combatants] == ["Ann"]
    assert players_picture(table.session.history).tiles[2] == "#..+..%..#"
    table.say("damage Ghoul 15", "place Ghoul F2", "paint G3 floor", "condition Ghoul prone")
    assert all_they_get(table) == before
    assert "Ghoul" not in all_they_get(table.say(*["undo"] * 6))


@pytest.mark.parametrize("seed", range(100 if LONG else 5))
def test_somebody_never_in_sight_changes_nothing_that_they_get(seed):
    sides = pc("Ann", at="B3"), foe("Ghoul", at="I3", count=2, lp=50)
    alone = Table(on_map(VAULT, *sides))
    watched = Table(on_map(VAULT, *sides, foe("Ghoul", at="C5", side="crypt")))
    random = Random(seed)
    for _ in range(25):
        who, square = random.choice(["#1", "#2", "#3"]), random.choice(["B2", "E3", "H2", "F3"])
        line = random.choice(["door D3", f"place {who} {square}", f"damage {who} 1"])
        with suppress(Refusal):
            alone.say(line)
            watched.say(line, "damage #4 0")
        if alone.pairs:  # The other fight locks in only after the third ghoul's turn.
            break
        seen = [players_view(each.session.history)._replace(next="") for each in (alone, watched)]
        assert seen[0] == seen[1]
        assert players_map_lines(alone.session.history) == players_map_lines(
            watched.session.history
        )


def test_one_whom_a_pc_walks_past_is_glimpsed():
    rows = "....... ###.### ###.### ###.###"
    table = Table(on_map(rows, pc("Ann", at="A1", move=9), foe("Orc", at="D4"))).say("move G1")
    assert "Ann moves to G1, and glimpses Orc at D4" in all_they_get(table)
    assert [each.name for each in players_view(table.session.history).combatants] == ["Ann"]
