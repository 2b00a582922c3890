"""Opens the server at the table's own address, which is the same each time."""

import random

from tracker.errors import Refusal
from tracker.sharing.address import (
    LOOPBACK,
    PLAIN_HTTP,
    Address,
    is_every_network,
    own_hosts,
    url_of,
)
from tracker.sharing.kept import KeptTable, keep, kept_table
from tracker.sharing.protocol import OpenServer, RequestHandler, Server

_SHORT_PORTS = range(8_100, 8_990)
_PORTS_TRIED = 5


class Place:
    def __init__(
        self, open_server: OpenServer, asked: Address, on_request: RequestHandler | None
    ) -> None:
        self._open_server, self._on_request = open_server, on_request
        self.kept: KeptTable = kept_table()
        self.warning = ""  # Why this is not the usual address, if it is not.
        self.hosts: dict[str, str] = {}  # At which the page can be opened, with their adapters.
        self.server = self._open(asked)

    @property
    def shown_host(self) -> str:
        picked = self.kept.shown_host
        return picked if picked in self.hosts else next(iter(self.hosts))

    @property
    def url(self) -> str:
        return self.url_at(self.shown_host)

    def url_at(self, host: str) -> str:
        return url_of(self.server.address._replace(host=host), self.kept.token)

    def show_next_host(self) -> None:
        hosts = list(self.hosts)
        self.keep(shown_host=hosts[(hosts.index(self.shown_host) + 1) % len(hosts)])

    def keep(self, **changes: object) -> None:
        if any(getattr(self.kept, name) != value for name, value in changes.items()):
            self.kept = keep(self.kept, **changes)

    def move_to(self, address: Address) -> None:
        """Reopens the server. If the address is refused, it reopens the old one."""
        old = self.server
        old.close()
        try:
            self.server = self._open(address)
        except Refusal:
            self.server = self._open(old.address)
            raise

    def _open(self, asked: Address) -> Server:
        kept, self.warning = self.kept, ""
        try:
            server = self._open_at(asked.host or kept.host, asked.port)
        except Refusal:
            if asked.host or kept.host == LOOPBACK:
                raise
            server = self._open_at(LOOPBACK, asked.port)  # The machine is on another network now.
            self.warning = f"{kept.host} cannot be used, so only this machine can open the page."
        host, port = server.address
        if kept.port and not asked.port and port != kept.port:
            self.warning = f"The table's port, {kept.port}, is taken, so this address is another."
        self.kept = keep(kept) if self.warning else keep(kept, host=host, port=port)
        self.hosts = (own_hosts() or {LOOPBACK: ""}) if is_every_network(host) else {host: ""}
        return server

    def _open_at(self, host: str, port: int) -> Server:
        usual = self.kept.port or random.choice(_SHORT_PORTS)
        for each in () if port else range(usual, min(usual + _PORTS_TRIED, 65_536)):
            try:
                return self._open_server(Address(host, each), self.kept.token, self._on_request)
            except Refusal:
                continue
        return self._open_server(Address(host, port), self.kept.token, self._on_request)

    def remarks(self) -> list[str]:
        """Returns what a shell is told after the address."""
        others = [
            f"On {adapter}: {self.url_at(host)}"
            for host, adapter in self.hosts.items()
            if host != self.shown_host
        ]
        return list(filter(None, [self.warning, *others, PLAIN_HTTP]))
