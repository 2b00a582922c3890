"""Sharing with `--plain`, whose own thread mostly waits for the GM's next line."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tracker.cli.output import print_errors, print_lines
from tracker.cli.servers import open_server
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.sharing.address import PLAIN_HTTP, Address
from tracker.sharing.table import SharedTable


class PlainSharing:
    def __init__(
        self,
        session: Session,
        address: Address,
        lock: threading.Lock,
        print_news: Callable[[], None],
    ) -> None:
        """Whoever touches the session holds `lock`."""
        self._session, self._lock, self._print_news = session, lock, print_news
        self._inputs = ThreadPoolExecutor(max_workers=1)
        self._table: SharedTable | None = None
        try:
            self._table = SharedTable(open_server, address, self)
        except Refusal as refusal:
            print_errors(f"{refusal} The fight goes on without the page.")
            return
        self._table.follow(session)
        print_lines([self._table.server.url])
        sys.stdout.flush()
        print_errors(PLAIN_HTTP)

    def run_for_player(self, work: Callable[[], None]) -> None:
        self._inputs.submit(self._run, work)

    def _run(self, work: Callable[[], None]) -> None:
        with self._lock:
            if not (seats := self._session.seats):
                return
            before, waiting = (self._session.stepper, self._session.proposal), dict(seats.waiting)
            work()
            for phone, name in seats.waiting.items():
                if waiting.get(phone) != name:
                    print_lines([f"A phone asks to play {name}. Type admit, or drop."])
            if before != (self._session.stepper, self._session.proposal):
                self._print_news()
            sys.stdout.flush()

    def run_after_redraw(self, work: Callable[[], None]) -> None:
        work()

    def report(self, message: str) -> None:
        print_errors(message)

    def close(self) -> None:
        if self._table:
            with self._lock:
                self._table.close()
        self._inputs.shutdown(cancel_futures=True)
