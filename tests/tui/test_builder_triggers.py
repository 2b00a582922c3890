"""Notes, triggers and large creatures in the builder and on the home screen."""

from tests.support import foe, on_map, pc, written
from tests.tui.driver import running
from tracker.content.encounters.files import read_encounter_file
from tracker.engine.combatants.abilities import Ability
from tracker.files import paths

PIT = '# Deep.\n[[triggers]]\nname = "Pit"\nwhen = "Ann enters E2"\ndamage = 2\n'


def den(more=""):
    ogre = foe("Ogre", size=2, at="G1", abilities=["fire breath"])
    text = on_map("........ ........ ..#.....", pc("Ann", at="A1"), ogre)
    return written(text + more, paths.encounters_folder() / "den.toml")


async def test_a_trigger_and_notes_are_made_checked_saved_and_removed():
    path = den()
    async with running() as ui:
        await ui.type("↓etPit⏎Anx enters E2")
        assert 'When: Unknown combatant "Anx"' in ui.screen
        await ui.type("⌫" * 11 + "n enters E2⏎⏎⏎⏎say Crack↓act Orge")
        assert 'and: "act Orge"' in ui.screen
        await ui.type("⌫⌫⌫gre⏎o↓↓↓Dark.⏎w⏎")
        saved = read_encounter_file(path)
        pit = Ability(name="Pit", when="Ann enters E2", do=("say Crack", "act Ogre"))
        assert (saved.triggers, saved.notes) == ((pit,), "Dark.")
        await ui.type("⎋")
        assert "✎ Dark." in ui.screen
        assert "Triggers: Pit" in ui.screen
        await ui.type("e↓x↓xw⏎")
        saved = read_encounter_file(path)
        assert (saved.triggers, saved.notes, len(saved.entries)) == ((), "", 2)


async def test_an_entrys_ability_is_given_a_when_that_only_starts_like_an_example():
    den()
    async with running() as ui:
        await ui.type("↓e↑t↓↓⏎↓round 1⏎")
        (breath,) = ui.app.screen.encounter.entries[1].basics.abilities
        assert (breath.when, breath.damage, breath.recharge) == ("round 1", "6d6", 6)
        assert "» Ogre: fire breath · round 1" in ui.screen


async def test_no_change_breaks_a_trigger_in_silence():
    path = den(PIT)
    async with running() as ui:
        await ui.type("↓e↑↑↑⏎Bea⏎")
        assert "Pit · Bea enters E2" in ui.screen
        await ui.type("xw⏎")
        assert "! Pit" in ui.screen
        assert "Not saved" in ui.screen
        await ui.type("uw⏎mmclearing⏎")
        assert "Check the places in Pit" in ui.screen
        assert PIT.replace("Ann", "Bea") in path.read_text()


async def test_a_large_creature_goes_only_where_it_fits():
    den()
    async with running() as ui:
        await ui.type("↓e↑m⏎")
        assert "Ann starts on A1" in ui.screen
        await ui.type("→↓⏎")
        assert "B2:C3, and that is not all floor" in ui.screen
        await ui.type("→→⏎→↓#")
        assert "Ogre starts on E3" in ui.screen
        await ui.type("⎋")
        assert ui.app.screen.encounter.entries[1].basics.at == "D2"
