"""The players' server. It has a thread of its own, which ends with the app."""

import asyncio
import logging
import socket
import threading
import time
from contextlib import suppress
from typing import Any

from aiohttp import web

from tracker.errors import Refusal, reason
from tracker.sharing.address import Address
from tracker.sharing.protocol import RequestHandler
from tracker.sharing.snapshot import Snapshot
from tracker.web.site import MAX_BODY, Site

MAX_CONNECTIONS = 150

_MAX_SECONDS_WITHOUT_A_STREAM = 30


class PageServer:
    def __init__(self, address: Address, token: str, on_request: RequestHandler | None) -> None:
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        try:
            listener = socket.create_server(address, family=family)
        except (OSError, TypeError, UnicodeError) as error:
            why = reason(error).partition(" (while")[0] if isinstance(error, OSError) else error
            raise Refusal(f"Cannot share at {address.host}:{address.port}: {why}.") from None
        self.address = address._replace(port=listener.getsockname()[1])
        self._site = Site(token, address.host, on_request)
        # Windows' usual loop closes its listener when one connection is reset (cpython#93821).
        self._loop, self._stop = asyncio.SelectorEventLoop(), asyncio.Event()
        self._loop.set_exception_handler(lambda *_: None)  # It would write over the GM's screen.
        self._thread = threading.Thread(target=self._run, args=(listener,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def publish(self, snapshot: Snapshot) -> None:
        with suppress(RuntimeError):  # It has stopped.
            self._loop.call_soon_threadsafe(self._site.show, snapshot)

    def close(self) -> None:
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(timeout=1)

    def _run(self, listener: socket.socket) -> None:
        # Whatever ends it, the fight must go on. The sharing page says that it has stopped.
        with (
            listener,
            suppress(Exception),
            asyncio.Runner(loop_factory=lambda: self._loop) as runner,
        ):
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        silent = logging.Logger("tracker.web", logging.CRITICAL + 1)
        server = web.Server(
            self._site.handle,
            request_factory=self._make_request,
            handler_cancellation=True,
            access_log=None,
            logger=silent,
            auto_decompress=False,
        )

        def connect() -> asyncio.BaseProtocol:
            return server() if len(server.connections) < MAX_CONNECTIONS else _Refuse()

        listening = await self._loop.create_server(connect, sock=listener)
        first_seen: dict[web.RequestHandler, float] = {}
        while not self._stop.is_set():
            now = time.monotonic()
            first_seen = {
                each: first_seen.get(each, now)
                for each in server.connections
                if each not in self._site.streams
            }
            for connection, since in first_seen.items():
                if now - since > _MAX_SECONDS_WITHOUT_A_STREAM:
                    connection.force_close()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stop.wait(), _MAX_SECONDS_WITHOUT_A_STREAM / 3)
        listening.close()
        for connection in server.connections:
            connection.force_close()
        await asyncio.sleep(0)

    def _make_request(self, *parts: Any) -> web.BaseRequest:
        message, payload, protocol, writer, task = parts
        return web.BaseRequest(
            message, payload, protocol, writer, task, self._loop, client_max_size=MAX_BODY
        )


class _Refuse(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()
