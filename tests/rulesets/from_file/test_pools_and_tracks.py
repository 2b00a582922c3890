"""A game of counted successes, with a pool that resists damage and a track for stun."""

import icepool
import pytest

from tests.support import Table, d20, entry, written
from tracker.cli.subcommands.check import run_check
from tracker.content.games import read_game
from tracker.errors import Refusal
from tracker.odds.actions import attack_odds
from tracker.views.chances.odds import odds_for_question

DAMAGE = "power + margin - (target.body - piercing)d6>=5"
GAME = f"""
[stats]
skill = 4
body = 3
power = 3
piercing = 0
stuns = 1
stun = 0
[attack]
roll = "(skill)d6>=5"
against = "(target.skill)d6>=5"
hits = "above"
damage = "{DAMAGE}"
[[attack.outcomes]]
name = "stun hit"
if = "margin > 0 and stuns"
damage = "0"
adds = {{ stun = "damage" }}
[[attack.outcomes]]
name = "hit"
margin = 1
[[attack.outcomes]]
name = "jam"
if = "roll = 0"
[tracks.stun]
max = 4
at_end = "down"
"""
OWN_ROLL = GAME.replace('stun = "damage"', f'stun = "max(0, {DAMAGE})"')
BOTH = GAME.replace('damage = "0"\n', "").replace('stun = "damage"', 'stun = "damage / 2"')
SUCCESS = icepool.Die([0, 0, 1])


def table_for(game=GAME, ann=None, **orc):
    sides = entry("party", "Ann", hp=9, **ann or {}), entry("foes", "Orc", **{"hp": 9} | orc)
    return Table(d20(*sides, rules=written(game).name))


def odds_of(table):
    rules = table.session.ruleset
    attack = rules.attacks.hypothetical_attack(table["Ann"], table["Orc"], None)
    return attack_odds(table.fight, rules, attack)


def chance_that(holds):
    def dealt(mine, theirs, resisted):
        return mine > theirs and holds(max(0, 3 + mine - theirs - resisted))

    return icepool.map(dealt, 4 @ SUCCESS, 4 @ SUCCESS, 3 @ SUCCESS).probability(True)


