"""What the players' server must be able to do."""

from collections.abc import Callable
from typing import Protocol

from tracker.sharing.address import Address
from tracker.sharing.requests import PlayerRequest
from tracker.sharing.snapshot import Snapshot

RequestHandler = Callable[[str, PlayerRequest, Callable[[str], object]], object]
"""Takes a phone's secret, its request, and what to call with a refusal or with an empty text."""


class Server(Protocol):
    url: str
    address: Address  # With the port that it got.
    token: str

    def publish(self, snapshot: Snapshot) -> None:
        """It returns at once."""

    @property
    def is_running(self) -> bool: ...

    def close(self) -> None: ...


OpenServer = Callable[[Address, str, RequestHandler | None], Server]
"""It takes a token to keep or an empty text, and a handler unless the page is only to watch."""
