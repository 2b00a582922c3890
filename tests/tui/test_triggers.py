"""Traps, zones, aimed areas and the page of triggers on the fight screen."""

import re

from tests.support import d20, d20_foe, d20_pc, encounter, foe, on_map, pc
from tests.tui.driver import running
from tests.views.prepared import CONE, FOG, HALL, LAIR, trigger


async def test_the_cursor_tells_of_a_trap_which_then_takes_only_its_dice():
    async with running(LAIR, dice="table") as ui:
        assert "!! trap" in ui.screen
        await ui.type("→→→")
        assert "Enter: move to C1 and set off Pit" in ui.screen
        await ui.type("⏎4⏎")
        assert (ui.table.squares["Ann"], ui.table["Ann"].life) == ("C1", 16)
        assert "trap" not in ui.screen


async def test_the_page_disarms_arms_and_fires_and_ends_a_zone():
    async with running(LAIR, dice="table") as ui:
        await ui.type(":use Ann fog at E4⏎:triggers⏎d")
        assert "When party enters C1:C2: 1d6 damage" in ui.screen
        assert not ui.fight.triggers[0].armed
        await ui.type("a↓d")
        assert (ui.fight.triggers[0].armed, ui.fight.zones) == (True, ())
        await ui.type("fWyrm⏎3⏎")
        assert ui.table["Wyrm"].life == 17


async def test_the_page_lists_the_armed_first_and_its_key_needs_a_trigger():
    async with running(encounter(pc("Ann"), foe("Orc")), size=(160, 40)) as ui:
        before = ui.screen
        await ui.type("!")
        assert (ui.screen, "triggers" in before) == (before, False)
        await ui.type(":arm Bell when round 5 damage 1 on Ann⏎:arm Gong when Orc drops heal 1⏎")
        assert "! triggers" in ui.screen
        await ui.type(":disarm Bell⏎!")
        assert ui.screen.index("Gong") < ui.screen.index("Bell")


async def test_an_area_is_aimed_with_the_cursor_and_shows_its_squares_when_typed():
    ann = pc("Ann", at="A3", dex=14, abilities=[CONE, FOG])
    async with running(on_map(HALL, ann, foe("Orc", at="C3"), foe("Imp", at="I1"))) as ui:
        await ui.type(":use Ann fog at F3")
        assert (ui.screen.count("×"), "fog at F3 catches nobody" in ui.screen) == (5, True)
        await ui.type("⎋vc")
        assert "flame at C3 catches Orc" in ui.screen
        assert "Average damage 3.5" in ui.screen
        await ui.type("←←↑")
        assert "flame at A2 catches nobody" in ui.screen
        await ui.type("⇥⇥")
        assert "flame at I1" in ui.screen


async def test_the_menu_starts_on_a_suggested_square():
    foes = foe("Orc", at="F3"), foe("Imp", at="H3")
    async with running(on_map(HALL, pc("Ann", at="A3", dex=14, abilities=[FOG]), *foes)) as ui:
        await ui.type("v")
        assert "use fog at G3, on Orc and Imp" in ui.screen
        await ui.type("c↑⏎")
        assert ui.fight.battlefield.describe(ui.fight.zones[0].area.starts[0]) == "G2"


async def test_the_line_marks_traps_and_zones_and_an_area_is_aimed_along_it():
    snare = trigger("Snare", "reaches 15", damage=1)
    text = encounter(pc("Ann", dex=14, abilities=[FOG]), foe("Orc"), snare, distance=20)
    async with running(text, size=(100, 30)) as ui:
        await ui.type(["v", "c", "shift+left", "shift+left"])
        assert "fog at 10 m catches nobody" in ui.screen
        await ui.type("⏎")
        assert "! Snare 15 m  : fog 8 m to 12 m" in ui.screen
        (axis,) = [line for line in ui.screen.splitlines() if "::" in line]
        assert axis.index("●") < axis.index(":") < axis.index("!") < axis.index("▲")


async def test_a_large_one_is_a_box_and_is_found_on_any_of_its_squares():
    async with running(LAIR.replace("H4", "B4")) as ui:
        await ui.type(":condition Wyrm flying⏎→→↓↓↓↓")
        assert ("Wy─┐" in ui.screen, "└^^┘" in ui.screen) == (True, True)
        assert "C5 Wyrm" in ui.screen


async def test_a_trigger_that_asks_fits_80_columns_and_takes_one_key():
    name = "The chief of the bandits"
    parley = trigger("A parley under the old oak", f"{name} half life", ask=True, do=["flee foes"])
    async with running(encounter(pc("Ann"), foe(name), parley)) as ui:
        await ui.type(":damage chief 10⏎")
        assert "A parley under the old oak   Space: yes   n no" in ui.screen
        assert "Then: flee foes" in ui.screen
        await ui.type("n")
        assert ui.table[name].status == "active"
        await ui.type("u ")
        assert ui.table[name].status == "fled"


async def test_the_notes_show_at_the_start_above_a_long_opening_and_on_the_sheet():
    foes = [d20_foe(name) for name in ("Orc", "Imp", "Rat", "Bat", "Elk", "Ape", "Owl")]
    async with running(d20(d20_pc("Ann"), *foes, notes="They want the mule.")) as ui:
        assert "Notes: They want the mule." in ui.screen
        await ui.type("i")
        assert "Notes: They want the mule." in ui.screen


async def test_a_fliers_blow_on_its_turn_is_aimed_with_no_band():
    bat = foe("Bat", at="B1", dex=14, conditions=["flying"])
    async with running(on_map(HALL, pc("Ann", at="A1"), bat)) as ui:
        await ui.type("na→")
        assert ("Bat → Ann, 1.5 m" in ui.screen, "band" in ui.screen) == (True, False)


async def test_a_move_into_a_zone_says_so():
    text = on_map("........ ........", pc("Ann", at="A1"), foe("Orc", at="H2", abilities=[FOG]))
    async with running(text, dice="table") as ui:
        await ui.type(":use Orc fog at D1⏎→")
        assert ("Enter: move" in ui.screen, "enter fog" in ui.screen) == (True, False)
        await ui.type("→")
        assert "Enter: move to C1 and enter fog" in ui.screen


async def test_the_page_tells_gone_off_from_disarmed():
    bell = trigger("Bell", "round 5", do=["say Take the gold.", "say Run"])
    gong = trigger("Gong", "round 6", do=["say Bong"], armed=False)
    async with running(encounter(pc("Ann"), foe("Orc"), bell, gong)) as ui:
        await ui.type(":trigger Bell⏎!")
        assert re.search(r"Bell +gone off(?s:.*)gold\. · say Run(?s:.*)Gong +not armed", ui.screen)
        await ui.type("ad")
        assert re.search("Bell +not armed", ui.screen)


async def test_a_landing_is_not_logged_as_the_gms_placing():
    text = on_map(".._.. .._..", pc("Ann", at="C1", conditions=["flying"]), foe("Orc", at="E2"))
    async with running(text) as ui:
        await ui.type(":clear Ann flying⏎:place Orc E1⏎")
        assert "Ann lands: C1 → " in ui.screen
        assert "Orc is placed: E2 → E1" in ui.screen
