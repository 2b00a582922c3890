"""Where the page is served."""

import ipaddress
import re
import secrets
from typing import NamedTuple

from tracker.errors import Refusal
from tracker.text import quoted

LOOPBACK, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
PLAIN_HTTP = "This is plain HTTP, for a room that you trust. The address shows the fight."
# A token is typed with a TV's remote control. No two of its letters look alike.
TOKEN_LETTERS, TOKEN_LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 6
# Adapters of containers, virtual machines and VPNs.
_NOT_THE_ROOMS = re.compile(
    r"docker|br-|bridge|veth|virbr|vm|vbox|virtual|hyper-v|wsl|tun|tap|wg|wireguard|tailscale|"
    r"zerotier|^zt|vpn|ppp",
    re.IGNORECASE,
)

_ADDRESS = re.compile(
    r"(?:(?P<host>\[[0-9a-f:]+\]|[\w.-]*[a-z.][\w.-]*))?(?:(?(host):|:?)(?P<port>[0-9]{1,5}))?",
    re.IGNORECASE,
)


class Address(NamedTuple):
    host: str = ""  # Empty for the one used last.
    port: int = 0  # 0 for the one used last, or else any that is free.


def read_address(text: str) -> Address:
    """`HOST:PORT`, either of them, or nothing. The host `network` means 0.0.0.0."""
    if not (match := _ADDRESS.fullmatch(text.strip())) or int(match["port"] or 0) > 65_535:
        raise Refusal(f"Cannot read {quoted(text)} as HOST:PORT, such as network:8000.")
    return address_at(match["host"] or "", int(match["port"] or 0))


def address_at(host: str, port: int) -> Address:
    return Address(EVERY_NETWORK if host.lower() == "network" else host.strip("[]"), port)


def is_every_network(host: str) -> bool:
    return host in (EVERY_NETWORK, "::")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def new_token() -> str:
    return "".join(secrets.choice(TOKEN_LETTERS) for _ in range(TOKEN_LENGTH))


def own_hosts() -> dict[str, str]:
    """Returns this machine's addresses with their adapters, the likeliest for the room first."""
    import ifaddr

    found = {
        each.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not (is_loopback(each.ip) or each.ip.startswith("169.254."))
    }

    def rank(ip: str) -> tuple[bool, ...]:
        is_virtual = bool(_NOT_THE_ROOMS.search(found[ip]))
        return is_virtual, not ip.startswith("192.168."), not ip.startswith("10.")

    return {ip: found[ip] for ip in sorted(found, key=rank)}


def url_of(address: Address, token: str) -> str:
    host = f"[{address.host}]" if ":" in address.host else address.host
    return f"http://{host}:{address.port}/{token}/"
