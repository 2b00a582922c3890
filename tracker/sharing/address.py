"""Where the page is served, and what a server must be able to do."""

import ipaddress
import re
from collections.abc import Callable
from typing import NamedTuple, Protocol

from tracker.errors import Refusal
from tracker.sharing.requests import PlayerRequest
from tracker.sharing.snapshot import Snapshot
from tracker.text import quoted

LOOPBACK, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
PLAIN_HTTP = "This is plain HTTP, for a room that you trust. The address shows the fight."

_ADDRESS = re.compile(
    r"(?:(?P<host>\[[0-9a-f:]+\]|[\w.-]*[a-z.][\w.-]*))?(?:(?(host):|:?)(?P<port>[0-9]{1,5}))?",
    re.IGNORECASE,
)

RequestHandler = Callable[[str, PlayerRequest, Callable[[str], object]], object]
"""Takes a phone's secret, its request, and what to call with a refusal or with an empty text."""


class Address(NamedTuple):
    host: str = LOOPBACK
    port: int = 0  # 0 for any that is free.


def read_address(text: str) -> Address:
    """`HOST:PORT`, either of them, or nothing. The host `network` is the table's."""
    if not (match := _ADDRESS.fullmatch(text.strip())) or int(match["port"] or 0) > 65_535:
        raise Refusal(f"Cannot read {quoted(text)} as HOST:PORT, such as network:8000.")
    return address_at(match["host"] or LOOPBACK, int(match["port"] or 0))


def address_at(host: str, port: int) -> Address:
    return Address(EVERY_NETWORK if host.lower() == "network" else host.strip("[]"), port)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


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
