import os
import re

from tests.support import DUEL, Table, encounter, foe, pc, written
from tests.tui.driver import running
from tracker.config.settings import Settings, read_settings
from tracker.content.encounters.files import example_files, read_encounter_file
from tracker.files import paths
from tracker.saves.catalog import saved_fights


def saved(*lines):
    table = Table(DUEL).say(*lines)
    table.session.close()
    return table.session.journal.path


async def test_the_examples_cover_both_rulesets_and_start():
    async with running() as ui:
        assert "adventure" in ui.screen
        assert "pool" in ui.screen
        await ui.type("↓⏎ ")
        assert ui.app.controller.model.session.history.can_undo


async def test_one_key_resumes_and_an_unreadable_save_hides_no_other():
    written("nonsense", paths.saves_folder() / "broken [b].jsonl")
    saved("damage Kobold 2")
    async with running() as ui:
        await ui.until("unreadable")
        assert "broken [b]" in ui.screen
        assert "round 1" in ui.screen
        await ui.type("r")
        assert ui.fight.combatants[2].life == 4


async def test_rename_copy_and_delete_asking_first():
    saved()
    async with running() as ui:
        await ui.until("round 1")
        await ui.type("eOrc [/ night⏎")
        await ui.until("Orc [/ night")
        await ui.type("cx⏎")
        assert len(saved_fights()) == 2
        await ui.type("xyy")
        assert len(saved_fights()) == 1


async def test_a_damaged_save_is_offered_as_a_copy():
    path = saved("damage Kobold 1", "damage Kobold 2", "note x")
    path.write_bytes(damaged := path.read_bytes().replace(b"Kobold 2", b"Kobold 9"))
    async with running() as ui:
        await ui.type("⏎")
        assert "Line 4 is damaged" in ui.screen
        await ui.type("y")
        assert (ui.fight.combatants[2].life, path.read_bytes()) == (5, damaged)


async def test_building_saving_playing_and_carrying_on():
    async with running() as ui:
        await ui.type("n⏎p⏎Ida↓↓↓↓↓40⏎")
        await ui.type("fgob⏎→→]oRaid↓20⏎w⏎")
        encounter = read_encounter_file(paths.encounters_folder() / "raid.toml")
        ida, goblins = encounter.entries
        assert all(8 <= score <= 18 for score in (ida.sheet.str, ida.sheet.dex, ida.sheet.knw))
        assert (ida.basics.lp, goblins.basics.count, goblins.basics.at) == (40, 3, 12)
        await ui.type("sd30⏎:end party⏎:end⏎>⏎fwolf⏎zs")
        ida, wolf = ui.fight.order
        assert (ida.name, wolf.name) == ("Ida", "Wolf")
        assert 11 <= ida.life <= 16
        assert len(saved_fights()) == 2


async def test_the_form_checks_as_you_type_and_enter_twice_adds_once():
    async with running() as ui:
        await ui.type("n↓⏎pnew⏎Bo↓x")
        assert 'Strength: "x" is not a whole number' in ui.screen
        await ui.type("⏎⌫3⏎2⏎⏎⏎9⏎⏎⎋")
        assert [entry.basics.name for entry in ui.app.screen.encounter.entries] == ["Bo"]


async def test_a_named_party_is_offered_again():
    async with running() as ui:
        await ui.type("n⏎p⏎Ida⏎⏎⏎⏎⏎⏎PThe Bold⏎⎋yn⏎pbold⏎")
        assert [entry.basics.name for entry in ui.app.screen.encounter.entries] == ["Ida"]


async def test_the_builder_shows_the_forecast():
    async with running() as ui:
        ui.app.settings.forecast = True
        await ui.type("n⏎pBo str 9 dex 9 lp 9⏎fdragon⏎")
        await ui.until("deadly · party <1% to win")


async def test_escape_from_the_next_fight_returns_to_this_one():
    async with running(DUEL) as ui:
        await ui.type(">")
        assert "not over yet" in ui.screen
        await ui.type(":auto⏎>⎋u")
        assert ui.table.at == (1, "test", None)


async def test_an_own_encounter_is_saved_where_it_came_from():
    path = written(DUEL, paths.encounters_folder() / "den.toml")
    async with running() as ui:
        await ui.type("↓e↑→w⏎→w⏎")
        assert read_encounter_file(path).entries[1].basics.count == 3
        assert list(path.parent.glob("*.toml")) == [path]


