"""With no bonuses, a save is 2d6 + 1 against 2d6 + difficulty, and casting is 2d6 + level."""

import pytest

from tests.support import Table, encounter, foe, pc
from tracker.odds.forecast import ForecastStart, play_many
from tracker.views.lines import plain
from tracker.views.players.story import PlayersLog
from tracker.views.players.table import players_view

POTION = {"name": "potion", "heal": "2d6", "uses": 2}
DART = {"name": "flame dart", "spell": 1, "range": 20, "damage": "2d6+2"}
BREATH = {"name": "breath", "damage": "6d6", "range": 10, "area": 4, "save": "dex", "recharge": 5}
WARD = {
    "name": "ward",
    "range": 6,
    "condition": "warded",
    "rounds": 2,
    "effects": {"protection": 2},
}
SAVES, FAILS = (12, 2), (2, 12)


def wizard(*abilities, distance=15, **fields):
    sheet = {"level": 3, "abilities": list(abilities)} | fields
    return Table(encounter(pc("Wiz", **sheet), pc("Bo"), foe("Orc", count=2), distance=distance))


def dragon(distance=9, breath=BREATH, **fields):
    party = [pc("Ann", lp=40, armour=6), pc("Bo", lp=40, at=-4), pc("Cy", lp=40, at=-9)]
    return Table(encounter(*party, foe("Dragon", abilities=[breath], **fields), distance=distance))


def lives(table):
    return [who.life for who in table.fight.order]


def test_a_spell_is_cast_then_rolled_and_costs_the_turn():
    table = wizard(DART).say("use Wiz flame dart on Orc 2")
    assert table.asked == "Wiz spell"
    assert table.say(7).asked == "GM resistance"
    assert table.say(7).asked == "Wiz damage"
    assert lives(table.say(6)) == [20, 20, 20, 20 - (6 + 2)]
    assert table.at == (1, "move", "Bo")


def test_a_spell_that_fails_drains_and_does_nothing():
    table = wizard(DART).say("use Wiz flame", 2, 12)
    assert (lives(table), table.at) == ([20] * 4, (1, "move", "Bo"))
    table.refuses("use Wiz flame", "8 hours. To overrule: clear")


def test_a_spell_on_equal_totals_works_and_drains():
    table = wizard(DART).say("use Wiz flame", 5, 7, 2)
    assert (table["Orc 1"].life, table.json["combatants"][0]["conditions"]) == (16, ["drained"])


@pytest.mark.parametrize(
    ("level", "spell", "warnings"),
    [(2, 2, []), (1, 1, ["starts at level 2"]), (2, 3, ["above its own"])],
)
@pytest.mark.parametrize("command", ["use Wiz flame", "spell Wiz {}"])
def test_the_books_limits_on_casting_are_warnings(level, spell, warnings, command):
    table = wizard(DART | {"spell": spell, "damage": 3}, level=level)
    table.say(command.format(spell), 12, 2)
    said = [line for line in table.log if line.startswith("Warning")]
    assert len(said) == len(warnings)
    assert all(warning in line for warning, line in zip(warnings, said, strict=True))
    assert any("casts the spell" in line for line in table.log)


def test_the_effect_is_rolled_once_and_then_each_saves_in_turn_order():
    table = dragon().say("use Dragon breath on Cy, Ann")
    assert table.asked == "Dragon damage"
    assert table.say(21).asked == "Ann DEX save"
    assert table.say(*SAVES).asked == "Cy DEX save"
    assert lives(table.say(*FAILS)) == [40 - 10, 40, 40 - 21, 20]
    assert "Ann takes 10 damage (21, halved): 40 → 30 LP" in table.log


def test_a_tied_save_takes_the_tie_die():
    assert dragon().say("use Dragon breath on Bo", 20, 7, 2, 4)["Bo"].life == 40 - 10


