import asyncio
import re
import subprocess

import pytest
from rich.cells import cell_len
from textual import events

from tests.support import BRAWL, DUEL, MELEE, SKIRMISH, encounter, foe, pc
from tests.tui.driver import key_event, running, screen_lines
from tracker.config.settings import Settings, read_settings
from tracker.files import paths

TWELVE = encounter(pc("Hero", count=4), foe("Orc", count=8), distance=30)
PANES = ("Turn order", "Combatants", "Range", "Dice log")


@pytest.mark.parametrize("text", [SKIRMISH, MELEE], ids=["adventure", "pool"])
async def test_space_alone_plays_a_whole_fight(text):
    async with running(text) as ui:
        await ui.type(" " * 400)
        assert ui.table.json["phase"] == "over"
        assert f"Victory: {ui.fight.winner}." in ui.screen
        assert "Summary" in ui.screen
        await ui.type("u")
        assert all(title in ui.screen for title in PANES)


async def test_typed_dice_in_adventure():
    async with running(DUEL, "table") as ui:
        await ui.type("4 5⏎")
        assert "[4][5] +1 DEX +1 level +1 reach = 12" in ui.screen
        assert "Kobold's 2d6" in ui.screen
        await ui.type("5+5⏎6⏎")
        assert ui.table["Warrior"].life == 10


async def test_typed_dice_in_pool():
    async with running(BRAWL, "table") as ui:
        assert "Mike's 4d3" in ui.screen
        await ui.type("6⏎2,1⏎12⏎")
        assert ui.table["Pyro"].life == 21


@pytest.mark.parametrize(
    ("keys", "has_happened"),
    [
        ("d7⏎", lambda table: table["Hero 1"].life == 13),
        (" ", lambda table: table.at == (1, "move", "Hero 2")),
        ("+gob x4⏎", lambda table: table.names[-4:] == [f"Goblin {n}" for n in (1, 2, 3, 4)]),
        ("R", lambda table: table.at == (2, "move", "Hero 1")),
    ],
)
async def test_so_few_keys_do_it_and_one_undoes_it(keys, has_happened):
    async with running(TWELVE) as ui:
        assert not has_happened(ui.table)
        await ui.type(keys)
        assert has_happened(ui.table)
        await ui.type("u")
        assert not ui.table.session.history.can_undo


async def test_a_melee_exchange_takes_two_keys():
    async with running(encounter(pc("A", dex=60), foe("B"))) as ui:
        await ui.type("  ")
        assert (ui.table.at[0], ui.table["B"].life < 20) == (2, True)


async def test_any_of_twelve_is_selected_in_three_keys_and_all_twelve_show():
    async with running(TWELVE) as ui:
        assert all(name in ui.screen for name in ui.table.names)
        assert all(title in ui.screen for title in PANES)
        for number in range(12, 0, -1):
            await ui.type(f"#{number}")
            assert ui.app.controller.model.selected == number


async def test_a_burst_is_neither_lost_nor_reordered():
    async with running(TWELVE) as ui:
        await ui.type("d13⌫2⏎jd7⏎d5⎋n↓↓kh1⏎")
        assert [who.life for who in ui.fight.order[:3]] == [8, 13, 20]
        assert ui.table.at == (1, "move", "Hero 2")


async def test_a_preview_comes_before_enter_and_bad_input_stays_to_be_mended():
    async with running(DUEL) as ui:
        await ui.type("jd4")
        assert "Kobold: 6 → 2 LP" in ui.screen
        await ui.type("⎋:damge Kobold 1⏎")
        assert 'Did you mean "damage"?' in ui.screen
        await ui.type(["home", *"→→→a⏎"])
        assert ui.table["Kobold"].life == 5


async def test_completion_history_and_paste():
    async with running(DUEL) as ui:
        await ui.type(":dam⇥ko⇥1⏎:↑⏎")
        assert ui.table["Kobold"].life == 4
        ui.app.post_message(events.Paste("damage Kobold 3\n"))
        await ui.settle()
        assert ui.table["Kobold"].life == 4
        await ui.type("⏎")
        assert ui.table["Kobold"].life == 1


async def test_the_range_selector_moves():
    async with running(encounter(pc("A", move=6), foe("B"), distance=6)) as ui:
        await ui.type("→→→")
        assert "4 of 6 m, to 4 m · locks with B" in ui.screen
        await ui.type("←" * 20 + "⏎")
        assert ui.table["A"].position == -6
        await ui.type("→⏎")  # B stands on the right, so this is a shorter step toward A.
        assert ui.table["B"].position == 6 - 2


