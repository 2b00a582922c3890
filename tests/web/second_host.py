"""Plays the GM in one network namespace and a phone in another, for `test_bad_links.py`."""

import subprocess
import sys

from playwright.sync_api import expect

from tests.support import TRACKER
from tests.web.browser import chromium

FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 192.168.77.1", "--no-proxy-server"]


def be_the_gm(phones_process, fight):
    play = [*TRACKER, "play", fight, "--plain", "--share", "network"]
    with subprocess.Popen(play, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as gm:
        print(url := gm.stdout.readline().strip(), flush=True)
        enter = ["nsenter", "-n", "-t", phones_process, sys.executable, "-m", __spec__.name, url]
        with subprocess.Popen(enter):
            next(line for line in gm.stdout if "A phone asks" in line)
            print("admit", file=gm.stdin, flush=True)
        gm.communicate()


def be_the_phone(url):
    with chromium(FLAGS) as open_page:
        page = open_page(url)
        page.get_by_role("button", name="Warrior").click()
        page.get_by_label("Die 1").fill("6")
        page.get_by_label("Die 2").fill("5")
        page.get_by_role("button", name="Send").click()
        expect(page.locator("#receipt")).to_contain_text("Taken.")
        print(page.locator("#receipt").inner_text())


if __name__ == "__main__":
    (be_the_gm if len(sys.argv) == 3 else be_the_phone)(*sys.argv[1:])
