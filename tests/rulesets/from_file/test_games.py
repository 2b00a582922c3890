"""Games that a GM writes: their odds against the built-in rules and icepool, and their errors."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import icepool
import pytest
from icepool import d

from tests.support import Table, d20, encounter, entry, foe, pc, written
from tracker.content.encounters.files import read_encounter_file
from tracker.content.games import all_rulesets, read_game
from tracker.content.parties.survivors import read_party
from tracker.errors import Refusal
from tracker.files import paths
from tracker.odds.actions import attack_odds
from tracker.odds.forecast import ForecastStart, play_many
from tracker.views.abilities import ability_summary

BRAWL = """
initiative = "speed"
[stats]
speed = 0
might = 1
soak = 0
[attack]
roll = "2d6"
against = "7"
damage = "max(1, (might)d6 - target.soak)"
"""


def table_for(game, ann=None, orc=None, dice="table", more=(), **top):
    written(game, "game.toml")
    sides = entry("party", "Ann", hp=12, **ann or {}), entry("foes", "Orc", hp=9, **orc or {})
    return Table(d20(*sides, *more, rules="game.toml", **top), dice)


def odds(table, one="Ann", other="Orc"):
    ruleset = table.session.ruleset
    return attack_odds(
        table.fight, ruleset, ruleset.attacks.hypothetical_attack(table[one], table[other], None)
    )


def chances(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items()}


@pytest.mark.parametrize(("agl", "strength", "defense"), [(3, 2, 1), (2, 4, 6), (5, 1, 0)])
def test_pools_attack_restated_has_the_same_odds(agl, strength, defense):
    game = """
    [stats]
    agl = 1
    str = 1
    defense = 1
    [attack]
    roll = "(agl)d3"
    against = "(target.agl)d3"
    hits = "above"
    damage = "max(1, (str)d6 - target.defense)"
    """
    ann, orc = {"agl": agl, "str": strength}, {"agl": 3, "str": 2, "defense": defense}
    built_in = Table(encounter(pc("Ann", hp=12, **ann), foe("Orc", hp=9, **orc)))
    assert odds(table_for(game, ann, orc)) == odds(built_in)


@pytest.mark.parametrize("skill", [45, 99])
def test_a_roll_under_game_against_icepool(skill):
    game = """
    [stats]
    skill = 25
    bonus = 0
    weapon = "1d6"
    [attack]
    roll = "1d100"
    against = "skill"
    hits = "at most"
    critical = "skill / 5"
    fumble = 96
    critical_damage = "double"
    damage = "weapon + bonus"
    """
    blow = 2 @ d(4) + 1 + 2
    expected = d(100).map(
        lambda n: 0 if n >= 96 or n > skill else blow * (2 if n <= skill // 5 else 1)
    )
    found = odds(table_for(game, {"skill": skill, "bonus": 2, "weapon": "2d4+1"}))
    assert (found.damage, found.defeat) == (chances(expected), expected.probability(">=", 9))


def test_a_game_in_which_every_attack_hits_against_icepool():
    game = '[stats]\narmour = 0\n[attack]\ndamage = "max(1d6, 1d8) - target.armour"'
    table = table_for(game, orc={"armour": 2})
    expected = (icepool.highest(d(6), d(8)) - 2).clip(0, None)
    assert (odds(table).hit, odds(table).damage) == (1, chances(expected))
    assert table.say(5, 7)["Orc"].life == 4
    assert "max(5, 7) - 2 = 5" in table.log[-1]


def test_a_stat_with_dice_makes_the_defender_roll():
    table = table_for(
        BRAWL.replace('against = "7"', 'against = "1d6 + target.speed"'), orc={"speed": -1}
    )
    assert table.say(4).asked == "Orc defence"
    assert table.say(5, 3)["Orc"].life == 6


@pytest.mark.parametrize(
    ("rule", "asked"),
    [
        ("", ["Ann", "Orc", "Imp 1", "Imp 2"]),
        ('by = "kind"', ["Ann", "Orc", "Imp 1"]),
        ('by = "side"', ["Ann", "Orc"]),
    ],
)
def test_who_rolls_initiative(rule, asked):
    game = f'[initiative]\nroll = "1d6"\n{rule}\n[attack]\ndamage = 1'
    table = table_for(game, more=[entry("foes", "Imp", hp=5, count=2)])
    for number, name in enumerate(asked, 1):
        assert table.asked == f"{name} initiative"
        table.say(number)
    assert (table.names[-1], table.at[:2]) == ("Ann", (1, "turn"))
    assert table.say("next", "next", "next", "next").asked.endswith("turn")


def test_initiative_each_round_and_lowest_first():
    table = table_for('[initiative]\nroll = "1d10"\neach_round = true\nlowest_first = true')
    assert table.say(7, 2).names == ["Orc", "Ann"]
    assert table.say("", "", 1, 3).at == (2, "turn", "Ann")


def test_conditions_change_stats_and_what_is_derived_from_them():
    game = (
        BRAWL.replace("target.soak", "target.tough")
        + '[derived]\ntough = "soak * 2"\n[conditions]\nbraced = { soak = 1 }'
    )
    assert table_for(game).say("condition Orc braced", 7, 6)["Orc"].life == 5
    assert table_for(game, orc={"tough": 5}).say(7, 6)["Orc"].life == 8


def test_it_plays_on_the_line_and_on_a_map_in_its_own_unit():
    game = BRAWL + '[movement]\nunit = "squares"\nmove = 3'
    table = table_for(game, distance=9)
    table.refuses("attack Orc", "Orc is 9 squares away")
    assert table.say("").log[-1] == "Ann moves 3 squares, to 3 squares"
    table = table_for(game, {"at": "A1"}, {"at": "G2"}, map="........\n........")
    assert table.say("move C2").log[-1] == "Ann moves 2.4 squares, to C2"
    assert table_for(game, dice="app", map="cave").say("auto").fight.decided


def test_a_division_by_zero_is_refused_and_loses_nothing():
    table = table_for(BRAWL.replace("- target.soak", "/ target.soak")).say(9)
    table.refuses("6", "Cannot divide by zero")
    forecast = play_many(ForecastStart(table.fight, table.session.ruleset), 1, range(3))
    assert (forecast.unfinished, "divide by zero" in forecast.problem) == (3, True)
    assert table.say("set Orc soak 2", 6)["Orc"].life == 6


def test_the_save_holds_the_game_and_so_does_a_party_made_from_it():
    table = table_for(BRAWL, {"might": 2}).say(7)
    Path("game.toml").unlink()
    assert table.restart().say(8)["Orc"].life == 1
    table.say("party Band")
    assert read_party(Path("Band")).entries[0].sheet.might == 2


def test_a_game_in_the_gms_folder_is_found_by_name_and_offered():
    written(BRAWL, paths.games_folder() / "Bar Brawl.toml")
    written("nonsense", paths.games_folder() / "broken.toml")
    warnings = []
    assert [each.name for each in all_rulesets(warnings)] == [
        "adventure",
        "pool",
        "basic",
        "d20",
        "Bar Brawl",
        "always-hits",
        "percentile",
        "player-rolls",
        "three-actions",
    ]
    assert "broken.toml" in warnings[0]
    assert read_encounter_file(written('rules = "bar brawl"')).ruleset.name == "Bar Brawl"


def test_a_fight_can_be_sent_to_the_forecasts_process():
    table = table_for(BRAWL, {"might": 2})
    start = ForecastStart(table.fight, table.session.ruleset)
    assert pickle.loads(pickle.dumps(start)) == start


@pytest.mark.parametrize(
    ("game", "why"),
    [
        (
            BRAWL.replace("(might)", "(mihgt)"),
            'line 10: attack.damage: Unknown name "mihgt". Did you mean "might"',
        ),
        (BRAWL.replace("target.soak", "target.hide"), "line 10: .*target.hide"),
        (BRAWL.replace('"speed"', f'"{"*".join(["1d2"] * 11)}"'), "line 2: .* 10 separate rolls"),
        (BRAWL.replace('"speed"', '"target.speed"'), "line 2: initiative.roll: .*own sheet"),
        ('[derived]\na = "b + 1"\nb = "a"', "line 2: derived.a: It depends on itself: a → b → a"),
        ('[attack]\ndamage = "5000d6"', "line 2: attack.damage: .* at most 1,000 dice"),
        (
            '[attack]\ndamge = "1"',
            'line 2: attack.damge: Unknown field "damge". Did you mean "damage"',
        ),
        ('[attack]\nroll = "1d6"\ndamage = 1', "line 2: attack.roll: It needs against"),
        ('[attack]\ndamage = 1\ncount = "1d4"', "line 3: attack.count: It cannot have dice"),
        ('[attack]\ndamage = 1\nhits = "over"', "line 3: .*at least, above, at most or below"),
        ("[stats]\nside = 1", "line 2: stats.side: The tracker has its own use"),
        ('[stats]\nwits = 1\nskill = "wits * 2"', r"line 3: stats.skill: .*under \[derived\]"),
        ("[stats]\nd6 = 1", "line 2: stats.d6: A name is"),
        ("[stats]\nluck = 1.5", "line 2: stats.luck: A default is"),
        ('[stats]\nclan = "none"\n[attack]\ndamage = "clan"', "line 4: .* is text"),
        (
            "[conditions]\nslow = { sped = -1 }",
            'line 2: conditions.slow.sped: Unknown effect "sped"',
        ),
        ('name = "pool"', "line 1: name: One of our own"),
        ("attack = 3", "line 1: attack: Write it as a table"),
        ("[stats]\n" + "".join(f"s{n} = 1\n" for n in range(101)), "line 1: stats: .*at most 100"),
        (
            '[derived]\nx0 = "1d6"\n' + "".join(f'x{n + 1} = "x{n} + x{n}"\n' for n in range(60)),
            "limit of 300 parts",
        ),
        ("#" * 50_001, "at most 50,000 characters"),
    ],
    ids=lambda value: json.dumps(value)[:30],
)
def test_errors_come_with_their_line(game, why):
    with pytest.raises(Refusal, match=why):
        read_game(written(game, "game.toml"))


def test_a_division_by_dice_that_show_zero_names_the_formula():
    table_for('[attack]\ndamage = "6 / (1d6 - 1)"').refuses("1", r"In .6 / .*divide by zero")


def test_a_game_is_not_taken_for_an_encounter():
    with pytest.raises(Refusal, match="This is a game, not an encounter"):
        read_encounter_file(written(BRAWL, "game.toml"))


def test_dice_for_a_stat_that_is_a_number_say_how_to_allow_them():
    with pytest.raises(Refusal, match='soak = "0"'):
        table_for(BRAWL, {"soak": "1d4"})
    assert table_for(BRAWL.replace("soak = 0", 'soak = "0"'), {"soak": "1d4"})


@pytest.mark.parametrize(("against", "shown"), [("stat", "SOAK"), ("difficulty", "SOAK 9")])
def test_a_difficulty_is_shown_only_where_a_save_reads_it(against, shown):
    game = f'{BRAWL}[save]\nstats = ["soak"]\nroll = "1d20"\nagainst = "{against}"'
    table = table_for(game, {"abilities": ["blast damage 4 save soak difficulty 9"]})
    assert f"{shown} halves" in ability_summary(table["Ann"].abilities[0], table.session.ruleset)


def test_there_are_no_odds_beyond_an_attacks_range():
    table = table_for(BRAWL + "range = 15")
    attacks = table.session.ruleset.attacks
    assert attacks.hypothetical_attack(table["Ann"], table["Orc"], 15)
    with pytest.raises(Refusal, match="out of range: Ann attacks up to 15 m"):
        attacks.hypothetical_attack(table["Ann"], table["Orc"], 16)
