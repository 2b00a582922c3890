"""A shared fight on loopback, and phones without a browser."""

import html
import http.client
import json
import re
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from tests.support import Table
from tracker.cli.servers import open_server
from tracker.sharing.address import Address
from tracker.sharing.kept import renew_address
from tracker.sharing.table import SharedTable


class AtOnce:
    """A front end whose GM is never busy."""

    def __init__(self):
        self.reports = []

    def run_for_player(self, work):
        work()

    run_after_redraw = run_for_player

    def report(self, message):
        self.reports.append(message)


@contextmanager
def shared(text, dice="table"):
    renew_address()
    table, front_end = Table(text, dice), AtOnce()
    table.sharing = SharedTable(open_server, Address(), front_end)
    table.sharing.follow(table.session)
    table.url = table.sharing.place.url
    with closing(table.sharing):
        yield table
    assert not front_end.reports


class Phone:
    def __init__(self, url):
        self.url, self.cookie = urlsplit(url), ""
        self.cookie = self.request("GET").headers["Set-Cookie"].partition(";")[0]

    def connect(self):
        return closing(http.client.HTTPConnection(self.url.netloc, timeout=10))

    def request(self, method, name="", body=None, path=None, **headers):
        headers = {"Cookie": self.cookie, "Content-Type": "application/json"} | headers
        with self.connect() as connection:
            connection.request(method, path or self.url.path + name, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    @property
    def page(self):
        return self.request("GET").text

    @property
    def words(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.page)).split())

    @property
    def question(self):
        return re.search('data-question="([^"]*)"', self.page)[1]

    def send(self, **request):
        response = self.request("POST", "input", json.dumps(request))
        return response.status, response.text

    def answer(self, dice, question=None):
        return self.send(do="answer", question=question or self.question, dice=dice)

    def propose(self, kind, **details):
        return self.send(do="propose", question=self.question, kind=kind, **details)


def seated(table, name):
    phone = Phone(table.url)
    assert phone.send(do="seat", name=name) == (200, "")
    table.say("admit")
    return phone