async def test_the_lists_still_show_on_a_tiny_screen():
    saved()
    async with running(size=(40, 10)) as ui:
        await ui.until("» Test")
        await ui.type("n⏎fgob⏎")
        assert "» Goblin" in ui.screen


async def test_paging_a_list_that_has_just_changed():
    async with running() as ui:
        ui.app.screen.reload()
        ui.app.screen.choices.action_page_down()
        assert ui.app.screen.choices.chosen.path.stem == "wyrm"


async def test_the_builder_asks_before_it_replaces_an_edit_made_elsewhere():
    path = written(DUEL, paths.encounters_folder() / "den.toml")
    async with running() as ui:
        await ui.type("↓e↑→")
        path.write_text(edited := f"{DUEL}# Added elsewhere.\n")
        await ui.type("w⏎")
        assert "changed elsewhere" in ui.screen
        await ui.type("n")
        assert path.read_text() == edited
        await ui.type("w⏎y")
        assert read_encounter_file(path).entries[1].basics.count == 2
        assert (path.parent / "earlier" / "den.toml").read_text() == edited


async def test_editing_a_sheet_keeps_its_comment_and_its_from():
    text = '# The boss.\n[[foes]]\nfrom = "Goblin"\nconditions = ["cursed"]\n'
    path = written(f'rules = "adventure"\n{text}', paths.encounters_folder() / "den.toml")
    async with running() as ui:
        await ui.type("↓e↓⏎Grix⏎w⏎")
        assert path.read_text().endswith(f'{text}name = "Grix"\n')


async def test_old_saves_are_in_the_search_list_and_a_picker_ignores_marks():
    data = saved().read_bytes()
    for number in range(30):
        os.utime(written(data, paths.saves_folder() / f"été-{number}.jsonl"), (number, number))
    async with running(size=(80, 40)) as ui:
        assert "Older fights… (11)" in ui.screen
        await ui.type("↓" * 22 + "⏎ete-3⏎⏎")
        assert ui.app.controller.model.session.journal.path.name == "été-3.jsonl"


async def test_the_first_fight_asks_once_who_rolls():
    async with running(settings=Settings(forecast=False)) as ui:
        await ui.type("↓⏎")
        assert "Who rolls the dice?" in ui.screen
        await ui.type("↓⏎")
        assert (ui.fight.dice_mode, "D players roll" in ui.screen) == ("players", True)
    async with running(settings=read_settings()) as ui:
        await ui.type("↓↓⏎")
        assert ui.fight.dice_mode == "players"


async def test_home_previews_the_highlighted_fight_with_its_forecast():
    saved("damage Kobold 2", "set Warrior level 60")
    async with running(settings=Settings()) as ui:
        await ui.until("easy · party >99%")
        assert "Round 1, Warrior against Kobold" in ui.screen
        assert re.search(r"Kobold .* 4/6", ui.screen)


async def test_a_sheet_shows_six_fields_and_takes_gear_by_any_word_or_from_a_list():
    async with running() as ui:
        await ui.type("n⏎pnew⏎Bo⏎14⏎12⏎axe")
        assert "battle axe  reach 1, damage 3" in ui.screen
        assert "Level" not in ui.screen
        await ui.type("⏎ mail⏎⏎15↓")
        assert "Level" in ui.screen
        await ui.type("↓↓↓↓↓ potion⏎, wa⏎")
        (entry,) = ui.app.screen.encounter.entries
        assert (entry.sheet.weapon.name, entry.sheet.armour.name) == ("battle axe", "mail")
        assert [each.name for each in entry.basics.abilities] == ["potion", "war cry"]
        assert "battle axe 2d6+5" in ui.screen


async def test_the_builder_offers_the_reading_of_a_shot_in_words_and_sets_formation():
    async with running() as ui:
        await ui.type("n⏎o" + "↓" * 10 + " ")
        assert "just reach the difficulty" in ui.screen
        await ui.type("↓⏎⏎")
        options = ui.app.screen.encounter.options
        assert (options.dex_roll, options.tactics) == ("target", "formation")


