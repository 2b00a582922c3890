import pytest

from tests.support import DUEL, Table, encounter, foe, pc
from tracker.commands.completion import complete_line


@pytest.fixture
def table():
    odd = [foe(name) for name in ("Goblin archer", "Orc [boss]", "Smith, John", "O'Hara", "竜王")]
    return Table(encounter(pc("Éowyn"), foe("Goblin", count=2), *odd, distance=30))


@pytest.mark.parametrize(
    ("who", "hurt"),
    [
        ("ÉOWYN", ["Éowyn"]),
        ("é", ["Éowyn"]),
        ("Goblin 2", ["Goblin 2"]),
        ("gob 2", ["Goblin 2"]),
        ('"Goblin 2"', ["Goblin 2"]),
        ("'goblin archer'", ["Goblin archer"]),
        ("#3", ["Goblin 2"]),
        ("gob*", ["Goblin 1", "Goblin 2", "Goblin archer"]),
        ("#1, goblin 1,Goblin 1", ["Éowyn", "Goblin 1"]),
        ("Orc [boss]", ["Orc [boss]"]),
        ("orc [*", ["Orc [boss]"]),
        ("Smith, John", ["Smith, John"]),
        ('"Smith, John", o\'hara', ["Smith, John", "O'Hara"]),
        ("竜", ["竜王"]),
        ("party", ["Éowyn"]),
    ],
)
def test_who(table, who, hurt):
    table.say(f"damage {who} 5")
    assert {each.name: each.life for each in table.fight.order if each.life < 20} == dict.fromkeys(
        hurt, 15
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("damge #1 3", 'Did you mean "damage"'),
        ("damage Eowin 3", 'Did you mean "Éowyn"'),
        ("damage gob 3 ", "could be Goblin 1, Goblin 2 or Goblin archer"),
        ("damage Goblin 2", "damage WHO N"),
        ("damage #99 1", "No card has the number 99"),
        ("damage #1 -3", "from 0"),
        ("damage #1, nobody 3", "nobody"),
        ("set #1 dxe 3", 'Did you mean "dex"'),
        ("set #1 life +3", "does not add"),
        ("condition #1 blinded 1d4", "Cannot read"),
        ("set #1 lp 0", "set #1 life 0"),
        ("set #1 life 21", "0 to 20"),
        ("set #1 status asleep", "Unknown status"),
        ("set #1 name goblin 1", "another combatant"),
        ("set #1 weapon swrod", 'Did you mean "sword"'),
        (f"set #1 name {'x' * 81}", "80 characters"),
        ("place #1 far", "Use locked, short, medium or long"),
        ("pair #1, #1", "two different"),
        ("order #1 9", "1 to 8"),
        ("add gobiln", 'Did you mean "Goblin"'),
        ("add goblin x493", "limit is 500"),
        ("add Yeti str 18 dxe 8 lp 3", 'Did you mean "dex"'),
        ("add Yeti str 18 lp 3", "dex is missing"),
        ("rule dex_roll maybe", "opposed or target"),
        ("end foez", 'Did you mean "foes"'),
        ("next please", "nothing after it"),
        ("7", "No roll is asked for"),
        ("undo", "nothing to undo"),
        ("redo", "nothing to redo"),
        ("note " + "x" * 5_000, "4,000 characters"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(table, line, cause):
    table.refuses(line, cause)


def test_damage_may_be_dice_rolled_once_for_all(table):
    table.say("damage Goblin 1, Goblin 2 2d4 + 10")
    assert 2 <= table["Goblin 1"].life == table["Goblin 2"].life <= 8


def test_life_follows_the_maximum_down():
    kobold = Table(DUEL).say("set Kobold hp 4")["Kobold"]
    assert (kobold.life, kobold.max_life) == (4, 4)


def test_the_gm_may_rule_death_either_way(table):
    table.say("damage #2 99", "set #2 status unconscious", "damage #1 5", "set #1 status dead")
    assert [table["Goblin 1"].status, table["Éowyn"].status] == ["unconscious", "dead"]


def test_a_number_once_used_is_never_used_again(table):
    table.say("remove Goblin 2", "add goblin", "set Goblin 3 name Boss", "add gob x2 at 20")
    assert table.names[-3:] == ["Boss", "Goblin 4", "Goblin 5"]
    assert (table["Goblin 5"].position, table["Goblin 5"].id) == (20, 11)


def test_adding_in_one_line(table):
    table.say("add Ice Giant str 18 dex 8 lp 30 ranged big rock damage 4 ammo 2 armor 3 hidden")
    giant = table["Ice Giant"]
    assert (giant.side, giant.life, giant.position, giant.hidden) == ("foes", 30, 30, True)
    assert giant.sheet.ranged.model_dump() == {"name": "big rock", "damage": 4, "ammo": 2}
    assert giant.sheet.armour.protection == 3


def test_swapping_weapons():
    table = Table(DUEL).say("set Warrior spare spear", "swap Warrior", 7, 7)
    assert "+2 reach" in table.log[-2]
    assert table["Warrior"].sheet.spare.name == "sword"


@pytest.mark.parametrize(
    ("start", "line"),
    [
        ("dam", "damage"),
        ("damage éo", "damage Éowyn"),
        ("damage #1, goblin a", "damage #1, Goblin archer"),
        ("add kob", "add Kobold"),
        ("set #1 wea", "set #1 weapon"),
        ("set Goblin 1 weapon sp", "set Goblin 1 weapon spear"),
        ("condition #1 pr", "condition #1 prone"),
        ("place #1 me", "place #1 medium"),
    ],
)
def test_completion(table, start, line):
    assert complete_line(table.session, start) == [line]


def test_a_whole_sheet_takes_nothing_from_the_library(table):
    ogre = table.say("add Ogre str 18 dex 8 lp 30")["Ogre"].sheet
    assert (ogre.level, ogre.weapon, ogre.armour) == (1, None, None)


@pytest.mark.parametrize("name", ["Animated armour", "Dark Side Cultist", '"Lute player"'])
def test_a_name_may_hold_a_fields_name(table, name):
    assert name.strip('"') in table.say(f"add {name} str 9 dex 9 lp 9").names


@pytest.mark.parametrize(("at", "low", "high"), [("20m", 20, 20), ("medium", 21, 50)])
def test_newcomers_are_placed_by_metres_or_band(table, at, low, high):
    assert low <= table.say(f"add 2 wolves at {at}")["Wolf 2"].position <= high


def test_setting_a_part_of_a_weapon_keeps_the_rest():
    sword = Table(DUEL).say("set Warrior weapon damage 3")["Warrior"].sheet.weapon
    assert sword.model_dump() == {"name": "sword", "reach": 1, "damage": 3}


def test_a_duration_in_words(table):
    (stunned,) = table.say("condition #2 stunned for 2 rounds")["Goblin 1"].conditions
    assert (stunned.name, stunned.rounds, stunned.helpless) == ("stunned", 2, True)


def test_the_log_keeps_the_old_name(table):
    assert table.say("set #1 name Dernhelm").log[-1] == "Éowyn is now called Dernhelm."


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ogremoch", "Ogrémoch"),
        ("odo", "Sir Odo"),
        ("soren", "Søren"),
        ("o’hara", "O'Hara"),
        ("ogrem*", "Ogrémoch"),
        ("orc 2", "Half-Orc 2"),
        ("og", "Og"),
    ],
)
def test_a_name_is_found_by_any_word_and_without_its_marks(typed, name):
    names = ("Ogrémoch", "Sir Odo", "Søren", "O'Hara", "Half-Orc 2", "Og")
    table = Table(encounter(*map(pc, names))).say(f"damage {typed} 1")
    assert [who.name for who in table.fight.order if who.life == 19] == [name]


def test_a_start_of_a_name_still_outranks_a_later_word():
    table = Table(encounter(pc("Sir Odo"), pc("Odovacar"), pc("Old Orc 2"))).say("damage odo 1")
    assert table["Odovacar"].life == 19
    table.refuses("damage orc 2", "damage WHO N")
    assert complete_line(table.session, "heal orc") == ["heal Old Orc 2"]


def test_the_library_is_searched_by_any_word(table):
    assert "Bandit chief" in table.say("add chief").names


def test_damage_counts_every_labelled_term(table):
    assert table.say("damage #1 d1+3 slashing + 2d1 fire", "damage #1 d1 cold")["Éowyn"].life == 13
    table.refuses("damage #1 2d6 halved", "Cannot read")


def test_a_signed_number_is_no_duration():
    Table(DUEL).refuses("condition Kobold blessed +2", "as in: test \\+2")


def test_a_name_may_hold_at():
    assert "Man at Arms" in Table(DUEL).say("add Man at Arms str 9 dex 9 lp 9").names
