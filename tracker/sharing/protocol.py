"""What the players' server must be able to do."""

from collections.abc import Callable
from typing import Protocol

from tracker.sharing.address import Address
from tracker.sharing.requests import PlayerRequest, Receipt
from tracker.sharing.snapshot import Snapshot

RequestHandler = Callable[[str, PlayerRequest, Callable[[Receipt], object]], object]
"""Takes a phone's secret, its request, and what to call with the receipt."""


class Server(Protocol):
    address: Address  # With the port that it got.

    def publish(self, snapshot: Snapshot) -> None:
        """It returns at once."""

    @property
    def is_running(self) -> bool: ...

    def close(self) -> None: ...


OpenServer = Callable[[Address, str, RequestHandler | None], Server]
"""It takes the table's token, and a handler unless the page is only to watch."""
