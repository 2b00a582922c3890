"""A shared fight with no network: a server that keeps what it is given, and phones for it."""

from itertools import count

from tests.support import Table
from tracker.errors import Refusal
from tracker.sharing.address import Address
from tracker.sharing.kept import renew_address
from tracker.sharing.requests import Answer, Proposal, SeatRequest
from tracker.sharing.table import SharedTable

TAKEN = Address(port=1)
_numbers = count()


class FakeServer:
    def __init__(self, address, token, on_request):
        if address.port == TAKEN.port:
            raise Refusal("The port is taken.")
        self.address, self.token = address, token
        self.on_request, self.is_running, self.published = on_request, True, []

    def publish(self, snapshot):
        self.published.append(snapshot)

    def close(self):
        self.is_running = False


class FrontEnd:
    """It does its work at once, unless `redraws` is made a list to collect it."""

    def __init__(self):
        self.reports, self.redraws = [], None

    def run_for_player(self, work):
        work()

    def run_after_redraw(self, work):
        work() if self.redraws is None else self.redraws.append(work)

    def report(self, message):
        self.reports.append(message)


class SharedFight(Table):
    def __init__(self, text, dice="table"):
        super().__init__(text, dice)
        renew_address()
        self.share()

    def share(self):
        self.front_end = FrontEnd()
        self.sharing = SharedTable(FakeServer, Address(port=8000), self.front_end)
        self.sharing.follow(self.session)

    @property
    def page(self):
        assert not self.front_end.reports
        return self.sharing.server.published[-1]

    def seat(self, name):
        phone = Phone(self)
        assert phone.ask_for(name) == ""
        self.say(f"admit {name}")
        return phone


class Phone:
    """Each input returns its refusal, or an empty text."""

    def __init__(self, table):
        self.table, self.secret = table, f"phone-{next(_numbers)}"

    @property
    def seat(self):
        return self.table.page.seats.get(self.secret)

    @property
    def offers(self):
        return {offer.label: offer.targets for offer in self.seat.offers}

    def send(self, request):
        replies = []
        self.table.sharing.server.on_request(self.secret, request, replies.append)
        (receipt,) = replies
        return "" if receipt.is_accepted else receipt.text

    @property
    def receipt(self):
        receipt = self.table.page.receipts[self.secret]
        return f"{receipt.state}: {receipt.text} {receipt.outcome}".strip()

    def ask_for(self, name):
        return self.send(SeatRequest(do="seat", name=name))

    def answer(self, dice, question=None, **details):
        question = self.seat.question if question is None else question
        return self.send(Answer(do="answer", question=question, dice=dice, **details))

    def propose(self, kind, **details):
        details = {"question": self.seat.question} | details
        return self.send(Proposal(do="propose", kind=kind, **details))