@pytest.mark.parametrize(
    ("changes", "dice", "lost"),
    [
        ({"armour": True}, FAILS, 21 - 6),
        ({"armour": True}, SAVES, (21 - 6) // 2),
        ({"on_save": "none"}, SAVES, 0),
        ({"on_save": "none"}, FAILS, 21),
    ],
)
def test_armour_and_on_save(changes, dice, lost):
    table = dragon(breath=BREATH | changes).say("use Dragon breath on Ann", 21, *dice)
    assert table["Ann"].life == 40 - lost


def test_an_area_catches_friends_but_not_the_user():
    table = dragon(distance=2).say("add Imp str 9 dex 9 lp 30 at 4", "use Dragon breath at Ann")
    table.say(10, *FAILS * 3)
    assert lives(table) == [30, 30, 40, 20, 20]


def test_an_area_is_suggested_where_it_catches_most_and_spares_friends():
    table = dragon(distance=5).say("place Cy -5", "place Ann 2", "add Imp str 9 dex 9 lp 9 at 6")
    table.say("use Dragon breath", 10, *FAILS * 2)
    assert lives(table) == [40, 30, 30, 20, 9]


def test_named_targets_need_no_range_but_suggested_ones_do():
    table = wizard(DART, distance=21)
    table.refuses("use Wiz flame", "no target within 20 m")
    assert table.say("use Wiz flame on Orc 1", 12, 2, 2)["Orc 1"].life == 16


def test_up_to_so_many_targets():
    table = wizard({"name": "bolts", "damage": 3, "range": 30, "targets": 2}).say("add orc")
    assert sorted(who.max_life - who.life for who in table.say("use Wiz bolts").fight.order) == [
        *[0, 0, 0, 3, 3]
    ]


def test_uses_run_out_and_the_refusal_says_how_to_overrule():
    table = wizard(POTION, wounds=15).say("use Wiz potion", 4, "use Wiz potion", 3)
    assert table["Wiz"].life == 5 + 4 + 3
    table.refuses("use Wiz potion", 'To overrule: set #1 ability "potion" uses 1')
    assert table.say('set #1 ability "potion" uses 1', "use Wiz potion", 2)["Wiz"].life == 14


def test_a_potion_wakes_a_friend():
    table = wizard(POTION).say("damage Bo 20", "use Wiz potion", 6)
    assert (table["Bo"].life, table["Bo"].status) == (6, "active")
    table.say("damage Wiz 20").refuses("use Wiz potion", "Wiz is unconscious")


def test_a_recharge_is_rolled_as_each_round_begins():
    table = dragon(distance=40, holds=True).say("use Dragon breath on Ann", 6, *FAILS)
    table.refuses("use Dragon breath on Ann", "has not recharged")
    assert (table.say("next", "next", "next").asked, table.fight.round) == ("Dragon recharge", 2)
    table.say(4).refuses("use Dragon breath on Ann", "has not recharged")
    table.say(*["next"] * 4, 5)
    assert table.json["combatants"][-1]["abilities"] == [
        {"name": "breath", "uses": None, "ready": True}
    ]
    assert table.say(*["next"] * 4).at == (4, "move", "Ann")


def test_one_who_is_locked_still_tests_but_wounds_nobody_in_that_round():
    table = Table(encounter(pc("Ann", wounds=9, abilities=[POTION]), foe("Orc")))
    table.say("use Ann potion", 5, 12, 2)
    assert (lives(table), table.fight.round) == ([16, 20], 2)
    assert lives(table.say(12, 2, 7)) == [16, 13]
    assert lives(table.say("use Ann potion", 2, 2, 12, 4)) == [14, 13]


def test_a_quick_one_costs_nothing():
    table = wizard(POTION | {"quick": True}, wounds=9).say("use Wiz potion", 5)
    assert table.at == (1, "move", "Wiz")
    table = Table(encounter(pc("Ann", abilities=[POTION | {"quick": True}]), foe("Orc")))
    assert table.say("use Ann potion", 5, 12, 2, 7)["Orc"].life == 13


def test_using_one_before_its_turn_spends_that_turn():
    table = Table(encounter(pc("Ann"), pc("Bo", abilities=[POTION]), foe("Orc"), distance=30))
    assert table.say("use Bo potion", 5, "next").at == (1, "move", "Orc")


def test_a_half_rolled_test_outlives_an_ability():
    table = Table(encounter(pc("Ann", abilities=[POTION]), foe("Orc"))).say(2, "use Ann potion", 5)
    assert table.restart().say(12, 6)["Ann"].life == 14


def test_a_condition_has_its_effects_and_runs_out():
    table = wizard(WARD, distance=90).say("use Wiz ward on Bo")
    assert table["Bo"].conditions[0].effects == (("protection", 2),)
    assert table.say("round")["Bo"].conditions
    assert not table.say("round")["Bo"].conditions


def test_a_save_avoids_the_condition():
    net = {"name": "net", "condition": "stunned", "save": "str"}
    table = wizard(net).say("use Wiz net on orc*", *SAVES, *FAILS)
    assert [who.helpless for who in table.fight.order] == [False, False, False, True]


def test_with_damage_the_healing_is_for_the_user():
    table = wizard({"name": "drain", "damage": "1d6", "heal": "1d4"}, wounds=5)
    assert lives(table.say("use Wiz drain on Orc 1", 6, 3)) == [18, 20, 14, 20]


def test_abilities_that_nobody_uses_add_no_stop():
    def stops(**fields):
        table = Table(encounter(pc("Ann", **fields), foe("Orc"), distance=7), dice="app")
        return [table.say("").asked for _ in range(8)]

    assert stops(abilities=[POTION, DART], wounds=5) == stops(wounds=5)


def test_a_locked_npc_is_offered_its_breath_and_a_pc_is_not():
    table = dragon(distance=2).say("set Ann ability flame dart", "next", "next")
    assert table.at == (1, "move", "Dragon")
    assert lives(table.say(12, *FAILS * 2)) == [28, 28, 40, 20]


def test_an_npc_drinks_only_when_badly_hurt():
    table = Table(encounter(pc("Ann"), foe("Orc", wounds=9, abilities=[POTION]), distance=50))
    assert table.say("next").session.stepper.suggested_command.name == "move"
    assert table.say("damage Orc 1", 7)["Orc"].life == 17


def test_a_troll_regenerates_once_a_round_and_still_fights():
    table = Table(encounter(pc("Ann"), foe("Troll", wounds=9, abilities=["regenerate"])))
    assert lives(table.say("", 2, 12, 7, "")) == [13, 11 + 2 + 2]


def test_the_forecasts_pcs_use_theirs():
    doom = {"name": "doom", "damage": 99, "range": 50}
    table = Table(encounter(pc("Wiz", lp=1, abilities=[doom]), foe("Giant", level=50), distance=9))
    assert table.session.stepper.suggested_command.name == "move"
    forecast = play_many(ForecastStart(table.fight, table.session.ruleset), 1, range(20))
    assert (forecast.wins["party"], forecast.mean_rounds) == (20, 1)


def test_one_can_be_made_up_on_the_spot_and_stays():
    table = wizard().say("use Wiz ice storm damage 2d6 range 30 area 3 save dexterity", 9)
    assert lives(table.say(*FAILS, *SAVES)) == [20, 20, 11, 16]
    assert table.say("use Wiz ice on Orc 1", 2, *FAILS)["Orc 1"].life == 9


def test_a_name_may_hold_the_word_on():
    table = wizard({"name": "lay on hands", "heal": 4}, wounds=9).say("damage Bo 9")
    assert lives(table.say("use Wiz lay on hands", "use Wiz lay on hands on Bo"))[:2] == [15, 15]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("use Wiz potion", "To give it one: set #1 ability potion"),
        ("use Wiz zap", "has flame dart, but no .zap.. To make it up"),
        ("use Wiz flame drat", 'Did you mean "flame dart"'),
        ("use Wiz flame dart Orc 2", "Write on before the targets"),
        ("use Wiz flame on", "Write it as"),
        ("use Wiz flame on Troll", "Unknown combatant"),
        ("use Wiz zap damage 2d6 save luck", "Unknown attribute"),
        ("use orc* flame", "takes one combatant"),
    ],
)
def test_refusals(line, message):
    wizard(DART).refuses(line, message)


