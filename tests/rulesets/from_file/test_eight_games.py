"""The rounds of eight well-known games, each in a fight that is worked out by hand."""

from fractions import Fraction
from random import Random

import icepool
import pytest

from tests.support import FIXTURES, Table, d20, entry
from tracker.engine.actions.action import Use
from tracker.odds.actions import attack_odds, use_odds
from tracker.odds.playout import on_suggestions, play_out
from tracker.views.chances.odds import odds_for_question


def fight(game, party, *foes, **top):
    own = FIXTURES / "games" / f"{game}.toml"
    entries = [entry("party", "Ann", **party), *[entry("foes", **each) for each in foes]]
    return d20(*entries, rules=own.as_posix() if own.exists() else game, **top)


OLD_SCHOOL = fight(
    "old-school", {"hp": 5, "ac": 14, "bonus": 1}, {"name": "Orc", "count": 4, "hp": 3, "ac": 13}
)
ALWAYS_HITS = fight(
    "always-hits",
    {"hp": 3, "str": 12, "armour": 1, "weapon": "1d8"},
    {"name": "Ogre", "hp": 4, "str": 9, "wil": 8, "armour": 2, "weapon": "1d10"},
)
RAISES = fight(
    "raises",
    {"hp": 4, "wild": 1, "fighting": "1d8!", "parry": 6, "toughness": 6, "initiative": 50},
    {"name": "Boss", "hp": 4, "wild": 1, "initiative": 9},
)
PERCENTILE = fight(
    "percentile",
    {"hp": 12, "dex": 70, "fighting": 60, "weapon": "1d4", "most_damage": 4, "impales": 1},
    {"name": "Ghoul", "hp": 13, "fighting": 40, "fights_back": 1, "weapon": "1d6", "armour": 1},
)
BLAST = "blast damage 2d6 range 60 save reflex difficulty 17"
THREE_ACTIONS = fight(
    "three-actions",
    {"hp": 20, "strike": 9, "weapon": "1d8+4", "initiative": 20, "abilities": [BLAST]},
    {"name": "Troll", "hp": 60, "ac": 16, "reflex": 5, "strike": 6, "initiative": 1},
)
SHIFTS = fight(
    "shifts",
    {"hp": 3, "fight": 3, "athletics": 1, "notice": 2},
    {"name": "Thug", "hp": 2, "fight": 2, "athletics": 1},
)
SIXES = fight(
    "sixes",
    {"hp": 4, "melee": 2, "gear": 1, "weapon": 2, "initiative": 9},
    {"name": "Raider", "hp": 5, "melee": 1, "armour": 2, "initiative": 2},
)
PLAYER_ROLLS = fight(
    "player-rolls",
    {"hp": 20, "str": 2, "weapon": "1d10", "armour": 1},
    {"name": "Ogre", "hp": 10, "weapon": "1d8+1", "armour": 1},
)
FIGHTS = {
    "old-school": OLD_SCHOOL, "always-hits": ALWAYS_HITS, "raises": RAISES,
    "percentile": PERCENTILE, "three-actions": THREE_ACTIONS, "shifts": SHIFTS, "sixes": SIXES,
    "player-rolls": PLAYER_ROLLS,
}  # fmt: skip


def odds_of(table):
    ann, other = table["Ann"], table.fight.enemies_of(table["Ann"])[0]
    rules = table.session.ruleset
    return attack_odds(table.fight, rules, rules.attacks.hypothetical_attack(ann, other, None))


def chances(die):
    return {outcome: die.probability(outcome) for outcome in die if die.probability(outcome)}


def conditions(who):
    return [each.name for each in who.conditions]


def test_old_school_morale_is_rolled_at_the_first_death_and_at_half_strength():
    table = Table(OLD_SCHOOL).say(6, 1)  # One die for each side.
    table.say("attack Orc 1", 12, 3)  # 12 + 1 reaches 13.
    assert (table["Orc 1"].status, table.asked) == ("dead", "Orc 2 MORALE save")
    table.say(7, 8, 2)
    assert [table[f"Orc {n}"].status for n in (2, 3, 4)] == ["active", "fled", "active"]
    table.say(13, 14, 4)  # One misses 14, and one hits.
    assert (table["Ann"].life, table.fight.round) == (1, 2)
    table.say(5, 2, "attack Orc 2", 20, 6)
    assert table.asked == "Orc 4 MORALE save"
    table.say(3, 19, 1)
    assert (table["Ann"].status, table.json["phase"]) == ("dead", "over")


