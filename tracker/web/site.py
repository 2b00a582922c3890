"""Answers the page's requests. It runs in the server's thread, and never touches a fight."""

import asyncio
import json
import re
import secrets
from collections import Counter
from contextlib import suppress
from typing import Annotated

from aiohttp import web
from pydantic import Field, TypeAdapter, ValidationError

from tracker.sharing.protocol import RequestHandler
from tracker.sharing.requests import PlayerRequest, Receipt
from tracker.sharing.snapshot import Snapshot
from tracker.web.guard import SECURITY_HEADERS, Guard
from tracker.web.pages import FOLDER, Pages

MAX_BODY = 1_024
MAX_STREAMS = 60

_COOKIE = "phone"
_SECRET = re.compile(r"[\w-]{22}", re.ASCII)
_FILES = {"page.js": "text/javascript", "page.css": "text/css"}
_REQUESTS: TypeAdapter[PlayerRequest] = TypeAdapter(
    Annotated[PlayerRequest, Field(discriminator="do")]
)
# In seconds.
_HEARTBEAT = 2
_PHONE_TIMEOUT = 10
_GM_REPLY_TIMEOUT = 2
_COOKIE_LIFE = 365 * 86_400

_MAX_WAITING_INPUTS = 50
_MAX_STREAMS_A_BROWSER = 2  # It opens only six connections, and its inputs need one.


class Site:
    def __init__(self, token: str, host: str, on_request: RequestHandler | None) -> None:
        self._token, self._guard, self._on_request = token, Guard(token, host), on_request
        self._pages = Pages(Snapshot())
        self._changed = asyncio.Event()
        self._is_ready = False  # It has been shown a snapshot, so the table has its fight.
        self._waiting_inputs: dict[object, asyncio.Future[Receipt]] = {}
        self._streams_of = Counter[str]()
        self.streams: set[object] = set()  # Their connections.

    def show(self, snapshot: Snapshot) -> None:
        self._pages, changed, self._changed = Pages(snapshot), self._changed, asyncio.Event()
        self._is_ready = True
        changed.set()

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            self._guard.check(request)
            response = await self._route(request)
        except web.HTTPException as refusal:
            response = web.Response(status=refusal.status, text=refusal.text)
            if isinstance(refusal, web.HTTPFound):
                response.headers["Location"] = str(refusal.location)
            response.force_close()
        if not response.prepared:
            response.headers.update(SECURITY_HEADERS)
        return response

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        name = request.path.removeprefix(f"/{self._token}").removeprefix("/")
        phone = request.cookies.get(_COOKIE, "")
        if (request.method, name) == ("POST", "input") and self._on_request:
            return await self._take_input(request, phone, self._on_request)
        if request.method not in ("GET", "HEAD"):
            raise web.HTTPMethodNotAllowed(request.method, ["GET"])
        if name in _FILES:
            return web.Response(
                body=(FOLDER / name).read_bytes(), content_type=_FILES[name], charset="utf-8"
            )
        if name == "events":
            return await self._stream(request, phone)
        if name:
            raise web.HTTPNotFound
        response = web.Response(
            text=self._pages.whole(phone, f"/{self._token}/"), content_type="text/html"
        )
        response.set_cookie(
            _COOKIE,
            phone if _SECRET.fullmatch(phone) else secrets.token_urlsafe(16),
            path=f"/{self._token}",
            httponly=True,
            samesite="Lax",
            max_age=_COOKIE_LIFE,
        )
        return response

    async def _stream(self, request: web.BaseRequest, phone: str) -> web.StreamResponse:
        """Sends the parts that have changed. A slow phone skips to the latest, or is cut off."""
        if len(self.streams) >= MAX_STREAMS:
            raise web.HTTPServiceUnavailable(text="Too many pages are open.")
        response = web.StreamResponse(
            headers=SECURITY_HEADERS | {"Content-Type": "text/event-stream"}
        )
        sent: dict[str, str] = {}
        self.streams.add(request.protocol)
        self._streams_of[phone] += 1
        is_one_too_many = phone and self._streams_of[phone] > _MAX_STREAMS_A_BROWSER
        try:
            await response.prepare(request)
            while request.method == "GET":
                changed, parts = self._changed, self._pages.parts(phone)
                if news := {name: html for name, html in parts.items() if sent.get(name) != html}:
                    await self._send(response, news)
                if is_one_too_many:  # The page asks again in a second.
                    break
                sent = parts
                try:
                    await asyncio.wait_for(changed.wait(), _HEARTBEAT)
                except TimeoutError:
                    await self._send(response, {})
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
        finally:
            self.streams.discard(request.protocol)
            self._streams_of -= Counter([phone])
        return response

    async def _send(self, response: web.StreamResponse, parts: dict[str, str]) -> None:
        message = f"retry: 1000\ndata: {json.dumps(parts)}\n\n"
        await asyncio.wait_for(response.write(message.encode()), _PHONE_TIMEOUT)

    async def _take_input(
        self, request: web.BaseRequest, phone: str, on_request: RequestHandler
    ) -> web.Response:
        if not _SECRET.fullmatch(phone):
            raise web.HTTPForbidden(text="Open the page first, with cookies allowed.")
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType
        try:
            body = await asyncio.wait_for(request.read(), _PHONE_TIMEOUT)
            parsed = _REQUESTS.validate_json(body)
        except (TimeoutError, ValidationError):
            raise web.HTTPBadRequest(text="That is no request of this page.") from None
        if not self._is_ready:
            raise web.HTTPServiceUnavailable(text="The tracker is starting.")
        key = (phone, parsed.id or object())  # One that is sent again waits for the first.
        if not (receipt := self._waiting_inputs.get(key)):
            receipt = self._hand_over(key, phone, parsed, on_request)
        await asyncio.wait([receipt], timeout=_GM_REPLY_TIMEOUT)
        if not receipt.done():
            return web.Response(status=202, text="Sent. The GM is busy for a moment.")
        if receipt.result().is_accepted:
            return web.Response(text="")
        return web.Response(status=409, text=receipt.result().text)

    def _hand_over(
        self, key: object, phone: str, request: PlayerRequest, on_request: RequestHandler
    ) -> asyncio.Future[Receipt]:
        if len(self._waiting_inputs) >= _MAX_WAITING_INPUTS:
            raise web.HTTPTooManyRequests(text="The GM is busy. Wait a moment.")
        loop = asyncio.get_running_loop()
        receipt = self._waiting_inputs[key] = loop.create_future()
        receipt.add_done_callback(lambda _: self._waiting_inputs.pop(key))

        def reply(given: Receipt) -> None:
            with suppress(RuntimeError):  # The server has stopped meanwhile.
                loop.call_soon_threadsafe(receipt.set_result, given)

        on_request(phone, request, reply)
        return receipt
