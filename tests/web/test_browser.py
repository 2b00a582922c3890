"""The page in Chromium. With TRACKER_SCREENSHOTS set to a folder, it keeps what it saw."""

import pytest
from playwright.sync_api import expect

from tests.support import BOW, CELLAR, Table, d20, d20_foe, d20_pc, encounter, foe, pc
from tests.web.browser import TV, keep_picture, take_seat
from tests.web.phones import shared


def test_a_phone_taps_a_square_and_a_tv_shows_the_fight(open_page):
    with shared(CELLAR, "app") as table:
        phone, tv = open_page(table.url), open_page(table.url, TV)
        take_seat(table, phone, "Ann")
        expect(phone.get_by_role("button", name="Pass")).to_be_enabled()
        box = phone.locator(".reach").bounding_box()
        phone.mouse.click(box["x"] + 3, box["y"] + 3)
        expect(phone.locator("#receipt")).to_contain_text("With the GM: move toward")
        expect(phone.locator(".tapped")).to_be_visible()
        keep_picture(phone, "tapped")
        table.say("say <img src=x> The torch gutters.")
        expect(tv.locator("#story p").last).to_have_text("<img src=x> The torch gutters.")
        expect(tv.locator(".for-tv .token.acts")).to_have_text("An")
        assert tv.evaluate("document.documentElement.scrollHeight") == 1080


@pytest.mark.slow
def test_two_pages_answer_their_own_rolls_through_two_fights(open_page):
    text = encounter(pc("Ann", dex=14), pc("Bo", dex=12), foe("Rat", count=2, lp=1))
    with shared(text) as table:
        pages = {name: open_page(table.url) for name in ("Ann", "Bo")}
        for name, page in pages.items():
            take_seat(table, page, name)
        for fight in (table, Table(text)):
            table.sharing.follow(fight.session)
            rolled = []
            while not fight.fight.decided:
                name, _, purpose = fight.asked.partition(" ")
                if name not in pages:
                    fight.say("1 1" if purpose.endswith("test") else "")
                    continue
                page = pages[name]
                expect(page.locator(".call p")).to_contain_text(purpose, ignore_case=True)
                for label in ("Die 1", "Die 2") if purpose == "test" else ("Your dice",):
                    page.get_by_label(label).fill("6")
                with page.expect_response("**/input") as response:
                    page.get_by_role("button", name="Send").click()
                assert response.value.status == 200
                rolled.append(name)
            assert (fight.fight.winner, rolled) == ("party", ["Ann", "Ann", "Bo", "Bo"])
            expect(pages["Bo"].locator("#order .out")).to_have_count(2)


@pytest.mark.slow
def test_a_picked_target_stays_picked(open_page):
    with shared(encounter(pc("Ann", ranged=BOW), foe("Orc", count=2), distance=20)) as table:
        take_seat(table, page := open_page(table.url), "Ann")
        page.get_by_label("Attack: whom").select_option("Orc 2")
        page.get_by_role("button", name="Attack").click()
        expect(page.locator("#seat")).to_contain_text("You can still change")
        expect(page.get_by_label("Attack: whom")).to_have_value("Orc 2")


@pytest.mark.slow
def test_called_damage_has_its_types(open_page):
    imp = d20_foe("Imp", initiative=1, resists=["fire"])
    with shared(d20(d20_pc("Ann", initiative=20), imp)) as table:
        take_seat(table.say("attack Imp"), page := open_page(table.url), "Ann")
        page.get_by_role("button", name="Critical hit").click()
        page.get_by_label("More damage").fill("3")
        page.get_by_label("Your dice").fill("10")
        page.locator("[name=type]").select_option("fire")
        page.locator("[name=moreType]").select_option("cold")
        keep_picture(page, "called")
        page.get_by_role("button", name="Send").click()
        expect(page.locator("#receipt")).to_contain_text("Imp takes 8.")