async def test_the_range_selector_aims():
    text = encounter(pc("A", dex=13, ranged="sling"), foe("G", count=2), distance=10)
    async with running(text, "table") as ui:
        assert "20% likely to hit" in ui.screen  # 43 in 216.
        assert "opposed" in ui.screen
        await ui.type("a↓→d+4 5⏎7⏎")
        assert ui.table.log[-3] == "A shoots at G 2"
        assert "+7 medium range +2 dark +1 GM = 17" in ui.table.log[-1]


async def test_a_choice_is_one_letter_and_the_footer_leaves_its_letters_out():
    async with running(
        encounter(pc("A"), foe("G", wounds=15, flees_below=4)), size=(160, 40)
    ) as ui:
        await ui.type("n")
        assert "r roll" not in screen_lines(ui.app)[-1]
        await ui.type("s")
        assert ui.table["G"].status == "surrendered"


async def test_help_and_palette():
    async with running(DUEL) as ui:
        await ui.type("?")
        assert "2d6 + DEX bonus + level + reach" in ui.screen
        await ui.type(["⎋", "ctrl+p", *"heal⏎⎋", "ctrl+p", *"fall⏎Kobold 4⏎"])
        assert ui.table["Kobold"].life < 6


async def test_the_log_scrolls_back_to_round_one():
    async with running(encounter(pc("A", armour=99), foe("B", armour=99))) as ui:
        await ui.type("R" * 30 + "{")
        assert "── Round 1 ──" in ui.screen
        await ui.type("}")
        assert "── Round 31 ──" in ui.screen


async def test_the_mouse_selects():
    async with running(TWELVE) as ui:
        await ui.pilot.click(offset=(45, 3 + 2))
        assert ui.app.controller.model.selected == 7


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_names_show_as_typed_with_borders_aligned(size):
    names = ["Orc [boss]", "Goblin [/", "竜王", "🐉", "Éowyn"]
    async with running(encounter(pc("A"), *map(foe, names)), size=size) as ui:
        await ui.type(":note \x1b[2Jhi⏎")
        assert all(name in ui.screen for name in names)
        assert {cell_len(line) for line in screen_lines(ui.app)} == {size[0]}
        await ui.type(":damage Goblin [/ x⏎")
        assert "\x1b" not in ui.screen


async def test_typed_text_outlives_a_resize_and_the_controls_stay():
    async with running(SKIRMISH) as ui:
        await ui.type(":note half")
        await ui.pilot.resize_terminal(40, 10)
        await ui.settle()
        assert ":note half" in ui.screen
        await ui.type("way⏎")
        assert "Note: halfway" in ui.screen
        assert "Space: move" in ui.screen


async def test_a_save_that_fails_is_a_warning_that_stays():
    async with running(DUEL) as ui:
        path = ui.table.session.journal.path
        path.unlink()
        path.mkdir()
        await ui.type(" jk")
        assert "NOT SAVED" in ui.screen
        await ui.type(":save other.jsonl⏎")
        assert "NOT SAVED" not in ui.screen


async def test_the_gms_keys_with_clashes_and_unknown_names_reported():
    keys = {"damage": ["h"], "undoo": ["z"], "heal": ["h", "ctrl+g"], "next": ["7"]}
    async with running(DUEL, size=(120, 40), settings=Settings(forecast=False, keys=keys)) as ui:
        for report in ('Did you mean "undo"', "both damage and heal", "reserved"):
            assert report in ui.screen
        await ui.type([*"h5⏎", "ctrl+g", *"1⏎"])
        assert ui.table["Warrior"].life == 8
        assert "h damage" in ui.screen


async def test_the_theme_is_remembered():
    async with running(DUEL) as ui:
        await ui.type("T")
        assert read_settings().theme == "high-contrast"
        assert ui.app.colours.theme.background == "#000000"


async def test_the_forecast_comes_by_itself_and_can_be_switched_off():
    async with running(encounter(pc("A", dex=60), foe("B")), settings=Settings()) as ui:
        await ui.until("party >99%")
        await ui.type("F")
        await ui.until("round 1")
        await ui.until(" fights, ±")
        for part in ("suggested moves", "±", "going down", "Ends in round"):
            assert part in ui.screen
        await ui.type("o⎋ ")
        assert "party >99%" not in ui.screen
        assert not read_settings().forecast


async def test_the_forecasts_process_ends_when_idle_and_comes_back(monkeypatch):
    monkeypatch.setattr("tracker.tui.forecaster._IDLE_SECONDS", 0)
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        "subprocess.Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    async with running(encounter(pc("A", dex=60), foe("B")), settings=Settings()) as ui:
        await ui.until("party >99%")
        (process,) = started
        await asyncio.to_thread(process.wait, 30)
        await ui.type(":set B level 50⏎")
        await ui.until("party <1%")


