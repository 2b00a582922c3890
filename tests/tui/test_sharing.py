import asyncio

from tests.sharing.fakes import FakeServer
from tests.support import DUEL, Table, encounter, foe, pc
from tests.tui.driver import running
from tests.web.phones import Phone
from tracker.content.parties.survivors import read_party
from tracker.engine.pending import PASS
from tracker.files import paths


async def test_a_players_roll_leaves_what_the_gm_is_typing_alone():
    async with running(DUEL, "table") as gm:
        await gm.type("W")
        url = gm.app.sharing.table.place.url
        assert url in gm.screen
        assert "▀" in gm.screen
        phone = Phone(url)
        await gm.type("⎋")
        await asyncio.to_thread(phone.send, do="seat", name="Warrior")
        await gm.until("A phone asks to play Warrior")
        await gm.type("Y")
        for _ in range(500):
            if "Your roll" in phone.words:
                break
            await gm.pilot.pause(0.02)
        await gm.type(":note the ro")
        assert await asyncio.to_thread(phone.answer, "5 5") == (200, "")
        await gm.type("of leaks⏎")
        assert gm.table.asked == "Kobold test"
        assert any("the roof leaks" in line for line in gm.table.log)
    assert not gm.app.sharing.table


async def test_one_key_copies_the_last_exchange_and_shows_it():
    async with running(DUEL, "table") as gm:
        await gm.type("5 5⏎4 4⏎2⏎P")
        assert "Warrior, test: (5, 5) +3 = 13" in gm.app.clipboard
        assert "Warrior, test: (5, 5) +3 = 13" in gm.screen


async def test_the_party_is_rested_and_the_rest_undone_from_the_home_screen():
    Table(DUEL).say("damage Warrior 1", "party Heroes").session.close()
    (path,) = paths.parties_folder().iterdir()
    async with running() as gm:
        await gm.type("↓↓⏎z⏎")
        assert read_party(path).entries[0].basics.wounds == 0
        await gm.type("u")
        assert read_party(path).entries[0].basics.wounds == 1


async def test_escape_turns_a_proposal_down_and_r_twice_makes_a_new_address():
    async with running(encounter(pc("Ann"), foe("Orc"), distance=20), server=FakeServer) as gm:
        await gm.type("Wr")
        table = gm.app.sharing.table
        url, ended = table.place.url, []
        assert "A new address puts" in gm.screen
        await gm.type("r⎋")
        assert table.place.url != url
        session = gm.app.controller.model.session
        session.proposal, session.on_proposal_ended = PASS, ended.append
        await gm.type("⎋")
        assert (session.proposal, ended) == (None, [False])