async def test_enter_after_the_name_of_a_rolled_character_goes_on_to_its_strength():
    async with running() as ui:
        await ui.type([*"n⏎p⏎Ida⏎3⏎4", "ctrl+s"])
        (ida,) = ui.app.screen.encounter.entries
        assert (ida.basics.name, ida.sheet.str, ida.sheet.dex) == ("Ida", 3, 4)


async def test_the_add_list_takes_a_sheet_in_one_line_and_hands_half_of_one_to_the_form():
    async with running() as ui:
        await ui.type("nd20⏎pHild ac 18 hp 44⏎fgoblin x4⏎pWolf ac 12")
        assert "hp is missing" in ui.screen
        assert "» A new sheet: Wolf…" in ui.screen
        await ui.type("⏎⏎⏎⏎9⏎")
        assert [
            (each.basics.name, each.basics.count, each.sheet.ac, each.basics.lp)
            for each in ui.app.screen.encounter.party()
        ] == [("Hild", 1, 18, 44), ("Wolf", 1, 12, 9)]
        goblins = ui.app.screen.encounter.entries[1]
        assert (goblins.basics.name, goblins.basics.count, goblins.in_party) == ("Goblin", 4, False)


async def test_a_sheet_takes_starting_conditions_and_keeps_the_effects_of_those_it_has():
    cursed = {"name": "cursed", "effects": {"test": -2}}
    text = encounter(foe("Bat", conditions=[cursed]))
    written(text, paths.encounters_folder() / "den.toml")
    async with running() as ui:
        await ui.type("↓e↓⏎")
        form = ui.app.screen
        assert "Conditions" not in ui.screen
        form._focus(next(field for field in form._fields if field.key == "conditions"))
        await ui.type(["end", *", fly⏎"])
        (bat,) = ui.app.screen.encounter.entries
        assert [each.as_written() for each in bat.basics.conditions] == [cursed, "flying"]


async def test_what_is_not_played_is_named_at_home_in_the_builder_and_on_the_forecasts_page():
    text = encounter(pc("A", dex=60), foe("Imp", count=2, not_played=["Gloom"]))
    written(text, paths.encounters_folder() / "den.toml")
    async with running(size=(140, 30)) as ui:
        for keys in ("↓", "e", "sF"):
            ui.app.settings.forecast = keys == "sF"
            await ui.type(keys)
            await ui.until("not in the forecast. Imp: Gloom.")


async def test_one_key_balances_the_fight_and_undo_takes_it_back(monkeypatch):
    monkeypatch.setattr("tracker.tui.builder.tuner.fresh_seed", lambda: 1)
    text = encounter(pc("A", lp=1), foe("B", lp=1))
    written(text, paths.encounters_folder() / "den.toml")
    async with running() as ui:
        await ui.type("↓e")
        builder, before = ui.app.screen, ui.app.screen.encounter
        await ui.type("b23")
        await ui.until("│ » ")
        await ui.type("⏎")
        assert "u takes it back" in ui.screen
        assert builder.encounter.entries[1:] != before.entries[1:]
        await ui.type("u")
        assert builder.encounter == before


async def test_no_name_is_cut_at_home_on_the_smallest_usual_screen():
    async with running(size=(80, 24)) as ui:
        for path in example_files():
            assert read_encounter_file(path).name in ui.screen


async def test_removing_and_undoing_keep_the_cursor_by_the_row():
    text = encounter(pc("Ann"), pc("Bo", weapon="sword"), foe("Orc"), foe("Rat"))
    written(text, paths.encounters_folder() / "den.toml")
    async with running() as ui:
        await ui.type("↓e")
        marked = [line[:20].split()[1] for line in ui.screen.splitlines() if "· unarmed" in line]
        assert marked == ["Ann"]
        for keys, chosen in (("↑x", "Orc"), ("x", "Add…"), ("uu", "Rat"), ("↑↑↑x", "Ann")):
            await ui.type(keys)
            assert f"» {chosen}" in ui.screen


async def test_the_rules_line_up_and_a_new_sheet_says_unarmed_and_cuts_no_hint():
    async with running() as ui:
        await ui.type("n")
        assert "» adventure      The default" in ui.screen
        assert "  three-actions  Three" in ui.screen
        await ui.type("⏎p")
        assert "weapon NAME" in ui.screen
        await ui.type("⇥")
        assert "unarmed (type" in ui.screen
        assert re.search(r"↓ \w.* and \d+ more ", ui.screen)
