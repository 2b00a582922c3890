"""`d20`."""

from fractions import Fraction

import pytest
from icepool import d

from tests.support import Table, d20, d20_foe, d20_pc
from tests.tui.driver import running
from tracker.odds.actions import attack_odds
from tracker.views.chances.odds import odds_for_question
from tracker.views.prompt import prompt_for

SWORD, CLUB = "sword +5 1d8+3 slashing", "club +6 2d6+4 bludgeoning"


def duel(ann=None, ogre=None, more=(), **top):
    return Table(
        d20(
            d20_pc("Ann", **{"initiative": 15, "attacks": [SWORD]} | (ann or {})),
            d20_foe("Ogre", **{"initiative": 10, "attacks": [CLUB]} | (ogre or {})),
            *more,
            **top,
        )
    )


@pytest.mark.parametrize(
    ("ac", "dice", "life"),
    [
        (15, [10, 4], 23),
        (15, [9], 30),
        (15, ["=15", "=7"], 23),
        (2, [1], 30),
        (40, [20, "8 1"], 18),
    ],
)
def test_hitting_missing_and_criticals(ac, dice, life):
    table = duel(ogre={"ac": ac}).say(*dice)
    assert (table["Ogre"].life, table.at[2]) == (life, "Ogre")


@pytest.mark.parametrize(
    ("lines", "die"),
    [
        (["attack Ogre"], d(20)),
        (["attack Ogre advantage"], d(20).highest(2)),
        (["attack Ogre dis"], d(20).lowest(2)),
        (["condition Ogre prone", "attack Ogre"], d(20).highest(2)),
        (
            [
                "condition Ogre prone",
                "condition Ogre blinded",
                "condition Ann poisoned",
                "attack Ogre",
            ],
            d(20),
        ),
    ],
)
def test_odds_against_icepool(lines, die):
    ann, ogre = {"attacks": ["brand +5 1d8+3 slashing + 1d6 fire"]}, {"resists": ["fire"], "hp": 14}
    table = duel(ann, ogre).say(*lines)
    plain, doubled = (times @ d(8) + 3 + (times @ d(6)) // 2 for times in (1, 2))
    expected = die.map(lambda n: doubled if n == 20 else plain if n >= 10 else 0)
    found = attack_odds(table.fight, table.session.ruleset, table.fight.attack)
    assert found.damage == {
        n: Fraction(ways, expected.denominator()) for n, ways in expected.items()
    }
    assert found.defeat == expected.probability(">=", 14)


def test_several_attacks_a_turn_each_with_its_own_target():
    ogre = {
        "initiative": 20,
        "attacks": ["bite +0 3 x1", "claw +0 2 x2", "tail +0 9 x0", "rock +0 5 range 60"],
    }
    table = duel(ogre=ogre, more=[d20_pc("Bo", initiative=1)])
    table.say("attack Ann", 19, "attack Bo", 19, "attack Bo tail", 19)
    assert (table["Ann"].life, table["Bo"].life, table.at[2]) == (27, 19, "Ann")


@pytest.mark.parametrize(
    ("defences", "line", "life"),
    [
        ({"resists": "fire"}, "damage Ogre 9 fire", 26),
        ({"resists": "fire"}, "damage Ogre 9", 21),
        ({"immune": ["fire"]}, "damage Ogre 9 fire + 2 cold", 28),
        ({"vulnerable": ["cold"]}, "damage Ogre 9 cold", 12),
        ({"vulnerable": ["cold"], "resists": ["cold"]}, "damage Ogre 9 cold", 22),
        (
            {"resists": "acid; piercing and slashing from nonmagical attacks"},
            "damage Ogre 9 slashing",
            26,
        ),
    ],
)
def test_typed_damage(defences, line, life):
    assert duel(ogre=defences).say(line)["Ogre"].life == life


def test_a_magical_weapon_passes_what_stops_only_others_and_a_misspelt_type_is_refused():
    table = duel({"attacks": [f"{SWORD} magical"]}, {"immune": ["nonmagical slashing"]})
    table.refuses("damage Ogre 3 fier", 'Did you mean "fire"')
    assert table.say(15, 1)["Ogre"].life == 26


def test_a_save_halves_before_resistance_does():
    blast = {
        "name": "blast",
        "damage": "4d6",
        "type": "fire",
        "save": "dex",
        "difficulty": 13,
        "area": 20,
    }
    imp = d20_foe("Imp", initiative=1, dex=16, resists=["fire"])
    table = duel({"abilities": [blast]}, {"dex_save": -1}, [imp]).say("use Ann blast", 15, 13, 10)
    assert (table["Ogre"].life, table["Imp"].life) == (15, 27)


def test_temporary_life_goes_first_and_does_not_add_up():
    table = duel().say("temp Ann 5", "temp Ann 3", "damage Ann 4")
    assert (table["Ann"].life, table["Ann"].sheet.temp) == (30, 1)
    assert (
        table.say("damage Ann 4")["Ann"].life,
        table.json["combatants"][0]["stats"]["temp"],
    ) == (27, 0)


def dying():
    """It is Ann's place in round 2."""
    table = duel(more=[d20_pc("Bo", initiative=1, attacks=[SWORD])])
    return table.say("next", "damage Ann 30", "next", "next")


@pytest.mark.parametrize(
    ("rolls", "status", "is_asked_again"),
    [
        ([9, 9], "unconscious", True),
        ([9, 10, 9, 9], "dead", False),
        ([1, 2], "dead", False),
        ([10, 9, 19, 10], "unconscious", False),
    ],
)
def test_death_saves(rolls, status, is_asked_again):
    table = dying()
    for roll in rolls:
        assert table.asked == "Ann death save"
        table.say(roll, "next", "next")
    assert (table["Ann"].status, table.asked == "Ann death save") == (status, is_asked_again)


def test_a_20_wakes_and_the_count_starts_afresh():
    table = dying().say(2, "next", "next", 20)
    assert (table["Ann"].life, table.at[2], table["Ann"].sheet.saves_failed) == (1, "Ann", 0)


def test_damage_to_the_dying_fails_a_save_and_enough_of_it_kills():
    assert (
        dying().say("stabilize Ann", "damage Ann 1", "damage Ann 1", "damage Ann 1")["Ann"].status
        == "dead"
    )
    assert duel().say("damage Ann 59")["Ann"].status == "unconscious"
    assert duel().say("damage Ann 60")["Ann"].status == "dead"


def test_the_paralysed_lose_their_turn_and_are_hit_critically_from_near():
    table = duel().say("condition Ogre paralysed", "10 3", "4 4")
    assert (table["Ogre"].life, table.at) == (19, (2, "turn", "Ann"))


@pytest.mark.parametrize(("damage", "needed"), [(3, 10), (25, 12)])
def test_the_reminder_to_keep_concentration(damage, needed):
    table = duel().say("condition Ann concentrating", f"damage Ann {damage}")
    assert table.log[-1].endswith(f"a CON save against {needed}.")


def test_legendary_uses_are_offered_after_a_foes_turn_and_return_on_its_own():
    table = duel(ogre={"legendary": 2, "attacks": [CLUB, "tail +0 5 x0 extra"]}).say("next")
    assert table.asked == "Ogre legendary"
    assert (table.say(18)["Ann"].life, table.at) == (25, (1, "turn", "Ogre"))
    assert table.say("legendary Ogre, Ann 2", 18)["Ann"].life == 20
    assert table.say("next").at == (2, "turn", "Ann")
    table.refuses("legendary Ogre", "Ogre has 0 left")
    assert table.say("next", "legendary Ogre 2").at == (2, "turn", "Ogre")


def test_feet():
    table = duel({"speed": "9 m", "attacks": [SWORD, "bow +5 1d6 range 60 ft"]}, distance="90 ft")
    table.refuses("attack Ogre", "Ogre is 90 ft away, too far for the bow")
    assert table.say("").log[-1] == "Ann moves 30 ft, to 30 ft"
    assert table.say("").fight.attack.weapon == "bow"


def test_a_pc_needs_only_a_name_life_and_armour():
    table = Table(d20(d20_pc("Ann"), d20_foe("Ogre", initiative=21, attacks=[CLUB])))
    assert table.say(23).at[2] == "Ann"
    assert table.session.ruleset.why_no_forecast(table.fight) == "it lacks the attacks of Ann"
    assert not odds_for_question(table.session)(None).sentence
    table.say("dice app", 26).refuses("", "Type the total that its player calls out")
    assert table.say(13)["Ogre"].life == 17
    assert table.say("amend 1 14")["Ogre"].life == 16
    assert table.say("next", 14)["Ogre"].life == 16


def test_attacks_can_be_typed_in_one_line():
    table = duel().say(
        "add Troll hp 50 ac 14 attacks bite +7 1d6+4, claw +7 2d6+4 slashing x2 speed 20"
    )
    sheet = table["Troll"].sheet
    assert ([(each.name, each.count) for each in sheet.attacks], sheet.speed) == (
        [("bite", 1), ("claw", 2)],
        20,
    )


HIDE = {"resists": ["fire"], "immune": ["nonmagical slashing"], "vulnerable": ["cold"]}


@pytest.mark.parametrize(
    ("typed", "lost"),
    [
        ("9", 9),
        ("9 fire", 4),
        ("9 slashing", 0),
        ("9 magical slashing", 9),
        ("9 magical fire", 4),
        ("9 slashing + 3 cold", 6),
    ],
)
def test_types_count_in_called_damage_as_in_the_command(typed, lost):
    assert duel(ogre=HIDE).say(f"damage Ogre {typed}")["Ogre"].life == 30 - lost
    table = duel({"attacks": []}, HIDE).say(20, typed).restart()
    assert table["Ogre"].life == 30 - lost
    assert table.say("amend 2 19")["Ogre"].life == 30 - lost
    assert table.say("amend 1 5 cold")["Ogre"].life == 20


def test_what_a_pc_without_attacks_is_asked_for():
    table = duel({"attacks": []}, {"abilities": ["spit damage 8 save dex difficulty 22"]})
    assert prompt_for(table.session).typed == "Ann's total"
    table.refuses("20 fire", "Type one number")
    assert prompt_for(table.say(20).session).typed == "Ann's damage"
    assert "its type" in prompt_for(table.say("set Ogre resists fire").session).typed
    table.refuses("9 fier", 'Did you mean "fire"')
    table.refuses("4 5", "such as 9 or 9 acid")
    table.say(1, "dice app", "use Ogre spit on Ann")
    assert prompt_for(table.session).typed == "Ann's total"
    assert table.say(22)["Ann"].life == 26


def test_a_pc_without_attacks_can_have_several_a_turn():
    table = duel({"attacks": []})
    table.refuses("set Ann attacks 2", "attack_count 2")
    assert table.say("set Ann attack_count 2", 20, 3).at[2] == "Ann"
    assert (table.say(20, 4)["Ogre"].life, table.at[2]) == (23, "Ogre")


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("poisoned", "attacks with disadvantage, disadvantage on checks"),
        ("grappled", "cannot move"),
        ("stunned", "attacked with advantage, fails STR and DEX saves, cannot act"),
        ("slow initiative_bonus -2", "initiative bonus −2"),
    ],
)
def test_the_log_has_a_conditions_effects_in_plain_words(condition, words):
    assert duel().say(f"condition Ogre {condition}").log[-1].endswith(f"({words})")


