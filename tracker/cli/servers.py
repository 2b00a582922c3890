"""Opens the players' server for the app, which may not import it."""

from typing import TYPE_CHECKING

from tracker.sharing.address import Address

if TYPE_CHECKING:
    from tracker.sharing.protocol import RequestHandler, Server


def open_server(address: Address, token: str, on_request: "RequestHandler | None") -> "Server":
    from tracker.web.server import PageServer

    return PageServer(address, token, on_request)
