"""Chromium, and what is measured on its pages."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tracker.files.paths import BUILT_IN
from tracker.web.pages import Pages

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE, TV = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}
SMALL_TV = {"width": 960, "height": 540}
EXAMPLES = sorted((BUILT_IN / "examples").glob("*.toml"))
# Chromium's own errands stay at home.
FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]

# Shows each step's parts as the stream would, and returns what is wrong with the pages.
_FAULTS = """(steps) => steps.flatMap(([parts, needed]) => {
  show(parts);
  const faults = [], root = document.documentElement;
  if (root.scrollWidth > innerWidth) faults.push("it scrolls sideways");
  if (innerWidth < 900) {
    const seat = document.querySelector("#seat > *");
    if (seat && seat.scrollWidth > seat.clientWidth) faults.push("the seat scrolls sideways");
    return faults;
  }
  if (root.scrollHeight > innerHeight) faults.push("it scrolls");
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const text = texts.currentNode, holder = text.parentElement;
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    if (!text.data.trim() || !box.width) continue;
    const frame = (holder.closest("section") || root).getBoundingClientRect(), slack = 3;
    if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight)
      faults.push(`off the screen: ${text.data}`);
    else if (box.bottom > frame.bottom + slack || box.right > frame.right + slack)
      faults.push(`cut: ${text.data}`);
    const scale = holder.getScreenCTM ? holder.getScreenCTM().d : 1;
    const size = parseFloat(getComputedStyle(holder).fontSize) * scale * 1920 / innerWidth;
    if (size < 23.99) faults.push(`${size} px: ${text.data}`);
  }
  const cards = Array.from(document.querySelectorAll("#order li b"));
  const names = cards.filter((each) => each.offsetHeight).map((each) => each.textContent);
  for (const name of needed)
    if (!names.some((each) => each.endsWith(` ${name}`))) faults.push(`no card: ${name}`);
  return faults;
})"""


@contextmanager
def chromium(flags=FLAGS):
    """Yields a function that opens a page in a browser of its own. In CI it must be there."""
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no `chromium` on the PATH")
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)

        def opened(url, size=PHONE):
            page = browser.new_context(viewport=size).new_page()
            page.set_default_timeout(20_000)
            page.on("pageerror", lambda error: problems.append(error))
            page.on("console", lambda note: "Policy" in note.text and problems.append(note.text))
            page.goto(url)
            return page

        expect.set_options(timeout=20_000)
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


class Screens:
    """Two TVs and a phone, which are handed each snapshot with no stream to wait for."""

    def __init__(self, open_page, url):
        sizes = {"tv": TV, "small-tv": SMALL_TV, "phone": PHONE}
        self.pages = {name: open_page(url, size) for name, size in sizes.items()}
        self._sent = {name: {} for name in sizes}
        for page in self.pages.values():
            page.evaluate("isGone = true; disconnect()")

    def faults(self, snapshots, phone):
        """Shows the snapshots in one go, so that the browser lays each out but paints none."""
        faults, all_pages = [], [(each.view, Pages(each)) for each in snapshots]
        for name, page in self.pages.items():
            steps = []
            for view, pages in all_pages:
                parts, sent = pages.parts(phone if name == "phone" else ""), self._sent[name]
                needed = [who.name for who in view.combatants if who.is_player or who.acts]
                if news := {part: html for part, html in parts.items() if sent.get(part) != html}:
                    steps.append([news, needed])
                self._sent[name] = parts
            faults += [f"{name}: {each}" for each in page.evaluate(_FAULTS, steps)]
        return faults

    def keep_pictures(self, name):
        if os.environ.get("TRACKER_SCREENSHOTS"):
            self.pages["phone"].evaluate("settling = null; lock()")
            for screen in ("tv", "phone"):
                keep_picture(self.pages[screen], f"{name}-{screen}")
