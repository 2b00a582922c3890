"""The search list, with more rows than fit."""

from contextlib import asynccontextmanager

from tests.tui.driver import running
from tracker.tui.widgets.picker import Picker
from tracker.tui.widgets.value_list import ValueList
from tracker.views.lines import Span


@asynccontextmanager
async def picking(in_full=lambda number: None):
    """Yields the driver and the list of what is picked. At 80×24, 20 rows are in view."""
    rows = [([Span("Beasts")], None), *(([Span(f"Beast {n}")], n) for n in range(1, 501))]
    async with running() as ui:
        picked = []
        ui.app.push_screen(
            Picker("Which?", [*rows, ([Span("7 dwarves")], 0)], picked.append, in_full)
        )
        await ui.settle()
        yield ui, picked


def shown(ui):
    return [line[2:-3].rstrip() for line in ui.screen.splitlines()[2:-2]]


async def test_typing_narrows_it_from_the_top_and_puts_first_what_starts_so():
    async with picking() as (ui, picked):
        await ui.type(["pagedown", "pagedown", "7"])
        assert shown(ui)[:3] == ["» 7 dwarves", "  Beast 7", "  Beast 17"]
        await ui.type("7 b↓")
        assert shown(ui)[:3] == ["  Beast 77", "» Beast 177", "  Beast 277"]
        await ui.type("⏎")
        assert picked == [177]


async def test_a_click_picks_the_row_under_it_after_paging_and_never_a_heading():
    async with picking() as (ui, picked):
        await ui.pilot.click(ValueList, offset=(4, 0))
        assert (picked, shown(ui)[:2]) == ([], ["Beasts", "» Beast 1"])
        await ui.type(["pagedown", "pagedown", "down"])
        assert shown(ui)[-1] == "» Beast 42"
        await ui.pilot.click(ValueList, offset=(4, 0))
        await ui.settle()
        assert picked == [23]


async def test_only_the_rows_in_view_are_read_in_full_and_a_long_one_is_cut():
    asked = set()

    def in_full(number):
        asked.add(number)
        return [Span(f"Beast {number} " + "is long " * 20)]

    async with picking(in_full) as (ui, _):
        assert asked == set(range(1, 20))
        assert shown(ui)[1] == ("» Beast 1 " + "is long " * 20)[:74] + "…"
