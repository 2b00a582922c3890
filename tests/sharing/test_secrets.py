"""What the players must not learn from their pages."""

import pytest

from tests.sharing.fakes import SharedFight
from tests.sharing.twins import ROOMS, pages_in_order, twin_fights
from tests.support import LONG, Table, d20, d20_foe, d20_pc, encounter, foe, pc, trigger
from tests.views.seen import cards, story, told


@pytest.mark.parametrize("seed", range(200 if LONG else 4))
def test_the_pages_are_the_same_with_and_without_the_unseen(seed):
    plain, full = (pages_in_order(text, seed) for text in twin_fights(seed))
    assert len(plain) > 2
    assert full == plain


def test_on_an_unseen_turn_the_gms_narration_shows_and_the_banner_goes_on():
    entries = d20_pc("Ann", initiative=20, at="B2"), d20_pc("Bo", initiative=5, at="B3")
    foes = d20_foe("Rat", initiative=2, at="E4"), d20_foe("Sleeper", initiative=10, at="J2")
    table = SharedFight(d20(*entries, *foes, map=ROOMS))
    assert (table.page.view.now, table.page.view.next) == ("Ann", "Bo")
    view = table.say("next", "say A draught.").page.view
    assert (table.asked, view.now, view.next) == ("Sleeper turn", "Bo", "Rat")
    assert table.page.story[-1][0].text == "A draught."


def test_the_banner_names_a_death_save_and_initiative():
    table = SharedFight(
        d20(d20_pc("Ann"), d20_pc("Bo", initiative=2), d20_foe("Orc", initiative=9))
    )
    assert table.page.view.now == "Ann: initiative"
    assert table.say(1, "damage Ann 30", "next", "next").page.view.now == "Ann: death save"


@pytest.mark.parametrize("rules", ["d20", "pool"])
def test_a_saves_difficulty_is_not_told(rules):
    curse = {"name": "hex", "condition": "cursed", "save": "str", "difficulty": 17, "range": 99}
    if rules == "d20":
        text = d20(d20_pc("Ann", initiative=1), d20_foe("Hag", initiative=2, abilities=[curse]))
    else:
        text = encounter(pc("Ann", agl=2), foe("Hag", agl=3, abilities=[curse]))
    phone = (table := SharedFight(text)).seat("Ann")
    table.say("use Hag hex on Ann")
    assert "17" not in phone.seat.roll.about
    phone.answer("3")
    assert "Ann fails the STR save" in story(table)
    assert "17" not in phone.receipt


def test_a_foe_who_has_fled_recovers_unseen():
    table = Table(encounter(pc("Ann"), foe("Orc", wounds=15), foe("Imp")))
    assert "Orc flees" in told(table, "set Orc status fled")
    before = cards(table)["Orc"]
    assert (told(table, "heal Orc 15", "condition Orc calm"), cards(table)["Orc"]) == ([], before)


def test_a_hidden_foe_flees_untold():
    spy = foe("Spy", hidden=True)
    table = SharedFight(
        encounter(pc("Ann"), foe("Orc"), spy, trigger("Orc is hurt", do=["flee Spy"]))
    )
    assert table.say("damage Orc 1")["Spy"].status == "fled"
    assert "Spy" not in repr(table.say("auto").page)


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ({"conditions": ["disguised secret"]}, "note so"),
        ({"conditions": [{"name": "disguised", "secret": True}]}, "note so"),
        ({"conditions": ["disguised secret"]}, "condition Orc disguised 3"),
        ({}, "condition Orc disguised secret"),
        ({}, "condition Orc disguised 3 secret"),
        ({"abilities": ["veil condition disguised secret range 0"]}, "use Orc veil"),
    ],
)
def test_a_secret_condition_is_the_gms_alone(fields, line):
    table = SharedFight(encounter(pc("Ann"), foe("Orc", **fields))).say(line)
    assert [each.name for each in table.restart()["Orc"].conditions] == ["disguised"]
    assert cards(table)["Orc"].conditions == []
    assert "disguised" not in str(story(table.say("clear Orc disguised")))
    assert told(table, "condition Orc disguised") == ["Orc is disguised"]


def test_a_save_does_not_name_the_secret_condition_that_it_would_end():
    table = SharedFight(d20(d20_pc("Ann", initiative=20), d20_foe("Hag", initiative=2)))
    phone = table.seat("Ann")
    table.say("condition Ann cursed secret save ends wis 15", "next")
    assert "cursed" not in repr(table.page)
    assert phone.answer("3") == ""
    assert "Ann fails the WIS save" in story(table)
    assert "cursed" not in repr(table.page)


def test_an_alias_is_the_players_name_until_the_gm_clears_it():
    table = SharedFight(encounter(pc("Ann"), foe("Vex", known_as="Hooded figure")))
    table.say("damage Vex 2", "set Vex name Lady Vex")
    assert "Vex" not in repr(table.page)
    assert story(table.restart())[-1] == "Hooded figure takes 2 damage"
    assert told(table, "set Lady known_as none") == ["Hooded figure is now called Lady Vex"]
    assert told(table, "set Lady known_as Crow") == ["Lady Vex is now called Crow"]


def test_a_triggers_damage_is_worded_by_its_cause():
    spikes = {"name": "spikes", "when": "is hurt", "on": "Ann", "damage": 1}
    table = Table(encounter(pc("Ann"), foe("Orc", abilities=[spikes])))
    assert told(table, "damage Orc 2")[-1] == "Ann takes 1 damage from spikes"


def test_the_pages_story_leaves_out_plain_moves():
    table = SharedFight(encounter(pc("Ann"), foe("Orc"), distance=20)).say("move 2")
    assert (story(table)[-1], len(table.page.story)) == ("Ann moves to 2 m", 1)