def test_always_hits_damage_runs_on_into_strength():
    table = Table(ALWAYS_HITS).say(5)  # 5 - 2 armour.
    assert table["Ogre"].life == 1
    table.say(4)  # 4 - 1 is exactly her HP.
    assert (table["Ann"].life, table["Ann"].status, table["Ann"].sheet.str) == (0, "active", 12)
    assert "Ann: That blow leaves a scar." in table.log
    table.say(6)  # 4 against 1 HP.
    assert (table["Ogre"].sheet.str, table.asked) == (6, "Ogre STR save")
    table.restart().say(6)
    assert table.asked == "Ogre WIL save"
    table.say(8, 6)  # It stays, and its 5 all comes off her strength.
    assert (table["Ann"].sheet.str, table.asked) == (7, "Ann STR save")
    assert table.say(8)["Ann"].status == "unconscious"
    table.say("undo", 7, 8)  # Its last 6 of strength.
    assert (table["Ogre"].status, table["Ogre"].sheet.str) == ("dead", 0)


def test_always_hits_knows_how_much_damage_it_takes_to_kill():
    table = Table(ALWAYS_HITS).say("damage Ogre 10", 1, 1)  # It has 3 of strength left.
    assert odds_of(table).defeat == Fraction(4, 8)  # 5 to 8, less 2.


def test_raises_shake_and_wound():
    table = Table(RAISES).say(3, 5, 6)  # The wild die reaches parry 5, and 6 passes toughness.
    assert (table["Boss"].life, conditions(table["Boss"])) == (4, ["shaken"])
    table.say(2, 3)  # It does not rally, and loses the turn.
    assert (table.fight.round, table.asked) == (2, "Ann turn")
    table.say(5, 1, 5)  # Shaken again is a wound.
    assert table["Boss"].life == 3
    table.say(5, 1)  # 5 - 1 rallies.
    assert conditions(table["Boss"]) == []
    table.say(2, 5)  # Both dice are 1 short of parry 6, or more.
    table.say("8 1", 2, "5 4 4")  # 9 is a raise. 13 is two steps of 4 over toughness.
    assert (table["Ann"].life, table["Boss"].life) == (4, 1)


def test_percentile_compares_grades():
    table = Table(PERCENTILE).say(55, 35, 3)  # A tie goes to the attacker of one who fights back.
    assert table["Ghoul"].life == 11
    table.say(30, 30)  # A tie goes to her dodge of 35.
    assert (table["Ann"].life, table.fight.round) == (12, 2)
    table.say(50, 20, 6)  # Its hard success beats her regular one, and 6 is half her life.
    assert (table["Ann"].life, conditions(table["Ann"])) == (6, ["maimed"])
    table.say(50, 90, 95)  # She keeps her feet. Two failures are a miss.
    table.say(12, 21, 4)  # 4 + 4 - 1.
    assert (table["Ghoul"].life, table.asked) == (4, "Ghoul CON save")
    assert table.say(51)["Ghoul"].status == "unconscious"
    assert any("(impale, extreme against regular)" in line for line in table.log)


