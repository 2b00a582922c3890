"""The map on the fight screen and in the builder."""

import pytest

from tests.support import BOW, CELLAR, foe, on_map, pc
from tests.tui.driver import running, screen_lines
from tracker.content.encounters.files import read_encounter_file
from tracker.files import paths

HALL = "......... " * 5


def cell_of(ui, text):
    lines = screen_lines(ui.app)
    below_title = next(y for y, line in enumerate(lines) if "Range" in line) + 1
    y = next(y for y in range(below_title, len(lines)) if text in lines[y][40:])
    return lines[y].rindex(text), y


async def test_the_cursor_shows_the_metres_the_lock_and_the_odds_and_enter_moves():
    async with running(on_map(HALL, pc("Ann", at="A1", move=4), foe("Orc", at="D3"))) as ui:
        await ui.type("↓→→")
        for said in ("3.6 of 4 m", "move to C2 and lock with Orc", "Ann is 50% likely to hit Orc"):
            assert said in ui.screen
        await ui.type("⏎")
        assert ui.table.squares["Ann"] == "C2"


async def test_toward_a_far_square_it_goes_as_far_as_it_gets():
    async with running(on_map(HALL, pc("Ann", at="A1", move=4), foe("Orc", at="I5"))) as ui:
        await ui.type(["right", "shift+right"])
        assert "9 m on foot" in ui.screen
        await ui.type("⏎")
        assert ui.table.squares["Ann"] == "C1"


async def test_a_click_points_and_a_second_moves():
    async with running(on_map(HALL, pc("Ann", at="A1", move=4), foe("Orc", at="I5"))) as ui:
        x, y = cell_of(ui, "An")
        step = (cell_of(ui, "Or")[0] - x) // 8
        await ui.pilot.click(offset=(x + step, y))
        assert "Enter: move to B1" in ui.screen
        await ui.pilot.click(offset=(x + step, y))
        assert ui.table.squares["Ann"] == "B1"


async def test_doors_terrain_and_placing_by_cursor_with_undo():
    async with running(on_map("..+....", pc("Ann", at="A1"), foe("Orc", at="G1"))) as ui:
        await ui.type("→→o" + "→tdrop⏎" + "j→→→p")
        assert (ui.fight.map.terrain.rows, ui.table.squares["Orc"]) == (("._'....",), "D1")
        await ui.type("uuu")
        assert ui.fight.map.terrain.rows == ("..+....",)


async def test_aiming_draws_the_line_of_sight_and_offers_only_those_in_sight():
    foes = foe("Orc", at="G1"), foe("Imp", at="G3")
    async with running(
        on_map("....... ####### .......", pc("Ann", at="A1", ranged=BOW), *foes)
    ) as ui:
        await ui.type("a↓")
        assert (ui.screen.count("∗"), "Enter: shoot Orc" in ui.screen) == (5, True)


async def test_a_large_map_scrolls_to_whoever_acts_and_one_key_enlarges_it():
    text = on_map(("." * 40 + " ") * 40, pc("Ann", at="A1"), foe("Orc", at="AN40", lp=9))
    async with running(text) as ui:
        assert "40 " not in ui.screen
        await ui.type("n")
        assert cell_of(ui, "Or")
        assert "40 " in ui.screen
        await ui.type("Z")
        assert "Combatants" not in ui.screen


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_space_alone_plays_the_whole_fight(size):
    async with running(CELLAR, size=size) as ui:
        for _ in range(30):
            await ui.type(" " * 20 if ui.table.session.question else "")
        assert ui.fight.phase == "over"


async def test_the_builder_paints_places_undoes_and_saves():
    async with running() as ui:
        await ui.type("↓e" + "mempty⏎")
        await ui.type("→v↓↓#" + "→~u" + "→⏎" + "#")
        assert "starts on E4" in ui.screen
        await ui.type("⎋w⏎")
        (path,) = paths.files_in(paths.encounters_folder(), ".toml")
        saved = read_encounter_file(path)
        assert [row[:6] for row in saved.map.rows[1:5]] == ["#.#...", "#.#...", "#.#...", "#....."]
        assert saved.entries[0].basics.at == "E4"
        await ui.type("s")
        assert ui.fight.map.terrain == saved.map


async def test_a_menu_with_nothing_to_aim_opens_while_a_shot_is_suggested():
    text = on_map(HALL, pc("Cy", ranged=BOW, at="A1"), foe("Orc", at="I1"))
    async with running(text) as ui:
        await ui.type("v")
        assert "something else" in ui.screen
