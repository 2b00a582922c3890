"""Where the page is served."""

import ipaddress
import re
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.text import quoted

LOOPBACK, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
PLAIN_HTTP = "This is plain HTTP, for a room that you trust. The address shows the fight."

_ADDRESS = re.compile(
    r"(?:(?P<host>\[[0-9a-f:]+\]|[\w.-]*[a-z.][\w.-]*))?(?:(?(host):|:?)(?P<port>[0-9]{1,5}))?",
    re.IGNORECASE,
)


class Address(NamedTuple):
    host: str = LOOPBACK
    port: int = 0  # 0 for any that is free.


def read_address(text: str) -> Address:
    """`HOST:PORT`, either of them, or nothing. The host `network` means 0.0.0.0."""
    if not (match := _ADDRESS.fullmatch(text.strip())) or int(match["port"] or 0) > 65_535:
        raise Refusal(f"Cannot read {quoted(text)} as HOST:PORT, such as network:8000.")
    return address_at(match["host"] or LOOPBACK, int(match["port"] or 0))


def address_at(host: str, port: int) -> Address:
    return Address(EVERY_NETWORK if host.lower() == "network" else host.strip("[]"), port)


def is_every_network(host: str) -> bool:
    return host in (EVERY_NETWORK, "::")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
