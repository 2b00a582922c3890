"""The fight screen while the party explores."""

from tests.exploring.test_rooms import vault
from tests.exploring.test_walking import FOES, PARTY, ROOMS
from tests.support import foe, on_map, pc, written
from tests.tui.driver import running
from tracker.content.encounters.files import read_encounter_file
from tracker.content.library.library import Library
from tracker.tui.builder import sources
from tracker.tui.builder.add_list import AddList
from tracker.tui.builder.screen import BuilderScreen
from tracker.views.lines import plain

DUNGEON = "explore = true\n" + on_map(ROOMS, *PARTY, *FOES)


async def test_the_cursor_shows_where_the_walk_stops_and_enter_takes_it():
    async with running(DUNGEON, size=(120, 40)) as gm:
        assert "Order of march" in gm.screen
        assert "Rat" not in gm.screen
        await gm.type(["right"] * 6)
        assert "stops at G3 for Rat 1" in gm.screen
        await gm.type(["enter"])
        assert (gm.table.squares["Ann"], gm.fight.round) == ("G3", 1)
        assert "X surprise" in gm.screen
        await gm.type("Xy")
        assert [each.name for each in gm.table["Rat 1"].conditions] == ["surprised"]


async def test_the_builder_shows_a_dungeon_and_goes_from_room_to_room():
    async with running() as gm:
        gm.app.push_screen(BuilderScreen(read_encounter_file(written(vault()))))
        await gm.settle()
        assert "asleep" not in gm.screen
        await gm.type("mn")
        assert "D4 floor · Room 7" in gm.screen


async def test_the_map_shows_both_sides_as_a_fight_opens_and_is_centred_after_an_undo():
    passage = " ".join(["###", *["#.#"] * 19, "#+#", *["#.#"] * 19, "###"])
    sides = pc("Ann", at="B18"), foe("Rat", at="B26")
    async with running("explore = true\n" + on_map(passage, *sides)) as gm:
        model = gm.app.controller.model
        at_first = model.map_view
        await gm.type([":", *"move B25", "enter"])
        assert (gm.table.squares["Ann"], gm.fight.round) == ("B21", 1)
        assert {21, 26} <= set(model.map_view.rows)
        await gm.type("u")
        assert model.map_view == at_first


def test_the_builder_lists_any_creature_for_the_party_once_it_is_searched_for(monkeypatch):
    encounter, shown = read_encounter_file(written(DUNGEON)), []
    monkeypatch.setattr(sources, "party_sources", lambda _: [])
    picker = AddList(encounter, Library(encounter.ruleset), True, print)
    picker.show_rows = lambda rows, chosen: shown.append([plain(line) for line, _ in rows])
    picker._search("")
    picker._search("knight")
    assert ["Knight" in each for each in shown] == [False, True]


async def test_the_selected_card_can_walk_alone():
    async with running(DUNGEON) as gm:
        await gm.type(["j", "up", "a", "enter"])
        assert [gm.table.squares[name] for name in ("Ann", "Bo", "Cy")] == ["D3", "D2", "B3"]
        await gm.type([":", *"move F3", "enter"])
        assert "Bo, Ann and Cy move to E3, F3, D3" in gm.screen
