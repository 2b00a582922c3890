"""The odds against icepool, with the formulas written out again from the rules."""

import re
from fractions import Fraction
from random import Random

import pytest
from icepool import Die, d

from tests.support import BOW, DUEL, Table, encounter, foe, pc
from tracker.odds.actions import attack_odds
from tracker.views.chances.odds import odds_for_question


def odds_at(table, metres=None):
    ruleset = table.session.ruleset
    return attack_odds(
        table.fight, ruleset, ruleset.attacks.hypothetical_attack(table["A"], table["B"], metres)
    )


def assert_equal(odds, hit, be_hit, damage, life):
    assert (odds.hit, odds.be_hit) == (hit, be_hit)
    assert odds.mean_damage == hit * damage.mean()
    assert odds.defeat == hit * damage.probability(">=", life)
    assert all(
        odds.damage[n] == hit * damage.probability(n) for n in damage.outcomes() if n and hit
    )


def at_least(floor, die):
    return Die([max(floor, n) for n in die.outcomes()], times=die.quantities())


def adventurers(random, **options):
    sheets = [
        {
            "str": random.randint(3, 20),
            "dex": random.randint(3, 20),
            "level": random.randint(0, 4),
            "lp": random.randint(1, 15),
            "armour": random.randint(0, 8),
            "weapon": {"name": "w", "reach": random.randint(0, 2), "damage": random.randint(-1, 4)},
            "ranged": {"name": "r", "damage": random.randint(-1, 4)},
        }
        for _ in range(2)
    ]
    return *sheets, Table(encounter(pc("A", **sheets[0]), foe("B", **sheets[1]), **options))


def bonus(score):
    return (score - 10) // 2


@pytest.mark.parametrize("seed", range(40))
def test_melee(seed):
    floor = seed % 3
    a, b, table = adventurers(Random(seed), min_damage=floor)
    blessed, shielded = seed % 4, seed % 2
    table.say(f"condition A blessed test +{blessed}", *["condition B shielded"] * shielded)
    mine, theirs = (2 @ d(6) + bonus(s["dex"]) + s["level"] + s["weapon"]["reach"] for s in (a, b))
    lead = mine + blessed - theirs
    both = lead.probability(0) / 2
    damage = 2 @ d(6) + bonus(a["str"]) + a["weapon"]["damage"] - b["armour"] - shielded
    hit, be_hit = lead.probability(">", 0) + both, lead.probability("<", 0) + both
    assert_equal(odds_at(table), hit, be_hit, at_least(floor, damage), b["lp"])


@pytest.mark.parametrize("seed", range(40))
def test_shots(seed):
    reading, prone = ("opposed", "target")[seed % 2], seed % 5 == 0
    a, b, table = adventurers(Random(seed), dex_roll=reading)
    table.say(*["condition B prone"] * prone)
    metres, difficulty = [(20, 5), (21, 7), (51, 10)][seed % 3]
    lead = 2 @ d(6) + bonus(a["dex"]) + a["level"] - difficulty - 2 * prone
    opposed = lead - 2 @ d(6)
    hit = opposed.probability(">", 0) + opposed.probability(0) / 2
    hit = hit if reading == "opposed" else lead.probability(">=", 0)
    damage = 2 @ d(6) + bonus(a["str"]) + a["ranged"]["damage"] - b["armour"]
    assert_equal(odds_at(table, metres), hit, 0, at_least(0, damage), b["lp"])


@pytest.mark.parametrize("seed", range(30))
def test_pool(seed):
    random, tie = Random(seed), ("miss", "hit")[seed % 2]
    strength, mine, theirs, armour, weapon, life = (random.randint(1, 20) for _ in range(6))
    attacker = pc("A", str=strength, agl=mine, weapon={"name": "w", "damage": weapon})
    table = Table(encounter(attacker, foe("B", agl=theirs, armour=armour, hp=3 * life), tie=tie))
    hit = (mine @ d(3) - theirs @ d(3)).probability(">=" if tie == "hit" else ">", 0)
    assert_equal(
        odds_at(table), hit, 0, at_least(1, strength @ d(6) + weapon - 1 - armour), 3 * life
    )


def test_dex_13_at_level_1_hits_43_times_in_216():
    table = Table(encounter(pc("A", dex=13, ranged=BOW), foe("B")))
    assert odds_at(table, 10).hit == Fraction(43, 216)


def at_the_prompt(table):
    return str(odds_for_question(table.session)(None))


def test_the_prompts_odds_count_the_dice_that_have_fallen():
    # The Kobold must roll under 9 (26 in 36), or 9 (4 in 36) and then an odd tie die.
    assert re.match(
        "Warrior is 78% likely to hit Kobold, .* 22% to be hit", at_the_prompt(Table(DUEL).say(9))
    )


def test_the_odds_of_a_blow_that_has_landed():
    assert (
        at_the_prompt(Table(DUEL).say("hit"))
        == "The blow is 97% likely to drop Kobold. Average damage 10.0."
    )


def test_a_move_that_locks_shows_the_odds_of_the_melee():
    table = Table(encounter(pc("A"), foe("B"), distance=4))
    assert at_the_prompt(table).startswith(
        "A is 50% likely to hit B, 0% to drop it and 50% to be hit."
    )


def test_checks_have_odds_too():
    table = Table(encounter(pc("A"), foe("B", wounds=10, flees_below=3)))
    assert at_the_prompt(table.say("next")) == "33% that B breaks, 67% that it fights on."
    assert at_the_prompt(table.say("test A str 1")) == "50% that A fails, 50% that A succeeds."


def test_one_who_can_only_parry_is_said_to():
    table = Table(encounter(pc("A"), foe("G", count=2), outnumbered="parry")).say(7, 7, 2)
    assert at_the_prompt(table) == "A cannot wound G 2, and is 50% likely to be hit."


def test_a_test_with_the_same_bonuses_is_not_mistaken_for_that_of_other_fighters():
    twin = {"dex": 14, "str": 10, "lp": 50}
    table = Table(encounter(pc("A", **twin), foe("B", **twin), foe("C", armour=30, **twin)))
    ruleset = table.session.ruleset
    wins = (2 @ d(6) > 2 @ d(6)).probability(True) + (2 @ d(6) == 2 @ d(6)).probability(True) / 2
    for one, other, mean in (("A", "B", 7), ("B", "A", 7), ("A", "C", 0), ("C", "A", 7)):
        attack = ruleset.attacks.hypothetical_attack(table[one], table[other], None)
        odds = attack_odds(table.fight, ruleset, attack)
        assert (odds.hit, odds.be_hit, odds.mean_damage) == (wins, wins, wins * mean)
