"""Sharing with `--plain`, whose own thread mostly waits for the GM's next line."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tracker.cli.output import print_errors, print_lines
from tracker.cli.servers import open_server
from tracker.dice.results import looks_like_dice
from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.sharing.address import Address
from tracker.sharing.table import SharedTable

_SECONDS_BETWEEN_LOOKS = 0.05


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
        self._closed = threading.Event()
        self._table: SharedTable | None = None
        try:
            self._table = SharedTable(open_server, address, self)
        except Refusal as refusal:
            print_errors(f"{refusal} The fight goes on without the page.")
            return
        self._table.follow(session)
        print_lines([self._table.place.url])
        sys.stdout.flush()
        print_errors(*self._table.place.remarks())

    def run_for_player(self, work: Callable[[], None]) -> None:
        self._inputs.submit(self._run, work)

    def _run(self, work: Callable[[], None]) -> None:
        # The GM's half-typed dice are for the open roll, and must not land on the next.
        while _is_typing_dice() and not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            pass
        with self._lock:
            if not (seats := self._session.seats):
                return
            before, waiting = (self._session.stepper, self._session.proposal), dict(seats.waiting)
            work()
            for phone, name in seats.waiting.items():
                if waiting.get(phone) != name:
                    print_lines([f"{seats.request_in_words(name)}, drop turns it away."])
            if before != (self._session.stepper, self._session.proposal):
                self._print_news()
            sys.stdout.flush()

    def run_after_redraw(self, work: Callable[[], None]) -> None:
        work()

    def report(self, message: str) -> None:
        print_errors(message)

    def close(self) -> None:
        self._closed.set()
        if self._table:
            with self._lock:
                self._table.close()
        self._inputs.shutdown(cancel_futures=True)


def _is_typing_dice() -> bool:
    """Says whether the line in hand starts like dice. Only readline can tell."""
    readline = sys.modules.get("readline")
    line = readline.get_line_buffer() if readline and sys.stdin.isatty() else ""
    return looks_like_dice(line) and not line.endswith("\n")
