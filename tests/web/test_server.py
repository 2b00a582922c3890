import json
import os
import re
import select
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from aiohttp import web
from aiohttp.test_utils import make_mocked_request
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import DUEL, TRACKER, Table, encounter, foe, on_map, pc, written
from tests.web.phones import Phone, seated, shared
from tracker.cli.servers import open_server
from tracker.errors import Refusal
from tracker.sharing.address import Address, read_address
from tracker.web import guard, site

FAR = encounter(
    pc("Ann", dex=14, ranged="sling", abilities=["potion"], wounds=5),
    pc("Bo", dex=12),
    foe("Orc", count=2),
    distance=20,
)


def test_the_first_response_holds_the_view_and_each_step_is_streamed():
    with shared(DUEL) as table:
        phone = Phone(table.url)
        assert "12/12 LP" in phone.words
        with phone.connect() as connection:
            connection.request("GET", phone.url.path + "events")
            messages = (line for line in connection.getresponse() if line.startswith(b"data: "))
            assert b"12/12" in next(messages)
            table.say("damage Warrior 5")
            assert b"7/12" in next(messages)
            table.say("undo")
            assert b"12/12" in next(messages)


@pytest.mark.parametrize(
    ("method", "details", "status"),
    [
        ("GET", {"path": "/"}, 404),
        ("GET", {"path": "/wrong/"}, 404),
        ("GET", {"path": "/wrong/page.js"}, 404),
        ("GET", {"name": "../page.html.jinja"}, 404),
        ("GET", {"Host": "rebound.example"}, 403),
        ("GET", {"Origin": "http://other.example"}, 403),
        ("GET", {"Origin": "null"}, 403),
        ("PUT", {}, 405),
        ("POST", {"name": "input", "body": "{}", "Cookie": ""}, 403),
        ("POST", {"name": "input", "body": "{}", "Content-Type": "text/plain"}, 415),
        ("POST", {"name": "input", "body": '{"do": "damage Kobold 5"}'}, 400),
        ("POST", {"name": "input", "body": "[" * 1_000}, 400),
        ("POST", {"name": "input", "body": " " * (site.MAX_BODY + 1)}, 413),
    ],
)
def test_a_request_is_refused(method, details, status):
    with shared(DUEL) as table:
        response = Phone(table.url).request(method, **details)
        assert response.status == status
        assert "Warrior" not in response.text
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_a_flood_is_slowed_down(monkeypatch):
    monkeypatch.setattr(guard, "time", type("Frozen", (), {"monotonic": lambda: 0}))
    with shared(DUEL) as table:
        phone = Phone(table.url)
        assert [phone.send(do="seat")[0] for _ in range(42)] == [200] * 40 + [429] * 2


def test_guessing_is_slowed_and_tells_nothing_while_it_is(monkeypatch):
    clock = type("Clock", (), {"now": 0, "monotonic": lambda: clock.now})
    monkeypatch.setattr(guard, "time", clock)
    with shared(DUEL) as table:

        def status(path):
            with closing(HTTPConnection(*table.sharing.server.address)) as connection:
                connection.request("GET", path)
                return connection.getresponse().status

        right = f"/{table.sharing.place.kept.token}/"
        assert re.fullmatch("/[a-z2-9]{6}/", right)
        assert [status(f"/0000{at:02}/") for at in range(12)] == [404] * 10 + [429] * 2
        assert status(right) == 429
        clock.now = 10
        assert (status(right.upper()), status(right)) == (302, 200)


def test_many_guessers_share_one_allowance_and_put_no_player_out(monkeypatch):
    monkeypatch.setattr(guard, "time", type("Frozen", (), {"monotonic": lambda: 0}))
    checked = guard.Guard("abcdef", "127.0.0.1")

    def status(client, token):
        request = make_mocked_request("GET", f"/{token}/", {"Host": "127.0.0.1"})
        try:
            checked.check(request.clone(remote=client))
        except web.HTTPException as refusal:
            return refusal.status
        return 200

    assert status("player", "abcdef") == 200
    assert [status(f"guesser {at}", "000000") for at in range(32)] == [404] * 30 + [429] * 2
    assert status("player", "abcdef") == 200


def test_only_so_many_pages_stay_open(monkeypatch):
    monkeypatch.setattr(site, "MAX_STREAMS", 1)
    with shared(DUEL) as table, (phone := Phone(table.url)).connect() as first:
        first.request("GET", phone.url.path + "events")
        stream = first.getresponse()
        assert (stream.status, phone.request("GET", "events").status) == (200, 503)


def test_a_taken_port_is_refused_with_its_cause():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Refusal, match="in use"):
        open_server(Address(*taken.getsockname()), "", None)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("", ("", 0)),
        ("8000", ("", 8000)),
        (":8000", ("", 8000)),
        ("localhost:0", ("localhost", 0)),
        ("network", ("0.0.0.0", 0)),
        ("[::1]:80", ("::1", 80)),
    ],
)
def test_addresses(text, address):
    assert read_address(text) == address


def test_secrets_stay_off_the_page_and_text_stays_text():
    text = encounter(
        pc("<i>Ann</i>"), foe("Orc", lp=731, notes="bribed"), foe("Lurker", hidden=True)
    )
    with shared(text) as table:
        page = Phone(table.say("note a trap", "say <script>x</script>").url).page
    assert not [each for each in ("731", "bribed", "Lurker", "a trap", "<i>A") if each in page]
    assert "&lt;script&gt;x" in page