def test_giving_changing_and_taking_away():
    table = wizard(DART).say("set Wiz abilities potion uses 3, flame dart range 5")
    assert [(each.name, each.uses, each.range, each.damage) for each in table["Wiz"].abilities] == [
        ("flame dart", None, 5, "2d6+2"),
        ("potion", 3, None, None),
    ]
    assert len(table.say("set Wiz ability potion none")["Wiz"].abilities) == 1
    assert not table.say("set Wiz abilities none")["Wiz"].abilities


def test_something_else_spends_the_turn_with_an_optional_test():
    table = wizard().say("do Wiz bars the door test str 3", 7, 4)
    assert table.log[-3] == "Note: Wiz: bars the door"
    assert table.log[-1].endswith("STR test: Wiz succeeds")
    assert table.say("do Bo hides the gold").at == (1, "move", "Orc 1")


def test_the_players_see_a_use_but_no_foes_list():
    table = dragon().say("set Ann ability potion", "hide Cy", "use Dragon breath on Ann, Cy")
    story = [plain(line) for line in PlayersLog(table.say(21, *SAVES * 2).session.history).lines()]
    assert story[-3:] == [
        "Dragon uses breath on Ann",
        "Ann makes the DEX save",
        "Dragon hits Ann for 10",
    ]
    seen = players_view(table.session.history).combatants
    assert [each.abilities for each in seen] == [["potion (1 left)"], [], []]


def test_in_pool_a_save_must_reach_the_difficulty_and_an_area_is_a_side():
    breath = BREATH | {"save": "agl", "difficulty": 5, "armour": True}
    party = [pc("Ann", agl=2, armour=2), pc("Bo", agl=2)]
    table = Table(encounter(*party, foe("Drake", agl=4, abilities=[breath]), foe("Imp", agl=1)))
    assert lives(table.say(12, 5, 4)) == [20, 20 - (12 - 3) // 2, 20 - (12 - 1), 20]
    assert table.at == (1, "lock-in", "Ann")
    table.refuses("use Ann zap spell 1", "no casting roll")
