"""A One Page Dungeon's rooms, story and entrance, and the forecast of a whole dungeon."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.exploring.test_walking import FOES, PARTY, ROOMS, dungeon
from tests.support import Table, encounter, foe, on_map, pc, trigger, written
from tests.views.test_story import story
from tracker.content.encounters.files import read_encounter_file
from tracker.content.encounters.writer import write_encounter
from tracker.engine.battlefield.squares import square_name
from tracker.errors import Refusal
from tracker.odds.forecast import ForecastStart, play_many
from tracker.session.start import forecast_start
from tracker.views.maps import gm_picture
from tracker.views.players.table import players_picture, players_view
from tracker.views.prompt import describe_command

# The origin is K4. West of it lie a hall on H3:J5, a door on G4 and a round room on B2:F6.
VAULT = {
    "title": "The dry vault",
    "story": "Nobody has come back.",
    "rects": [
        {"x": 0, "y": 0, "w": 1, "h": 1},
        {"x": -3, "y": -1, "w": 3, "h": 3},
        {"x": -4, "y": 0, "w": 1, "h": 1},
        {"x": -9, "y": -2, "w": 5, "h": 5, "rotunda": True},
    ],
    "doors": [{"x": 0, "y": 0, "type": 3}, {"x": -4, "y": 0, "type": 1}],
    "columns": [{"x": -7.9, "y": -0.1}],
    "notes": [{"text": 'A "dry" font; [b] 2 keys.', "ref": "7", "pos": {"x": -6.5, "y": 0.5}}],
}


def vault(top="explore = true", *more):
    Path("vault.json").write_text(json.dumps(VAULT))
    sides = encounter(pc("Ann"), pc("Bo"), foe("Rat", at="C6", hidden=True), *more)
    return f'{top}\nmap = "{Path("vault.json").resolve().as_posix()}"\n{sides}'


def test_the_party_starts_at_the_entrance_and_the_gm_has_the_story():
    table = Table(vault())
    assert (table.squares["Ann"], table.fight.notes) == ("K4", "Nobody has come back.")
    assert "%" not in table.fight.map.terrain.tiles


def test_a_file_that_does_not_explore_takes_only_the_map():
    table = Table(vault(""))
    assert (table.fight.notes, table.fight.triggers) == ("", ())
    assert "%" in table.fight.map.terrain.tiles


def test_a_note_is_a_number_on_the_gms_map_and_is_told_as_the_party_enters():
    table = Table(vault())
    picture = gm_picture(table.fight, table.fight.map)
    numbered = [square_name(at) for at, token in picture.tokens.items() if token.text == "7"]
    assert (numbered, picture.traps) == (["D4"], frozenset())
    assert table.say("move D4").squares["Ann"] == "F4"
    assert any('A "dry" font; [b] 2 keys.' in line for line in table.log)
    assert len(players_picture(table.session.history).tokens) == 2


def room(name, squares, note="Dust."):
    return trigger(f"party enters {squares}", name=name, do=[f"note {note}"])


def test_the_room_in_which_the_party_starts_is_told_at_once_and_a_trap_there_is_not():
    table = dungeon(room("Hall", "C2:F4"), trigger("party enters B3", damage=2))
    assert (sum("Dust." in line for line in table.log), table["Cy"].life) == (1, 20)
    assert table.say("march Cy", "move F3").squares["Cy"] == "F3"


def test_rooms_stay_rooms_when_the_dungeon_is_over():
    fight = dungeon(room("Room 3", "M2:Q4")).say("end").fight
    picture = gm_picture(fight, fight.map)
    assert ("3" in [each.text for each in picture.tokens.values()], picture.traps) == (True, set())


def test_a_move_in_a_fight_enters_a_room():
    table = dungeon(room("Room 2", "H2:K4")).say("move J3")
    assert describe_command(table.session, table.session.stepper.suggested_command).endswith(
        "and enter Room 2"
    )


def test_the_title_names_an_encounter_that_has_no_name():
    text = vault()
    assert read_encounter_file(written(text)).name == "Test"
    unnamed = text.replace('name = "Test"', "")
    assert read_encounter_file(written(unnamed)).name == "The dry vault"


def test_the_story_tells_where_the_party_went():
    rooms = room("1. Hall", "B2:F4"), room("3. Orc's den", "M2:Q4", "Bones.")
    table = dungeon(*rooms).say("door L3", "move J3", "damage Rat* 3")
    table.say("damage Orc 3", "move P3")
    for_gm, for_players = story(table), story(table, for_players=True)
    assert "enters 3. Orc's den" in for_gm
    assert "Note on 3. Orc's den: Bones." in for_gm
    assert "finds a secret door at L3" in for_gm
    told = ("enters room 1", "secret door", "After the first fight", "enters room 3")
    assert sorted(told, key=for_players.index) == list(told)
    assert not any(secret in for_players for secret in ("Hall", "den", "Dust", "Bones"))


def test_a_room_that_is_removed_stays_so_when_the_encounter_is_saved():
    path = written(vault())
    write_encounter(replace(read_encounter_file(path), triggers=()), path)
    again = read_encounter_file(path)
    assert (again.triggers, again.entrance, again.explore) == ((), "K4", True)


def test_an_entrance_in_a_wall_is_refused():
    with pytest.raises(Refusal, match="entrance: Nobody can stand on A1"):
        Table(vault('entrance = "A1"'))


def test_the_players_know_nothing_of_sleepers():
    view = players_view(dungeon().session.history)
    assert ([each.name for each in view.combatants], view.now) == (["Ann", "Bo", "Cy"], "Exploring")


def test_the_forecast_walks_from_fight_to_fight_until_no_way_leads_on():
    kill = trigger("round 1", on="Rat*", damage=99)
    start = forecast_start(
        read_encounter_file(written("explore = true\n" + on_map(ROOMS, *PARTY, *FOES, kill)))
    )
    forecast = play_many(start, 1, range(3))
    # The Orc is behind a secret door.
    assert (forecast.fights_won, forecast.unreached, forecast.chance("party")) == ({1: 3}, 3, 1)


def test_once_foes_are_awake_the_forecast_is_of_their_fight():
    table = dungeon().say("move J3")
    assert not play_many(ForecastStart(table.fight, table.session.ruleset), 1, range(2)).fights_won
