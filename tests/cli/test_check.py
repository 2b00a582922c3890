import re

import pytest

from tests.support import DUEL, written

MOVES = """
[stats]
might = 1
[attack]
roll = "2d6 + might"
against = "7"
damage = "1d6"
[[attack.outcomes]]
name = "clean"
margin = 3
[[attack.outcomes]]
name = "messy"
margin = 0
attacker_takes = "2"
"""


def test_a_game_gets_a_sample_with_its_odds(tracker):
    printed = tracker("check", written(MOVES))
    # 9 or more on 2d6, 6 to 8, and 5 or less.
    for name, chance in (("clean", "5/18"), ("messy", "4/9"), ("miss", "5/18"), ("is hit", "4/9")):
        assert re.search(rf"{name} +[0-9.]+% +{chance}\n", printed)
    assert "needs 7" in printed.partition("One exchange")[2]


@pytest.mark.parametrize("game", ["basic", "d20", "always-hits", "three-actions", "player-rolls"])
def test_our_own_games_pass(tracker, game):
    assert "No mistakes" in tracker("check", game)


def test_mistakes_of_every_kind_are_told_at_once_by_line(tracker):
    game = MOVES.replace("2d6 + might", "2d6 + mihgt").replace("margin = 3", "margn = 3")
    game += 'adds = { stress = 1 }\n[[triggers]]\nname = "a"\nwhen = "sneezes"\n'
    game += '[[triggers]]\nname = "b"\nwhen = "drops"\nif = "1 < 2 < 3"\n'
    told = tracker("check", written(game), status=1)
    assert [int(line) for line in re.findall(r"line (\d+):", told)] == [5, 10, 11, 15, 18, 22]
    assert 'Did you mean "margin"?' in told


def test_a_do_line_is_checked(tracker):
    told = tracker("check", written(MOVES + 'do = ["flee Nobody"]'), status=1)
    assert re.search("line 15: messy: do: .*Nobody", told)


def test_an_encounter_is_checked_too(tracker):
    assert "2 combatants" in tracker("check", written(DUEL))
    assert "line" in tracker("check", written(DUEL.replace("dex", "dxe")), status=1)
