"""A stat block that is pasted into the builder, its add list or a fight."""

import pytest
from textual.events import Paste

from tests.support import d20, d20_foe, d20_pc
from tests.tui.driver import running

BLOCK = (
    "Puddle Imp\rTiny fiend\rArmor Class 13\rHit Points 9 (2d4 + 4)\rActions\r"
    "Pinch. Melee Attack Roll: +4, reach 5 ft. Hit: 4 (1d4 + 2) Cold damage.\r"
    "Giggle. The imp giggles.\r"
)


async def paste(ui, text):
    ui.app.post_message(Paste(text))
    await ui.settle()


async def test_in_a_fight_it_is_shown_added_with_one_key_and_undone_with_one():
    async with running(d20(d20_pc("Ann"), d20_foe("Orc"))) as ui:
        await ui.type("+")
        await paste(ui, BLOCK)
        assert all(each in ui.screen for each in ("Add Puddle Imp", "pinch", "Not played giggle"))
        await ui.type("⏎")
        assert ui.table["Puddle Imp"].sheet.field_text("attacks") == "pinch +4 1d4+2 cold"
        await ui.type("u")
        await paste(ui, BLOCK.replace("13", "999999999").replace("9 (2d4 + 4)", "0"))
        assert "Puddle Imp is skipped" in ui.screen
        assert "Puddle Imp" not in ui.table.names


@pytest.mark.parametrize(("keys", "in_party"), [("", False), ("p", True)])
async def test_in_the_builder_and_in_its_add_list(keys, in_party):
    async with running() as ui:
        await ui.type(f"nd20⏎{keys}")
        await paste(ui, BLOCK)
        await ui.type("⏎")
        (entry,) = ui.app.screen.encounter.entries
        assert (entry.basics.name, entry.in_party) == ("Puddle Imp", in_party)