def test_a_player_answers_only_its_own_open_question_and_only_once():
    with shared(DUEL) as table:
        stranger, phone = Phone(table.url), seated(table, "Warrior")
        assert "Your roll, Warrior" in phone.words
        question = phone.question
        assert stranger.answer("5 5", question)[0] == 409
        for dice in ("7 7", "damage Kobold 5", "auto", "undo"):
            assert phone.answer(dice)[0] == 409
        assert table.asked == "Warrior test"
        assert phone.answer("5 5") == (200, "")
        assert table.asked == "Kobold test"
        assert phone.answer("5 5", question) == (409, "That question is no longer open.")
        table.say("undo")
        assert phone.answer("5 5", question)[0] == 409
        question = phone.question
        table.say("drop Warrior")
        assert phone.answer("5 5", question)[0] == 409
        assert table.asked == "Warrior test"


def test_a_proposal_is_only_the_gms_suggestion():
    with shared(FAR) as table:
        ann, bo = seated(table, "Ann"), seated(table, "Bo")
        assert bo.send(do="propose", question=ann.question, kind="pass")[0] == 409
        assert ann.propose("attack", target="Nobody")[0] == 409
        assert ann.propose("use", ability="potion", target="Ann") == (200, "")
        assert table["Ann"].life == 15
        table.say("")
        assert table.asked.startswith("Ann heal")


def test_players_with_phones_roll_in_the_next_fight_too():
    with shared(DUEL, "app") as table:
        seated(table, "Warrior")
        table.sharing.follow((second := Table(DUEL, "app")).session)
        assert table.fight.dice_mode == second.fight.dice_mode == "players"


def test_a_player_picks_a_square():
    room = on_map("..... ..... .....", pc("Ann", dex=14, at="A1"), foe("Orc", at="E3"))
    with shared(room) as table:
        assert (phone := seated(table, "Ann")).propose("square", target="A3") == (200, "")
        assert "move toward A3" in phone.words
        assert table.say("").squares["Ann"] == "A3"


def test_no_request_but_a_fitting_one_changes_the_fight(monkeypatch):
    monkeypatch.setattr(guard.RateLimit, "check", lambda *_, **__: None)
    words = st.sampled_from(["answer", "propose", "use", "square", "Orc 1", "potion"]) | st.text()
    fields = st.sampled_from(["do", "dice", "kind", "target", "ability"])
    with shared(FAR) as table:
        phone, before = seated(table, "Ann"), table.fight.copy()
        question = phone.question

        @settings(max_examples=settings().max_examples * 2)
        @given(st.dictionaries(fields, words | st.integers() | st.none()))
        def check(request):
            request = {"do": "propose", "kind": "use", "question": question} | request
            assert phone.request("POST", "input", json.dumps(request)).status < 500
            assert table.fight == before

        check()


def started(*arguments):
    pipe = subprocess.PIPE
    return subprocess.Popen([*TRACKER, *arguments], stdin=pipe, stdout=pipe, text=True)


def test_serve_prints_its_address_first_and_takes_no_input():
    with started("serve", str(Table(DUEL).session.journal.path), "--port", "0") as process:
        try:
            phone = Phone(process.stdout.readline().strip())
            assert "Warrior" in phone.words
            assert phone.send(do="seat", name="Warrior")[0] == 405
        finally:
            process.terminate()


def test_plain_play_shares_until_it_ends():
    with started("play", str(written(DUEL)), "--plain", "--share") as process:
        phone = Phone(process.stdout.readline().strip())
        assert phone.send(do="seat", name="Warrior") == (200, "")
        assert "Warrior now plays by phone" in process.communicate("admit\n")[0]
    with pytest.raises(ConnectionError):
        phone.request("GET")


def test_serve_and_share_have_one_address_until_a_new_one_is_asked_for():
    with shared(DUEL) as table:
        save = str(table.session.journal.path)
    urls = []
    for flags in ([], ["--new-address"]):
        with started("serve", save, *flags) as process:
            urls.append(process.stdout.readline().strip())
            process.terminate()
    assert urls[0].split("/")[3] == table.url.split("/")[3] != urls[1].split("/")[3]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal and readline")
def test_in_plain_the_gms_half_typed_dice_stay_with_their_roll():
    import pty

    ours, theirs = pty.openpty()
    command = [*TRACKER, "play", str(written(DUEL)), "--plain", "--share", "--dice", "table"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:

        def read_until(pattern, text=""):
            while not (found := re.search(pattern, text, re.DOTALL)):
                assert select.select([ours], [], [], 30)[0], text
                text += os.read(ours, 4_096).decode(errors="replace")
            return found

        try:
            phone = Phone(read_until(r"(http://\S+).*> ")[1])
            phone.send(do="seat", name="Warrior")
            os.write(ours, b"admit\n")
            read_until("plays by phone.*> ")
            os.write(ours, b"4 4")
            read_until("4 4")
            answer = {"do": "answer", "question": phone.question, "dice": "5 5", "id": "1"}
            assert phone.send(**answer)[0] == 202
            os.write(ours, b"\n")
            assert phone.send(**answer) == (409, "That question is no longer open.")
            assert "Replaced." in phone.words
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_the_server_is_not_loaded_until_sharing_starts():
    modules = "tracker.cli.subcommands.play, tracker.tui.app"
    code = f"import sys, {modules}; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