@pytest.mark.parametrize(
    ("game", "orc", "drops"),
    [
        (GAME, {}, lambda damage: damage >= 4),
        (OWN_ROLL, {"stun": 1}, lambda damage: damage >= 3),
        (BOTH, {"stun": 2}, lambda damage: damage // 2 >= 2),
        (BOTH, {"hp": 5, "stun": 1}, lambda damage: damage >= 5),
        (BOTH + 'takes = "damage / 2"', {}, lambda damage: damage // 2 * 2 >= 4),
        (GAME.replace('"down"', '"stands"'), {}, lambda damage: False),
        (
            GAME.replace('"down"', '"out"') + '[conditions]\nout = { becomes = "unconscious" }',
            {},
            lambda damage: damage >= 4,
        ),
    ],
    ids=range(7),
)
def test_the_odds_of_dropping_count_what_an_outcome_adds(game, orc, drops):
    assert odds_of(table_for(game, **orc)).defeat == chance_that(drops)


@pytest.mark.parametrize("game", [GAME, OWN_ROLL], ids=["damage", "own roll"])
def test_a_stun_hit_moves_only_the_track_and_the_target_rolls_its_own_pool(game):
    table = table_for(game).say(2, 1)
    assert (table.asked, table.session.question.dice) == ("Orc resistance", "3d6>=5")
    assert "30% likely to drop" in str(odds_for_question(table.session)(None))  # No success: 8/27.
    table.say(1).restart()
    assert (table["Orc"].life, table["Orc"].sheet.stun) == (9, 3)
    assert "3 power +1 margin −1 resistance" in (log := " ".join(table.log))
    assert "0 damage" not in log
    assert "9 → 9" not in log


def test_damage_is_rolled_once_for_life_and_a_track():
    table = table_for(BOTH).say(3, 1, 0)
    assert (table["Orc"].life, table["Orc"].sheet.stun) == (4, 2)


def test_the_outcome_of_a_save_reads_the_damage():
    game = GAME + '[save]\nstats = ["body"]\nroll = "1d6"\n'
    game += 'outcomes = [{ name = "dazed", damage = "0", adds = { stun = "damage - 1" } }]'
    table = table_for(game, {"abilities": ["zap damage 4 save body"]}).say("use Ann zap on Orc", 1)
    assert (table["Orc"].life, table["Orc"].sheet.stun) == (9, 3)


@pytest.mark.parametrize(
    ("damage", "asked"),
    [
        ("(power)d6>=5 - (target.body + 1)d6>=5", ["Ann 3d6>=5", "Orc 4d6>=5"]),
        ("(power)d6>=5 - target.soak", ["Ann 3d6>=5", "Orc 6d6>=5"]),
        ("2 * (power)d6>=5 - (2 * target.body)d6>=5", ["Ann 3d6>=5", "Orc 6d6>=5"]),
        ("(9 - target.body)d6>=5 - 2d6<=1", ["Ann 6d6>=5", "Ann 2d6<=1"]),
        ("1d8 - (target.body)d4", ["Ann 1d8-3d4"]),  # As released scripts expect.
    ],
)
def test_each_pool_is_asked_of_its_owner(damage, asked):
    game = GAME.replace(DAMAGE, damage) + '[derived]\nsoak = "(body * 2)d6>=5"'
    table = table_for(game, {"stuns": 0}).say(2, 1)
    for each in asked:
        assert f"{table.asked.split()[0]} {table.session.question.dice}" == each
        table.say(2)
    assert table.asked == "Orc turn"


@pytest.mark.parametrize(
    ("stuns", "lines", "life_and_stun"),
    [
        (1, ["hit"], (9, 3)),
        (1, [0, "hit Orc"], (9, 3)),
        (0, ["hit Orc"], (6, 0)),
        (1, ["hit Orc hit"], (6, 0)),
        (0, ["hit Orc stun hit"], (9, 3)),
        (0, [2, 1, "hit Orc stun hit"], (9, 3)),
    ],
)
def test_a_ruled_hit_has_an_outcome(stuns, lines, life_and_stun):
    table = table_for(ann={"stuns": stuns}).say(*lines, 1).restart()  # 3 + a margin of 1 - 1.
    assert (table["Orc"].life, table["Orc"].sheet.stun) == life_and_stun


def test_a_ruled_hit_is_no_miss_and_costs_nothing_unless_the_gm_says_so():
    table_for().refuses("hit Orc jam", "Use stun hit or hit")
    text = d20(entry("party", "Ann", hp=9), entry("foes", "Orc", hp=9), rules="player-rolls")
    assert Table(text).say("hit Orc", 1).fight.attack is None
    assert Table(text).say("hit Orc trade blows", 1).asked == "Orc damage in return"


def test_a_wound_penalty_is_written_once_and_follows_life():
    game = GAME.replace("skill)d6", "pool)d6") + '[derived]\npool = "skill - hurt"\n'
    table = table_for(game + 'hurt = "(max_life - life) / 3"')
    for line, dice in [("note Go", 4), ("damage Ann 6", 2), ("heal Ann 3", 3), ("undo", 2)]:
        assert table.say(line).session.question.first_roll == f"{dice}d6>=5"
    assert table.say("damage Orc 3", 1).session.question.dice == "3d6>=5"


def test_a_track_knocks_out_and_a_rest_gives_it_back():
    game = "rests = true\ntemporary_life = true\n" + GAME.replace('"down"', '"unconscious"')
    table = table_for(game + 'short_rest = "stun - 1"\nlong_rest = "0"').say("temp Orc 2", 4, 0, 0)
    assert (table["Orc"].status, table["Orc"].life, table["Orc"].sheet.stun) == (
        "unconscious",
        9,
        4,
    )
    assert (table.say("rest Orc short")["Orc"].status, table["Orc"].sheet.stun) == ("active", 3)
    assert (table.say("rest Orc")["Orc"].sheet.stun, table["Orc"].sheet.temp) == (0, 0)


def test_morale_takes_one_line_and_the_victory_is_logged_once():
    game = GAME + '[conditions]\nrouted = { becomes = "fled" }'
    log = table_for(game).say(2, "condition Orc routed").log
    assert [line for line in log if "routed" in line] == ["Orc flees (routed)"]
    assert log.count("Victory: party.") == 1


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ('takes = "damage * attacker.stuns"', "whoever is hurt.*an outcome"),
        ('takes = "damage * target.stuns"', "whoever is hurt.*an outcome"),
        ('takes = "margin"', "only in the damage and the outcomes"),
        ('takes = "stunz"', 'Unknown name "stunz". Did you mean'),
        ('long_rest = "0"', "needs rests = true"),
        ('[derived]\nx = "target.body"', "only one's own sheet"),
        ('[[attack.outcomes]]\nname = "x"\nif = "attacker.body"', 'attacker.s is "body"'),
        ('[[attack.outcomes]]\nname = "x"\nif = "(body)d6<=1 > 2"', "An if cannot have dice"),
    ],
)
def test_a_mistake_says_what_to_write(more, why):
    with pytest.raises(Refusal, match=why):
        read_game(written(GAME + more))


def test_the_sample_save_asks_for_one_success(capsys):
    run_check(written(GAME + '[save]\nstats = ["body"]\nroll = "(stat)d6>=5"'), None, 1)
    assert "save of difficulty 1 succeeds 70%" in capsys.readouterr().out  # 1 - (2/3)³.
