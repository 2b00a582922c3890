"""The page in Chromium. With TRACKER_SCREENSHOTS set to a folder, it keeps what it saw."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import CELLAR, DOORWAY, Table, encounter, foe, pc
from tests.web.phones import shared

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE, TV = {"width": 390, "height": 844}, {"width": 1920, "height": 1080}
# Chromium's own errands stay at home.
FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on the PATH")


@pytest.fixture
def open_page():
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)

        def opened(url, size=PHONE):
            page = browser.new_context(viewport=size).new_page()
            page.on("pageerror", problems.append)
            page.on("console", lambda note: "Policy" in note.text and problems.append(note.text))
            page.goto(url)
            return page

        yield opened
        browser.close()
    assert not problems


def keep_picture(page, name):
    if folder := os.environ.get("TRACKER_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def take_seat(table, page, name):
    page.get_by_role("button", name=name).click()
    expect(page.locator("#seat")).to_contain_text("Waiting for the GM")
    table.say("admit")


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
                expect(page.locator("#seat")).to_contain_text(purpose, ignore_case=True)
                page.get_by_label("Your dice").fill("6 6" if purpose == "test" else "6")
                with page.expect_response("**/input") as response:
                    page.get_by_role("button", name="Send").click()
                assert response.value.status == 200
                rolled.append(name)
            assert (fight.fight.winner, rolled) == ("party", ["Ann", "Ann", "Bo", "Bo"])
            expect(pages["Bo"].locator("#order .out")).to_have_count(2)


def test_the_page_fits_a_phone_and_a_tv_and_catches_up(open_page):
    for ground, text in (("line", DOORWAY), ("map", CELLAR)):
        with shared(text, "app") as table:
            phone, tv = open_page(table.url), open_page(table.url, TV)
            take_seat(table, phone, "Ann")
            expect(phone.locator("#seat")).to_contain_text("Your turn, Ann")
            keep_picture(phone, f"turn-{ground}")
            phone.context.set_offline(True)
            while table.asked != "Ann test":
                table.say("")
            table.say("say <img src=x> The torch gutters.")
            phone.context.set_offline(False)
            for name, page in (("phone", phone), ("tv", tv)):
                expect(page.locator("#story")).to_contain_text("<img src=x> The torch gutters.")
                expect(page.locator(f"svg.{ground}")).to_be_visible()
                assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
                keep_picture(page, f"{name}-{ground}")
            with phone.expect_response("**/input"):
                phone.get_by_role("button", name="Roll for me").click()
            assert table.asked != "Ann test"
