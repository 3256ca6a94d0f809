"""What every request passes through: checks on its host, origin and size, and safety headers."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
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
    """The address that friends use, if there is one, and the names that lead to this server."""

    address: str | None = None
    names: tuple[str, ...] = ()
    other_addresses: tuple[str, ...] = ()

    def answers_to(self, name: str) -> bool:
        """Any other name may be another site's, pointed here. A bare address cannot be."""
        try:
            return ipaddress.ip_address(name).is_loopback or self.address is not None
        except ValueError:
            return name in ("localhost", *self.names)


def _host_and_port(url: str) -> tuple[str, int | None]:
    """Browsers leave a usual port out, and proxies may put it in."""
    try:
        parts = urlsplit(url)
        return parts.hostname or "", None if parts.port in USUAL_PORTS.values() else parts.port
    except ValueError:
        return "", None


class Guard:
    """ASGI middleware, for WebSockets too."""

    def __init__(self, app: ASGIApp, sharing: Sharing) -> None:
        self._app, self._sharing = app, sharing

    def _objection(self, scope: Scope) -> tuple[int, str] | None:
        headers, public = Headers(scope=scope), self._sharing.address
        host = _host_and_port("//" + headers.get("host", ""))
        if not self._sharing.answers_to(host[0]):
            return 400, "this server is not shared under that name; ask its owner for the address"
        origins = (host, public and _host_and_port(public))
        if "origin" in headers and _host_and_port(headers["origin"]) not in origins:
            return 403, "requests from other sites are refused"
        if "transfer-encoding" in headers:
            return 411, "a request must state its length"
        most = MAX_RECORD_BYTES if scope["path"].startswith(_RECORD_ROUTES) else MAX_BODY_BYTES
        if int(headers.get("content-length", 0)) > most:
            return 413, f"this request is at most {most >> 10:,} kB"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        objection = None if scope["type"] == "lifespan" else self._objection(scope)
        if objection and scope["type"] == "websocket":
            await send({"type": "websocket.close"})
            return
        app = JSONResponse({"detail": objection[1]}, objection[0]) if objection else self._app
        await app(scope, receive, send_with_headers)
