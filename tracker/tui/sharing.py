"""Sharing in the app: it starts and stops the page, and fits players' inputs in between keys."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from tracker.errors import Refusal
from tracker.session.session import Session
from tracker.sharing.address import Address

if TYPE_CHECKING:
    from tracker.sharing.protocol import OpenServer
    from tracker.sharing.table import SharedTable

_SECONDS_AFTER_A_KEY = 0.04


class SharingApp(Protocol):
    def post(self, callback: Callable[[], None]) -> None: ...
    def set_timer(self, delay: float, callback: Callable[[], None], /) -> object: ...
    def report(self, message: str) -> None: ...

    def try_for_player(self, work: Callable[[], None]) -> bool:
        """False if the GM is in the middle of something that it would disturb."""


class AppSharing:
    def __init__(self, app: SharingApp, open_server: "OpenServer | None") -> None:
        self._app, self._open_server = app, open_server
        self.table: SharedTable | None = None
        self._held: deque[Callable[[], None]] = deque()

    def start(self, address: Address, session: Session) -> None:
        from tracker.sharing.table import SharedTable

        if not self._open_server:
            raise Refusal("This app was started without a server.")
        self.table = SharedTable(self._open_server, address, self)
        self.table.follow(session)

    def follow(self, session: Session | None) -> None:
        if self.table:
            self.table.follow(session)

    def stop(self) -> None:
        if table := self.table:
            self.table = None
            self._held.clear()
            table.close()

    def run_for_player(self, work: Callable[[], None]) -> None:
        self._app.post(lambda: self._hold(work))

    def _hold(self, work: Callable[[], None]) -> None:
        self._held.append(work)
        self.run_held()

    def run_held(self) -> None:
        while self._held and self._app.try_for_player(self._held[0]):
            self._held.popleft()

    def run_after_redraw(self, work: Callable[[], None]) -> None:
        self._app.set_timer(_SECONDS_AFTER_A_KEY, work)

    def report(self, message: str) -> None:
        self._app.report(message)