def test_percentile_odds_are_those_of_icepool():
    def grade(skill):
        marks = (1, skill // 5, skill // 2, skill)
        return icepool.d100.map(lambda roll: sum(roll <= mark for mark in marks))

    def outcome(mine, theirs):
        if mine and mine >= theirs:
            return "impale" if mine >= 3 else "hit"
        return "struck back" if theirs > mine else "miss"

    expected = icepool.map(outcome, grade(60), grade(40))
    odds = odds_of(Table(PERCENTILE))
    assert dict(odds.outcomes) == chances(expected)
    assert odds.be_hit == expected.probability("struck back")


def test_three_actions_get_harder_and_have_four_degrees():
    table = Table(THREE_ACTIONS).say(17, 2)  # 26 is 10 over: (2 + 4) × 2.
    assert table["Troll"].life == 48
    assert str(odds_for_question(table.session)(None)).startswith(
        "Critical hit 5%, hit 40%, miss 45%, bad miss 10%."  # At +4, it needs 12.
    )
    table.say(11, 20, 1)  # 15 misses. 20 - 1 would hit, and the 20 makes that critical.
    assert (table["Troll"].life, table.asked) == (38, "Troll turn")
    table.say(9, 3, 13, 18)  # 15 hits, and then 14 twice misses.
    assert (table["Ann"].life, table.fight.round) == (17, 2)
    table.say("use Ann blast on Troll", 7)
    assert odds_for_question(table.session)(None).sentence == (
        "Save: critical success 5%, success 40%, failure 45%, critical failure 10%."
    )
    assert table.say(2)["Troll"].life == 24  # 7 is 10 short.
    table.say("use Ann blast on Troll", 7, 20, "use Ann blast on Troll", 7, 12)
    assert (table["Troll"].life, table.asked) == (21, "Troll turn")


def test_three_actions_pay_for_moving():
    table = Table(THREE_ACTIONS.replace("[[party]]", "distance = 45\n[[party]]"))
    table.say("move 40", 2)  # Two strides, and one attack.
    assert table.asked == "Troll turn"
    assert table.say("move -25").asked == "Troll turn"  # She has no opportunity attack.
    assert "2 actions left" in str(table.session.question.wording)


def test_three_actions_save_odds_are_those_of_icepool():
    def degree(face):
        by_margin = sum(face + 5 - 17 >= least for least in (-9, 0, 10))
        return min(3, max(0, by_margin + (face == 20) - (face == 1)))

    table = Table(THREE_ACTIONS)
    rules, ann, troll = table.session.ruleset, table["Ann"], table["Troll"]
    use = Use(rules.abilities.action_of(ann.abilities[0]), ann, [troll])
    odds = use_odds(table.fight, rules, use).targets[troll.id]
    degrees = icepool.d20.map(degree)
    names = ("critical failure", "failure", "success", "critical success")
    assert dict(odds.outcomes) == chances(degrees.map(lambda at: names[at]))
    taken = icepool.map(
        lambda at, hurt: (hurt * 2, hurt, hurt // 2, 0)[at], degrees, 2 @ icepool.d6
    )
    assert odds.damage == chances(taken)


def test_shifts_become_stress_and_then_consequences():
    table = Table(SHIFTS).say("- - 0 0", 0)  # 1 against 1.
    assert (table["Thug"].life, table["Ann"].sheet.boosts) == (2, 1)
    table.say("+ + + 0", "0 0 0 -1")  # 5 against 0.
    assert (table["Ann"].life, table["Ann"].sheet.consequences) == (0, 2)
    assert "consequences 2/13" in table.session.ruleset.card_facts(table.fight, table["Ann"])
    table.say(0, 0)  # Its stress takes all of 2 shifts.
    assert (table["Thug"].life, table["Thug"].status) == (0, "active")
    table.say(-2, 0, -1, 0)  # It fails, and 1 shift more takes it out.
    assert table["Thug"].status == "dead"


def test_shifts_odds_are_those_of_icepool():
    fate = 4 @ icepool.Die([-1, 0, 1])
    assert odds_of(Table(SHIFTS)).damage == chances((fate + 3 - (fate + 1)).clip(0, None))


def test_sixes_add_damage_and_the_hurt_roll_fewer():
    table = Table(SIXES).say("6 6 6 1 2 3 4", 1)  # 2 + 2 more sixes - 1 on its armour.
    assert (table["Raider"].life, table.session.question.first_roll) == (2, "3d6>=6")
    table.say(1)
    assert (table["Ann"].life, table.session.question.first_roll) == (3, "6d6>=6")
    table.say(1, "5 5")
    assert table["Raider"].status == "dead"


def test_sixes_odds_are_those_of_icepool():
    six = icepool.d6.map(lambda face: int(face == 6))
    expected = icepool.map(lambda hits, soak: hits and max(0, 1 + hits - soak), 7 @ six, 2 @ six)
    assert odds_of(Table(SIXES)).damage == chances(expected)


def test_player_rolls_hurt_whoever_falls_short():
    table = Table(PLAYER_ROLLS).say(8, 4)  # 10, and 4 - 1.
    assert (table["Ogre"].life, table["Ann"].life) == (7, 20)
    table.say("", 4, 5)  # 6, and 5 + 1 - 1.
    assert (table["Ogre"].life, table["Ann"].life, table["Ann"].sheet.experience) == (7, 15, 1)
    assert "Say what else goes wrong." in table.log
    table.say("", 5, 8, 2)  # 7. It hurts her even as it falls.
    assert (table["Ogre"].status, table["Ann"].life) == ("dead", 13)


@pytest.mark.parametrize("game", FIGHTS)
def test_each_plays_to_its_end_in_the_app_and_the_forecast(game):
    table = Table(FIGHTS[game], "app")
    start, rules = table.fight, table.session.ruleset
    for seed in range(5):
        played = start.copy()
        played.is_forecast = True
        play_out(played, rules, on_suggestions(Random(seed)), last_round=200)
        assert played.decided
    ended = table.say("auto").fight.copy()
    assert ended.decided
    assert table.restart().fight == ended
