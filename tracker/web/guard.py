"""Decides whether a request may be answered at all."""

import ipaddress
import secrets
import time
from urllib.parse import urlsplit

from aiohttp import web

from tracker.sharing.address import TOKEN_LENGTH, is_every_network

SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
}

_MAX_CLIENTS_COUNTED = 1_000


class RateLimit:
    """Each client may make `burst` requests at once, and then `per_second`."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second, self._burst = per_second, burst
        self._allowances: dict[str, tuple[float, float]] = {}  # Each with when it was counted.

    def check(self, client: str, cost: int = 1) -> None:
        """Refuses a client that has no request left, and takes `cost` off one that has."""
        now = time.monotonic()
        allowance, then = self._allowances.pop(client, (self._burst, now))
        allowance = min(self._burst, allowance + (now - then) * self._per_second)
        if len(self._allowances) >= _MAX_CLIENTS_COUNTED:
            del self._allowances[next(iter(self._allowances))]
        self._allowances[client] = allowance - (cost if allowance >= 1 else 0), now
        if allowance < 1:
            raise web.HTTPTooManyRequests(text="Too many requests. Wait a moment.")


class Guard:
    def __init__(self, token: str, host: str) -> None:
        self._token, self._host = token, host.lower()
        self._all_requests, self._inputs = RateLimit(50, 200), RateLimit(10, 40)
        self._guesses, self._all_guesses = RateLimit(0.1, 10), RateLimit(1, 30)
        self._known_clients: dict[str, None] = {}  # They have shown the token.

    def check(self, request: web.BaseRequest) -> None:
        client = request.remote or ""
        self._all_requests.check(client)
        host = request.headers.get("Host", "")
        if not self._is_our_host(host):
            raise web.HTTPForbidden(text="Unknown host.")
        if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}".lower():
            raise web.HTTPForbidden(text="Unknown origin.")
        token = request.raw_path.removeprefix("/").partition("/")[0].partition("?")[0]
        self._check_token(client, token)
        if request.method not in ("GET", "HEAD"):
            self._inputs.check(client)

    def _check_token(self, client: str, token: str) -> None:
        """Slows guessing. While a guesser must wait, the right token is refused like any other."""
        is_right = token.isascii() and secrets.compare_digest(token.lower(), self._token)
        if len(token) == TOKEN_LENGTH and client not in self._known_clients:
            self._guesses.check(client, cost=not is_right)
            self._all_guesses.check("", cost=not is_right)
        if not is_right:
            raise web.HTTPNotFound(text="Nothing is here. Ask your GM for the address.")
        if len(self._known_clients) < _MAX_CLIENTS_COUNTED:
            self._known_clients[client] = None
        if token != self._token:  # A TV's keyboard may start with a capital.
            raise web.HTTPFound(f"/{self._token}/")

    def _is_our_host(self, header: str) -> bool:
        """Any other name may be one that an attacker's site has pointed at this machine."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
            if name in ("localhost", self._host):
                return "@" not in header
            is_loopback = ipaddress.ip_address(name).is_loopback
        except ValueError:
            return False
        return is_loopback or is_every_network(self._host)