async def test_a_forecast_that_fails_does_not_disturb_the_fight(monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    async with running(DUEL, settings=Settings()) as ui:
        await ui.until("no forecast")
        await ui.type("d3⏎")
        assert ui.table["Warrior"].life == 9


async def test_the_odds_of_huge_pools_follow_the_key():
    async with running(encounter(pc("A", agl=20, str=20), foe("B", agl=20))) as ui:
        await ui.until("46% likely to hit")


async def test_a_key_writes_a_recap():
    async with running(DUEL) as ui:
        await ui.type("Emark⏎⏎")
        assert (paths.recaps_folder() / "test.md").read_text().startswith("# Test")


async def test_a_refused_roll_can_be_typed_anew_or_mended():
    async with running(DUEL, "table") as ui:
        await ui.type("13⏎4 5⏎5 7⏎⌫5⏎")
        assert ui.table.log[-1].endswith("= 13 Kobold hits Warrior")


async def test_the_preview_names_those_who_are_not_there_yet():
    async with running(DUEL) as ui:
        await ui.type("+g")
        assert "joins at 2 m" in ui.screen


async def test_word_keys_move_and_delete_in_the_line():
    async with running(DUEL) as ui:
        await ui.type([*":note the grey wolves", "ctrl+left", "ctrl+w", "ctrl+right", *" howl⏎"])
        assert ui.table.log[-1] == "Note: the wolves howl"


@pytest.mark.parametrize("key", ["left_shift", "caps_lock", "shift+num_lock", "ctrl+@", "f5"])
async def test_a_key_that_means_nothing_leaves_the_selector_open(key):
    async with running(encounter(pc("A", move=6), foe("B"), distance=30)) as ui:
        await ui.type(["←", "←", key, "⏎"])
        assert ui.table["A"].position == 4


async def test_rebound_keys_work_inside_modes():
    settings = Settings(forecast=False, keys={"left": ["y"], "down": ["v"], "step": ["z"]})
    text = encounter(pc("A", move=6), pc("B", ranged="sling"), foe("G", count=2), distance=30)
    async with running(text, "table", settings=settings) as ui:
        await ui.type("yyy")
        assert "y → how far" in ui.screen
        await ui.type("zavz")
        assert (ui.table["A"].position, ui.fight.attack.defender) == (3, ui.table["G 2"].id)


@pytest.mark.parametrize("text", [DUEL, BRAWL], ids=["adventure", "pool"])
@pytest.mark.parametrize("key", "fsxH")
async def test_no_stray_key_takes_anyone_out_but_enter_confirms(text, key):
    async with running(text) as ui:
        before = ui.fight.copy()
        await ui.type([key, key, key])
        assert ui.fight == before
        assert f" {before.order[0].name} " in screen_lines(ui.app)[-2]
        await ui.type("⏎")
        assert ui.fight != before


async def test_a_second_f_at_the_last_flight_check_is_harmless():
    async with running(
        encounter(pc("A"), foe("G", wounds=15, flees_below=4), foe("H", at=90))
    ) as ui:
        await ui.type("nnff ")
        assert (ui.table["G"].status, ui.table["A"].status) == ("fled", "active")


STALEMATE = encounter(
    pc("A", count=100, agl=2, str=1, hp=9_999), foe("B", count=100, agl=2, str=1, hp=9_999)
)


async def test_a_long_auto_shows_progress_and_escape_stops_it():
    async with running(STALEMATE) as ui:
        for key in ":auto⏎":
            ui.app.post_message(key_event(key))
        await ui.until("Playing round 2")
        await ui.type("⎋")
        assert "Stopped" in ui.screen
        assert not ui.table.session.history.can_undo
        await ui.type("d1⏎")
        assert ui.table["A 1"].life == 9_998


async def test_keys_typed_during_a_long_step_follow_it_in_order(monkeypatch):
    monkeypatch.setattr("tracker.tui.fight.model._SLICE_SECONDS", 1e-9)
    async with running(TWELVE) as ui:
        await ui.type("Rd3⏎")
        assert (ui.table.at, ui.table["Hero 1"].life) == ((2, "move", "Hero 1"), 17)


async def test_a_failure_to_draw_leaves_the_fight_playable(monkeypatch):
    monkeypatch.setattr("tracker.tui.fight.scene.range_pane", lambda *_: 1 / 0)
    async with running(DUEL, may_fail=True) as ui:
        await ui.type("d3⏎")
        assert "Warrior 9/12" in ui.screen
        assert len(list(paths.reports_folder().iterdir())) == 1


async def test_a_condition_named_like_a_range_is_drawn():
    async with running(encounter(pc("A", ranged="sling"), foe("Orc"), distance=9)) as ui:
        await ui.type(":condition Orc short range shot -2⏎")
        assert "beat 2d6+3" in ui.screen


async def test_the_card_shows_the_players_name_where_it_differs():
    async with running(
        encounter(pc("A"), foe("G", hidden=True, at=50), foe("G")), size=(120, 40)
    ) as ui:
        assert "seen as G " in ui.screen


async def test_more_names_may_follow_a_cards_key():
    async with running(DUEL) as ui:
        await ui.type("d, ko⇥2⏎c, Kobold prone⏎")
        assert [(who.life, len(who.conditions)) for who in ui.fight.order] == [(10, 1), (4, 1)]


async def test_what_follows_the_key_of_a_missing_command_is_no_hotkey():
    async with running(BRAWL) as ui:
        await ui.type("pnnn⏎")
        assert "The pool rules have no place." in ui.screen
        assert not ui.table.session.history.can_undo


async def test_a_second_f_does_not_finish_off_a_prisoner():
    async with running(encounter(pc("A"), foe("G"), foe("H"))) as ui:
        await ui.type(":surrender G⏎:morale H⏎ff")
        assert "Really finish off G?" in ui.screen
        assert (ui.table["G"].status, ui.table["H"].status) == ("surrendered", "fled")
        await ui.type("⏎")
        assert ui.table["G"].status == "dead"


async def test_n_only_declines():
    async with running(encounter(pc("A"), foe("G"), distance=20)) as ui:
        before = ui.fight.copy()
        await ui.type("xn")
        assert ui.fight == before


CASTERS = encounter(
    pc("Ann", weapon="dagger"),
    pc("Odo", wounds=12, abilities=["potion"]),
    pc("Wiz", level=3, abilities=["flame dart", "fireball"]),
    foe("Orc", count=6),
    distance=12,
)


async def test_a_potion_in_four_keys():
    async with running(CASTERS, dice="table") as ui:
        await ui.type("#2v⏎" + "7⏎")
        assert ui.table["Odo"].life == 8 + 7


async def test_a_spell_at_a_chosen_target_in_seven_keys():
    async with running(CASTERS, dice="table") as ui:
        await ui.type("#3v→→→⏎" + "9⏎2⏎=10⏎")
        assert [who.life for who in ui.fight.order[3:]] == [20, 20, 20, 10, 20, 20]


async def test_the_menu_shows_odds_uses_and_whom_an_area_would_catch():
    async with running(CASTERS) as ui:
        await ui.type("#2v")
        assert re.search(r"potion .*heals 7\.0 +1 left", ui.screen)
        await ui.type("⎋:place Ann 10⏎#3v2")
        assert "use fireball on Ann and Orc 1–6  It catches Ann, of its own side." in ui.screen


@pytest.mark.parametrize(
    ("keys", "logged"),
    [
        ("vt⏎", "Ann throws the dagger at Orc 1"),
        ("vg→⏎", "Ann guards Wiz"),
        ("vl", "Ann delays"),
        ("#3va", "Out of order: Wiz"),
        ("vsbars the door⏎", "Note: Ann: bars the door"),
        ("vnpotion⏎", "Ann has potion (1 left): heals 2d6"),
    ],
)
async def test_the_menus_other_actions(keys, logged):
    async with running(CASTERS) as ui:
        await ui.type(keys)
        assert logged in ui.table.log


async def test_amend_picks_a_roll_in_the_log_and_shows_what_would_change():
    async with running(encounter(pc("A"), foe("G")), dice="table") as ui:
        await ui.type("9⏎5⏎12⏎3⏎A↑2")
        assert "Amend A's damage [12 on 2d6]" in ui.screen
        assert "G 8 → 18 LP" in ui.screen
        await ui.type("⏎")
        assert (ui.table["G"].life, ui.table.asked) == (18, "G test")


async def test_a_doubled_key_answers_one_flight_check():
    hurt = foe("Orc", count=3, wounds=10, flees_below=4, holds=True)
    async with running(encounter(pc("Ann", holds=True), hurt, distance=50)) as driver:
        await driver.type("nff")
        assert [who.status for who in driver.fight.order[1:]] == ["fled", "active", "active"]
        assert "The same for Orc 2 (flee)?" in driver.screen
        await driver.type("⏎")
        assert [who.status for who in driver.fight.order[1:]] == ["fled", "fled", "active"]
