"""Whatever happens to a phone's link, a die counts exactly once."""

import shutil
import socket
import subprocess
import sys
import threading
from contextlib import closing, suppress

import pytest
from playwright.sync_api import expect

from tests.support import DUEL, ROOT, d20, d20_foe, d20_pc, written
from tests.web.browser import take_seat
from tests.web.phones import AtOnce, shared
from tracker.cli.servers import open_server
from tracker.sharing.address import Address
from tracker.sharing.table import SharedTable

pytestmark = pytest.mark.slow

# Ann rolls again and again, with the same wording each time.
VOLLEY = d20(
    d20_pc("Ann", initiative=20, attacks=["dart +0 1d4 x9"]), d20_foe("Orc", initiative=1, ac=99)
)


@pytest.fixture
def table():
    with shared(VOLLEY) as table:
        yield table
        table.sharing.close()


def ready(table, page):
    take_seat(table, page, "Ann")
    table.say("attack Orc")
    page.get_by_label("Your dice").fill("7")
    return page


def send(page):
    page.get_by_role("button", name="Send").click()


def counted_once(table, page):
    expect(page.locator("#receipt")).to_contain_text("you rolled 7")
    table.say("attack Orc")
    expect(page.get_by_label("Your dice")).to_be_enabled()
    expect(page.get_by_label("Your dice")).to_have_value("")
    assert [step.said for step in table.session.history.steps].count("7") == 1
    assert table.asked.startswith("Ann")


def restart(table):
    table.sharing.close()
    table.restart().sharing = SharedTable(open_server, Address(), AtOnce())
    table.sharing.follow(table.session)


def test_a_double_tap(open_page):
    with shared(DUEL) as table:
        take_seat(table, page := open_page(table.url), "Warrior")
        table.say(*["fall Warrior 4"] * 2)
        expect(page.locator(".call")).to_contain_text("Fall")
        page.get_by_role("button", name="Roll for me").click()
        # The second tap comes as soon as the next roll is up, however slow this machine is.
        page.evaluate("""() => new Promise((done) => {
          const tap = () => first(".call:not(.closed) .wide") && !outbox
            ? done(first(".wide").click()) : setTimeout(tap, 5);
          tap();
        })""")
        expect(page.get_by_role("button", name="Roll for me")).to_be_enabled()
        assert table.asked == "Warrior fall"


def test_a_lost_request(table, open_page):
    page = ready(table, open_page(table.url))
    page.route("**/input", lambda route: route.abort(), times=1)
    send(page)
    counted_once(table, page)


def test_a_lost_reply(table, open_page):
    page = ready(table, open_page(table.url))
    page.route("**/input", lambda route: (route.fetch(), route.abort()), times=1)
    send(page)
    counted_once(table, page)


def test_a_lost_reply_and_then_a_restart(table, open_page):
    page = ready(table, open_page(table.url))
    page.route("**/input", lambda route: (route.fetch(), restart(table), route.abort()), times=1)
    send(page)
    counted_once(table, page)


def test_a_restart_before_the_request_arrives(table, open_page):
    page = ready(table, open_page(table.url))
    page.route("**/input", lambda route: (table.sharing.close(), route.abort()), times=1)
    send(page)
    expect(page.locator("#offline")).to_be_visible()
    restart(table)
    counted_once(table, page)


def test_a_page_that_is_put_to_sleep_and_then_reloaded(table, open_page):
    page = ready(table, open_page(table.url))
    page.route("**/input", lambda route: route.abort())
    send(page)
    expect(page.locator("#notice")).to_contain_text("sent again")
    tools = page.context.new_cdp_session(page)
    tools.send("Page.setWebLifecycleState", {"state": "frozen"})
    table.say("say Meanwhile.")
    tools.send("Page.setWebLifecycleState", {"state": "active"})
    page.reload()
    page.unroute("**/input")
    expect(page.locator("#story")).to_contain_text("Meanwhile.")
    counted_once(table, page)


class Relay:
    """Stands between a page and its own server on loopback. While stalled, it holds all back."""

    def __init__(self, address):
        self._address, self.flows = address, threading.Event()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.flows.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self._address)
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._copy, args=pair, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError), source:
            while (data := source.recv(65_536)) and self.flows.wait():
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def close(self):
        self.flows.set()
        self._listener.close()


def test_a_stalled_link(table, open_page):
    address = table.sharing.server.address
    with closing(Relay(address)) as relay:
        page = ready(table, open_page(table.url.replace(f":{address.port}", f":{relay.port}")))
        relay.flows.clear()
        send(page)
        expect(page.locator("#offline")).to_be_visible()
        expect(page.locator("#notice")).to_contain_text("sent again")
        relay.flows.set()
        counted_once(table, page)


def test_seven_tabs_leave_room_for_an_input(table, open_page):
    page = ready(table, open_page(table.url))
    for _ in range(6):
        (last := page.context.new_page()).goto(table.url)
    send(page)
    expect(last.locator("#receipt")).to_contain_text("you rolled 7")


def test_a_page_at_an_old_address_says_so(table, open_page):
    page = ready(table, open_page(table.url))
    table.sharing.renew_address()
    expect(page.locator("#offline")).to_contain_text("no longer in use")
    expect(page.get_by_label("Your dice")).to_be_disabled()


# The GM's machine and the phone are two network namespaces, with a cable between them.
TWO_HOSTS = """
ip link set lo up
unshare -n sleep 120 & phone=$!
trap 'kill $phone' EXIT
until [ "$(readlink /proc/$phone/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do sleep 0.01; done
ip link add name room type veth peer name phone netns $phone
ip address add 192.168.77.1/24 dev room
ip link set room up
nsenter -n -t $phone sh -ec 'ip address add 192.168.77.2/24 dev phone; ip link set phone up'
"$0" -m tests.web.second_host $phone "$1"
"""


def test_the_page_works_from_a_second_host(open_page, monkeypatch):
    cable = ["unshare", "-rn", "ip", "link", "add", "name", "one", "type", "veth"]
    has_tools = all(map(shutil.which, ("unshare", "nsenter", "ip")))
    if not has_tools or subprocess.run(cable, capture_output=True, check=False).returncode:
        pytest.skip("this machine allows no network namespace")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = ["unshare", "-rn", "sh", "-ec", TWO_HOSTS, sys.executable, str(written(DUEL))]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert "http://192.168.77.1:" in done.stdout, done.stderr
    assert "you rolled 6 and 5" in done.stdout, done.stderr
