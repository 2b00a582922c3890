"""`basic`, and which rules a roster gets."""

import pytest

from tests.support import Table, d20, entry, written
from tests.tui.driver import running, screen_lines
from tracker.content.encounters.files import read_encounter_file
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.views.prompt import prompt_for

ROSTER = """Character,Side,Health,AC,Init,Sanity,Spell slots
Vera,party,11,12,14,55,3/4
Cultist,foes,9,11,17,,
Ghoul,foes,13,13,,,
"""
SEANCE = d20(entry("party", "Vera", hp=9, Sanity=55), entry("foes", "Ghoul", hp=5), rules="basic")


def from_roster():
    table = Table(SEANCE)
    table.session = Session.start(read_encounter_file(written(ROSTER, "any.csv")), None, "table")
    return table


def test_a_roster_of_any_game_plays_with_initiative_typed_or_rolled():
    table = from_roster()
    assert (table.json["rules"], table.asked) == ("basic", "Ghoul initiative")
    assert table.say(25).names == ["Ghoul", "Cultist", "Vera"]
    assert table.say("condition Vera shaken 1", "", "", "").at == (2, "turn", "Ghoul")
    assert table["Vera"].conditions == ()
    assert table.say("damage Cultist, Ghoul 13").json["winner"] == "party"


@pytest.mark.parametrize(
    ("typed", "title", "value"),
    [
        ("sanity -3", "Sanity", "52"),
        ("Sanity +5", "Sanity", "60"),
        ("Sanity -2d1+1", "Sanity", "52"),
        ("Sanity +d1", "Sanity", "56"),
        ("Gear +1 sword", "Gear", "+1 sword"),
        ("Sanity 7", "Sanity", "7"),
        ("Sanity =-3", "Sanity", "-3"),
        ("spell slots -1", "Spell slots", "2/4"),
        ("Mood grim and cold", "Mood", "grim and cold"),
    ],
)
def test_set_changes_further_columns(typed, title, value):
    table = from_roster().say(f"set Vera {typed}").restart()
    assert table.json["combatants"][1]["stats"][title] == value


def test_what_it_refuses():
    table = from_roster().say(1)
    table.refuses("set Ghoul Sanity -3", "Ghoul has no number for Sanity")
    table.refuses("set Vera Sanity -3 or so", "Cannot read")
    table.refuses("set Vera Health -3", "damage WHO 3")
    table.refuses("set Vera Santy 3", 'Did you mean "Sanity"')
    table.refuses("attack Vera", "The basic rules have no attack")


def test_a_roster_with_dex_stays_adventure_unless_the_rules_are_chosen():
    path = written("name,hp,ac,str,dex\nOgre,59,11,19,8\n", "ogre.csv")
    assert "--rules d20" in read_encounter_file(path).warnings[0]
    assert read_encounter_file(path, "d20").entries[0].sheet.ac == 11
    with pytest.raises(Refusal, match='Did you mean "dex"'):
        read_encounter_file(written("name,hp,str,dexx\nOgre,59,19,8\n", "slip.csv"))


async def test_it_shows_its_columns_and_no_room_for_odds():
    async with running(SEANCE) as ui:
        assert ("Sanity 55" in ui.screen, "Range" in ui.screen, "forecast" in ui.screen) == (
            True,
            False,
            False,
        )
        assert "Space: end the turn" in screen_lines(ui.app)[-2]


def test_a_roster_with_no_sides_is_told_how_to_get_them():
    path = written("name,hp,ac,init\nAnn,10,12,3\nOrc,5,11,9\n", "flat.csv")
    session = Session.start(read_encounter_file(path), None, "table")
    assert "set NAME side party, or a side column" in prompt_for(session).about