async def test_small_cards_keep_their_armour_and_a_called_total_has_no_faces():
    foes = [
        d20_foe(name, initiative=1, ac=13, attacks=[CLUB], notes="A long story. " * 20)
        for name in ("Ogre", "Imp", "Orc", "Rat", "Elf")
    ]
    async with running(d20(d20_pc("Ann", initiative=20), *foes), size=(80, 24)) as ui:
        assert "AC 13 · club +6" in ui.screen
        await ui.type("2")
        assert ("calls out" in ui.screen, "the faces" in ui.screen) == (True, False)
        await ui.type("0⏎9 fire⏎")
        assert ui.fight.order[1].life == 21


def test_one_with_no_attacks_calls_out_totals_only_while_it_has_a_player():
    table = duel(ann={"attacks": []})
    assert table.session.suggested_command.name == "attack"
    assert table.say("set Ann player no").session.suggested_command.name == "pass"
    assert table.say("set Ann player yes").session.suggested_command.name == "attack"


def test_one_who_is_hidden_during_its_first_attack_has_no_second():
    table = duel(ann={"attacks": ["sword +5 1d8 x2"]}, more=[d20_pc("Bo", initiative=12)])
    assert table.say(15, "hide Ann", 3).at[2] == "Bo"


async def test_the_turn_order_shows_the_dying_and_keeps_sides_apart():
    orcs = d20_foe("Orc", count=3, initiative=10, attacks=[CLUB])
    async with running(d20(d20_pc("Ann", initiative=15), orcs, d20_pc("Bo", initiative=5))) as ui:
        await ui.type(":damage Bo 30⏎")
        assert "Orc 1–3 › Bo › round 2" in ui.screen
        await ui.type(":set Orc 3 side party⏎")
        assert "Orc 1, Orc 2 › Orc 3 › Bo" in ui.screen
