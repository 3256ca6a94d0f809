"""What every request passes through: checks on its host, origin and size, and safety headers."""

import ipaddress
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64 << 10
MAX_RECORD_BYTES = 8 << 20
USUAL_PORTS = {"http": 80, "https": 443}
_RECORD_ROUTES = "/api/app/records"
_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Sharing:
    """How the server is shared.

    `address` is the URL that friends use, if there is one, and `other_addresses` are its URLs on
    this computer's other networks. `names` are the host names that lead to it.
    """

    address: str | None = None
    names: tuple[str, ...] = ()
    other_addresses: tuple[str, ...] = ()

    def answers_to(self, name: str) -> bool:
        """Whether a request may name this host.

        An unknown name may be another site's that has been pointed here, by DNS rebinding. An IP
        address cannot be.
        """
        try:
            return ipaddress.ip_address(name).is_loopback or self.address is not None
        except ValueError:
            return name in ("localhost", *self.names)


class _Origin(NamedTuple):
    host: str
    port: int | None


class _Objection(NamedTuple):
    status: int
    reason: str


def _origin_of(url: str) -> _Origin:
    """A usual port counts as none, because browsers leave it out and proxies may put it in."""
    try:
        parts = urlsplit(url)
        port = None if parts.port in USUAL_PORTS.values() else parts.port
    except ValueError:
        return _Origin("", None)
    return _Origin(parts.hostname or "", port)


def wants_a_page(headers: Headers) -> bool:
    """Whether a person has opened the address in a browser, and would make nothing of JSON."""
    return "text/html" in headers.get("accept", "")


def _refusal_of(objection: _Objection, headers: Headers) -> Response:
    if wants_a_page(headers):
        # A page's style sheets would be refused too.
        return PlainTextResponse(f"{objection.reason.capitalize()}.", objection.status)
    return JSONResponse({"detail": objection.reason}, objection.status)


class Guard:
    """ASGI middleware, for WebSockets too."""

    def __init__(self, app: ASGIApp, sharing: Sharing) -> None:
        self._app = app
        self._sharing = sharing

    def _objection(self, scope: Scope) -> _Objection | None:
        headers = Headers(scope=scope)
        target = _origin_of("//" + headers.get("host", ""))
        if not self._sharing.answers_to(target.host):
            reason = "this server is not shared under that name; ask its owner for the address"
            return _Objection(400, reason)
        own_origins = [target]
        if self._sharing.address:
            own_origins.append(_origin_of(self._sharing.address))
        if "origin" in headers and _origin_of(headers["origin"]) not in own_origins:
            return _Objection(403, "requests from other sites are refused")
        if "transfer-encoding" in headers:
            return _Objection(411, "a request must state its length")
        most = MAX_RECORD_BYTES if scope["path"].startswith(_RECORD_ROUTES) else MAX_BODY_BYTES
        if int(headers.get("content-length", 0)) > most:
            return _Objection(413, f"this request is at most {most // 1024:,} kB")
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        objection = None if scope["type"] == "lifespan" else self._objection(scope)
        if objection is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            refusal = _refusal_of(objection, Headers(scope=scope))
            await refusal(scope, receive, send_with_headers)
